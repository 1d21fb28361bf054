import { Caption1, makeStyles, Subtitle2, Text, tokens } from '@fluentui/react-components';
import { useCallback, useEffect, useRef, useState, type ReactElement } from 'react';
import { openExample } from '../../commands.ts';
import type { Draft } from '../../project/draft-store.ts';
import { NEEDS_WEBGPU, obstacleIn } from '../../state/needs-webgpu.ts';
import { gallery, type GalleryEntry } from '../gallery-entries.ts';
import { useEditorValue } from '../hooks.ts';
import type { Page } from '../page.ts';
import { Drafts } from './drafts.tsx';
import { Modal } from './modal.tsx';

const useStyles = makeStyles({
  // Leaves room for the outline of the focus.
  content: { padding: '0 2px 2px' },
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

/** The drafts that this browser keeps, and under them the examples. */
export function GalleryDialog({ page }: { page: Page }): ReactElement | null {
  const { editor, autosave } = page;
  const styles = useStyles();
  const content = useRef<HTMLDivElement>(null);
  const [drafts, setDrafts] = useState<Draft[]>();
  // Blocked storage has been reported already.
  const list = useCallback(() => autosave.list().then(setDrafts, () => setDrafts([])), [autosave]);
  // Back and Forward work while it is open.
  const id = useEditorValue(editor, () => autosave.id);
  useEffect(() => void list(), [list, id]);

  const onChanged = async (isDeleted: boolean): Promise<void> => {
    await list();
    // The focus has gone with the draft's row.
    if (isDeleted) setTimeout(() => content.current?.querySelector<HTMLElement>('button, a')!.focus());
  };
  // Shown any sooner, the examples would move away under the pointer.
  if (!drafts) return null;
  return (
    <Modal page={page} title="Examples and drafts" width={1100}>
      <div id="gallery" ref={content} className={styles.content}>
        {drafts.length > 0 && <Drafts {...{ page, drafts, onChanged }} headingClass={styles.heading} />}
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
      </div>
    </Modal>
  );
}
