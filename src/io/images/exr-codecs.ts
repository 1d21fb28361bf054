/**
 * Expands a chunk of an OpenEXR file into rows, each of which holds all of its first channel, then all of its second.
 * The codecs are hdrify's, but for PIZ and PXR24, which it misreads when channels differ in size.
 */
import { unzlibSync } from 'fflate';
import { decompressB44 } from 'hdrify/dist/exr/decompressB44.js';
import { decompressDwa } from 'hdrify/dist/exr/decompressDwa.js';
import { decompressRleBlock } from 'hdrify/dist/exr/decompressRle.js';
import { decompressZip } from 'hdrify/dist/exr/decompressZip.js';
import type { ExrChannel } from 'hdrify/dist/exr/exrTypes.js';
import { hufUncompress } from 'hdrify/dist/exr/pizHuffman.js';
import { bytesAt, viewOf, type Size } from './pixels.ts';

export const PixelType = { uint: 0, half: 1, float: 2 };

export const sampleBytes = ({ pixelType }: ExrChannel): number => (pixelType === PixelType.half ? 2 : 4);
export const pixelBytes = (channels: ExrChannel[]): number =>
  channels.reduce((sum, channel) => sum + sampleBytes(channel), 0);

type Codec = (chunk: Uint8Array, size: Size, channels: ExrChannel[]) => Uint8Array;

/** Undoes PIZ's Haar wavelet on values that lie `stride` apart. It wraps around if they need over 14 bits. */
function undoWavelet(values: Uint16Array, stride: number, { width, height }: Size, wraps: boolean): void {
  const pair = (first: number, second: number): void => {
    const mean = values[stride * first];
    const difference = values[stride * second];
    const signed = (difference << 16) >> 16;
    const other = mean - ((wraps ? difference : signed) >> 1);
    values[stride * first] = other + difference - (wraps ? 0x8000 : 0);
    values[stride * second] = other;
  };
  for (let cell = 1 << (31 - Math.clz32(Math.min(width, height))); cell > 1; cell /= 2) {
    const [across, down] = [cell / 2, (cell / 2) * width];
    for (let y = 0; y + across <= height; y += cell) {
      for (let x = 0, at = y * width; x + across <= width; x += cell, at += cell) {
        // A cell at the border may have only one column or one row.
        const isWide = x + cell <= width;
        const isTall = y + cell <= height;
        if (isTall) pair(at, at + down);
        if (isTall && isWide) pair(at + across, at + across + down);
        if (isWide) pair(at, at + across);
        if (isTall && isWide) pair(at + down, at + down + across);
      }
    }
  }
}

/** A bitmap of the 16-bit words in use, then the Huffman-coded wavelet of their ranks, channel after channel. */
const piz: Codec = (chunk, size, channels) => {
  const view = viewOf(chunk);
  const first = view.getUint16(0, true);
  const bitmap = bytesAt(chunk, 4, Math.max(view.getUint16(2, true) + 1 - first, 0));
  const words = [0];
  for (let word = 1; word < 65_536; word++)
    if ((bitmap[(word >> 3) - first] >> (word & 7)) & 1) words.push(word);

  const coded = bytesAt(chunk, 8 + bitmap.length, view.getUint32(4 + bitmap.length, true));
  const rowWords = (size.width * pixelBytes(channels)) / 2;
  const ranks = new Uint16Array(rowWords * size.height);
  hufUncompress(coded, viewOf(coded), { value: 0 }, coded.length, ranks, ranks.length);
  const rows = new Uint16Array(ranks.length);
  let start = 0;
  for (const channel of channels) {
    const stride = sampleBytes(channel) / 2;
    const [plane, length] = [ranks.subarray(start * size.height), stride * size.width];
    for (let k = 0; k < stride; k++) undoWavelet(plane.subarray(k), stride, size, words.length > 1 << 14);
    for (let y = 0; y < size.height; y++) {
      for (let i = 0; i < length; i++) rows[y * rowWords + start + i] = words[plane[y * length + i]];
    }
    start += length;
  }
  return new Uint8Array(rows.buffer);
};

/** Deflated differences along each row, their highest bytes first. A float has lost its lowest byte. */
const pxr24: Codec = (chunk, { width, height }, channels) => {
  const planes = unzlibSync(chunk);
  const rows = new Uint8Array(width * height * pixelBytes(channels));
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    for (const channel of channels) {
      const size = sampleBytes(channel);
      const kept = channel.pixelType === PixelType.float ? 3 : size;
      const row = bytesAt(planes, from, kept * width);
      for (let x = 0, value = 0; x < width; x++) {
        for (let k = 0; k < kept; k++) value = (value + (row[k * width + x] << (8 * (size - 1 - k)))) | 0;
        for (let k = 0; k < size; k++) rows[to++] = value >> (8 * k);
      }
      from += row.length;
    }
  }
  return rows;
};

const rle: Codec = (chunk, { width, height }, channels) =>
  decompressRleBlock(chunk, width * height * pixelBytes(channels));
const b44: Codec = (chunk, { width, height }, channels) =>
  decompressB44(chunk, width, channels, chunk.length, height);
const dwa: Codec = (chunk, { width, height }, channels) =>
  decompressDwa(chunk, width, channels, chunk.length, height);

/** By the number of a compression: the rows in one chunk, and what expands it. */
export const CODECS: [rows: number, decompress: Codec][] = [
  [1, (chunk) => chunk],
  [1, rle],
  [1, decompressZip],
  [16, decompressZip],
  [32, piz],
  [16, pxr24],
  [32, b44],
  [32, b44],
  [32, dwa],
  [256, dwa],
];
