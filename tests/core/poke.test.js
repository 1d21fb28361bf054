import { add, addScaled, length, scale } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  cube,
  largestDifference,
  lookAt,
  mapOf,
  openEdges,
  plane,
  sphere,
  triangleCount,
  tuples,
} from '../support/meshes.js';

const context = useDevice();

describe.each(onBoth(context))('on the %s', (_, run) => {
  test.each([{ mode: 'none' }, { mode: 'fixed', factor: 3 }])(
    'poke raises the centroid of each triangle of %j along its mean normal',
    async (density) => {
      const settings = {
        density,
        displacement: { map: mapOf(16, 16, (u, v) => u * v), scale: 0.1, wrap: 'clamp' },
      };
      const plain = await run(sphere(6, 4), settings);
      const poked = await run(sphere(6, 4), { ...settings, poke: { length: 0.3 } });
      const [points, normals] = [tuples(plain.positions), tuples(plain.normals)];
      const expected = tuples(plain.indices).flatMap((corners) => {
        const sum = (values) => corners.map((corner) => values[corner]).reduce(add);
        const apex = addScaled(scale(sum(points), 1 / 3), sum(normals), 0.3 / length(sum(normals)));
        return [0, 1, 2].flatMap((k) => [points[corners[k]], points[corners[(k + 1) % 3]], apex]).flat();
      });
      const pokedPoints = tuples(poked.positions);
      expect(
        largestDifference(
          [...poked.indices].flatMap((index) => pokedPoints[index]),
          expected,
        ),
      ).toBeLessThan(1e-5);
      expect(openEdges(poked)).toBe(0);
    },
  );

  test('the budget counts poked triangles', async () => {
    const settings = { density: { mode: 'fixed', factor: 4 }, poke: { length: 1 } };
    expect(triangleCount(await run(cube(), { ...settings, maxTriangles: 3 * 12 * 24 }))).toBe(3 * 12 * 24);
    expect(triangleCount(await run(cube(), { ...settings, maxTriangles: 3 * 12 * 24 - 1 }))).toBe(
      3 * 12 * 13,
    );
    await expect(run(cube(), { ...settings, maxTriangles: 35 })).rejects.toThrow(/maxTriangles.*poking/);
  });

  test('a patch is kept when only its spike is in view', async () => {
    const view = lookAt([0, 5, 3], [0, 5, 0]);
    const count = async (length) =>
      triangleCount(await run(plane(1), { density: { mode: 'none' }, cull: 'drop', poke: { length } }, view));
    expect([await count(5), await count(0.1)]).toEqual([6, 0]);
  });

  test("vertex-only displacement moves the input's own vertices, and adds none", async () => {
    const displacement = { map: mapOf(64, 1, (u) => u), scale: 2, wrap: 'clamp' };
    const result = await run(plane(4), {
      density: { mode: 'none' },
      partitioning: 'fractional_even',
      displacement,
    });
    expect([triangleCount(result), result.positions.length / 3]).toEqual([32, 25]);
    for (const [x, y] of tuples(result.positions)) {
      expect(y).toBeCloseTo(2 * Math.min(Math.max(x + 0.5, 1 / 128), 127 / 128), 5);
    }
  });
});
