import { listNames } from '../../io/file-roles.ts';
import type { EditorDocument } from '../state/document.ts';
import type { Editor } from '../editor.ts';
import { filesNamedBy, writeLink } from '../project/link.ts';
import { PROJECT_EXTENSION, writeProjectFile } from '../project/project-file.ts';
import { openDialog } from './dialog.ts';
import { create, download, element } from './elements.ts';

const TOAST_MILLISECONDS = 4000;

/** Resolves to whether the browser allowed it. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function showAsCode({ document, content }: Editor): Promise<void> {
  const { asCode } = await import('../scripting/as-code.ts');
  const code = asCode(document!, content!.parts[0], content!.hooks);
  const { body, footer } = openDialog('These settings, for your own app');
  const status = create('span', { role: 'status' });
  const onclick = async (): Promise<void> => {
    status.textContent = (await copy(code))
      ? 'Copied to the clipboard.'
      : 'The browser refused. Select the code to copy it.';
  };
  body.append(create('pre', { tabIndex: 0, ariaLabel: 'Code' }, code));
  footer.append(status, create('button', { onclick }, 'Copy'));
  await onclick();
}

/** Save, Share, Copy as code, Undo and Redo. */
export function connectProject(editor: Editor): void {
  const toast = element('toast');
  let toastTimer: ReturnType<typeof setTimeout>;
  const onClick = (id: string, verb: string, action: () => Promise<void>): void =>
    element(id).addEventListener('click', () => {
      if (editor.document)
        action().catch((error: Error) => editor.fail(`Cannot ${verb} the project: ${error.message}`));
    });

  onClick('save', 'save', async () => {
    const stem = editor.document!.example ?? editor.content!.title.replace(/\.\w+$/, '');
    download(stem + PROJECT_EXTENSION, await writeProjectFile(editor.assets.projectOf(editor.document!)));
  });
  onClick('share', 'share', async () => {
    const { document } = editor.assets.projectOf({ ...editor.document!, camera: editor.viewport.pose });
    history.replaceState(history.state, '', writeLink(document as EditorDocument));
    const files = filesNamedBy(document);
    if (files.length > 0)
      editor.warn([`A link cannot carry ${listNames(files)}. Use Save for a file that holds everything.`]);
    toast.textContent = (await copy(location.href))
      ? 'The link is in the clipboard and the address bar.'
      : 'The link is in the address bar.';
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.textContent = ''), TOAST_MILLISECONDS);
  });
  onClick('as-code', 'copy', () => showAsCode(editor));

  for (const direction of ['undo', 'redo'] as const) {
    const button = element(direction);
    // A disabled button would drop the keyboard's focus.
    const refresh = (): void => void (button.ariaDisabled = String(!editor.history.peek(direction)));
    button.addEventListener('click', () => void editor.travel(direction));
    editor.onChanged.add(refresh);
  }
}
