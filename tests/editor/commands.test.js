// The editor without its page: commands, the store and the scene, on a real engine.
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { edit, openDocument, openExample, runCode, travel } from '../../src/editor/commands.ts';
import { withReference } from '../../src/editor/comparison/reference.ts';
import { TechniqueRenderer } from '../../src/editor/comparison/renderer.ts';
import { createEditor } from '../../src/editor/editor.ts';
import { readUrl, writeUrl } from '../../src/editor/project/url.ts';
import { exampleNamed } from '../../src/editor/state/examples.ts';
import { typeCode } from '../../src/editor/state/operations.ts';
import { totalStatistics } from '../../src/inspector/total-statistics.ts';
import { useScene } from '../support/babylon.js';
import { documentOf } from '../support/scripts.js';

let editor;
// It comes first, since the editor borrows a texture from the scene that `useScene` disposes of.
afterEach(async () => {
  await settled();
  editor.viewport.scene.dispose();
});
const context = useScene(64);

beforeEach(() => {
  globalThis.requestAnimationFrame = (callback) => setTimeout(callback, 2);
  // Only the page shows this canvas.
  const splitCanvas = { getContext: () => ({ drawImage() {} }) };
  editor = createEditor({ engine: context.engine, quality: 'low' }, splitCanvas);
});

/** Resolves to the state in which the editor came to rest. */
async function settled() {
  while (editor.status.state === 'loading') await new Promise((resolve) => setTimeout(resolve, 5));
  return editor.status.state;
}

const triangles = async () => (await settled()) && editor.viewport.triangles.current;
const fixed = (changes) => {
  const { densities } = editor.store.document;
  edit(editor, { densities: { ...densities, fixed: { ...densities.fixed, ...changes } } });
};
const factor = (factor) => fixed({ density: { mode: 'fixed', factor } });

/** A box has 12 triangles. */
const boxScript = (settings = '', before = '') => `import { MeshBuilder, Matrix } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
const box = MeshBuilder.CreateBox('Box', {}, scene);
${before}
await TessellatedMesh.create(box, settings(${settings}));
`;

async function openBox(...input) {
  const document = { example: 'rock', code: { script: boxScript(...input) } };
  await editor.status.run(() => openDocument(editor, document));
  expect([await settled(), editor.status.message]).toEqual(['ready', undefined]);
}

function run(script) {
  editor.store.apply(typeCode('script', script));
  return runCode(editor);
}

test('settings give exact counts, and a refused one changes neither scene nor history', async () => {
  await openBox();
  factor(3);
  expect(await triangles()).toBe(12 * 13);
  fixed({ partitioning: 'pow2' });
  expect(await triangles()).toBe(12 * 24);
  edit(editor, { maxTriangles: 200 });
  expect(await triangles()).toBe(12 * 13);

  const { document } = editor.store;
  edit(editor, { maxTriangles: 5 });
  expect([await settled(), editor.status.message.text]).toEqual([
    'error',
    expect.stringContaining('already has 12 triangles'),
  ]);
  expect(editor.store.document).toBe(document);
  expect(await triangles()).toBe(12 * 13);
  await travel(editor, 'undo');
  expect([await triangles(), editor.status.state]).toEqual([12 * 24, 'ready']);
});

test('a script that fails leaves the scene, and one that sets a value is not overruled', async () => {
  await openBox("{ density: { mode: 'fixed', factor: 4 } }");
  const meshes = () => editor.viewport.scene.meshes.map(({ uniqueId }) => uniqueId);
  const before = meshes();
  await run(boxScript('{ density: nothing }'));
  expect(editor.status.message.text).toBe('Scene, line 6, column 55: nothing is not defined');
  expect(meshes()).toEqual(before);
  expect(editor.store.document.edits.script).toContain('nothing');

  factor(2);
  expect(editor.status.message.text).toContain('The script sets density');
  expect([await triangles(), editor.store.document.densities.fixed.density.factor]).toEqual([12 * 24, 4]);
});

test('undo and redo run the script of the step or the project that they lead to', async () => {
  await openBox();
  factor(2);
  await run(boxScript("{ density: { mode: 'fixed', factor: 4 } }"));
  await openExample(editor, exampleNamed('low-poly'), 'normal-map');
  const counts = [await triangles()];
  for (const direction of ['undo', 'undo', 'redo', 'redo']) {
    await travel(editor, direction);
    counts.push(await triangles());
  }
  expect(counts).toEqual([210, 12 * 24, 12 * 6, 12 * 24, 210]);
});

test('eight runs of the script and the hooks take no more GPU memory than two', async () => {
  const live = new Set();
  const { device } = context;
  for (const method of ['createBuffer', 'createTexture']) {
    const create = device[method].bind(device);
    device[method] = (descriptor) => {
      const made = create(descriptor);
      const destroy = made.destroy.bind(made);
      made.destroy = () => (live.delete(made), destroy());
      live.add(made);
      return made;
    };
  }
  const memory = [];
  let firstPicture;
  try {
    await openExample(editor, exampleNamed('rock'));
    factor(3);
    await settled();
    for (let run = 0; run < 8; run++) {
      const hooks = `override maxDisplacement = 1; // ${run}\nfn displace(point: Point) -> vec3f { return point.normal / 2; }`;
      if (run % 4 === 0) editor.store.apply(typeCode('hooks', hooks));
      await runCode(editor);
      expect(await settled()).toBe('ready');
      firstPicture ??= (await context.pixels()).data;
      const sizes = [...live].map((one) => one.size ?? 4 * one.width * one.height * one.depthOrArrayLayers);
      memory.push({ objects: sizes.length, bytes: sizes.reduce((sum, size) => sum + size) });
    }
  } finally {
    delete device.createBuffer;
    delete device.createTexture;
  }
  expect((await context.pixels()).data).toEqual(firstPicture);
  expect(memory[1].bytes).toBeGreaterThan(1e6);
  expect(memory.at(-1)).toEqual(memory[1]);
});

test('maps that cannot be applied leave the document, and no step to undo', async () => {
  await openBox();
  const { document } = editor.store;
  edit(editor, { maps: { ...document.maps, slots: { height: 'gone.png' } } });
  expect([await settled(), editor.status.message.text]).toEqual([
    'error',
    expect.stringContaining('gone.png'),
  ]);
  expect([editor.store.document, editor.store.peek('undo')]).toEqual([document, undefined]);
});

const pair = 'box.thinInstanceAdd([Matrix.Translation(0.6, 0, 0), Matrix.Translation(-0.6, 0.5, 0)]);';
const colored = `${pair} box.thinInstanceSetBuffer('color', Float32Array.of(1, 0, 0, 1, 0, 1, 0, 1), 4, false);`;
const instanced = `box.scaling.setAll(0.3);
box.registerInstancedBuffer('color', 4);
box.instancedBuffers.color = { r: 1, g: 0, b: 0, a: 1, toArray: (to, at) => to.set([1, 0, 0, 1], at) };
box.createInstance('Other').position.x = 0.2;`;

/** The main side's picture, and the compared side's in the same mode, must be the same. */
async function expectSidesAlike(triangles) {
  const { viewport, frames } = editor;
  frames.invalidate();
  expect([await settled(), editor.status.message]).toEqual(['ready', undefined]);
  expect(viewport.triangles).toEqual({ current: triangles, compared: triangles });
  const main = await context.pixels();
  await editor.status.runExclusive(async () => {
    context.engine.beginFrame();
    viewport.renderCompared(viewport.compared);
    context.engine.endFrame();
    const { data } = await context.pixels();
    expect(data.filter((value, at) => Math.abs(value - main.data[at]) > 12)).toHaveLength(0);
  });
  return main.data;
}

test.each([
  [
    'a mesh',
    'box.position.x = 0.4; box.rotation.y = 1; box.scaling.y = 2; box.setPivotPoint(box.position);',
    1,
    [(box) => (box.position.y += 0.3), 1],
    [(box) => (box.isVisible = false), 0],
    [(box) => (box.isVisible = true), 1],
    [(box) => box.dispose(), 0],
  ],
  [
    'instances',
    instanced,
    2,
    [(box) => (box.createInstance('Third').position.x = -0.2), 3],
    [(box) => box.setEnabled(false), 2],
    [(box) => (box.instances[0].isVisible = false), 1],
  ],
  [
    'thin instances',
    colored,
    2,
    [(box) => box.thinInstanceSetAttributeAt('color', 0, [0, 0, 1, 1]), 2],
    [(box) => box.thinInstanceSetMatrixAt(0, Matrix.Translation(0.6, -0.4, 0)), 2],
    [(box) => (box.thinInstanceCount = 1), 1],
  ],
  [
    'clones',
    'box.scaling.setAll(0.3);',
    1,
    [(box) => (box.clone('Clone', null, true).position.x = 0.2), 2],
    [(box) => box.dispose(), 1],
  ],
])('both sides of a split draw and count %s alike, through changes', async (_, setUp, copies, ...changes) => {
  await openBox('', setUp);
  const { scene } = editor.viewport;
  factor(2);
  edit(editor, { split: true, comparedMode: 'fixed' });
  let picture = await expectSidesAlike(copies * 12 * 6);
  for (const [change, copies] of changes) {
    change(editor.sync.content.parts[0].mesh);
    const before = picture;
    picture = await expectSidesAlike(copies * 12 * 6);
    expect(Buffer.compare(Buffer.from(picture), Buffer.from(before))).not.toBe(0);
  }
  const left = changes.at(-1)[1];
  edit(editor, { comparedMode: 'normal-map', split: false });
  await settled();
  expect(scene.meshes.filter((mesh) => mesh.reservedDataStore?.hidden)).toEqual([]);
  expect(
    totalStatistics(scene.meshes.filter((mesh) => mesh instanceof TessellatedMesh))?.triangles ?? 0,
  ).toBe(left * 72);
  edit(editor, { split: true });
  expect([await settled(), editor.viewport.triangles]).toEqual([
    'ready',
    { current: left * 72, compared: left * 12 },
  ]);
});

test('Compare all counts every copy, and its reference holds them all within one budget', async () => {
  await openBox('', pair);
  factor(2);
  edit(editor, { maxTriangles: 2000 });
  await settled();
  await editor.status.runExclusive(async () => {
    const { document } = editor.store;
    const renderer = new TechniqueRenderer(editor.viewport, new AbortController().signal);
    const counted = async (technique) => (await renderer.generate(technique), technique.counts.triangles);
    expect(await renderer.withTechnique(document, 'fixed', counted)).toBe(2 * 12 * 6);
    const reference = await withReference(renderer, document, 'flat', counted);
    expect(reference).toBeGreaterThan(1000);
    expect(reference).toBeLessThanOrEqual(4000);
    renderer.dispose();
  });
  expect(await triangles()).toBe(2 * 12 * 6);
});

test('without WebGPU, what needs it gives its reason and changes nothing', async () => {
  await openBox();
  const { document } = editor.store;
  editor.graphics.withoutWebGpu = 'This browser does not have WebGPU.';
  for (const [name, choose] of [
    ['Snow', () => openExample(editor, exampleNamed('snow'))],
    ['Ocean', () => openExample(editor, exampleNamed('ocean'))],
    ['Parallax', () => edit(editor, { mode: 'parallax' })],
  ]) {
    await choose();
    expect(editor.status.message.text).toContain(`${name} needs WebGPU: `);
    expect(editor.store.document).toBe(document);
  }
});

test('the address follows the document, and an unknown value in it gets a warning', () => {
  const document = documentOf('rock', { mode: 'edge', split: true, debugView: 'factors' });
  const search = writeUrl('?quality=low&example=%3Cb%3Enope', document);
  expect(search).toBe('?quality=low&example=rock&mode=edge&view=factors&compare=normal-map');
  expect(readUrl(search, ['rock'])).toMatchObject({
    view: { split: true, debugView: 'factors' },
    warnings: [],
  });
  expect(readUrl('?example=<b>nope', ['rock'])).toMatchObject({
    example: undefined,
    warnings: ['There is no example “<b>nope”. Use one of: rock.'],
  });
});
