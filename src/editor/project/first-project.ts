/** What the page opens with. */
import { listNames } from '../../io/file-roles.ts';
import { opening } from '../../io/opening.ts';
import type { Editor } from '../editor.ts';
import { examples } from '../state/examples.ts';
import { obstacleIn } from '../state/needs-webgpu.ts';
import type { UrlChoices } from './url.ts';
import type { Autosave } from './autosave.ts';
import { isLink, readLink } from './link.ts';
import { openProject } from './open.ts';

async function openLink(editor: Editor, fragment: string): Promise<void> {
  const { project, missing } = await opening('the link', () => readLink(fragment));
  await opening('the link', () => openProject(editor, project, 'link'));
  history.replaceState(history.state, '', fragment);
  if (missing.length > 0)
    editor.warn([
      `This link was made with ${listNames(missing)}, which it cannot carry. Use Open to see it whole.`,
    ]);
}

/** Opens a link that is pasted over the address, and takes one out of the address once it no longer tells the truth. */
export function followLinks(editor: Editor): void {
  addEventListener('hashchange', () => {
    const { hash } = location;
    if (isLink(hash)) void editor.run(() => openLink(editor, hash));
  });
  editor.onStep.add((step) => {
    if (step !== 'look' && isLink(location.hash))
      history.replaceState(history.state, '', location.pathname + location.search);
  });
}

/** After a reload, the tab's own draft. Else a link, the address's example, the latest draft or the first example. */
export function openFirstProject(editor: Editor, autosave: Autosave, url: UrlChoices): Promise<void> {
  const { hash } = location;
  return editor.run(async () => {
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
    if (!editor.document) {
      const obstacle = editor.withoutWebGpu && obstacleIn({ example: url.example });
      if (obstacle) notes.push(obstacle);
      const document = {
        example: (!obstacle && url.example) || examples[0].name,
        ...(url.mode && { mode: url.mode }),
      };
      await openProject(editor, { document, model: [], images: new Map() });
    }
    if (failure) throw failure;
    if (!editor.message) editor.warn(notes);
  });
}
