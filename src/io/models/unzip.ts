import { unzipSync, type UnzipFileInfo } from 'fflate';
import { checkUnpackedBytes } from '../limits.ts';

/** Folders, and what macOS adds. */
const SKIPPED = /[/\\]$|(^|\/)(__MACOSX\/|\.[^/]*$)/;

function extract(bytes: Uint8Array, filter: (entry: UnzipFileInfo) => boolean): Record<string, Uint8Array> {
  try {
    // macOS writes UTF-8 names without saying so.
    return unzipSync(bytes, { filter, filenameDecoder: (name) => new TextDecoder().decode(name) });
  } catch (cause) {
    throw new Error('it is cut short, encrypted or not a zip.', { cause });
  }
}

/** A zip's files by their paths. None unpacks to more than its directory declares. */
export function unzip(bytes: Uint8Array): [path: string, contents: Blob][] {
  let size = 0;
  extract(bytes, (entry) => {
    size += Math.max(entry.originalSize, entry.size);
    return false;
  });
  checkUnpackedBytes(size);
  const entries = Object.entries(extract(bytes, ({ name }) => !SKIPPED.test(name)));
  if (entries.length === 0) throw new Error('it holds no files.');
  return entries.map(([path, contents]) => [path, new Blob([contents as Uint8Array<ArrayBuffer>])]);
}
