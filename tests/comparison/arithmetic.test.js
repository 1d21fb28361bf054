import { toCsv, resultsCsv } from '../../src/editor/comparison/results.ts';
import {
  EXTRA,
  HEAT,
  imageDifference,
  MISSING,
  shapeDifference,
} from '../../src/editor/comparison/difference.ts';
import { checkFrame, coverage, measureErrors } from '../../src/editor/comparison/errors.ts';

/** One row of grey pixels. */
const frame = (depths, greys) => ({
  width: depths.length,
  height: 1,
  depth: Float32Array.from(depths),
  color: Uint8ClampedArray.from(greys.flatMap((grey) => [grey, grey, grey, 255])),
});
const pixel = (rgba, index) => [...rgba.subarray(4 * index, 4 * index + 3)];

// Background, missing, too far, too near, right, extra.
const reference = frame([0, 5, 5, 5, 5, 0], [0, 0, 0, 0, 0, 0]);
const technique = frame([0, 0, 7, 4, 5, 9], [255, 255, 0, 51, 0, 0]);

test('each error counts its own pixels', () => {
  const errors = measureErrors(technique, reference);
  expect(errors.silhouettePixels).toBe(2);
  expect(errors.depthError).toBeCloseTo(Math.sqrt((4 + 1) / 3), 12);
  expect(errors.imageError).toBeCloseTo(100 * Math.sqrt((1 + 0.2 ** 2) / 5), 12);
  expect(coverage(technique)).toEqual({ pixels: 4, meanDepth: 6.25 });
});

test('a shot equals itself, one channel counts a third, and alpha not at all', () => {
  expect(measureErrors(technique, technique)).toEqual({ silhouettePixels: 0, depthError: 0, imageError: 0 });
  const blue = { ...frame([1], [0]), color: Uint8ClampedArray.of(0, 0, 255, 0) };
  expect(measureErrors(blue, frame([1], [0])).imageError).toBeCloseTo(100 / Math.sqrt(3), 12);
});

test('shots that share no pixel have no depth error, rather than a perfect one', () => {
  expect(measureErrors(frame([1, 0], [0, 0]), frame([0, 1], [0, 0])).depthError).toBeNaN();
});

test('the difference pictures mark where each error lies', () => {
  const shape = shapeDifference(technique, reference, 3);
  expect([1, 2, 3, 4, 5].map((at) => pixel(shape, at))).toEqual([MISSING, HEAT[2], HEAT[1], HEAT[0], EXTRA]);
  const image = imageDifference(technique, reference);
  expect([0, 1, 2].map((at) => pixel(image, at))).toEqual([pixel(shape, 0), HEAT[3], HEAT[0]]);
});

test('CSV quotes text, keeps numbers whole and leaves missing ones empty', () => {
  expect(toCsv([['a "b",\nc', -1.25, 0, undefined, NaN], ['Low-poly']])).toBe(
    '\uFEFF"a ""b"",\nc",-1.25,0,,\r\n"Low-poly"\r\n',
  );
});

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =1', "' =1"],
  ['a;=1', "a;'=1"],
])('a model named %j stays text', (model, cell) => {
  expect(resultsCsv({ model, rows: [{ label: 'Fixed' }] })).toContain(`\r\n"Fixed",,,,,,,,"${cell}",`);
});

test('a black capture is an error, and a dark one is not', () => {
  expect(() => checkFrame(frame([1, 2], [0, 0]))).toThrow(/came back black/);
  expect(checkFrame(frame([1, 2], [0, 1])).width).toBe(2);
});
