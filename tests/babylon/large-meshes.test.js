import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { jest } from '@jest/globals';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { studdedCage } from '../../src/bench/cage.ts';
import { plane, randomMap, torus } from '../../src/bench/shapes.ts';
import { keptRoots, rootsOf } from '../../src/core/bisection/roots.ts';
import { tessellateOnCpu } from '../../src/core/cpu/tessellate-on-cpu.ts';
import { uploadedAhead } from '../../src/core/gpu/buffers.ts';
import { prepareMesh } from '../../src/core/mesh/prepare.ts';
import { countPatches } from '../../src/core/mesh/validate.ts';
import { resolveSettings } from '../../src/core/settings/resolve.ts';
import { prepareCage } from '../../src/core/subdivision/prepare-cage.ts';
import { prepareInWorker } from '../../src/runtime/large/prepare-in-worker.ts';
import { useScene } from '../support/babylon.js';
import { fixed, largestDifference } from '../support/meshes.js';

const context = useScene(64);
let [scripts, started, isForbidden] = [];

/** Runs a worker's real script on this thread, with messages that are cloned and transferred as a browser's are. */
class PageWorker {
  constructor(url) {
    started++;
    this.script = scripts.get(url);
  }

  async postMessage(message, transfer) {
    const data = structuredClone(message, { transfer });
    const scope = {
      console: {},
      onmessage: undefined,
      postMessage: (reply, options) => this.onmessage({ data: structuredClone(reply, options) }),
    };
    const text = await this.script.text();
    if (isForbidden) return this.onerror({ preventDefault() {} });
    new Function(...Object.keys(scope), `${text}; return onmessage`)(...Object.values(scope))({ data });
  }

  terminate() {}
}

beforeEach(() => {
  [scripts, started, isForbidden] = [new Map(), 0, false];
  jest.spyOn(URL, 'createObjectURL').mockImplementation((blob) => (scripts.set('blob:', blob), 'blob:'));
  globalThis.Worker = PageWorker;
});
afterEach(() => {
  delete globalThis.Worker;
  jest.restoreAllMocks();
});

function meshOf(data, updatable) {
  const mesh = new Mesh('large', context.scene);
  Object.assign(new VertexData(), data).applyToMesh(mesh, updatable);
  return mesh;
}
const inWorker = (data, settings) =>
  prepareInWorker(data, resolveSettings(settings, countPatches(data)), true);
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_, member) => (ArrayBuffer.isView(member) ? member.join() : member)));
const large = torus(150, 100);

test('a large mesh is prepared in a worker, uploaded before its first frame, and drawn as any other', async () => {
  const settings = { density: fixed(1), displacement: { map: randomMap(8, 8), scale: 0.1 } };
  await TessellatedMesh.create(meshOf(torus(5, 5)), settings).then((small) => small.sourceMesh.dispose());
  expect(started).toBe(0);

  const source = meshOf(large);
  const writes = jest.spyOn(context.device.queue, 'writeBuffer');
  const surface = await TessellatedMesh.create(source, settings);
  expect(started).toBe(1);
  expect(source.getVerticesData('position')).toHaveLength(large.positions.length);
  const labels = () => writes.mock.calls.map(([{ label }]) => label);
  expect(labels()).toContain('inputOwners');
  writes.mockClear();
  await context.render();
  expect(labels()).not.toContain('inputOwners');
  expect(uploadedAhead.has(surface.drawing.geometry.mesh)).toBe(false);

  const [result, expected] = [await surface.read(), tessellateOnCpu(large, settings)];
  expect(largestDifference(result.indices, expected.indices)).toBe(0);
  expect(largestDifference(result.positions, expected.positions)).toBeLessThan(1e-4);
});

test.each(['during create', 'before its first frame'])(
  'a large mesh that is disposed %s leaves no buffer',
  async (when) => {
    const made = jest.spyOn(context.device, 'createBuffer');
    const destroyed = jest.spyOn(GPUBuffer.prototype, 'destroy');
    const source = meshOf(large);
    const creating = TessellatedMesh.create(source, { density: fixed(1) });
    if (when !== 'during create') await creating;
    source.dispose();
    if (when === 'during create') await expect(creating).rejects.toThrow('was disposed');
    const patches = made.mock.results.map(({ value }) => value).filter(({ label }) => label === 'patches');
    expect(patches.map((buffer) => destroyed.mock.contexts.includes(buffer))).toEqual([true]);
  },
);

test.each([
  ['vertices', (mesh, { positions }) => mesh.updateVerticesData('position', positions.toReversed())],
  ['indices', (mesh, { indices }) => mesh.updateIndices(indices.toReversed())],
  ['sub-meshes', (mesh) => (mesh.subMeshes[0].indexCount = 30)],
])('an edit of its %s while a mesh is being prepared is not lost', async (_, edit) => {
  const [data, settings] = [torus(5, 5), { density: fixed(1) }];
  const [source, editedFirst] = [meshOf(data, true), meshOf(data, true)];
  const own = (source.geometry.onGeometryUpdated = () => {});
  const creating = TessellatedMesh.create(source, settings);
  for (const mesh of [source, editedFirst]) edit(mesh, data);
  const surfaces = [await creating, await TessellatedMesh.create(editedFirst, settings)];
  context.frame();
  const [found, expected] = await Promise.all(surfaces.map((surface) => surface.read()));
  expect(found.positions).toEqual(expected.positions);
  expect(found.indices).toEqual(expected.indices);
  expect(source.geometry.onGeometryUpdated).toBe(own);
});

test('a large mesh’s arrays may be refilled for another as soon as create is called', async () => {
  const data = torus(150, 100);
  const expected = tessellateOnCpu(data, { density: fixed(1) });
  const creating = TessellatedMesh.create(meshOf(data), { density: fixed(1) });
  data.positions.forEach((value, i) => (data.positions[i] = 2 * value));
  const surface = await creating;
  context.frame();
  expect(largestDifference((await surface.read()).positions, expected.positions)).toBeLessThan(1e-4);
});

test('a large mesh is refused as a small one is, and bad settings before any work', async () => {
  await expect(
    TessellatedMesh.create(meshOf(large), { density: fixed(2), maxTriangles: 100 }),
  ).rejects.toThrow('maxTriangles is 100, but the mesh already has 30000 triangles');
  expect(started).toBe(0);
  const damaged = meshOf({ ...large, normals: large.normals.with(7, NaN) });
  await expect(TessellatedMesh.create(damaged, { density: fixed(2) })).rejects.toThrow(
    'mesh.normals[7] is NaN',
  );
});

test('where no worker may start, the page prepares the mesh itself and says so', async () => {
  isForbidden = true;
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const surface = await TessellatedMesh.create(meshOf(large), { density: fixed(1) });
  expect(surface.drawing.geometry.mesh.patchCount).toBe(30_000);
  expect(warn.mock.calls.join()).toMatch('worker-src');
});

test('the worker prepares a cage as the page does, and passes its warnings on', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const cage = {
    ...studdedCage(100),
    creases: { edges: Uint32Array.of(0, 50), sharpness: Float32Array.of(3) },
  };
  const mesh = await inWorker(cage, { density: fixed(2), smoothing: { method: 'catmull-clark' } });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^babylon-tessellation: 1 of the creases/)]]);
  expect(plain(mesh)).toEqual(plain(prepareCage(cage, mesh.subdivision.rules)));
});

test.each([
  { mode: 'adaptive', errorPixels: 1 },
  { mode: 'length', length: 0.05 },
])('the worker finds the roots that the page would, for $mode density', async (density) => {
  const data = plane(1, 40);
  const displacement = {
    map: randomMap(512, 256),
    scale: 0.1,
    tiling: [2, 1],
    offset: [0.2, 0],
    units: 'world',
  };
  const settings = { density, displacement, maxFactor: 1024 };
  const mesh = await inWorker(data, settings);
  const [{ roots }] = keptRoots.get(mesh).cuts;
  expect(roots.count).toBeGreaterThan(mesh.patchCount);
  expect(rootsOf(mesh, resolveSettings(settings, mesh)) === roots).toBe(true);
  expect(plain(roots)).toEqual(plain(rootsOf(prepareMesh(data), resolveSettings(settings, mesh))));
});
