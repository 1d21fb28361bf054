import { bakeMeshes, bakeModel } from '../../src/io/bake/bake-model.ts';
import { writeModel } from '../../src/io/write/write-model.ts';
import { tessellateModel } from '../../src/model/tessellate.ts';
import { cube, cylinder, fixed, mapOf, openEdges, plane, sphere, triangleCount } from '../support/meshes.js';

const waves = mapOf(32, 32, (u, v) => 0.5 + 0.5 * Math.sin(4 * Math.PI * u) * Math.cos(2 * Math.PI * v));
const mask = mapOf(8, 8, (u) => Number(u > 0.5));
const uv = { map: waves, scale: 0.1 };
const triplanar = { ...uv, mapping: 'triplanar' };
const byLength = (length) => ({ mode: 'length', length });
const byError = (error) => ({ mode: 'tolerance', error });

const modelOf = (...meshes) => ({
  name: 'part',
  materials: [],
  images: [],
  meshes: meshes.map((mesh) => ({
    name: 'part',
    groupSizes: [triangleCount(mesh)],
    materials: [],
    ...mesh,
    indices: Uint32Array.from(mesh.indices),
  })),
});
const halved = (mesh) => ({ ...mesh, groupSizes: [6, triangleCount(mesh) - 6] });
const colored = (mesh) => ({
  ...mesh,
  colors: new Float32Array((4 * mesh.positions.length) / 3).map((_, i) => (i % 7) / 7),
});
const stretched = (mesh) => ({ ...mesh, positions: mesh.positions.map((x, i) => (i % 3 ? x : 12 * x)) });
const bytesOf = async ({ file }) => Buffer.from(await file.arrayBuffer());

/** Which of a mesh's arrays differ from another's in any bit. */
const differences = (mesh, other) =>
  ['positions', 'normals', 'uvs', 'colors', 'indices', 'groupSizes'].filter(
    (key) => mesh[key]?.length !== other[key]?.length || mesh[key]?.some((x, i) => x !== other[key][i]),
  );

const cases = {
  'a factor': [cylinder(9), { density: fixed(7), displacement: triplanar }],
  'a factor above 64': [plane(1), { density: fixed(70), maxFactor: 128, displacement: uv }],
  'a length across creases': [halved(cube()), { density: byLength(0.25), displacement: triplanar }],
  'a length on slivers': [stretched(cylinder(9)), { density: byLength(0.8), displacement: triplanar }],
  'a length up to the greatest factor': [
    cube(),
    { density: byLength(1e-3), maxFactor: 65, maxTriangles: 9000 },
  ],
  'a tolerance at poles and seams': [colored(sphere(6, 4)), { density: byError(0.01), displacement: uv }],
  'a mask': [cube(), { density: byLength(0.2), displacement: { ...uv, mask } }],
  'a prefiltered map': [plane(3), { density: byError(0.01), displacement: { ...uv, prefilter: true } }],
  'a budget that binds': [cube(), { density: byError(0.002), displacement: triplanar, maxTriangles: 3000 }],
  'a budget that just binds': [plane(2), { density: byLength(0.05), maxTriangles: 1023 }],
  'a map for one group': [halved(cube()), { density: byLength(0.3), groups: [{ displacement: uv }, {}] }],
  'a cage': [cube(), { density: fixed(3), smoothing: { method: 'catmull-clark' } }],
  poke: [cube(), { density: byLength(0.5), poke: { length: 0.1 } }],
};

test.each(Object.entries(cases))(
  '%s: the shares make the mesh of tessellateModel',
  async (_, [mesh, settings]) => {
    const model = modelOf(mesh);
    const [expected] = tessellateModel(model, settings).meshes;
    const [baked] = (await bakeMeshes(model, settings, { workers: 1 })).model.meshes;
    expect(triangleCount(baked)).toBeGreaterThan(2 * triangleCount(mesh));
    expect(differences(baked, expected)).toEqual([]);
    if (openEdges(mesh) === 0) expect(openEdges(baked)).toBe(0);
  },
);

test('workers make the same meshes, one after another', async () => {
  const chosen = [
    'a factor',
    'a factor above 64',
    'a length on slivers',
    'a cage',
    'a budget that binds',
  ].map((name) => cases[name]);
  const model = modelOf(...chosen.map(([mesh]) => mesh));
  const [here, there] = await Promise.all(
    [1, 3].map((workers) => bakeMeshes(model, (_, index) => chosen[index][1], { workers })),
  );
  there.model.meshes.forEach((mesh, index) =>
    expect(differences(mesh, here.model.meshes[index])).toEqual([]),
  );
  expect(there.warnings).toEqual(here.warnings);
});

test.each(['stl', 'glb', 'obj'])(
  'the %s is that of writeModel, and the model stays as it was',
  async (format) => {
    const create = () => ({ ...modelOf(cylinder(7), sphere(5, 4)), unit: 0.0254, up: 'z' });
    const [model, settings] = [create(), { density: byLength(0.5), displacement: triplanar }];
    const baked = await bakeModel(model, settings, format);
    const written = await writeModel(tessellateModel(model, settings), format);
    expect([baked.triangles, baked.warnings]).toEqual([written.triangles, []]);
    expect((await bytesOf(baked)).equals(await bytesOf(written))).toBe(true);
    expect(model).toEqual(create());
  },
);

test('without a density, the detail follows the map, and a plain model keeps its triangles', async () => {
  const triangles = async (settings) => (await bakeModel(modelOf(plane(2)), settings, 'stl')).triangles;
  const once = await triangles({ displacement: uv });
  expect(await triangles({})).toBe(8);
  expect(once).toBeGreaterThan(200);
  expect(await triangles({ displacement: { ...uv, tiling: [2, 2] } })).toBeGreaterThan(3 * once);
});

test.each([byLength(0.01), fixed(64)])('it says when the budget is too small for %o', async (density) => {
  const { triangles, warnings } = await bakeModel(modelOf(cube()), { density, maxTriangles: 2000 }, 'stl');
  expect(triangles).toBeLessThanOrEqual(2000);
  expect(warnings).toEqual([
    expect.stringMatching(/^The budget is too small.*of about [\d,]+ that it needs/),
  ]);
});

test.each([
  [cube(), { density: byLength(2e-4) }],
  [plane(4), { density: byError(1e-7), displacement: uv }],
  [plane(60), { density: fixed(64), maxTriangles: 1e9 }],
])('past the limit, it refuses before any triangle is made: %#', async (mesh, settings) => {
  const shares = [];
  await expect(
    bakeModel(modelOf(mesh), settings, 'stl', { onStep: (_, share) => shares.push(share) }),
  ).rejects.toThrow(/would make about [\d,]+ triangles, and the limit is 40,000,000/);
  expect(shares).toEqual([0]);
});

test('progress rises to the end of each step', async () => {
  const steps = {};
  const onStep = (step, share) => (steps[step] ??= []).push(share);
  await bakeModel(modelOf(cube()), { density: byLength(0.2) }, 'stl', { onStep, workers: 1 });
  expect(Object.keys(steps)).toEqual(['Tessellating', 'Preparing', 'Writing']);
  for (const shares of [steps.Tessellating, steps.Writing]) {
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect([shares[0], shares.at(-1)]).toEqual([0, expect.closeTo(1)]);
  }
  expect(steps.Tessellating.length).toBeGreaterThan(4);
});

test.each([1, 2])('a signal cancels a bake on %i threads', async (workers) => {
  const controller = new AbortController();
  const shares = [];
  const onStep = (_, share) => shares.push(share) > 1 && controller.abort(new Error('Enough.'));
  const options = { workers, onStep, signal: controller.signal };
  await expect(bakeModel(modelOf(plane(20)), { density: byLength(1e-3) }, 'stl', options)).rejects.toThrow(
    'Enough.',
  );
  expect(Math.max(...shares)).toBeLessThan(0.1);
});
