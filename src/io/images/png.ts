/**
 * PNG, after https://www.w3.org/TR/png-3/. Samples keep their depth, and no gamma or profile is applied.
 * fast-png fails on interlaced images of under 8 bits, and pngjs refuses bytes after the last chunk.
 */
import { unzlibSync } from 'fflate';
import { bytesAt, fromPalette, viewOf, type OpenImage, type Pixels, type Size } from './pixels.ts';

interface Header extends Size {
  depth: number;
  channels: number;
  isInterlaced: boolean;
}

const SIGNATURE_BYTES = 8;
const PALETTE = 3;
/** By colour type: grey, RGB, palette, grey and alpha, RGBA. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** The first column and row of each pass of an interlaced image, and its steps. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}

/** The chunks that decide the pixels, and how many bytes follow the last chunk. */
function readChunks(bytes: Uint8Array): { chunks: Record<string, Uint8Array[]>; trailing: number } {
  const view = viewOf(bytes);
  const chunks: Record<string, Uint8Array[]> = { IHDR: [], PLTE: [], tRNS: [], acTL: [], IDAT: [] };
  let at = SIGNATURE_BYTES;
  for (let type = ''; type !== 'IEND' && at < bytes.length;) {
    const typeAndData = bytesAt(bytes, at + 4, 4 + view.getUint32(at));
    type = String.fromCharCode(...typeAndData.subarray(0, 4));
    at += 8 + typeAndData.length;
    if (view.getInt32(at - 4) !== crc32(typeAndData)) throw new Error(`The checksum of ${type} is wrong`);
    chunks[type]?.push(typeAndData.subarray(4));
  }
  return { chunks, trailing: bytes.length - at };
}

function paeth(left: number, above: number, diagonal: number): number {
  const fromLeft = Math.abs(above - diagonal);
  const fromAbove = Math.abs(left - diagonal);
  const fromDiagonal = Math.abs(left + above - 2 * diagonal);
  if (fromLeft <= fromAbove && fromLeft <= fromDiagonal) return left;
  return fromAbove <= fromDiagonal ? above : diagonal;
}

/** Adds each byte's prediction back, in place. `step` is the bytes of one pixel. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  if (filter > 4) throw new Error(`There is no filter ${filter}`);
  for (let i = 0; filter > 0 && i < row.length; i++) {
    const left = i < step ? 0 : row[i - step];
    if (filter === 1) row[i] += left;
    else if (filter === 2) row[i] += above[i];
    else if (filter === 3) row[i] += (left + above[i]) >> 1;
    else row[i] += paeth(left, above[i], i < step ? 0 : above[i - step]);
  }
}

function sampleAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 8) return row[index];
  if (depth === 16) return (row[2 * index] << 8) | row[2 * index + 1];
  const bit = index * depth;
  return (row[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

function readSamples(compressed: Uint8Array, header: Header): Uint8Array | Uint16Array {
  const { width, height, depth, channels, isInterlaced } = header;
  const passes = (isInterlaced ? ADAM7 : [[0, 0, 1, 1]])
    .filter(([left, top]) => left < width && top < height)
    .map(([left, top, stepX, stepY]) => {
      const rowBytes = Math.ceil((Math.ceil((width - left) / stepX) * channels * depth) / 8);
      return { left, top, stepX, stepY, rowBytes, rows: Math.ceil((height - top) / stepY) };
    });
  const length = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  const filtered = unzlibSync(compressed, { out: new Uint8Array(length) });

  const samples = new (depth === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  let at = 0;
  for (const { left, top, stepX, stepY, rowBytes } of passes) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = top; y < height; y += stepY, at += 1 + rowBytes) {
      const row = bytesAt(filtered, at + 1, rowBytes);
      unfilter(filtered[at], row, above, Math.ceil((channels * depth) / 8));
      for (let x = left, index = 0; x < width; x += stepX) {
        for (let k = 0; k < channels; k++)
          samples[(y * width + x) * channels + k] = sampleAt(row, index++, depth);
      }
      above = row;
    }
  }
  return samples;
}

/** Adds an alpha channel that is 0 wherever the colour is `key`, which has two bytes a channel. */
function withColorKey(pixels: Pixels, key: Uint8Array): Pixels {
  const { channels, data: colors, white } = pixels;
  const data = new (white > 255 ? Uint16Array : Uint8Array)((colors.length / channels) * (channels + 1));
  for (let from = 0, to = 0; from < colors.length; to++) {
    let isKey = true;
    for (let k = 0; k < channels; k++) {
      isKey &&= colors[from] === sampleAt(key, k, 16);
      data[to++] = colors[from++];
    }
    data[to] = isKey ? 0 : white;
  }
  return { ...pixels, channels: channels + 1, data };
}

async function readPixels(bytes: Uint8Array, size: Size): Promise<Pixels> {
  const { chunks, trailing } = readChunks(bytes);
  const [depth, colorType, , , interlace] = chunks.IHDR[0].subarray(8);
  const channels = CHANNELS[colorType];
  if (!channels || ![1, 2, 4, 8, 16].includes(depth)) throw new Error('There is no such pixel format');
  const compressed = new Uint8Array(await new Blob(chunks.IDAT as BlobPart[]).arrayBuffer());
  const data = readSamples(compressed, { ...size, depth, channels, isInterlaced: interlace > 0 });
  const remarks = trailing > 0 ? ['has bytes after the end of its image, which were left out.'] : [];
  if (chunks.acTL.length > 0) remarks.push('is animated, and only its first image is read.');
  const [[colors], [transparency]] = [chunks.PLTE, chunks.tRNS];
  if (colorType !== PALETTE) {
    const pixels: Pixels = {
      ...size,
      channels,
      data,
      sampleType: 'unsigned',
      white: 2 ** depth - 1,
      remarks,
    };
    return transparency && channels % 2 === 1 ? withColorKey(pixels, transparency) : pixels;
  }
  const palette = new Uint8Array(4 * Math.floor(colors.length / 3)).map((_, i) =>
    i % 4 < 3 ? colors[i - (i >> 2)] : (transparency?.[i >> 2] ?? 255),
  );
  return { ...fromPalette(size, data, palette), remarks };
}

export function openPng(bytes: Uint8Array): OpenImage {
  // The header is always the first chunk.
  const size = { width: viewOf(bytes).getUint32(16), height: viewOf(bytes).getUint32(20) };
  return { ...size, decode: () => readPixels(bytes, size) };
}
