/** What a project is called, in the page and on a disk. */
import type { Editor } from '../editor.ts';

export const MAX_NAME_LENGTH = 80;
/** File systems allow 255, and an export adds its mode and its extension. */
const MAX_STEM_BYTES = 200;

/** One short line, whatever was typed or came in a link. Empty, it stands for the default name. */
export function tidyName(name = ''): string {
  const line = name.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  return [...line].slice(0, MAX_NAME_LENGTH).join('').trimEnd();
}

/** That of the project's example or model. It is empty until a project has opened. */
export function defaultName({ store, sync }: Editor): string {
  const title = sync.content?.title ?? '';
  return tidyName(store.document?.example ? title : title.replace(/(?<=.)\.\w+$/, ''));
}

export const projectName = (editor: Editor): string =>
  tidyName(editor.store.document?.name) || defaultName(editor);

/** An empty name brings the default back. Like the camera, the name is not undone. */
export function renameProject(editor: Editor, name: string): void {
  if (tidyName(name) === projectName(editor)) return;
  editor.store.apply({
    kind: 'edit',
    update: (document) => ({ ...document, name: tidyName(name) || undefined }),
  });
}

export const withoutNumber = (name: string): string => name.replace(/ \(\d+\)$/, '');

/** The name, numbered if it is taken. */
export function distinctName(name: string, taken: string[]): string {
  const stem = [...withoutNumber(name)].slice(0, MAX_NAME_LENGTH - ' (1000)'.length).join('');
  for (let copy = 2; taken.includes(name); copy++) name = `${stem} (${copy})`;
  return name;
}

/** What Windows, macOS and Linux all take for a visible file's name. */
export function safeStem(name: string): string {
  const plain = tidyName(name).replace(/[<>:"/\\|?*]+/g, '-');
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(MAX_STEM_BYTES));
  const stem = plain.slice(0, read).replace(/^[-. ]+|[-. ]+$/g, '');
  return stem.replace(/^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))/i, '$1_') || 'project';
}

/** What the project's saved and exported files are called, before their extension. */
export function fileStem(editor: Editor): string {
  const { name, example } = editor.store.document!;
  return safeStem(tidyName(name) || example || projectName(editor));
}
