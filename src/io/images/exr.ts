/** The layout of an OpenEXR file, after https://openexr.com/en/latest/OpenEXRFileLayout.html. */
import type { ExrChannel } from 'hdrify/dist/exr/exrTypes.js';
import { getHalfToFloatLut } from 'hdrify/dist/exr/halfFloat.js';
import { listNames } from '../file-roles.ts';
import { CODECS, pixelBytes, PixelType, sampleBytes } from './exr-codecs.ts';
import { bytesAt, UnsupportedImage, viewOf, type OpenImage, type Pixels, type Size } from './pixels.ts';

const Flag = { deep: 0x08, multipart: 0x10 };

/** Of the file's first part. */
interface Header extends Size {
  top: number;
  channels: ExrChannel[];
  compression: number;
  tile?: Size;
  isMultipart: boolean;
  parts: number;
  /** Where the table of the chunks' offsets starts. */
  table: number;
}

/** A string that ends in a zero, and the offset after it. */
function textAt(bytes: Uint8Array, start: number): [string, number] {
  const end = bytes.indexOf(0, start);
  if (end < 0) throw new Error('The header has no end');
  return [new TextDecoder().decode(bytes.subarray(start, end)), end + 1];
}

function readAttributes(bytes: Uint8Array, at: number): [Map<string, Uint8Array>, number] {
  const attributes = new Map<string, Uint8Array>();
  while (bytes[at] !== 0) {
    const [name, typeStart] = textAt(bytes, at);
    const [, sizeStart] = textAt(bytes, typeStart);
    const value = bytesAt(bytes, sizeStart + 4, viewOf(bytes).getUint32(sizeStart, true));
    attributes.set(name, value);
    at = sizeStart + 4 + value.length;
  }
  return [attributes, at + 1];
}

const intsOf = (bytes: Uint8Array, count: number): number[] =>
  Array.from({ length: count }, (_, i) => viewOf(bytes).getInt32(4 * i, true));

function readChannels(list: Uint8Array): ExrChannel[] {
  const channels: ExrChannel[] = [];
  for (let at = 0; list[at] !== 0;) {
    const [name, start] = textAt(list, at);
    const [pixelType, pLinear, xSampling, ySampling] = intsOf(list.subarray(start), 4);
    if (!Object.values(PixelType).includes(pixelType)) throw new Error(`There is no pixel type ${pixelType}`);
    channels.push({ name, pixelType, pLinear: pLinear & 0xff, reserved: 0, xSampling, ySampling });
    at = start + 16;
  }
  return channels;
}

function readHeader(bytes: Uint8Array): Header {
  const isMultipart = (bytes[5] & Flag.multipart) !== 0;
  const [attributes, end] = readAttributes(bytes, 8);
  let [table, parts] = [end, 1];
  for (; isMultipart && bytes[table] !== 0; parts++) [, table] = readAttributes(bytes, table);
  const [left, top, right, bottom] = intsOf(attributes.get('dataWindow')!, 4);
  const tile = attributes.has('tiles') ? intsOf(attributes.get('tiles')!, 2) : undefined;
  return {
    width: right - left + 1,
    height: bottom - top + 1,
    top,
    channels: readChannels(attributes.get('channels')!),
    compression: attributes.get('compression')![0],
    tile: tile && { width: tile[0], height: tile[1] },
    isMultipart,
    parts,
    table: table + Number(isMultipart),
  };
}

/** RGB, XYZ, Y or R, else a layer's, with their alpha. Programs also call a lone channel Z or "height". */
function chooseChannels(channels: ExrChannel[]): ExrChannel[] {
  const byName = new Map(channels.toReversed().map((channel) => [channel.name.toUpperCase(), channel]));
  const named = (name: string): ExrChannel | undefined => byName.get(name);
  const names = [...byName.keys()].reverse();
  // Blender's picture is the layer "Combined", which its other passes may precede.
  const first = [/COMBINED\.R$/, /\.R$/, /\.X$/].flatMap((end) => names.filter((name) => end.test(name)))[0];
  const layer = first?.slice(0, -1) ?? '';
  for (const prefix of ['', layer]) {
    for (const letters of ['RGB', 'XYZ', 'Y', 'R']) {
      const found = [...letters].map((letter) => named(prefix + letter));
      if (found.every((channel) => channel !== undefined)) return found.concat(named(`${prefix}A`) ?? []);
    }
  }
  // Whole numbers beside floats are the ids of objects.
  const others = channels.filter(({ name }) => name !== 'A');
  return [others.find(({ pixelType }) => pixelType !== PixelType.uint) ?? others[0] ?? channels[0]];
}

/** The expanded chunks of the largest level. The table lists them from the top, whatever their order in the file. */
function* readBlocks(
  bytes: Uint8Array,
  header: Header,
): Generator<Size & { x: number; y: number; data: DataView }> {
  const { channels, tile } = header;
  const [rowsInChunk, decompress] = CODECS[header.compression];
  const step = tile ?? { width: header.width, height: rowsInChunk };
  const view = viewOf(bytes);
  if (!(step.width > 0 && step.height > 0)) throw new Error('The tiles have no size');
  let entry = header.table;
  for (let y = 0; y < header.height; y += step.height) {
    for (let x = 0; x < header.width; x += step.width, entry += 8) {
      const start = Number(view.getBigUint64(entry, true)) + (header.isMultipart ? 4 : 0);
      const place = tile ? [x / step.width, y / step.height, 0, 0] : [header.top + y];
      if (place.some((value, i) => value !== view.getInt32(start + 4 * i, true)))
        throw new Error('A chunk is out of place');
      const sizeStart = start + 4 * place.length;
      const chunk = bytesAt(bytes, sizeStart + 4, view.getUint32(sizeStart, true));
      const width = Math.min(step.width, header.width - x);
      const height = Math.min(step.height, header.height - y);
      // A chunk that compression would not shrink is stored as it is.
      const length = width * height * pixelBytes(channels);
      const data = chunk.length < length ? decompress(chunk, { width, height }, channels) : chunk;
      if (data.length !== length) throw new Error('A chunk has the wrong size');
      yield { x, y, width, height, data: viewOf(data) };
    }
  }
}

function checkSupported(bytes: Uint8Array, { channels, compression }: Header): void {
  const refuse = (feature: string): never => {
    throw new UnsupportedImage(
      `${feature}, which is not supported. Export it as plain RGB with ZIP compression.`,
    );
  };
  if (bytes[5] & Flag.deep) refuse('it holds deep data');
  if (channels.some(({ xSampling, ySampling }) => xSampling * ySampling !== 1))
    refuse('it has subsampled colour');
  if (!CODECS[compression]) refuse(`it uses compression method ${compression}`);
}

function readPixels(bytes: Uint8Array, header: Header): Pixels {
  checkSupported(bytes, header);
  const { width, height, channels } = header;
  const chosen = chooseChannels(channels);
  const isWhole = chosen[0].pixelType === PixelType.uint;
  const data = new (isWhole ? Uint32Array : Float32Array)(width * height * chosen.length);
  const [halves, stride] = [getHalfToFloatLut(), pixelBytes(channels)];
  const sampleAt = (view: DataView, at: number, type: number): number => {
    if (type === PixelType.half) return halves[view.getUint16(at, true)];
    return type === PixelType.float ? view.getFloat32(at, true) : view.getUint32(at, true);
  };
  // A row holds all of its first channel, then all of its second.
  const starts = chosen.map((channel) => pixelBytes(channels.slice(0, channels.indexOf(channel))));
  for (const block of readBlocks(bytes, header)) {
    chosen.forEach((channel, k) => {
      const size = sampleBytes(channel);
      for (let row = 0; row < block.height; row++) {
        const from = (row * stride + starts[k]) * block.width;
        const to = ((block.y + row) * width + block.x) * chosen.length + k;
        for (let x = 0; x < block.width; x++)
          data[to + x * chosen.length] = sampleAt(block.data, from + x * size, channel.pixelType);
      }
    });
  }

  const unread = channels.filter((channel) => !chosen.includes(channel));
  const remarks = unread.length > 0 ? [`is read by ${listNames(chosen)}, without ${listNames(unread)}.`] : [];
  if (header.parts > 1) remarks.push(`has ${header.parts} parts, of which the first is read.`);
  const [sampleType, white] = isWhole ? (['unsigned', 2 ** 32 - 1] as const) : (['float', 1] as const);
  return { width, height, channels: chosen.length, data, sampleType, white, remarks };
}

export function openExr(bytes: Uint8Array): OpenImage {
  const header = readHeader(bytes);
  return { width: header.width, height: header.height, decode: () => readPixels(bytes, header) };
}
