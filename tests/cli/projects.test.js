// The editor, without its page or its workers, saves a project and exports it. The command must write the same triangles.
import { createRequire } from 'node:module';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { gltfErrors, parseGlb, readers } from '../export/readers.js';
import { boxOf, pngOf, solidOf, waves } from '../support/baked.js';
import { objOf, prism } from '../support/cage-files.js';
import { gltf } from '../support/gltf.js';
import { plate, rectangle, rod, stlOf, turned } from '../support/solids.js';

let mapJobs;
jest.unstable_mockModule('comlink', () => ({
  ...createRequire(import.meta.url)('comlink'),
  expose: (jobs) => (mapJobs = jobs),
}));
jest.unstable_mockModule('../../src/editor/scene/maps/worker-client.ts', () => ({
  withMapWorker: async (action) => action(mapJobs),
}));
jest.unstable_mockModule('../../src/editor/workers.ts', () => ({
  inImportWorker: async (action) => action((await import('../../src/editor/import/tasks.ts')).tasks),
  inExportWorker: async (action) => action((await import('../../src/editor/export/tasks.ts')).tasks),
}));
await import('../../src/editor/scene/maps/worker.ts');
const { edit } = await import('../../src/editor/commands.ts');
const { createEditor } = await import('../../src/editor/editor.ts');
const { exportSurface } = await import('../../src/editor/export/actions.ts');
const { openFiles } = await import('../../src/editor/project/open.ts');
const { prepareSculpting, Stroke } = await import('../../src/editor/sculpt/commands.ts');
const { writeProjectFile } = await import('../../src/io/project/project-file.ts');
const { useCommand } = await import('../support/command.js');

Logger.LogLevels = Logger.ErrorLogLevel;
const { bake, bytes, mesh, put } = useCommand();
const heights = new File([pngOf(24, 16, waves)], 'waves_height.png');
let editor;

beforeEach(() => {
  globalThis.requestAnimationFrame = () => {};
  const engine = new NullEngine();
  engine.getCaps().maxTextureSize = 8192;
  // The sky is a cube, which a NullEngine cannot make.
  engine.createRawCubeTexture = () => engine.createRawTexture(null, 1, 1);
  engine.updateRawCubeTexture = () => {};
  editor = createEditor({ engine, quality: 'low' }, {});
});
afterEach(() => editor.graphics.engine.dispose());

async function change(changes) {
  const { maps, relief } = editor.store.document;
  edit(editor, { ...changes, maps: { ...maps, ...changes.maps }, relief: { ...relief, ...changes.relief } });
  await editor.status.run(async () => {});
}

async function open(files, changes = {}) {
  await openFiles(editor, files);
  expect(editor.status.message?.severity === 'error' && editor.status.message.text).toBe(false);
  await change(changes);
}

/** Lengths are in the model's unit. Without one, both choose the detail. */
async function expectSameTriangles(length) {
  const detail = length && { mode: 'length', length };
  const { file } = await exportSurface(
    editor,
    { format: 'stl', detail },
    () => {},
    new AbortController().signal,
  );
  const exported = readers.stl(new Uint8Array(await file.arrayBuffer()));
  await put('a.tessellation', await writeProjectFile(editor.assets.projectOf(editor.store.document)));
  expect(await bake(`@a.tessellation -o @a.stl${length ? ` --length ${length}` : ''}`)).toMatchObject({
    status: 0,
  });
  const baked = mesh('a.stl');
  expect(baked.positions.length).toBe(exported.positions.length);
  const farthest = baked.positions.reduce(
    (most, value, i) => Math.max(most, Math.abs(value - exported.positions[i])),
    0,
  );
  expect(farthest / Math.hypot(...boxOf(exported).size)).toBeLessThan(1e-5);
  return baked;
}

test('a sculpted part with a triplanar map, a masked face and a flat base', async () => {
  await open([stlOf(plate(rectangle(40, 20), 10)), heights], { relief: { tiling: [2, 2], rotation: 0.3 } });
  await prepareSculpting(editor);
  const stroke = new Stroke(editor);
  for (let dab = 0; dab < 5; dab++)
    expect(stroke.press(new Ray(new Vector3(0.2, 5, 0.1), Vector3.Down()), 'raise', 0.2, 1)).toBe(true);
  stroke.end();
  await editor.status.run(async () => {});
  await change({
    maps: { flatBase: true, maskMarks: [{ point: [0, 5.1, 5.2], towards: [-1, 0, 0], angle: 10 }] },
  });
  const baked = await expectSameTriangles(6);
  expect(boxOf(baked).max[2]).toBeGreaterThan(10.7);
  expect(boxOf(baked).min[2]).toBeCloseTo(0, 4);
  expect((await solidOf(baked)).genus).toBe(0);
});

test.each(['planar', 'cylindrical', 'spherical'])('a tilted rod, mapped %s', async (mapping) => {
  await open([stlOf(turned(rod(10, 30, 12), 1.2)), heights], { maps: { mapping, invert: true } });
  await expectSameTriangles(3);
});

test('a cage with an edited crease', async () => {
  await open([new File([objOf(prism(2))], 'cage.obj')], { mode: 'subdivision' });
  const smooth = await solidOf(await expectSameTriangles(1));
  await change({ creases: { 0: [[0, 1, 10]] } });
  expect((await solidOf(await expectSameTriangles(1))).volume).toBeGreaterThan(1.001 * smooth.volume);
});

test('a glTF whose nodes turn, stretch and mirror its meshes, and its colours in a GLB', async () => {
  const model = gltf([{ mode: 5 }], {
    nodes: [
      { mesh: 0, rotation: [0.6, 0, 0, 0.8], scale: [1, 2, 3], children: [1] },
      { mesh: 0, translation: [3, 0, 1], scale: [-1, 1, 1] },
    ],
    scenes: [{ nodes: [0] }],
  });
  const colors = new File([pngOf(4, 4, waves)], 'waves_color.png');
  await open([model, heights, colors]);
  await expectSameTriangles(0.3);
  await bake('@a.tessellation -o @a.glb --factor 2');
  expect(await gltfErrors(bytes('a.glb'))).toEqual([]);
  expect(parseGlb(bytes('a.glb')).json.materials[0].pbrMetallicRoughness.baseColorTexture).toBeDefined();
});

test('a terrain, at the detail that its map needs', async () => {
  await open([new File([pngOf(96, 64, (u, v) => u * v)], 'terrain.png')]);
  expect(editor.sync.content.isTerrain).toBe(true);
  await expectSameTriangles();
});
