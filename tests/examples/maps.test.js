import { cobblestoneMaps } from '../../src/editor/scripting/kit/maps/cobblestone-maps.ts';
import { rockMaps } from '../../src/editor/scripting/kit/maps/rock-maps.ts';
import { sampleHeight } from '../../src/editor/scripting/kit/maps/math.ts';
import { scaleMaps } from '../../src/editor/scripting/kit/maps/scale-maps.ts';
import { terrainMaps } from '../../src/editor/scripting/kit/maps/terrain-maps.ts';
import { faceDirection, faceUv } from '../../src/editor/scripting/kit/shapes/cube-atlas.ts';

const SIZE = 256;

/** The mean change from each line of texels to the next. The last is the one across the tile's border. */
function stepsBetweenLines(valueAt) {
  return Array.from({ length: SIZE }, (_, line) => {
    let sum = 0;
    for (let i = 0; i < SIZE; i++) sum += Math.abs(valueAt((line + 1) % SIZE, i) - valueAt(line, i));
    return sum / SIZE;
  });
}

describe.each([
  ['cobblestones', cobblestoneMaps],
  ['scales', scaleMaps],
  ['terrain', terrainMaps],
])('%s', (_, generate) => {
  test('heights and colours change no more across the border than inside the tile', async () => {
    const { heights, color } = await generate(SIZE);
    for (const read of [(index) => heights.data[index], (index) => color[4 * index + 1]]) {
      for (const valueAt of [(x, y) => read(y * SIZE + x), (y, x) => read(y * SIZE + x)]) {
        const steps = stepsBetweenLines(valueAt);
        const border = steps.pop();
        expect(border).toBeLessThan(1.1 * Math.max(...steps));
      }
    }
  });
});

test("the rock's faces agree on the height along all twelve seams", async () => {
  const { heights } = await rockMaps(SIZE);
  const heightsByPoint = new Map();
  for (let face = 0; face < 6; face++) {
    for (let step = -7; step <= 7; step++) {
      for (const side of [-1, 1]) {
        for (const place of [
          [side, step / 8],
          [step / 8, side],
        ]) {
          const point = String(faceDirection(face, ...place).map((value) => Math.round(value * 1e4)));
          const height = sampleHeight(heights, ...faceUv(face, ...place));
          heightsByPoint.set(point, [...(heightsByPoint.get(point) ?? []), height]);
        }
      }
    }
  }
  expect(heightsByPoint.size).toBe(12 * 15);
  for (const [one, other] of heightsByPoint.values()) expect(Math.abs(one - other)).toBeLessThan(0.03);
});
