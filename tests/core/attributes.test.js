import { dot } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  cube,
  largestDifference,
  mapOf,
  openEdges,
  plane,
  randomMap,
  tuples,
  unindexed,
} from '../support/meshes.js';

const context = useDevice();
const density = { mode: 'fixed', factor: 4 };
const perVertex = (mesh, at) =>
  Float32Array.from(tuples(mesh.uvs, 2).flatMap(([u, v], vertex) => at(u, v, vertex)));

describe.each(onBoth(context))('on the %s', (_, run) => {
  test.each([undefined, { length: 0.1 }])(
    'colours, tangents and second UVs are interpolated (poke: %j)',
    async (poke) => {
      const [colorAt, uv2At] = [(u, v) => [u, v, 0.25, 1 - u], (u, v) => [5 * v, -u]];
      const mesh = plane(2);
      Object.assign(mesh, {
        colors: perVertex(mesh, colorAt),
        uvs2: perVertex(mesh, uv2At),
        tangents: perVertex(mesh, () => [1, 0, 0, -1]),
      });
      const displacement = { map: mapOf(64, 1, (u) => Math.sin(2 * Math.PI * u)), scale: 0.1 };
      const result = await run(mesh, { density, displacement, poke });
      expect(largestDifference(result.colors, perVertex(result, colorAt))).toBeLessThan(1e-4);
      expect(largestDifference(result.uvs2, perVertex(result, uv2At))).toBeLessThan(1e-5);
      const normals = tuples(result.normals);
      tuples(result.tangents, 4).forEach((tangent, i) => {
        expect(
          largestDifference(
            [dot(tangent, normals[i]), dot(tangent, tangent), tangent[2], tangent[3]],
            [0, 1, 0, -1],
          ),
        ).toBeLessThan(1e-3);
      });
    },
  );

  test('colours do not bleed between faces that differ in nothing else', async () => {
    const mesh = unindexed(plane(1));
    mesh.colors = perVertex(mesh, (u, v, vertex) => [Number(vertex < 3), 0, 0, 1]);
    const result = await run(mesh, { density });
    const reds = [...result.indices].map((index) => Math.round(1000 * result.colors[4 * index]));
    expect(reds).toEqual([...new Array(3 * 24).fill(1000), ...new Array(3 * 24).fill(0)]);
    expect(result.tangents).toBeUndefined();
  });

  test("welding does not smear a checkered cube: every point keeps its own face's UV", async () => {
    const result = await run(cube(), { density, displacement: { map: randomMap(8, 8), scale: 0.1 } });
    const uvs = tuples(result.uvs, 2);
    const areas = tuples(result.indices).map((corners) => {
      const [a, b, c] = corners.map((corner) => uvs[corner]);
      return ((c[0] - a[0]) * (b[1] - a[1]) - (b[0] - a[0]) * (c[1] - a[1])) / 2;
    });
    expect(Math.min(...areas)).toBeGreaterThan(0);
    expect(areas.reduce((sum, area) => sum + area)).toBeCloseTo(6, 5);
    expect(openEdges(result)).toBe(0);
  });

  test('material groups keep their triangles, and their borders closed', async () => {
    const mesh = { ...cube(), groupSizes: [2, 0, 7, 3] };
    const result = await run(mesh, { density, displacement: { map: randomMap(8, 8), scale: 0.1 } });
    expect([result.groupSizes, openEdges(result)]).toEqual([[48, 0, 168, 72], 0]);
    expect((await run(mesh, { density, poke: { length: 1 } })).groupSizes).toEqual([144, 0, 504, 216]);
    await expect(run({ ...mesh, groupSizes: [2, 3] }, { density })).rejects.toThrow(
      /groupSizes.*add up to 12/,
    );
  });
});
