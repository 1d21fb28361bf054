import type { Editor } from '../editor.ts';
import { gallery, type GalleryEntry } from './gallery-entries.ts';
import { MARK, obstacleIn } from '../state/needs-webgpu.ts';
import type { Autosave } from '../project/autosave.ts';
import { deleteDraft, listDrafts, type Draft } from '../project/draft-store.ts';
import { openDialog } from './dialog.ts';
import { create } from './elements.ts';

const section = (title: string, className: string, items: HTMLElement[]): HTMLElement =>
  create(
    'section',
    { hidden: items.length === 0 },
    create('h3', {}, title),
    create('div', { className }, ...items),
  );

/** The examples, and under them the drafts that this browser keeps. */
export async function showGallery(editor: Editor, autosave: Autosave): Promise<void> {
  const { element, body } = openDialog('Examples');
  element.id = 'gallery';

  const card = ({ example, mode, title, description, thumbnail }: GalleryEntry): HTMLElement =>
    create(
      'a',
      {
        href: `?example=${example.name}&mode=${mode}`,
        onclick(event) {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          element.close();
          void editor.loadExample(example, mode);
        },
      },
      create('img', { src: thumbnail, alt: '' }),
      create(
        'strong',
        {},
        title + (editor.withoutWebGpu && obstacleIn({ example: example.name, mode }) ? MARK : ''),
        ...(title === example.title ? [] : [' ', create('small', {}, example.title)]),
      ),
      create('span', {}, description),
    );

  const row = (draft: Draft): HTMLElement => {
    const time = new Date(draft.savedAt).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    });
    const label = `${draft.title}, ${time}`;
    const open = (): void => {
      element.close();
      void editor.run(() => autosave.restore(draft));
    };
    const remove = async (): Promise<void> => {
      if (!confirm(`Delete the draft “${label}”? This cannot be undone.`)) return;
      await deleteDraft(draft.id).then(
        () => item.remove(),
        (error: unknown) => editor.fail(error),
      );
    };
    const item = create(
      'div',
      {},
      create('button', { onclick: open }, label),
      create('button', { onclick: remove, ariaLabel: `Delete ${label}`, title: 'Delete' }, '✕'),
    );
    return item;
  };

  body.append(
    ...Object.entries(gallery).map(([title, entries]) => section(title, 'cards', entries.map(card))),
  );
  // Blocked storage has been reported already.
  const drafts = await listDrafts().catch(() => []);
  body.append(section('Your other drafts', 'drafts', drafts.filter(({ id }) => id !== autosave.id).map(row)));
}
