/** The `browser` field of package.json keeps this file, and the decoders behind it, out of a page's bundle. */
import { readFile, stat } from 'node:fs/promises';
import { openerFor } from '../images/decode.ts';
import { checkBytes } from '../limits.ts';
import { readField } from './read-field.ts';
import type { Service } from './serve.ts';

export async function readPath(path: string): Promise<Blob> {
  const place = path.startsWith('file:') ? new URL(path) : path;
  checkBytes(await stat(place));
  return new Blob([await readFile(place)]);
}

export const readHere: Service = async (format, file, options) =>
  readField(await openerFor(format), file, options);
