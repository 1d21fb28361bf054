import { unitPatch } from '../../src/bench/pattern-check.ts';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  largestDifference,
  lookAt,
  mapOf,
  openEdges,
  plane,
  sphere,
  triangleCount,
} from '../support/meshes.js';

const context = useDevice();
const corners = [
  [0, 0, 0],
  [0, 0, 3],
  [4, 0, 0],
];
const patch = { positions: new Float32Array(corners.flat()) };
const eye = [-1, 2, -1];
const camera = lookAt(eye, [1, 0, 1], 0.9, 600);

const distance = (a, b) => Math.hypot(...a.map((value, k) => value - b[k]));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const perEdge = ([a, b, c], measure) => [measure(b, c), measure(c, a), measure(a, b)];

describe.each(onBoth(context))('on the %s', (_, run) => {
  // Fractional points move with the factor, so equal points mean equal factors.
  async function expectFactors(factors, density, view, extra) {
    const result = await run(patch, { density, partitioning: 'fractional_odd', ...extra }, view);
    const expected = tessellateOnCpu(patch, {
      density: { mode: 'perPatch', factors: new Float32Array(factors) },
    });
    expect(largestDifference(result.positions, expected.positions)).toBeLessThan(1e-5);
  }

  test.each([
    [1, 1],
    [2, 6],
    [3, 13],
    [4, 24],
    [16, 384],
    [64, 6144],
    [500, 6144],
  ])('fixed factor %d gives %d triangles', async (factor, count) => {
    expect(triangleCount(await run(unitPatch, { density: { mode: 'fixed', factor } }))).toBe(count);
  });

  test('fixed density has its own inside factor', () =>
    expectFactors([5.5, 5.5, 5.5, 2.25], { mode: 'fixed', factor: 5.5, inside: 2.25 }));

  test('maxFactor clamps every factor', () =>
    expectFactors([4.5, 4.5, 4.5, 4.5], { mode: 'fixed', factor: 30 }, undefined, { maxFactor: 4.5 }));

  test("distance density follows Unity's formula", async () => {
    const atCorners = corners.map(
      (corner) => Math.min(Math.max(1 - (distance(corner, eye) - 3) / 2, 0.01), 1) * 40,
    );
    expect([atCorners[0], atCorners[2]]).toEqual([40, 0.4]);
    const density = { mode: 'distance', factor: 40, minDistance: 3, maxDistance: 5 };
    await expectFactors([...perEdge(atCorners, (a, b) => (a + b) / 2), mean(atCorners)], density, camera);
  });

  const edgeFactors = (
    points,
    k,
    away = (a, b) =>
      distance(
        a.map((value, i) => (value + b[i]) / 2),
        eye,
      ),
  ) => {
    const edges = perEdge(points, (a, b) => Math.max((distance(a, b) * 600 * k) / (50 * away(a, b)), 1));
    return [...edges, mean(edges)];
  };
  const lens = 1 / Math.tan(0.45) / 2;

  test('edge density follows the lens', () =>
    expectFactors(edgeFactors(corners, lens), { mode: 'edge', pixels: 50 }, camera));

  test("edge density without the lens is Unity's formula", () =>
    expectFactors(edgeFactors(corners, 1), { mode: 'edge', pixels: 50, ignoreLens: true }, camera));

  test('edge density ignores distance under an orthographic camera', () => {
    const projection = [0.3, 0, 0, 0, 0, 0.3, 0, 0, 0, 0, -0.1, 0, 0, 0, 0, 1];
    return expectFactors(
      edgeFactors(corners, 0.15, () => 1),
      { mode: 'edge', pixels: 50 },
      { ...camera, projection },
    );
  });

  test('local density falls smoothly with the distance to each edge, and to the patch', async () => {
    const density = { mode: 'local', factor: 20, center: [-1, 9, 1], innerRadius: 0.5, outerRadius: 4 };
    const mesh = { positions: new Float32Array([0, 0, 0, 0, 0, 4, 4, 0, 0]) };
    const factorAt = (distance) => {
      const t = (distance - 0.5) / 3.5;
      return 20 * (1 - t * t * (3 - 2 * t));
    };
    const factors = Float32Array.from([2 * Math.SQRT2, Math.SQRT2, 1, 1], factorAt);
    const [local, given] = [
      await run(mesh, { density }),
      await run(mesh, { density: { mode: 'perPatch', factors } }),
    ];
    expect(largestDifference(local.positions, given.positions)).toBeLessThan(1e-4);
  });

  test('a local radius smaller than a patch, in the middle of it, still refines it', async () => {
    const mesh = { positions: new Float32Array([0, 0, 0, 0, 0, 90, 90, 0, 0]) };
    const density = { mode: 'local', factor: 10, center: [30, 0, 30], innerRadius: 0.1, outerRadius: 1 };
    // Its edges stay whole, around the 61 points of an inside cut by 10.
    expect((await run(mesh, { density, partitioning: 'integer' })).indices.length / 3).toBe(2 * 61 + 1);
  });

  test('density is measured in world space', () => {
    const world = [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.5, 0, 1, 0, 3, 1];
    const moved = corners.map(([x, y, z]) => [2 * x + 1, y, 3 - z / 2]);
    return expectFactors(edgeFactors(moved, lens), { mode: 'edge', pixels: 50 }, { ...camera, world });
  });

  describe('culling', () => {
    const density = { mode: 'fixed', factor: 8 };
    const skywards = lookAt([0, 5, 6], [0, 5, 0], 0.5);

    test('drops, or coarsens, what is out of view', async () => {
      expect(triangleCount(await run(plane(2), { density, cull: 'drop' }, skywards))).toBe(0);
      expect(triangleCount(await run(plane(2), { density, cull: 'coarsen' }, skywards))).toBe(8);
    });

    test('keeps a patch whose base is out of view and whose peak is in view', async () => {
      const displacement = { map: mapOf(5, 5, (u, v) => Number(u === 0.5 && v === 0.5)), scale: 5 };
      const result = await run(plane(1), { density, displacement, cull: 'drop' }, skywards);
      expect(triangleCount(result)).toBe(2 * 96);
      expect(Math.max(...result.positions)).toBeCloseTo(5, 5);
    });

    test('keeps a patch that only smoothing brings into view', async () => {
      const normals = new Float32Array([-1, 1, -1, -1, 1, 2, 2, 1, -1]);
      const [mesh, view] = [{ ...patch, normals }, lookAt([1, 0.8, 20], [1, 0.8, 0], 0.04)];
      expect(triangleCount(await run(mesh, { density, cull: 'drop' }, view))).toBe(0);
      expect(
        triangleCount(
          await run(mesh, { density, cull: 'drop', smoothing: { method: 'phong', strength: 1 } }, view),
        ),
      ).toBe(96);
    });

    test('coarsening keeps a partly visible mesh closed, and dropping leaves fewer triangles still', async () => {
      const view = lookAt([1, 0, 3], [1, 0, 0], 0.3);
      const [whole, coarse, dropped] = await Promise.all(
        ['none', 'coarsen', 'drop'].map((cull) => run(sphere(16, 8), { density, cull }, view)),
      );
      expect(openEdges(coarse)).toBe(0);
      expect(triangleCount(coarse)).toBeLessThan(triangleCount(whole) / 2);
      expect(triangleCount(dropped)).toBeLessThan(triangleCount(coarse));
      expect(triangleCount(dropped) % 96).toBe(0);
      expect(openEdges(dropped)).toBeGreaterThan(0);
    });
  });
});
