/** Writes a height map with its first row on top. */
import { encode } from 'fast-png';
import type { HeightMap } from '../../core/types.ts';

/** 16-bit grey, in which `black` and `white` are these heights. */
export function writePng({ width, height, data }: HeightMap, black = 0, white = 1): Blob {
  const levels = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++)
    levels[i] = Math.round((65_535 * (data[i] - black)) / (white - black));
  const png = encode({ width, height, depth: 16, channels: 1, data: levels }, { zlib: { level: 1 } });
  return new Blob([png as Uint8Array<ArrayBuffer>], { type: 'image/png' });
}

/** OpenEXR, with one channel of 32-bit floats, in rows that are not compressed. */
export function writeExr({ width, height, data }: HeightMap): Blob {
  const integers = (...values: number[]): number[] => [...new Uint8Array(Int32Array.from(values).buffer)];
  const floats = (...values: number[]): number[] => [...new Uint8Array(Float32Array.from(values).buffer)];
  const text = (name: string): number[] => [...new TextEncoder().encode(name), 0];
  const [MAGIC, VERSION, FLOAT] = [20_000_630, 2, 2];
  const window = integers(0, 0, width - 1, height - 1);
  const attributes: [string, string, number[]][] = [
    ['channels', 'chlist', [...text('Y'), ...integers(FLOAT, 0, 1, 1), 0]],
    ['compression', 'compression', [0]],
    ['dataWindow', 'box2i', window],
    ['displayWindow', 'box2i', window],
    ['lineOrder', 'lineOrder', [0]],
    ['pixelAspectRatio', 'float', floats(1)],
    ['screenWindowCenter', 'v2f', floats(0, 0)],
    ['screenWindowWidth', 'float', floats(1)],
  ];
  const header = Uint8Array.from([
    ...integers(MAGIC, VERSION),
    ...attributes.flatMap(([name, type, value]) => [
      ...text(name),
      ...text(type),
      ...integers(value.length),
      ...value,
    ]),
    0,
  ]);
  const offsets = new BigUint64Array(height).map((_, row) =>
    BigInt(header.length + 8 * height + row * (8 + 4 * width)),
  );
  const rows = Array.from({ length: height }, (_, row) => [
    Int32Array.of(row, 4 * width),
    data.slice(row * width, (row + 1) * width),
  ]);
  return new Blob([header, offsets, ...rows.flat()], { type: 'image/x-exr' });
}
