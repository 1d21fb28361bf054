/** What the page opens with. */
import { listNames } from '../../io/file-roles.ts';
import { opening } from '../../io/opening.ts';
import type { Editor } from '../editor.ts';
import { examples } from '../state/examples.ts';
import { obstacleIn } from '../state/needs-webgpu.ts';
import { writeUrl, type UrlChoices } from './url.ts';
import type { Autosave } from './autosave.ts';
import { isLink, readLink } from './link.ts';
import { openProject } from './open.ts';

async function openLink(editor: Editor, fragment: string): Promise<void> {
  const { project, missing } = await opening('the link', () => readLink(fragment));
  await opening('the link', () => openProject(editor, project, { withheld: 'link' }));
  history.replaceState(history.state, '', fragment);
  if (missing.length > 0)
    editor.status.warn([
      `This link was made with ${listNames(missing)}, which it cannot carry. Use Open to see it whole.`,
    ]);
}

/** Opens a link that is pasted over the address, and keeps the address true to the document. */
export function followAddress(editor: Editor): void {
  addEventListener('hashchange', () => {
    const { hash } = location;
    if (isLink(hash)) void editor.status.run(() => openLink(editor, hash));
  });
  editor.store.onChanged.add(({ kind, isNewProject }) => {
    const { document } = editor.store;
    const search = writeUrl(location.search, document!);
    const isOutdated = (kind === 'edit' || isNewProject) && isLink(location.hash);
    if (search !== location.search || isOutdated)
      history.replaceState(history.state, '', search + (isOutdated ? '' : location.hash));
  });
}

/** After a reload, the tab's own draft. Else a link, the address's example, the latest draft or the first example. */
export function openFirstProject(editor: Editor, autosave: Autosave, url: UrlChoices): Promise<void> {
  const { hash } = location;
  return editor.status.run(async () => {
    const notes = [...url.warnings];
    const draft = await autosave.find(!isLink(hash) && !url.namesScene).catch(() => {
      notes.push(
        'The browser blocks this page’s storage, so your work will not survive a reload. Use Save to keep it.',
      );
    });
    let failure;
    try {
      if (draft) await autosave.restore(draft);
      else if (isLink(hash)) await openLink(editor, hash);
    } catch (error) {
      failure = error;
    }
    if (!editor.store.document) {
      const obstacle = editor.graphics.withoutWebGpu && obstacleIn({ example: url.example });
      if (obstacle) notes.push(obstacle);
      const document = {
        ...url.view,
        example: (!obstacle && url.example) || examples[0].name,
        ...(url.mode && { mode: url.mode }),
      };
      await openProject(editor, { document, model: [], images: new Map() });
    }
    if (failure) throw failure;
    if (!editor.status.message) editor.status.warn(notes);
  });
}
