import {
  BlobReader,
  BlobWriter,
  WARNING_MISMATCHED_LOCAL_FILE_HEADER_FILENAME,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
  type FileEntry,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { checkUnpackedBytes } from '../limits.ts';

export type Entries = [path: string, contents: Blob][];

/** Folders, and what macOS adds. */
const SKIPPED = /[/\\]$|(^|\/)(__MACOSX\/|\.[^/]*$)/;

async function listEntries(zip: Blob): Promise<FileEntry[]> {
  const reader = new ZipReader(new BlobReader(zip), {
    checkCrc32: true,
    // Some programs' two headers of a file disagree in ways that do no harm, so differences are only warnings.
    checkLocalDirectory: false,
    checkLocalFilename: true,
    // Nothing is written to disk, so no path is unsafe.
    filenameValidation: 'tolerant',
    // macOS writes UTF-8 names without saying so.
    filenameEncoding: 'utf-8',
    useWebWorkers: false,
  });
  const entries = await reader.getEntries().catch((cause: unknown) => {
    throw new Error('it is cut short, damaged or not a zip.', { cause });
  });
  if (reader.warnings?.some(({ reason }) => reason === WARNING_TRAILING_CENTRAL_DIRECTORY_DATA))
    throw new Error('its list of files is damaged. Copy it again.');
  return entries.filter(
    ({ directory, uncompressedSize }) => !directory || uncompressedSize > 0,
  ) as FileEntry[];
}

/** None unpacks to more than its directory declares, so the limit is checked from that. */
async function unzipWithin(zip: Blob, spent: { bytes: number }, skipped: RegExp): Promise<Entries> {
  const entries = await listEntries(zip);
  for (const entry of entries) spent.bytes += Math.max(entry.uncompressedSize, entry.compressedSize);
  checkUnpackedBytes(spent.bytes);

  const files: Entries = [];
  for (const entry of entries) {
    if (entry.encrypted) throw new Error('it is encrypted. Unpack it, and open what you need.');
    // Even a file that is skipped is read, since damage to its name may be the reason.
    const contents = await entry.getData(new BlobWriter()).catch((cause: Error) => {
      throw new Error(`${entry.filename} in it is damaged or unreadable (${cause.message}).`, { cause });
    });
    // No checksum covers a name, but a zip holds each twice.
    if (entry.warnings?.some(({ reason }) => reason === WARNING_MISMATCHED_LOCAL_FILE_HEADER_FILENAME))
      throw new Error(`the name of ${entry.filename} in it is damaged. Copy it again.`);
    if (!skipped.test(entry.filename)) files.push([entry.filename, contents]);
  }
  return files;
}

/** A zip's files by their paths, with those of the zips inside it, which is where Sketchfab puts a model. */
export async function unzip(zip: Blob, skipped = SKIPPED): Promise<Entries> {
  const spent = { bytes: 0 };
  const files: Entries = [];
  for (const [path, contents] of await unzipWithin(zip, spent, skipped)) {
    if (!/\.zip$/i.test(path)) files.push([path, contents]);
    else
      for (const [inner, file] of await unzipWithin(contents, spent, skipped))
        files.push([`${path}/${inner}`, file]);
  }
  if (files.length === 0) throw new Error('it holds no files.');
  return files;
}
