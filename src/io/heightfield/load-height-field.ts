import { checkChoice, checkKeys, checkNumber, checkObject, refuse, warnOnce } from '../../core/checks.ts';
import { HeightField } from '../../core/heightfield/height-field.ts';
import { formatOf } from '../images/formats.ts';
import { encodings } from '../images/pixels.ts';
import { checkBytes } from '../limits.ts';
import { opening } from '../opening.ts';
import { readInWorker } from './in-worker.ts';
import type { HeightFieldOptions } from './read-field.ts';

export type { HeightFieldOptions };
export type HeightFieldSource = string | URL | Blob | ArrayBuffer | Uint8Array;

const flag = [true, false];
const choices: Record<string, (string | boolean)[]> = {
  channel: ['red', 'green', 'blue', 'alpha', 'luminance'],
  encoding: [...encodings],
  format: ['hgt', 'r16'],
  flipY: flag,
  normalize: flag,
  deterrace: flag,
  vectors: flag,
};

function checkOptions(options: HeightFieldOptions): void {
  checkObject('options', options, 'an object, such as { normalize: true }');
  checkKeys('options.', options, [...Object.keys(choices), 'noData']);
  const { channel, encoding, noData, normalize, deterrace, vectors } = options;
  for (const [key, value] of Object.entries(options))
    if (key !== 'noData' && value !== undefined) checkChoice(`options.${key}`, value, choices[key]);
  if (noData !== undefined && !Number.isNaN(noData))
    checkNumber('options.noData', noData, { min: -Infinity, max: Infinity });
  if (encoding && channel) refuse('options.encoding', 'reads three channels', 'Leave options.channel out');
  if (vectors && (channel || encoding || noData !== undefined || normalize || deterrace))
    refuse('options.vectors', 'reads three channels as they are', 'Pass only flipY with it');
}

const isNode = (): boolean => typeof Worker === 'undefined';

async function download(url: string): Promise<Blob> {
  if (isNode() && !/^(https?|data|blob):/i.test(url)) return (await import('./in-node.ts')).readPath(url);
  const response = await fetch(url).catch((cause: Error) => {
    throw new Error(
      `it could not be fetched (${cause.message}). Check its address, and that its server allows this page.`,
      { cause },
    );
  });
  if (!response.ok)
    throw new Error(`the server answered ${`${response.status} ${response.statusText}`.trim()}.`);
  // A development server answers any unknown path with the application's page.
  if (response.headers.get('content-type')?.startsWith('text/html'))
    throw new Error('the server sent a web page in its place. Check its address.');
  checkBytes({ size: Number(response.headers.get('content-length')) || 1 });
  return response.blob();
}

/** A query may hold a key, and a data URL is the whole file, so neither belongs in a message. */
const nameOf = (url: string): string => (/^data:/i.test(url) ? 'a data URL' : url.replace(/[?#].*/s, ''));

/**
 * Reads a PNG, JPEG, WebP, TIFF, EXR, TGA, SRTM .hgt or 16-bit .r16 or .raw file, at its full precision. Unsigned
 * samples of up to 16 bits give 0 to 1, and all others their own values. In Node, a string may also be a path.
 */
export async function loadHeightField(
  source: HeightFieldSource,
  options: HeightFieldOptions = {},
): Promise<HeightField> {
  checkOptions(options);
  const url = typeof source === 'string' || source instanceof URL ? String(source) : undefined;
  const isBytes =
    ArrayBuffer.isView(source) || source instanceof Blob || `${source}` === '[object ArrayBuffer]';
  if (url === '' || (url === undefined && !isBytes))
    refuse('source', url === '' ? 'is empty' : `is ${source}`, 'Pass a URL, a Blob or the bytes of a file');
  const name = url ? nameOf(url) : ((source as File).name ?? 'the height map');
  return opening(name, async () => {
    const file = url ? await download(url) : new Blob([source as BlobPart]);
    checkBytes(file);
    const read = isNode() ? (await import('./in-node.ts')).readHere : readInWorker;
    const { remarks, ...map } = await read(options.format ?? (await formatOf(file, name)), file, options);
    for (const remark of remarks) warnOnce(`${name} ${remark}`);
    return new HeightField(map);
  });
}
