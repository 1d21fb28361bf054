/** The `browser` field of package.json keeps this file out of a page's bundle. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import decode, { init } from '@jsquash/webp/decode.js';

let ready: Promise<void> | undefined;

export async function decodeWebp(bytes: Uint8Array): Promise<ImageData> {
  // Left to itself, the decoder fetches its WebAssembly, and Node fetches no files.
  const path = createRequire(import.meta.url).resolve('@jsquash/webp/codec/dec/webp_dec.wasm');
  await (ready ??= readFile(path).then((wasmBinary) => init({ wasmBinary })));
  return decode(bytes.slice().buffer);
}
