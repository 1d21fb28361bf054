import { Button, Caption1, makeStyles, Subtitle2, Text, tokens } from '@fluentui/react-components';
import { DeleteRegular } from '@fluentui/react-icons';
import { useEffect, useState, type ReactElement } from 'react';
import { openExample } from '../../commands.ts';
import { deleteDraft, listDrafts, type Draft } from '../../project/draft-store.ts';
import { NEEDS_WEBGPU, obstacleIn } from '../../state/needs-webgpu.ts';
import { gallery, type GalleryEntry } from '../gallery-entries.ts';
import type { Page } from '../page.ts';
import { Modal } from './modal.tsx';

const useStyles = makeStyles({
  heading: { display: 'block', margin: '12px 0 8px' },
  cards: { display: 'grid', gridTemplateColumns: 'repeat(auto-fill, minmax(212px, 1fr))', gap: '12px' },
  card: {
    display: 'grid',
    alignContent: 'start',
    rowGap: '4px',
    paddingBottom: '10px',
    overflow: 'hidden',
    borderRadius: tokens.borderRadiusLarge,
    backgroundColor: tokens.colorNeutralBackground3,
    color: tokens.colorNeutralForeground2,
    textDecorationLine: 'none',
    ':is(:hover, :focus-visible)': { outline: `2px solid ${tokens.colorBrandStroke1}` },
    '& img': { width: '100%', aspectRatio: '16 / 9', marginBottom: '4px', objectFit: 'cover' },
    '& > span': { paddingInline: '10px' },
  },
  drafts: { display: 'flex', flexWrap: 'wrap', gap: '8px 16px', '& div': { display: 'flex' } },
});

function ExampleCard({ page, entry }: { page: Page; entry: GalleryEntry }): ReactElement {
  const { example, mode, title, description, thumbnail } = entry;
  const isBlocked = page.editor.graphics.withoutWebGpu && obstacleIn({ example: example.name, mode });
  return (
    <a
      className={useStyles().card}
      href={`?example=${example.name}&mode=${mode}`}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        page.set({ dialog: undefined });
        void openExample(page.editor, example, mode);
      }}
    >
      <img src={thumbnail} alt="" />
      <Text weight="semibold">
        {title}
        {isBlocked && NEEDS_WEBGPU} {title !== example.title && <Caption1>{example.title}</Caption1>}
      </Text>
      <Caption1>{description}</Caption1>
    </a>
  );
}

function Drafts({ page: { editor, autosave, set } }: { page: Page }): ReactElement | null {
  const styles = useStyles();
  const [drafts, setDrafts] = useState<Draft[]>([]);
  // Blocked storage has been reported already.
  useEffect(() => void listDrafts().then(setDrafts, () => {}), []);

  const row = (draft: Draft): ReactElement => {
    const time = new Date(draft.savedAt).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    const label = `${draft.title}, ${time}`;
    const open = (): void => {
      set({ dialog: undefined });
      void editor.status.run(() => autosave.restore(draft));
    };
    const remove = (): void => {
      if (!confirm(`Delete the draft “${label}”? This cannot be undone.`)) return;
      deleteDraft(draft.id).then(
        () => setDrafts((all) => all.filter((other) => other !== draft)),
        (error: unknown) => editor.status.fail(error),
      );
    };
    return (
      <div key={draft.id}>
        <Button onClick={open}>{label}</Button>
        <Button
          appearance="subtle"
          icon={<DeleteRegular />}
          aria-label={`Delete ${label}`}
          title="Delete"
          onClick={remove}
        />
      </div>
    );
  };
  const others = drafts.filter(({ id }) => id !== autosave.id);
  if (others.length === 0) return null;
  return (
    <section>
      <Subtitle2 as="h3" className={styles.heading}>
        Your other drafts
      </Subtitle2>
      <div className={styles.drafts}>{others.map(row)}</div>
    </section>
  );
}

/** The examples, and under them the drafts that this browser keeps. */
export function GalleryDialog({ page }: { page: Page }): ReactElement {
  const styles = useStyles();
  return (
    <Modal page={page} title="Examples" width={1100}>
      <div id="gallery">
        {Object.entries(gallery).map(([heading, entries]) => (
          <section key={heading}>
            <Subtitle2 as="h3" className={styles.heading}>
              {heading}
            </Subtitle2>
            <div className={styles.cards}>
              {entries.map((entry) => (
                <ExampleCard key={entry.thumbnail} page={page} entry={entry} />
              ))}
            </div>
          </section>
        ))}
        <Drafts page={page} />
      </div>
    </Modal>
  );
}
