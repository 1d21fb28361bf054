import { length, scale, transformPoint } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  colorMapOf,
  largestDifference,
  lookAt,
  mapOf,
  plane,
  triangleCount,
  tuples,
} from '../support/meshes.js';

const context = useDevice();
const density = { mode: 'fixed', factor: 7 };
const rectangle = { min: [-1, -2], max: [3, 2] };

describe.each(onBoth(context))('on the %s', (_, run) => {
  test('a stamp adds (2r - 1) * a * height to world Y inside its rectangle, after displacement', async () => {
    const world = [0, 0, -2, 0, 0.5, 3, 0, 0, 1.5, 0.2, 0, 0, 0.3, 7, 0.1, 1];
    const stamp = { map: colorMapOf(64, 64, (u, v) => [u, 0.3, 0.9, v]), ...rectangle, height: 0.4 };
    const settings = { density, displacement: { map: mapOf(1, 1, () => 1), scale: 0.1 } };
    const inWorld = async (changes) =>
      tuples((await run(plane(2, 2, 3), { ...settings, ...changes }, { world })).positions).map((point) =>
        transformPoint(world, point),
      );

    const expected = (await inWorld({})).map(([x, y, z]) => {
      const uv = [(x + 1) / 4, (z + 2) / 4];
      const [red, alpha] = uv.map((value) => Math.min(Math.max(value, 1 / 128), 127 / 128));
      return [x, uv.every((value) => value >= 0 && value <= 1) ? y + (2 * red - 1) * alpha * 0.4 : y, z];
    });
    expect(largestDifference((await inWorld({ stamp })).flat(), expected.flat())).toBeLessThan(1e-5);
  });

  test('normals follow the stamp, unless they are to stay', async () => {
    const stamp = { map: colorMapOf(64, 64, (u, v) => [(u + v) / 2, 0, 0, 1]), ...rectangle, height: 2 };
    const tilted = scale([-0.5, 1, -0.5], 1 / length([-0.5, 1, -0.5]));
    for (const [normals, expected] of [
      ['displaced', tilted],
      ['base', [0, 1, 0]],
    ]) {
      const result = await run(plane(1), { density, stamp: { ...stamp, normals } });
      for (const normal of tuples(result.normals))
        expect(largestDifference(normal, expected)).toBeLessThan(1e-4);
    }
  });

  test('a patch is kept when only the stamp lifts it into view', async () => {
    const count = async (height) => {
      const stamp = { map: colorMapOf(1, 1, () => [1, 0, 0, 1]), ...rectangle, height };
      return triangleCount(
        await run(plane(1), { density, cull: 'drop', stamp }, lookAt([0, 5, 3], [0, 5, 0])),
      );
    };
    expect([await count(5), await count(0.1)]).toEqual([2 * 73, 0]);
  });

  test('local density can keep the patches under a mark refined, and only those', async () => {
    const map = colorMapOf(128, 128, (u, v) => [0, 0, 0, Number(Math.hypot(u - 0.375, v - 0.625) < 0.02)]);
    const settings = (keepTracks) => ({
      density: { mode: 'local', factor: 8, center: [50, 0, 0], innerRadius: 0, outerRadius: 1, keepTracks },
      partitioning: 'integer',
      stamp: { map, min: [-2, -2], max: [2, 2], height: 1 },
    });
    expect(triangleCount(await run(plane(4, 4, 4), settings(false)))).toBe(32);
    const kept = await run(plane(4, 4, 4), settings(true));
    // The mark lies on one square's diagonal. Each half has one edge cut by 8, and 37 points inside.
    expect(triangleCount(kept)).toBe(30 + 2 * (2 * 37 + 10 - 2));
    expect(Math.min(...tuples(kept.positions).map(([, y]) => y))).toBe(-1);
  });

  test.each([
    ['stamp.max', { max: [-1, 5] }],
    ['stamp.map.data', { map: mapOf(2, 2, () => 0) }],
    ['stamp.height', { height: NaN }],
  ])('a bad %s is refused', async (field, damage) => {
    const stamp = { map: colorMapOf(1, 1, () => [1, 0, 0, 1]), ...rectangle, height: 1, ...damage };
    await expect(run(plane(1), { density, stamp })).rejects.toThrow(field);
  });
});
