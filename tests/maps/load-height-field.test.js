import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { jest } from '@jest/globals';
import { encode } from 'fast-png';
import { HeightField } from '../../src/core/index.ts';
import { decodeImage } from '../../src/io/images/decode.ts';
import { summarise } from '../../src/io/images/summary.ts';
import { loadHeightField } from '../../src/io/index.ts';
import { dataPath, testWithData } from '../support/data.js';
import { largestDifference, seededRandom } from '../support/meshes.js';

function png(width, height, at, depth = 8) {
  const texels = Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
  const data = (depth === 8 ? Uint8Array : Uint16Array).from(texels.flat());
  return encode({ width, height, depth, channels: data.length / texels.length, data });
}
const valuesOf = async (...input) => [...(await loadHeightField(...input)).data];
const bytesOf = (values, set) => {
  const view = new DataView(new ArrayBuffer(2 * values.length));
  values.forEach((value, i) => set(view, 2 * i, value));
  return view.buffer;
};

test('every kind of source gives the same field, with the bottom row first', async () => {
  const bytes = png(1, 3, (_, y) => [65_535, 1, 0][y], 16);
  const url = `data:image/png;base64,${Buffer.from(bytes).toString('base64')}`;
  const inside = Uint8Array.of(9, ...bytes, 9).subarray(1, -1);
  for (const source of [bytes, inside, inside.slice().buffer, new Blob([bytes]), url, new URL(url)])
    expect(await valuesOf(source)).toEqual([0, Math.fround(1 / 65_535), 1]);
  expect(await valuesOf(bytes, { flipY: false })).toEqual([1, Math.fround(1 / 65_535), 0]);
  expect(await loadHeightField(bytes)).toBeInstanceOf(HeightField);
});

test.each(['tiled-lzw.tif', 'tiled-mipmaps.exr', 'rgba-rle.tga', 'orientation-6.jpg'])(
  '%s is read from a path, with all that its decoder gives',
  async (name) => {
    const path = `tests/fixtures/images/${name}`;
    const { data, channels, sampleType, white } = await decodeImage(new Blob([readFileSync(path)]));
    const reds = [...data].filter((_, i) => i % channels === 0);
    const expected = reds.map((value) => Math.fround(sampleType === 'unsigned' ? value / white : value));
    expect(await valuesOf(path, { flipY: false })).toEqual(expected);
    expect(await valuesOf(pathToFileURL(path).href, { flipY: false })).toEqual(expected);
  },
);

testWithData('Mont Blanc keeps its 48,412 levels', async () => {
  expect(new Set((await loadHeightField(dataPath('maps/alps-montblanc.png'))).data).size).toBe(48_412);
});

test('files without a header go by their name or by the format', async () => {
  const hgt = bytesOf([4808, -32_768, -20, 300], (view, at, value) => view.setInt16(at, value));
  expect(await valuesOf(new File([hgt], 'N45E006.HGT'))).toEqual([-20, 300, 4808, -20]);
  expect(await valuesOf(hgt, { format: 'hgt', noData: -20, normalize: true })).toEqual([0, 0, 1, 0]);
  // This one begins as a TIFF does.
  const r16 = bytesOf([0x4949, 0, 65_535, 1], (view, at, value) => view.setUint16(at, value, true));
  for (const name of ['land.r16', 'land.raw'])
    expect(await valuesOf(new File([r16], name))).toEqual(
      [1, 1 / 65_535, 0x4949 / 65_535, 0].map(Math.fround),
    );
});

describe.each([
  ['terrain-rgb', (metres) => Math.round(10 * (metres + 10_000)), 0.051],
  ['terrarium', (metres) => Math.round(256 * (metres + 32_768)), 0.003],
])('%s', (encoding, pack, tolerance) => {
  const metresAt = (x, y) => 2500 + 2400 * Math.sin(x / 40) * Math.cos(y / 50);
  const tile = png(128, 128, (x, y) => [16, 8, 0].map((shift) => (pack(metresAt(x, y)) >> shift) & 255));

  test('gives metres', async () => {
    const expected = Array.from({ length: 128 * 128 }, (_, i) => metresAt(i % 128, i >> 7));
    expect(largestDifference(await valuesOf(tile, { encoding, flipY: false }), expected)).toBeLessThan(
      tolerance,
    );
  });

  test('is recognised by the editor, and named in a warning by the library', async () => {
    const summary = summarise(await decodeImage(new Blob([tile])), '1423.png');
    expect(summary).toMatchObject({ channel: encoding, isMeasured: true, appearance: 'grey' });
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    await loadHeightField(tile);
    expect(warn.mock.calls.join()).toContain(`encoding: '${encoding}'`);
    warn.mockRestore();
  });
});

test.each([
  ['a photograph', (x, y) => [128 + 20 * Math.sin(x), 100 + y, x]],
  ['a normal map', (x) => [128, 128 + 30 * Math.sin(x), 250]],
  ['a picture with no red', (x, y) => [0, 4 * x, 4 * y]],
])('%s is not taken for a map tile', async (_, at) => {
  expect(summarise(await decodeImage(new Blob([png(32, 32, at)])), 'image.png').channel).toBe('red');
});

describe('de-terracing', () => {
  const levelShare = (row) =>
    row.filter((value, i) => i > 0 && Math.abs(value - row[i - 1]) < 1e-5).length / row.length;

  test.each([1, 4])('turns 64 levels, %d apart, into an even slope, and keeps a cliff', async (gap) => {
    const level = (x) => gap * (x >> 3);
    const bytes = png(512, 16, (x, y) => (y < 8 ? level(x) : 255));
    const [before, after] = [
      await valuesOf(bytes, { flipY: false }),
      await valuesOf(bytes, { flipY: false, deterrace: true }),
    ];
    const row = (values, y) => values.slice(512 * y, 512 * (y + 1));
    expect(levelShare(row(before, 3))).toBeGreaterThan(0.8);
    expect(levelShare(row(after, 3))).toBeLessThan(0.02);
    const slope = row(after, 3).map((_, x) => (gap * (x - 3.5)) / 8 / 255);
    expect(largestDifference(row(after, 3).slice(16, 480), slope.slice(16, 480))).toBeLessThan(
      (0.05 * gap) / 255,
    );
    expect(row(after, 8).slice(0, 400)).toEqual(new Array(400).fill(1));
    expect(largestDifference(after, before)).toBeLessThan((0.501 * gap) / 255);
  });

  test.each([
    ['a gentle hill', (x, y) => 40 - Math.hypot(x - 60, y - 70) / 5, 0.35],
    ['steep ground', (x, y) => 1.6 * x + 0.3 * y, 0.7],
  ])('brings %s nearer to its true shape', async (_, truth, share) => {
    const bytes = png(128, 128, (x, y) => Math.round(truth(x, y)));
    const errorOf = async (deterrace) =>
      Math.sqrt(
        (await valuesOf(bytes, { flipY: false, deterrace })).reduce(
          (sum, value, i) => sum + (255 * value - truth(i % 128, i >> 7)) ** 2,
          0,
        ),
      );
    expect(await errorOf(true)).toBeLessThan(share * (await errorOf(false)));
  });
});

const grey = png(
  16,
  16,
  (
    (random) => () =>
      255 * random()
  )(seededRandom(1)),
);

test.each([
  [['missing.png?key=secret'], /^Cannot open missing\.png: ENOENT/],
  [[new File([grey.subarray(0, 90)], 'cut.png')], /^Cannot open cut\.png: it/],
  [[new File([], 'empty.png')], /^Cannot open empty\.png: it is empty/],
  [[new File([new Uint8Array(10)], 'a.r16')], /^Cannot open a\.r16: its 10 bytes are not a square/],
  [[grey, { encoding: 'terrarium' }], /not an 8-bit colour image/],
  [[grey, { normalise: true }], /^options\.normalise is not a setting/],
  [[grey, { channel: 'r' }], /^options\.channel is "r"/],
  [[undefined], /^source is undefined/],
])('bad input rejects with its cause: %#', (input, message) =>
  expect(loadHeightField(...input)).rejects.toThrow(message),
);
