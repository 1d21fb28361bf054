/** A document in a URL's fragment, which no server sees: zlib, in URL-safe base 64. */
import { zlibSync } from 'fflate';
import { withEditsRun } from '../state/code.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import {
  checkDocumentLength,
  MAX_DOCUMENT_LENGTH,
  readDocument,
  writeDocument,
  type Project,
  type StoredDocument,
} from '../../io/project/format.ts';
import { withFilesAwaited } from './awaited.ts';

const PREFIX = '#project=';

export const isLink = (fragment: string): boolean => fragment.startsWith(PREFIX);

export const hasStrokes = ({ maps }: StoredDocument): boolean =>
  Object.keys(maps?.sculpt?.files ?? {}).length > 0;

/** It has the code as the tabs show it. */
export function writeLink(document: EditorDocument): string {
  const bytes = zlibSync(new TextEncoder().encode(writeDocument(withEditsRun(document))), { level: 9 });
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** It stops at the limit, however much the rest would unpack to. */
async function unpack(encoded: string): Promise<string> {
  let text = '';
  try {
    const bytes = Uint8Array.from(atob(encoded.replaceAll('-', '+').replaceAll('_', '/')), (char) =>
      char.charCodeAt(0),
    );
    const reader = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream('deflate'))
      .pipeThrough(new TextDecoderStream())
      .getReader();
    for (let chunk; text.length <= MAX_DOCUMENT_LENGTH && !(chunk = await reader.read()).done;)
      text += chunk.value;
  } catch (cause) {
    throw new Error('it is damaged or cut short. Copy the whole address again.', { cause });
  }
  return text;
}

export async function readLink(fragment: string): Promise<{ project: Project; lacksStrokes: boolean }> {
  checkDocumentLength(fragment.length / 4);
  // Messages often end a link with the punctuation after it.
  const stored = readDocument(await unpack(fragment.slice(PREFIX.length).replace(/[.,;:!?)>\]]{1,3}$/, '')));
  const noFiles = { model: [], images: new Map() };
  const { maps, ...document } = withFilesAwaited({ document: stored, ...noFiles });
  return {
    project: { document: { ...document, maps: { ...maps, sculpt: undefined } }, ...noFiles },
    lacksStrokes: hasStrokes(stored),
  };
}
