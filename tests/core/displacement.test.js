import { length, scale, subtract, transformPoint } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  colorMapOf,
  cube,
  cylinder,
  largestDifference,
  lookAt,
  mapOf,
  openEdges,
  plane,
  randomMap,
  sphere,
  triangleCount,
  tuples,
} from '../support/meshes.js';

const context = useDevice();
const density = { mode: 'fixed', factor: 6 };
const constant = mapOf(1, 1, () => 1);
/** Height is u + 2v, from 1/256 to 255/256. */
const ramp = mapOf(128, 128, (u, v) => u + 2 * v);
const unit = (vector) => scale(vector, 1 / length(vector));
const scaling = (x, y, z) => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1];

describe.each(onBoth(context))('on the %s', (_, run) => {
  const displaced = (mesh, displacement, view) => run(mesh, { density, displacement }, view);

  test.each(['object', 'world'])(
    'tiling, rotation and offset move heights and normals, in %s units',
    async (units) => {
      const displacement = {
        map: ramp,
        scale: 1,
        tiling: [0.5, 0.25],
        rotation: Math.PI / 2,
        offset: [0.5, 0.2],
        units,
      };
      const result = await displaced(plane(1), displacement);
      // The map's coordinates are (0.5 - v / 4, 0.2 + u / 2).
      const expected = tuples(result.uvs, 2).flatMap(([u, v]) => [u - 0.5, 0.9 + u - v / 4, v - 0.5]);
      expect(largestDifference(result.positions, expected)).toBeLessThan(1e-5);
      for (const normal of tuples(result.normals))
        expect(largestDifference(normal, unit([-1, 1, 0.25]))).toBeLessThan(1e-3);
    },
  );

  test.each([
    ['scale (10, 1, 0.1)', scaling(10, 1, 0.1)],
    ['a mirror', scaling(-2, 3, 1)],
    ['a shear', [0, 2, 0, 0, -1, 0.7, 0, 0, 0.3, 0.4, 3, 0, 5, 6, 7, 1]],
  ])('in world units, the amplitude is the same under %s', async (_, world) => {
    const inWorld = async (height) =>
      tuples(
        (await displaced(sphere(8, 6), { map: constant, scale: height, units: 'world' }, { world }))
          .positions,
      ).map((point) => transformPoint(world, point));
    const [before, after] = [await inWorld(0), await inWorld(0.05)];
    const away = (point) => length(subtract(point, world.slice(12)));
    after.forEach((point, i) => {
      expect(length(subtract(point, before[i]))).toBeCloseTo(0.05, 4);
      expect(away(point)).toBeGreaterThan(away(before[i]));
    });
  });

  test('in world units, a shrunken patch whose peak is in view is kept', async () => {
    const settings = { density, cull: 'drop', displacement: { map: constant, scale: 5, units: 'world' } };
    const view = { ...lookAt([0, 5, 3], [0, 5, 0]), world: scaling(1, 0.01, 1) };
    expect(triangleCount(await run(plane(1), settings, view))).toBe(2 * 54);
  });

  test('triplanar mapping moves each flat face along its own normal, by its own projection', async () => {
    const { positions, normals, indices } = cube();
    const mesh = { positions, normals, indices };
    const displacement = {
      map: ramp,
      scale: 0.1,
      mapping: 'triplanar',
      tiling: [0.25, 0.25],
      offset: [0.5, 0.5],
    };
    const [flat, result] = [await run(mesh, { density }), await displaced(mesh, displacement)];
    const [moved, faces] = [tuples(result.positions), tuples(flat.normals)];
    let checked = 0;
    tuples(flat.positions).forEach((point, i) => {
      if (point.filter((value) => Math.abs(value) > 0.999).length > 1) return;
      const axis = faces[i].findIndex((value) => Math.abs(value) > 0.5);
      const [u, v] = [
        [2, 1],
        [0, 2],
        [0, 1],
      ][axis].map((k) => point[k] / 4 + 0.5);
      expect(
        largestDifference(moved[i], point.with(axis, point[axis] * (1 + 0.1 * (u + 2 * v)))),
      ).toBeLessThan(1e-5);
      checked++;
    });
    expect([checked, openEdges(result)]).toEqual([12 * 19 + 6 * 5, 0]);
  });

  test('a mask scales the displacement', async () => {
    const result = await displaced(plane(1), {
      map: constant,
      scale: 2,
      mask: mapOf(2, 1, (u) => Math.round(u)),
    });
    for (const [x, y] of tuples(result.positions))
      expect(y).toBeCloseTo(2 * Math.min(Math.max(2 * x + 0.5, 0), 1), 5);
  });

  test.each([0.1, 0.9])(
    'the pattern does not run onto a masked face, whichever side owns its edges (%d)',
    async (u) => {
      const mesh = cube();
      const isBase = (vertex) => mesh.normals[3 * vertex + 1] === -1;
      mesh.uvs = mesh.uvs.map((_, i) => (isBase(i >> 1) ? u : 0.5));
      const result = await displaced(mesh, {
        map: constant,
        scale: 0.2,
        mask: mapOf(5, 1, (at) => Number(at === 0.5)),
      });
      const uvs = tuples(result.uvs, 2);
      const base = tuples(result.positions).filter((_, i) => Math.abs(uvs[i][0] - u) < 0.01);
      expect(Math.max(...base.flat().map(Math.abs))).toBeCloseTo(1, 6);
      expect([Math.max(...result.positions), openEdges(result)]).toEqual([expect.closeTo(1.2, 5), 0]);
    },
  );

  test('flatBelow keeps a base flat and its outline in place, and nothing reaches below it', async () => {
    const displacement = { map: randomMap(16, 16), scale: 0.3, mapping: 'triplanar', flatBelow: -1 };
    const [flat, result] = [await run(cylinder(8), { density }), await displaced(cylinder(8), displacement)];
    const points = tuples(result.positions);
    tuples(flat.positions).forEach((point, i) => {
      expect(points[i][1]).toBeGreaterThan(-1 - 1e-6);
      if (point[1] < -0.999) expect(largestDifference(point, points[i])).toBeLessThan(1e-6);
    });
    expect(Math.max(...points.map(([, y]) => y))).toBeGreaterThan(1.2);
    expect(openEdges(result)).toBe(0);
  });

  test.each([
    ['tangent', 1, [0.2, 0.6, -0.4]],
    ['tangent', -1, [-0.2, 0.6, -0.4]],
    ['object', 1, [0.2, -0.4, 0.6]],
  ])('%s vectors, with U running along %d, move by %j', async (vectors, mirror, expected) => {
    const mesh = plane(1);
    mesh.uvs = mesh.uvs.map((value, i) => (i % 2 === 0 ? mirror * value : value));
    const map = colorMapOf(2, 2, () => [0.6, 0.3, 0.8, 1]);
    const [flat, result] = [
      await run(mesh, { density }),
      await displaced(mesh, { map, scale: 2, midLevel: 0.5, vectors }),
    ];
    expect(
      largestDifference(
        result.positions,
        flat.positions.map((value, i) => value + expected[i % 3]),
      ),
    ).toBeLessThan(1e-6);
  });

  test('a map of heights is refused as vectors', () =>
    expect(displaced(plane(1), { map: ramp, scale: 1, vectors: 'object' })).rejects.toThrow(
      'displacement.map.data',
    ));
});
