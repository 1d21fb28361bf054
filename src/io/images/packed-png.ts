import { Buffer } from 'buffer/index.js';
import pngjs from 'pngjs/browser.js';
import type { Pixels } from './pixels.ts';

/** Palettes and pixels of under 8 bits, which fast-png cannot read when they are interlaced. */
export function readPackedPng(bytes: Uint8Array): Pixels {
  const { width, height, data } = pngjs.PNG.sync.read(Buffer.from(bytes));
  return { width, height, channels: 4, data, white: 255 };
}
