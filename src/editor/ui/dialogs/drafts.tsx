import { Button, Caption1, Input, makeStyles, Subtitle2, Text, tokens } from '@fluentui/react-components';
import {
  CheckmarkRegular,
  CubeRegular,
  DeleteRegular,
  DismissRegular,
  EditRegular,
} from '@fluentui/react-icons';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { documentIn, type Draft } from '../../project/draft-store.ts';
import { MAX_NAME_LENGTH } from '../../project/name.ts';
import { exampleNamed } from '../../state/examples.ts';
import { thumbnailOf } from '../gallery-entries.ts';
import type { Page } from '../page.ts';

/** More would push the examples out of sight. */
const FIRST_SHOWN = 6;

const oneLine = { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' } as const;

const useStyles = makeStyles({
  list: {
    display: 'grid',
    gridTemplateColumns: 'repeat(auto-fill, minmax(min(330px, 100%), 1fr))',
    gap: '8px 12px',
    margin: '0 0 8px',
    padding: 0,
  },
  row: {
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    minHeight: '56px',
    paddingRight: '4px',
    borderRadius: tokens.borderRadiusLarge,
    backgroundColor: tokens.colorNeutralBackground3,
  },
  open: {
    flex: '1 1 0',
    display: 'grid',
    gridTemplateColumns: 'auto 1fr',
    columnGap: '10px',
    minWidth: 0,
    padding: '0 4px 0 0',
    border: 'none',
    borderRadius: 'inherit',
    background: 'none',
    color: tokens.colorNeutralForeground2,
    cursor: 'pointer',
    ':is(:hover, :focus-visible)': { outline: `2px solid ${tokens.colorBrandStroke1}` },
    '& > :nth-child(2)': { alignSelf: 'end', ...oneLine },
    '& > :nth-child(3)': oneLine,
  },
  picture: {
    gridRow: 'span 2',
    display: 'grid',
    placeItems: 'center',
    width: '56px',
    height: '56px',
    borderRadius: 'inherit',
    backgroundColor: tokens.colorNeutralBackground5,
    fontSize: '28px',
    objectFit: 'cover',
  },
  form: {
    flex: '1 1 0',
    display: 'flex',
    alignItems: 'center',
    gap: '4px',
    minWidth: 0,
    padding: '4px 0 4px 10px',
    '& > :first-child': { flex: 1, minWidth: 0, overflowWrap: 'anywhere' },
  },
  problem: { width: '100%', padding: '4px 10px', color: tokens.colorStatusDangerForeground1 },
});

/** Large enough for a finger. */
function IconButton(props: { label: string; icon: ReactElement; onClick(): void }): ReactElement {
  const { label, ...rest } = props;
  return <Button appearance="subtle" size="large" aria-label={label} title={label} {...rest} />;
}

function OpenButton({ page: { editor, autosave, set }, draft }: { page: Page; draft: Draft }): ReactElement {
  const styles = useStyles();
  const { example, mode, model } = useMemo(() => documentIn(draft), [draft]) ?? {};
  const thumbnail = thumbnailOf(example, mode);
  const when = autosave.isOpen(draft)
    ? 'Open now'
    : new Date(draft.savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const open = (): void => {
    set({ dialog: undefined });
    if (!autosave.isOpen(draft)) void editor.status.run(() => autosave.restore(draft));
  };
  const origin = exampleNamed(example)?.title ?? model;
  return (
    <button
      className={styles.open}
      aria-label={`${draft.title}, ${when}`}
      title={origin ? `${draft.title}, made from ${origin}` : draft.title}
      onClick={open}
    >
      {thumbnail ? (
        <img className={styles.picture} src={thumbnail} alt="" />
      ) : (
        <span className={styles.picture}>
          <CubeRegular />
        </span>
      )}
      <Text weight="semibold">{draft.title}</Text> <Caption1>{when}</Caption1>
    </button>
  );
}

interface RowProps {
  page: Page;
  draft: Draft;
  onChanged(isDeleted: boolean): Promise<void>;
}

function DraftRow({ page, draft, onChanged }: RowProps): ReactElement {
  const styles = useStyles();
  const row = useRef<HTMLLIElement>(null);
  const [task, setTask] = useState<'rename' | 'delete' | 'done'>();
  const [name, setName] = useState('');
  const [problem, setProblem] = useState<string>();
  // The control that had the focus has gone.
  useEffect(() => {
    if (task)
      row
        .current!.querySelector<HTMLElement>(task === 'delete' ? 'button:last-child' : 'input, button')!
        .focus();
  }, [task]);

  const begin = (task: 'rename' | 'delete') => (): void => {
    setName(draft.title);
    setProblem(undefined);
    setTask(task);
  };
  const cancel = (): void => setTask('done');
  const submit = async (): Promise<void> => {
    try {
      await (task === 'rename' ? page.autosave.rename(draft, name) : page.autosave.delete(draft));
      await onChanged(task === 'delete');
    } catch (error) {
      setProblem(`Cannot ${task} it. ${(error as Error).message}`);
    }
    setTask('done');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    // The dialog would close.
    event.preventDefault();
    event.stopPropagation();
    cancel();
  };

  return (
    <li ref={row} className={styles.row}>
      {task === 'rename' || task === 'delete' ? (
        <form
          className={styles.form}
          data-takes-escape
          onKeyDown={onKeyDown}
          onSubmit={(event) => {
            event.preventDefault();
            void submit();
          }}
        >
          {task === 'rename' ? (
            <>
              <Input
                size="large"
                aria-label="Name"
                maxLength={MAX_NAME_LENGTH}
                input={{ style: { minWidth: 0 } }}
                value={name}
                onChange={(_, { value }) => setName(value)}
                onFocus={({ target }) => target.select()}
              />
              <IconButton label="Rename" icon={<CheckmarkRegular />} onClick={() => void submit()} />
            </>
          ) : (
            <>
              <Text role="alert">Delete “{draft.title}” for good?</Text>
              <Button type="submit" appearance="primary" style={{ minWidth: 'max-content', minHeight: 40 }}>
                Delete
              </Button>
            </>
          )}
          <IconButton label="Cancel" icon={<DismissRegular />} onClick={cancel} />
        </form>
      ) : (
        <>
          <OpenButton page={page} draft={draft} />
          <IconButton label={`Rename ${draft.title}`} icon={<EditRegular />} onClick={begin('rename')} />
          <IconButton label={`Delete ${draft.title}`} icon={<DeleteRegular />} onClick={begin('delete')} />
        </>
      )}
      {problem && (
        <Caption1 role="alert" className={styles.problem}>
          {problem}
        </Caption1>
      )}
    </li>
  );
}

interface DraftsProps {
  page: Page;
  drafts: Draft[];
  headingClass: string;
  onChanged: RowProps['onChanged'];
}

/** The drafts that this browser keeps, the newest first. */
export function Drafts({ page, drafts, headingClass, onChanged }: DraftsProps): ReactElement {
  const styles = useStyles();
  const [showsAll, setShowsAll] = useState(false);
  return (
    <section>
      <Subtitle2 as="h3" className={headingClass}>
        Your drafts
      </Subtitle2>
      <ul className={styles.list}>
        {(showsAll ? drafts : drafts.slice(0, FIRST_SHOWN)).map((draft) => (
          <DraftRow key={draft.id} {...{ page, draft, onChanged }} />
        ))}
      </ul>
      {drafts.length > FIRST_SHOWN && (
        <Button aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${drafts.length} drafts`}
        </Button>
      )}
    </section>
  );
}
