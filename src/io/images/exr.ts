import parseExr from 'parse-exr';
import type { OpenImage } from './decode.ts';
import type { Pixels } from './pixels.ts';

const MAGIC = [0x76, 0x2f, 0x31, 0x01];
const FIRST_ATTRIBUTE = 8;
/** After a channel's name: its type, linearity and sampling. */
const CHANNEL_BYTES = 16;
const FLOAT = 1015;

export const isExr = (bytes: Uint8Array): boolean => MAGIC.every((byte, index) => bytes[index] === byte);

function textAt(bytes: Uint8Array, start: number): string {
  const end = bytes.indexOf(0, start);
  if (end < 0) throw new Error('The header has no end');
  return new TextDecoder('latin1').decode(bytes.subarray(start, end));
}

/** Where an attribute's value starts. Its size is in the four bytes before. */
function findAttribute(bytes: Uint8Array, wanted: string): number {
  for (let at = FIRST_ATTRIBUTE; bytes[at];) {
    const name = textAt(bytes, at);
    at += name.length + 1;
    at += textAt(bytes, at).length + 1 + 4;
    if (name === wanted) return at;
    at += new DataView(bytes.buffer).getUint32(at - 4, true);
  }
  throw new Error(`The header has no ${wanted}`);
}

/** The reader wants RGB or Y, but programs also call a lone channel R, Z or "height". */
function withKnownChannel(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const list = findAttribute(bytes, 'channels');
  const starts = new Map<string, number>();
  for (let at = list; bytes[at]; at += textAt(bytes, at).length + 1 + CHANNEL_BYTES)
    starts.set(textAt(bytes, at), at);
  if (starts.has('Y') || [...'RGB'].every((name) => starts.has(name))) return bytes;

  const names = [...starts.keys()];
  const name = names.find((name) => /(^|\.)R$/.test(name)) ?? names.find((name) => name !== 'A') ?? 'A';
  const [start, shorterBy] = [starts.get(name)!, name.length - 1];
  const renamed = bytes.slice(shorterBy);
  renamed.set(bytes.subarray(0, start));
  renamed[start] = 'Y'.charCodeAt(0);
  const view = new DataView(renamed.buffer);
  view.setUint32(list - 4, view.getUint32(list - 4, true) - shorterBy, true);
  return renamed;
}

function readPixels(bytes: Uint8Array<ArrayBuffer>): Pixels {
  const { width, height, data: bottomUp } = parseExr(withKnownChannel(bytes).buffer, FLOAT);
  const data = new Float32Array(bottomUp.length);
  const row = data.length / height;
  for (let y = 0; y < height; y++)
    data.set(bottomUp.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  return { width, height, channels: row / width, data, white: 1 };
}

export function openExr(bytes: Uint8Array<ArrayBuffer>): OpenImage {
  const window = new DataView(bytes.buffer, findAttribute(bytes, 'dataWindow'), 16);
  const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) => window.getInt32(offset, true));
  return { width: right - left + 1, height: bottom - top + 1, decode: () => readPixels(bytes) };
}
