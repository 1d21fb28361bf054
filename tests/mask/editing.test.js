// The mask without its page, on a real engine. tests/export/editor.test.js fills a face in a browser.
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { jest } from '@jest/globals';
import { readDocument, writeDocument } from '../../src/io/project/format.ts';
import { maskMesh } from '../../src/model/mask/mask-model.ts';
import { useScene } from '../support/babylon.js';

const mask = (mesh, marks) => [maskMesh(mesh, marks)].find((masked) => masked !== mesh);
jest.unstable_mockModule('../../src/editor/scene/maps/worker-client.ts', () => ({
  withMapWorker: async (action) => action({ mask }),
}));
const { openDocument, travel } = await import('../../src/editor/commands.ts');
const { createEditor } = await import('../../src/editor/editor.ts');
const { capture } = await import('../../src/editor/export/capture.ts');
const { MaskStroke } = await import('../../src/editor/mask/commands.ts');

let editor;
afterEach(() => editor?.viewport.scene.dispose());
const context = useScene(64);

const script = `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
const box = MeshBuilder.CreateBox('Box', { width: 4, height: 2, depth: 4 }, scene);
const displacement = { map: { width: 1, height: 1, data: new Float32Array([1]) }, scale: 0.25, midLevel: 0 };
await TessellatedMesh.create(box, settings({ density: { mode: 'fixed', factor: 16 }, displacement }));`;

const ray = (x, side = 1) => new Ray(new Vector3(x, 6 * side, 0.1), new Vector3(0, -side, 0));
const heightAt = (...at) =>
  editor.viewport.scene.pickWithRay(ray(...at), ({ name, isVisible }) => name === 'Box' && isVisible)
    .pickedPoint.y;
const heights = () => [heightAt(-0.8), heightAt(0.8), heightAt(0.8, -1)].map((y) => Number(y.toFixed(3)));

async function mark(erases, draw) {
  const stroke = new MaskStroke(editor, erases);
  expect(draw(stroke)).toBe(true);
  stroke.end();
  await editor.status.run(async () => {});
  expect(editor.status.message).toBeUndefined();
}

test('fills and strokes show at once, are undone, and are kept in the project', async () => {
  globalThis.requestAnimationFrame = () => {};
  editor = createEditor({ engine: context.engine, quality: 'low' }, {});
  await editor.status.run(() => openDocument(editor, { example: 'sculpt', mode: 'fixed', code: { script } }));
  const meshCount = editor.viewport.scene.meshes.length;

  await mark(false, (stroke) => stroke.fill(ray(1), 20));
  expect(heights()).toEqual([1, 1, -1.25]);
  await mark(true, (stroke) => stroke.press(ray(0.6), 0.1) && stroke.press(ray(1), 0.1));
  expect(heights()).toEqual([1, 1.25, -1.25]);
  // Without these, the bake would neither bisect the mesh nor fade its relief.
  const { model } = await capture(
    editor.sync.content,
    { format: 'stl' },
    () => {},
    new AbortController().signal,
  );
  expect(model.meshes[0].maskGroups.map(({ isMasked }) => isMasked)).toEqual([false, true]);
  const json = writeDocument(editor.store.document);

  await travel(editor, 'undo');
  expect(heights()).toEqual([1, 1, -1.25]);
  await travel(editor, 'undo');
  expect([heights(), editor.viewport.scene.meshes.length]).toEqual([[1.25, 1.25, -1.25], meshCount]);

  // From inside, one sees the back of the bottom face.
  await mark(false, (stroke) => stroke.fill(new Ray(new Vector3(0.3, 0, 0.1), Vector3.Down()), 20));
  expect(heights()).toEqual([1.25, 1.25, -1]);

  await editor.status.run(() => openDocument(editor, readDocument(json)));
  expect(heights()).toEqual([1, 1.25, -1.25]);
  expect(() => readDocument(json.replace('"angle":20', '"angle":-1'))).toThrow(/maskMarks\.0/);
});
