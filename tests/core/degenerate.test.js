// Meshes on which rounding could decide the result, or preparation could take quadratic time.
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { HashChains } from '../../src/core/mesh/hash-chains.ts';
import { prepareMesh } from '../../src/core/mesh/prepare.ts';
import { useDevice } from '../support/gpu.js';
import * as meshes from '../support/meshes.js';

const { colorMapOf, cube, fixed, largestDifference, mapOf, openEdges, raised, sphere, tuples } = meshes;
const context = useDevice();

/** The GPU's result, which must be the CPU's. */
async function onBothAlike(...input) {
  const [gpu, cpu] = [await tessellate(context.device, ...input), tessellateOnCpu(...input)];
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-5);
  return gpu;
}

describe('a tangent-space vector map', () => {
  const smooth = { density: fixed(4), smoothing: { method: 'pn', strength: 1 } };
  const along = (vector) => ({ map: colorMapOf(1, 1, () => [...vector, 0]), scale: 0.1, vectors: 'tangent' });

  test.each([
    ['U', [1, 0, 0], sphere(16, 8)],
    ['V', [0, 1, 0], sphere(16, 8)],
    ['U, as quads', [1, 0, 0], meshes.withQuads(sphere(16, 8))],
  ])('moves every point of a UV sphere by its length, poles included, along %s', async (_, vector, mesh) => {
    const result = await onBothAlike(mesh, { ...smooth, displacement: along(vector) });
    const before = tuples(tessellateOnCpu(mesh, smooth).positions);
    const errors = tuples(result.positions).map((point, i) =>
      Math.abs(Math.hypot(...point.map((value, axis) => value - before[i][axis])) - 0.1),
    );
    expect(Math.max(...errors)).toBeLessThan(1e-5);
    expect(openEdges(result)).toBe(0);
  });

  test('gives the same normals at the poles of a sheared sphere, where PN opens slivers', async () => {
    const displacement = {
      ...along([1, 0, 0]),
      map: { ...meshes.randomMap(8, 19), width: 2 },
      units: 'world',
    };
    const world = [-1.5, 0, 0, 0, 0.2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const input = [sphere(5, 3), { ...smooth, density: fixed(32), displacement }, { world }];
    const { normals } = await onBothAlike(...input);
    expect(largestDifference(normals, tessellateOnCpu(...input).normals)).toBeLessThan(1e-3);
  });

  test('moves a smoothed triangle that has collapsed to a point along its normal alone', async () => {
    const mesh = {
      positions: Float32Array.of(0.3, 0.7, 0.9, 0.3, 0.7, 0.9, 0.3, 0.7, 0.9),
      normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0),
      uvs: Float32Array.of(0, 0, 1, 0, 0, 1),
    };
    const { positions } = await onBothAlike(mesh, { ...smooth, displacement: along([1, 1, 1]) });
    for (const point of tuples(positions))
      expect(largestDifference(point, [0.3, 0.8, 0.9])).toBeLessThan(1e-6);
  });
});

describe('a mask that is 0 on one side of a seam', () => {
  test.each([
    ['at the border of the mask', mapOf(4, 1, (u) => Number(u < 0.5))],
    ['on the other side', mapOf(4, 1, (u) => Number(u > 0.5))],
  ])('holds a sphere’s seam still, %s', async (_, mask) => {
    const mesh = sphere(16, 8);
    const settings = { density: fixed(5), displacement: { ...raised(0.1), mask } };
    const result = await onBothAlike(mesh, settings);
    const before = tuples(tessellateOnCpu(mesh, { density: fixed(5) }).positions);
    const moves = tuples(result.positions).map((point, i) => largestDifference(point, before[i]));
    const onSeam = moves.filter((_, i) => Math.abs(result.uvs[2 * i] - 0.5) > 0.49999);
    expect(onSeam.length).toBeGreaterThan(80);
    expect(Math.max(...onSeam)).toBeLessThan(1e-6);
    expect(Math.max(...moves)).toBeGreaterThan(0.09);
    expect(openEdges(result)).toBe(0);
  });

  test('holds it still where the seam runs through the centres of the zero texels, whatever the rounding', async () => {
    const mesh = cube();
    // Each face's U runs from the centre of texel 1, which is 0, to that of texel 5.
    mesh.uvs = mesh.uvs.map((value, i) => (i % 2 === 0 ? (1.5 + 4 * value) / 7 : value));
    const mask = { width: 7, height: 1, data: Float32Array.of(1, 0, 1, 1, 1, 1, 1) };
    const result = await onBothAlike(mesh, { density: fixed(7), displacement: { ...raised(0.1), mask } });
    const onSeam = tuples(result.positions).filter((_, i) => result.uvs[2 * i] < 1.501 / 7);
    expect(onSeam.length).toBe(6 * 8);
    for (const point of onSeam) expect(Math.max(...point.map(Math.abs))).toBeCloseTo(1, 5);
  });
});

test.each([
  ['colors', 4],
  ['tangents', 4],
  ['uvs2', 2],
  ['uvs', 2],
  ['normals', 3],
])('a fan of 20,000 triangles whose %s differ for each face is prepared in linear work', (key, width) => {
  const faces = 20_000;
  const rim = (face) => [Math.cos((2 * Math.PI * face) / faces), 0, Math.sin((2 * Math.PI * face) / faces)];
  const perFace = (values) =>
    Float32Array.from(Array.from({ length: faces }, (_, face) => values(face)).flat());
  const mesh = {
    positions: perFace((face) => [0, 1, 0, ...rim(face + 1), ...rim(face)]),
    [key]: perFace((face) => [0, 1, 2].flatMap(() => [1, face / faces, 0, 1].slice(0, width))),
  };
  // Each step along a chain is one comparison of two vertices.
  const { next } = HashChains.prototype;
  let steps = 0;
  HashChains.prototype.next = function (item) {
    steps++;
    return next.call(this, item);
  };
  try {
    expect(prepareMesh(mesh).cornerSourceCount).toBe(3 * faces);
  } finally {
    HashChains.prototype.next = next;
  }
  expect(steps).toBeGreaterThan(0);
  expect(steps).toBeLessThan(5 * faces);
});
