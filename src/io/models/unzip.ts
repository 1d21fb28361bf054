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

/** None unpacks to more than its directory declares, so the limit is checked from that. */
function unzipWithin(bytes: Uint8Array, spent: { bytes: number }): [path: string, contents: Uint8Array][] {
  extract(bytes, (entry) => {
    spent.bytes += Math.max(entry.originalSize, entry.size);
    return false;
  });
  checkUnpackedBytes(spent.bytes);
  return Object.entries(extract(bytes, ({ name }) => !SKIPPED.test(name)));
}

/** A zip's files by their paths, with those of the zips inside it, which is where Sketchfab puts a model. */
export function unzip(bytes: Uint8Array): [path: string, contents: Blob][] {
  const spent = { bytes: 0 };
  const entries = unzipWithin(bytes, spent).flatMap(([path, contents]) =>
    /\.zip$/i.test(path)
      ? unzipWithin(contents, spent).map(([inner, file]) => [`${path}/${inner}`, file] as const)
      : [[path, contents] as const],
  );
  if (entries.length === 0) throw new Error('it holds no files.');
  return entries.map(([path, contents]) => [path, new Blob([contents as Uint8Array<ArrayBuffer>])]);
}
