import { addScaled, blend, dot, length, scale, subtract } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  cube,
  cylinder,
  largestDifference,
  mapOf,
  openEdges,
  plane,
  sphere,
  tuples,
} from '../support/meshes.js';

const context = useDevice();
const density = { mode: 'fixed', factor: 7 };
const unit = (vector) => scale(vector, 1 / length(vector));

// The UVs of this patch are the weights of its second and third corner.
const points = [
  [0, 0, 0],
  [0, 0.5, 2],
  [3, 0, 0],
];
const normals = [
  [-1, 2, -1],
  [0, 1, 1],
  [1, 3, 0],
].map(unit);
const patch = {
  positions: new Float32Array(points.flat()),
  normals: new Float32Array(normals.flat()),
  uvs: new Float32Array([0, 0, 1, 0, 0, 1]),
};
const weightsOf = (result) => tuples(result.uvs, 2).map(([u, v]) => [1 - u - v, u, v]);

function phong(weights, strength) {
  const flat = blend(points, weights);
  const projected = points.map((point, i) =>
    addScaled(flat, normals[i], -dot(subtract(flat, point), normals[i])),
  );
  return addScaled(scale(flat, 1 - strength), blend(projected, weights), strength);
}

describe.each(onBoth(context))('on the %s', (_, run) => {
  test("Phong smoothing is the paper's formula", async () => {
    const result = await run(patch, { density, smoothing: { method: 'phong', strength: 0.75 } });
    expect(
      largestDifference(
        result.positions,
        weightsOf(result).flatMap((weights) => phong(weights, 0.75)),
      ),
    ).toBeLessThan(2e-6);
  });

  test("PN triangles are the paper's cubic", async () => {
    const near = (i, j) =>
      scale(
        addScaled(
          addScaled(points[j], points[i], 2),
          normals[i],
          -dot(subtract(points[j], points[i]), normals[i]),
        ),
        1 / 3,
      );
    const pairs = [0, 1, 2].flatMap((i) => [
      [i, (i + 1) % 3],
      [i, (i + 2) % 3],
    ]);
    const edgeMean = pairs.reduce((sum, pair) => addScaled(sum, near(...pair), 1 / 6), [0, 0, 0]);
    const centre = addScaled(scale(edgeMean, 1.5), blend(points, [1, 1, 1]), -1 / 6);
    const cubic = (b) =>
      pairs.reduce(
        (sum, [i, j]) => addScaled(sum, near(i, j), 3 * b[i] * b[i] * b[j]),
        addScaled(
          blend(
            points,
            b.map((weight) => weight ** 3),
          ),
          centre,
          6 * b[0] * b[1] * b[2],
        ),
      );

    const result = await run(patch, { density, smoothing: { method: 'pn', strength: 0.75 } });
    const expected = weightsOf(result).flatMap((b) =>
      addScaled(scale(blend(points, b), 0.25), cubic(b), 0.75),
    );
    expect(largestDifference(result.positions, expected)).toBeLessThan(2e-6);
  });

  test('displacement follows smoothing, along the unit interpolated normal', async () => {
    const displacement = { map: mapOf(1, 1, () => 0.9), scale: 2, midLevel: 0.5 };
    const result = await run(patch, { density, smoothing: { method: 'phong', strength: 1 }, displacement });
    const expected = weightsOf(result).flatMap((weights) =>
      addScaled(phong(weights, 1), unit(blend(normals, weights)), 0.8),
    );
    expect(largestDifference(result.positions, expected)).toBeLessThan(2e-6);
  });

  test('a hard-edged cube under Phong stays that cube', async () => {
    const result = await run(cube(), { density, smoothing: { method: 'phong', strength: 1 } });
    const faceNormals = tuples(result.normals);
    tuples(result.positions).forEach((point, i) => {
      expect(Math.max(...point.map(Math.abs))).toBeCloseTo(1, 6);
      expect(dot(point, faceNormals[i])).toBeCloseTo(1, 6);
    });
    expect(openEdges(result)).toBe(0);
  });

  test('a capped cylinder under Phong stays closed, with flat caps and a rounder rim', async () => {
    const result = await run(cylinder(8), { density, smoothing: { method: 'phong', strength: 0.5 } });
    const rim = tuples(result.positions).filter(([x, y, z]) => y > 0.999 && Math.hypot(x, z) > 0.99);
    expect(openEdges(result)).toBe(0);
    expect(rim.length).toBeGreaterThanOrEqual(2 * 8 * 7);
    expect(Math.max(...tuples(result.positions).map(([, y]) => Math.abs(y)))).toBeCloseTo(1, 6);
  });

  test('heights are bilinear between texel centres, with row 0 at v = 0', async () => {
    const map = { width: 2, height: 2, data: new Float32Array([0, 1, 2, 7]) };
    const result = await run(plane(1), {
      density: { mode: 'fixed', factor: 8 },
      displacement: { map, scale: 0.5, midLevel: 1, wrap: 'clamp' },
    });
    const expected = tuples(result.uvs, 2).flatMap(([u, v]) => {
      const [x, y] = [u, v].map((value) => Math.min(Math.max(2 * value - 0.5, 0), 1));
      return [u - 0.5, (x + 2 * y + 4 * x * y - 1) * 0.5, v - 0.5];
    });
    expect(largestDifference(result.positions, expected)).toBeLessThan(2e-6);
  });

  test('a repeating map blends its two borders', async () => {
    const map = { width: 3, height: 1, data: new Float32Array([1, 9, 3]) };
    const result = await run(plane(1), { density: { mode: 'none' }, displacement: { map, scale: 1 } });
    expect(tuples(result.positions).map(([, y]) => y)).toEqual([2, 2, 2, 2]);
  });

  test.each([1, 1e-4, 1e5])('normals follow a sine wave on a plane of size %d', async (size) => {
    const map = mapOf(512, 4, (u) => Math.sin(2 * Math.PI * u));
    const result = await run(plane(2, 2, size), { density, displacement: { map, scale: 0.2 * size } });
    const expected = tuples(result.uvs, 2).flatMap(([u]) =>
      unit([-0.4 * Math.PI * Math.cos(2 * Math.PI * u), 1, 0]),
    );
    expect(largestDifference(result.normals, expected)).toBeLessThan(5e-4);
  });

  test('base normals ignore the relief', async () => {
    const displacement = { map: mapOf(8, 8, (u, v) => u * v), scale: 1, normals: 'base' };
    const result = await run(plane(1), { density, displacement });
    expect(new Set(tuples(result.normals).map(String))).toEqual(new Set(['0,1,0']));
  });

  test('a sphere whose height is u stays closed, and its UVs do not smear across the seam', async () => {
    const result = await run(sphere(8, 4), {
      density,
      displacement: { map: mapOf(64, 1, (u) => u), scale: 0.5, wrap: 'clamp' },
    });
    const us = tuples(result.uvs, 2).map(([u]) => u);
    const spans = tuples(result.indices).map(
      (corners) => Math.max(...corners.map((i) => us[i])) - Math.min(...corners.map((i) => us[i])),
    );
    expect(openEdges(result)).toBe(0);
    // The widest triangle of the pattern spans 4/3 of a segment. A smeared one would span nearly all of u.
    expect(Math.max(...spans)).toBeCloseTo(4 / 3 / 7 / 8, 5);
  });

  test('without normals, counter-clockwise is outward', async () => {
    const { positions, indices } = sphere(12, 6);
    const result = await run(
      { positions, indices },
      { density: { mode: 'none' }, displacement: { map: mapOf(1, 1, () => 1), scale: 1 } },
    );
    for (const point of tuples(result.positions)) expect(length(point)).toBeCloseTo(2, 2);
  });
});
