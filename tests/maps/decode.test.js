import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { encode } from 'fast-png';
import { writeArrayBuffer } from 'geotiff';
import { PNG } from 'pngjs';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { decodeImage } from '../../src/io/images/decode.ts';
import { plainLevels, toHeights, toVectors } from '../../src/io/images/heights.ts';
import { dataPath, testWithData } from '../support/data.js';

const decode = (bytes) => decodeImage(new Blob([bytes]), 8192);
const heights = async (bytes, levels) => toHeights(await decode(bytes), { ...plainLevels, ...levels });
const fixture = (name) => readFileSync(`tests/fixtures/images/${name}`);
const rangeOf = (values) => ({ min: values.toSorted()[0], max: values.toSorted().at(-1) });
const mapFile = (name) => readFileSync(dataPath(`maps/${name}`));

/** An uncompressed OpenEXR file with one 32-bit channel. */
function exr(channel, rows) {
  const [width, height] = [rows[0].length, rows.length];
  const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const attribute = (name, type, ...value) =>
    Buffer.concat([Buffer.from(`${name}\0${type}\0`), ints(Buffer.concat(value).length), ...value]);
  const header = Buffer.concat([
    ints(20_000_630, 2),
    attribute('channels', 'chlist', Buffer.from(`${channel}\0`), ints(2, 0, 1, 1), Buffer.of(0)),
    attribute('compression', 'compression', Buffer.of(0)),
    attribute('dataWindow', 'box2i', ints(0, 0, width - 1, height - 1)),
    attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    Buffer.of(0),
  ]);
  return Buffer.concat([
    header,
    ...rows.map((_, y) => ints(header.length + 8 * height + y * (8 + 4 * width), 0)),
    ...rows.flatMap((row, y) => [ints(y, 4 * width), Buffer.from(Float32Array.from(row).buffer)]),
  ]);
}

test('a 16-bit ramp of 1,024 levels displaces to 1,024 even steps', async () => {
  // The whole ramp spans four 8-bit levels.
  const data = Uint16Array.from({ length: 1024 }, (_, level) => 30_000 + level);
  const map = await heights(encode({ width: 1024, height: 1, data, depth: 16, channels: 1 }));
  const columns = Array.from({ length: 1024 }, (_, x) => x);
  const strip = {
    positions: Float32Array.from(columns.flatMap((x) => [x, 0, 0, x, 1, 0])),
    uvs: Float32Array.from(columns.flatMap((x) => [(x + 0.5) / 1024, 0, (x + 0.5) / 1024, 1])),
    indices: Uint32Array.from(columns.slice(1).flatMap((x) => [-2, 0, 1, -2, 1, -1].map((k) => 2 * x + k))),
  };
  const { positions } = tessellateOnCpu(strip, {
    density: { mode: 'none' },
    displacement: { map, scale: 65_535 },
  });
  const levels = new Set();
  for (let at = 0; at < positions.length; at += 3) {
    expect(positions[at + 2]).toBeCloseTo(30_000 + positions[at], 1);
    levels.add(Math.round(positions[at + 2]));
  }
  expect(levels.size).toBe(1024);
});

testWithData('every channel of the PNG suite has the values that a second decoder finds', async () => {
  const names = readdirSync(dataPath('maps/pngsuite'));
  expect(names).toHaveLength(35);
  for (const name of names) {
    const bytes = mapFile(`pngsuite/${name}`);
    // Interlaced files hold the same picture as their plain twins.
    const twin = name.replace('basi', 'basn');
    const { data, depth } = PNG.sync.read(mapFile(`pngsuite/${twin}`), {
      skipRescale: name.endsWith('16.png'),
    });
    const white = depth === 16 ? 65_535 : 255;
    // That decoder blackens the transparent colour.
    const isKeyed = name === 'tbwn0g16.png';
    for (const [k, channel] of ['red', 'green', 'blue', 'alpha'].entries()) {
      const found = (await heights(bytes, { channel })).data;
      const expected = Array.from({ length: data.length / 4 }, (_, i) =>
        isKeyed && k < 3 && data[4 * i + 3] === 0 ? 1 : Math.fround(data[4 * i + k] / white),
      );
      expect([name, channel, [...found]]).toEqual([name, channel, expected]);
    }
  }
});

testWithData('real terrains keep their range and their levels', async () => {
  const alps = await heights(mapFile('alps-montblanc.png'));
  expect([alps.width, rangeOf(alps.data), new Set(alps.data).size]).toEqual([
    647,
    { min: 0, max: 1 },
    48_412,
  ]);
  const moon = await heights(mapFile('dem_shackridge_200m_256x256.exr'));
  expect([moon.width, moon.height]).toEqual([256, 256]);
  expect(rangeOf(moon.data)).toEqual({ min: expect.closeTo(0.3225, 4), max: expect.closeTo(0.5937, 4) });
});

test.each(['Y', 'R', 'height'])(
  'an EXR with only the channel %s keeps values outside 0 to 1',
  async (name) => {
    const rows = [
      [-2.5, 0.25],
      [7, 1000],
    ];
    expect([...(await heights(exr(name, rows))).data]).toEqual(rows.flat());
  },
);

test('TIFFs keep 16 bits and floats', async () => {
  const tiff = (values) => writeArrayBuffer(values, { width: 2, height: 2 });
  const levels = [0, 1, 30_001, 65_535];
  expect([...(await heights(tiff(Uint16Array.from(levels)))).data]).toEqual(
    levels.map((n) => Math.fround(n / 65_535)),
  );
  expect([...(await heights(tiff(Float32Array.of(-3, 0.5, 4810, 1)))).data]).toEqual([-3, 0.5, 4810, 1]);
});

test.each([
  ['16-bit', [0, 255, 256, 30_001, 200, 65_535]],
  ['float', [-3, 0.5, 4810.25, 1, 0, 7]],
])('a big-endian %s TIFF with a predictor keeps its values', async (kind, values) => {
  const { data } = await decode(fixture(`big-endian-${kind}.tif`));
  expect([...data]).toEqual(values);
});

test('normalise and invert, with a gap at the lowest height', async () => {
  const map = await heights(exr('Y', [[-2, 0, 6, NaN]]), { normalise: true, invert: true });
  expect([...map.data]).toEqual([1, 0.75, 0, 1]);
});

test('vectors are red, green and blue', async () => {
  const pixels = await decode(encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(255, 0, 51) }));
  expect([...toVectors(pixels).data]).toEqual([1, 0, Math.fround(0.2), 0]);
});

test('bad files are refused with their cause, and large ones from their header', async () => {
  const png = Buffer.from(
    encode({ width: 64, height: 64, channels: 1, data: new Uint8Array(4096).map((_, i) => i * i) }),
  );
  const claiming = (width, height) => {
    const header = Buffer.from(png.subarray(0, 33));
    header.writeUInt32BE(width, 16);
    header.writeUInt32BE(height, 20);
    return header;
  };
  await expect(decode('')).rejects.toThrow('empty');
  await expect(decode('plain text')).rejects.toThrow('not a whole PNG');
  await expect(decode(png.subarray(0, png.length / 2))).rejects.toThrow('cut short');
  await expect(decode(exr('Y', [[1, 2, 3]]).subarray(0, -4))).rejects.toThrow('cut short');
  const tiff = writeArrayBuffer(new Uint16Array(4096), { width: 64, height: 64 });
  await expect(decode(tiff.slice(0, -2000))).rejects.toThrow('cut short');
  await expect(decode(claiming(8193, 1))).rejects.toThrow('8192 a side');
  await expect(decode(claiming(60_000, 60_000))).rejects.toThrow('60,000 × 60,000');
});

const pictures = readdirSync('tests/fixtures/images').filter((name) => !/^(big-endian|noise)/.test(name));

test.each(pictures)('%s holds the picture that it was written from', async (name) => {
  const { width, height, channels, data, sampleType } = await decode(fixture(name));
  expect([width, height]).toEqual([21, 37]);
  const colors = name.startsWith('grey') ? 1 : 3;
  expect(channels).toBeGreaterThanOrEqual(colors);
  let worst = 0;
  for (let i = 0; i < width * height; i++) {
    for (let k = 0; k < colors; k++) {
      const found = data[i * channels + k] * (sampleType === 'float' ? 256 : 1);
      worst = Math.max(worst, Math.abs(found - ((i % width) + 2 * Math.floor(i / width) + 32 * k)));
    }
  }
  const isLossy = /b44|dwa|jpg/.test(name);
  expect(worst).toBeLessThanOrEqual(isLossy ? 3 : 0);
});

test('LZW is read through its widest codes and a reset of its table', async () => {
  const expected = Array.from({ length: 96 * 96 }, (_, i) => ((i * i * 7919) % 65_521) & 255);
  expect([...(await decode(fixture('noise-lzw.tif'))).data]).toEqual(expected);
});

test('what is left out of a file is named', async () => {
  const remarks = async (bytes) => (await decode(bytes)).remarks;
  expect(await remarks(fixture('uint-beside-rgb-zip.exr'))).toEqual(['is read by R, G, and B, without ID.']);
  expect(await remarks(fixture('two-parts.exr'))).toEqual(['has 2 parts, of which the first is read.']);
  expect(await remarks(fixture('palette.png'))).toEqual([]);
});

test.each([
  ['a palette', () => fixture('palette.png')],
  ['16 bits', () => encode({ width: 2, height: 1, channels: 1, depth: 16, data: Uint16Array.of(7, 40_000) })],
])('a PNG of %s opens with bytes after its end, or without its last chunk', async (_, make) => {
  const plain = await decode(make());
  const padded = await decode(Buffer.concat([make(), Buffer.from('\r\nleft by an uploader')]));
  expect(padded).toEqual({ ...plain, remarks: [expect.stringContaining('bytes after the end')] });
  expect(await decode(make().subarray(0, -12))).toEqual(plain);
});

test('a TIFF is read by its first full-size image, and only a second such is named', async () => {
  expect((await decode(fixture('grey-pages.tif'))).remarks).toEqual([
    'holds several images, of which the first is read.',
  ]);
  const pages = fixture('grey-pages.tif');
  const next = 10 + 12 * pages.readUInt16LE(8);
  expect((await decode(pages.subarray(0, pages.readUInt32LE(next)))).data).toEqual(
    (await decode(pages)).data,
  );
  expect((await decode(fixture('grey-thumbnail-first.tif'))).remarks).toEqual([]);
  expect((await decode(fixture('grey-animated.png'))).remarks).toEqual([
    expect.stringContaining('is animated'),
  ]);
});

test("a TGA's fourth byte is alpha, unless its extension area says otherwise", async () => {
  const image = Buffer.of(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 1, 2, 3, 4);
  const footer = Buffer.from(`${String.fromCharCode(image.length)}${'\0'.repeat(7)}TRUEVISION-XFILE.\0`);
  const alpha = async (type) =>
    (await decode(Buffer.concat([image, Buffer.alloc(495).fill(type, 494), footer]))).data[3];
  expect([await alpha(2), await alpha(3), (await decode(image)).data[3]]).toEqual([255, 4, 4]);
});

test('a feature that is not read is named', async () => {
  const tiff = (tags) =>
    decode(writeArrayBuffer(new Uint8Array(8), { width: 1, height: 1, SamplesPerPixel: 1, ...tags }));
  await expect(tiff({ Compression: 34_925 })).rejects.toThrow('compression method 34925');
  await expect(tiff({ BitsPerSample: [64] })).rejects.toThrow('have 64 bits');
  const deep = exr('Y', [[1]]);
  deep[5] = 8;
  await expect(decode(deep)).rejects.toThrow('deep data');
});

describe('damaged files', () => {
  const REFUSAL = /^(it|its) .*(Export it|Scale it down|Convert it|empty)/;
  const place = fc.oneof(fc.nat(400), fc.nat(), fc.integer({ min: -300, max: -1 }));
  const damage = fc.oneof(
    fc.record({ cut: place }),
    fc.record({ flips: fc.array(fc.tuple(place, fc.nat(7)), { minLength: 1, maxLength: 4 }) }),
    fc.record({ swap: fc.tuple(place, place) }),
  );

  function damaged(whole, { cut, flips = [], swap }) {
    const bytes = Buffer.from(whole);
    const within = (at) => ((at % bytes.length) + bytes.length) % bytes.length;
    for (const [at, bit] of flips) bytes[within(at)] ^= 1 << bit;
    swap?.forEach((at, i) => whole.copy(bytes, within(at), within(swap[1 - i]), within(swap[1 - i]) + 16));
    return cut === undefined ? bytes : bytes.subarray(0, within(cut));
  }

  test.each(readdirSync('tests/fixtures/images'))('%s ends in pixels or a named refusal', (name) =>
    fc.assert(
      fc.asyncProperty(damage, async (how) => {
        const result = await decode(damaged(fixture(name), how)).catch((error) => error);
        if (!result.data) return void expect(result.message).toMatch(REFUSAL);
        expect(result.data).toHaveLength(result.width * result.height * result.channels);
        expect(toHeights(result, plainLevels).data.every(Number.isFinite)).toBe(true);
        // Its checksums cover every byte that matters.
        if (name.endsWith('.png')) expect(result.data).toEqual((await decode(fixture(name))).data);
      }),
      { seed: 11, numRuns: 40, endOnFailure: true },
    ),
  );
});
