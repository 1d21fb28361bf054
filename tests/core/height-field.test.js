import fc from 'fast-check';
import { textureBytes } from '../../src/bench/edit-cost.ts';
import { changesSince, latestRevision } from '../../src/core/heightfield/changes.ts';
import { errorPyramidOf, errorPyramidSteps } from '../../src/core/heightfield/error-pyramid.ts';
import { mipsOf } from '../../src/core/heightfield/mips.ts';
import { heightRange } from '../../src/core/heightfield/range.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { HeightField, tessellate, Tessellator } from '../../src/core/index.ts';
import { inSlices } from '../../src/runtime/slices.ts';
import { submit, useDevice } from '../support/gpu.js';
import { largestDifference, lookAt, mapOf, plane, seededRandom } from '../support/meshes.js';

const context = useDevice();
const copyOf = ({ width, height, data }) => ({ width, height, data: data.slice() });
const flat = (side) => new HeightField({ width: side, height: side, data: new Float32Array(side * side) });

function write(field, region, valueOf) {
  const channels = field.data.length / (field.width * field.height);
  for (let y = Math.max(region.y, 0); y < Math.min(region.y + region.height, field.height); y++)
    for (let x = Math.max(region.x, 0); x < Math.min(region.x + region.width, field.width); x++)
      for (let k = 0; k < channels; k++) field.data[channels * (y * field.width + x) + k] = valueOf();
  field.changed(region);
}

test('after any edits, the range, mips and error pyramid are those of a new map', () => {
  const side = fc.oneof(fc.integer({ min: 1, max: 70 }), fc.constantFrom(64, 130));
  const [start, size] = [fc.integer({ min: -4, max: 64 }), fc.integer({ min: 1, max: 12 })];
  const regions = fc.array(fc.record({ x: start, y: start, width: size, height: size }), {
    minLength: 1,
    maxLength: 4,
  });
  const wrap = fc.constantFrom('repeat', 'clamp', 'mirror');
  const check = (width, height, channels, wraps, edits) => {
    const random = seededRandom(width);
    const data = new Float32Array(channels * width * height).map(random);
    const field = new HeightField({ width, height, data });
    const derived = (map) =>
      [mipsOf(map), errorPyramidOf(map, wraps)].flatMap((top) => [top, ...top.coarser]);
    const before = derived(field).map(({ data }) => data.slice());
    const revision = latestRevision();
    edits.forEach((region, i) => write(field, region, () => (i % 2 ? 0.5 : 9 * random() - 4)));
    const fresh = copyOf(field);
    expect(heightRange(field, '', channels)).toEqual(heightRange(fresh, '', channels));
    const expected = derived(fresh);
    derived(field).forEach((level, i) => {
      expect(largestDifference(level.data, expected[i].data)).toBe(0);
      // What is not noted is not uploaded.
      const noted = changesSince(level, revision);
      const isMissed = (value, at) => {
        if (value === before[i][at]) return false;
        const texel = Math.floor(at / (level.data.length / (level.width * level.height)));
        const [x, y] = [texel % level.width, Math.floor(texel / level.width)];
        return !noted.some((r) => x >= r.x && x < r.x + r.width && y >= r.y && y < r.y + r.height);
      };
      expect(level.data.some(isMissed)).toBe(false);
    });
  };
  fc.assert(fc.property(side, side, fc.constantFrom(1, 1, 4), fc.tuple(wrap, wrap), regions, check), {
    seed: 1,
    numRuns: 25,
  });
  check(700, 300, 1, ['repeat', 'clamp'], [{ x: 690, y: 250, width: 20, height: 9 }]);
});

test('an error pyramid that is made in slices lets other tasks run, and takes their edits', async () => {
  const [field, wraps] = [flat(256), ['clamp', 'clamp']];
  let isDone = false;
  const made = inSlices(errorPyramidSteps(field, wraps)).then(() => (isDone = true));
  await Promise.resolve().then(() => {});
  expect(isDone).toBe(false);
  write(field, { x: 3, y: 0, width: 2, height: 2 }, () => 1);
  await made;
  expect(errorPyramidSteps(field, wraps).next().done).toBe(true);
  const [sliced, whole] = [field, copyOf(field)].map((map) => errorPyramidOf(map, wraps));
  expect(largestDifference(sliced.data, whole.data)).toBe(0);
  expect(sliced.coarser.at(-1).data).toEqual(whole.coarser.at(-1).data);
});

test('no edit is lost, however many come between two uses', () => {
  const field = flat(64);
  mipsOf(field);
  for (let i = 0; i < 3000; i++) write(field, { x: (7 * i) % 64, y: i >> 6, width: 1, height: 1 }, () => i);
  expect(mipsOf(field).data).toEqual(mipsOf(copyOf(field)).data);
});

test('a 32² edit of a 4,096² field uploads under 400 KB, and gives the mesh of a new map', async () => {
  const { device } = context;
  const field = flat(4096);
  const view = lookAt([0, 0.3, 0.4], [0, 0, 0]);
  const settingsWith = (map) => ({
    density: { mode: 'adaptive', errorPixels: 4 },
    displacement: { map, scale: 0.1, prefilter: true },
  });
  const tessellator = await Tessellator.create(device, plane(4, 4), settingsWith(field));
  const before = await runToFullSize(device, tessellator, view);
  for (const first of [0, 1234, 2032]) {
    write(field, { x: first, y: first, width: 32, height: 32 }, () => 1);
    let run;
    expect(textureBytes(device, () => (run = submit(device, tessellator, view)))).toBeLessThan(400_000);
    await run;
  }
  expect(textureBytes(device, () => void submit(device, tessellator, view))).toBe(0);
  expect((await runToFullSize(device, tessellator, view)).triangles).toBeGreaterThan(10 * before.triangles);
  expect(tessellator.bounds().max[1]).toBeCloseTo(0.1);
  const { positions } = await tessellator.read();
  tessellator.dispose();
  // With no user left, the textures are uploaded whole again.
  const expected = await tessellate(device, plane(4, 4), settingsWith(field), view);
  expect(largestDifference(positions, expected.positions)).toBe(0);
});

test('a bad value is named, and the rest of its edit is taken once it is mended', () => {
  const field = new HeightField(mapOf(200, 4, () => 0));
  field.data.set([5], 0);
  field.data[190] = NaN;
  expect(() => field.changed()).toThrow('HeightField.data[190] is NaN, at column 190 of row 0');
  expect(heightRange(field)).toEqual({ min: 0, max: 0 });
  write(field, { x: 190, y: 0, width: 1, height: 1 }, () => -1);
  expect(heightRange(field)).toEqual({ min: -1, max: 5 });
});

test.each([
  [() => new HeightField({ width: 2, height: 2, data: new Float32Array(3) }), /^map\.data has 3 numbers/],
  [() => new HeightField({ width: 1, height: 1, data: [0] }), /^map\.data is not a Float32Array/],
  [() => flat(2).changed({ x: 0, y: 0, width: 1 }), /^region\.height is undefined/],
  [() => flat(2).changed({ x: 0, y: 0, width: -1, height: 1 }), /^region\.width is -1/],
])('bad input is refused: %#', (action, message) => expect(action).toThrow(message));
