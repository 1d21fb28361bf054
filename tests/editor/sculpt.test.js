// The brush without its page, on a real engine. tests/editor/maps.test.js drags it in a browser.
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { identity } from '../../src/core/vector.ts';
import { openDocument, travel } from '../../src/editor/commands.ts';
import { createEditor } from '../../src/editor/editor.ts';
import { writeDocument } from '../../src/io/project/format.ts';
import { readLink, writeLink } from '../../src/editor/project/link.ts';
import { openProject } from '../../src/editor/project/open-project.ts';
import { entriesOf, projectFrom } from '../../src/io/project/project-file.ts';
import { programOf } from '../../src/editor/as-code/program.ts';
import { prepareSculpting, sculptedHeights, Stroke } from '../../src/editor/sculpt/commands.ts';
import { Texels } from '../../src/editor/sculpt/texels.ts';
import { loadHeightField } from '../../src/io/index.ts';
import { project } from '../../src/model/project-uvs.ts';
import { useScene } from '../support/babylon.js';
import { cube, largestDifference, sphere, torus } from '../support/meshes.js';

let editor;
afterEach(() => editor?.viewport.scene.dispose());
const context = useScene(64);

/** Two grounds side by side, whose UVs run past 1. The second has a ridge along Z. */
const script = `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
const ridge = { width: 64, height: 1, data: new Float32Array(64).fill(1, 31, 33) };
for (const x of [-1, 1]) {
  const ground = MeshBuilder.CreateGround('Ground', { width: 2, height: 2 }, scene);
  ground.position.x = x;
  if (x < 0) ground.setVerticesData('uv', ground.getVerticesData('uv').map((value) => 3 * value - 1));
  const displacement = x > 0 ? { map: ridge, scale: 0.1, midLevel: 0 } : undefined;
  await TessellatedMesh.create(ground, settings({ density: { mode: 'fixed', factor: 64 }, partitioning: 'integer', displacement }));
}`;

const down = (x, z) => new Ray(new Vector3(x, 5, z), Vector3.Down());
const heightAt = (x, z) =>
  editor.viewport.scene.pickWithRay(down(x, z), ({ name }) => name === 'Ground').pickedPoint.y;

async function stroke(tool, x, z, dabs = 1) {
  const stroke = new Stroke(editor);
  for (let i = 0; i < dabs; i++) expect(stroke.press(down(x, z), tool, 0.1, 1)).toBe(true);
  stroke.end();
  await editor.status.run(async () => {});
}

test('strokes cross meshes, are undone, kept in a project, and saved', async () => {
  // No frame is drawn: picks see the same surface.
  globalThis.requestAnimationFrame = () => {};
  editor = createEditor({ engine: context.engine, quality: 'low' }, {});
  await editor.status.run(() => openDocument(editor, { example: 'sculpt', mode: 'fixed', code: { script } }));
  await prepareSculpting(editor);
  expect(editor.status.message).toBeUndefined();

  // The brush's radius is 0.5, and a dab is a tenth of that high.
  await stroke('raise', -0.01, 0.01);
  const [near, far] = [expect.closeTo(0.05, 3), expect.closeTo(0.05 * 0.75 ** 2, 3)];
  const samples = () => [
    heightAt(-0.01, 0.01),
    heightAt(-0.26, 0.01),
    heightAt(0.24, 0.01),
    heightAt(-0.7, 0.01),
  ];
  expect(samples()).toEqual([near, far, far, 0]);
  await stroke('lower', -1.4, 0.5, 2);
  expect(heightAt(-1.4, 0.5)).toBeCloseTo(-0.1, 2);
  expect(heightAt(1.001, -0.5)).toBeGreaterThan(0.09);
  await stroke('smooth', 1.001, -0.5, 2);
  const smoothed = heightAt(1.001, -0.5);
  expect(smoothed).toBeLessThan(0.04);
  expect(heightAt(1.1, -0.5)).toBeGreaterThan(0.005);

  for (let i = 0; i < 2; i++) await travel(editor, 'undo');
  expect([heightAt(-1.4, 0.5), samples()[0]]).toEqual([0, near]);
  await travel(editor, 'undo');
  expect(samples()).toEqual([0, 0, 0, 0]);
  for (let i = 0; i < 3; i++) await travel(editor, 'redo');
  expect(heightAt(1.001, -0.5)).toBe(smoothed);

  const { document } = editor.store;
  expect((await readLink(writeLink(document))).lacksStrokes).toBe(true);
  // The two maps of a million texels are in the code as the project's own PNGs, and not as numbers.
  const { code } = await programOf(editor);
  const pngs = Object.values(document.maps.sculpt.files).map((name) =>
    editor.assets.images.sculpts.get(name),
  );
  const texts = await Promise.all(
    pngs.map(async (png) => Buffer.from(await png.arrayBuffer()).toString('base64')),
  );
  expect(texts.reduce((rest, text) => rest.replace(text, ''), code).length).toBeLessThan(5000);
  const saved = editor.assets.projectOf(document);
  const [json, entries] = [writeDocument(saved.document), entriesOf(saved)];
  expect(() => projectFrom(json, entries.slice(1))).toThrow(/sculpt-\w+\.png is missing/);
  editor.assets.images.sculpts.clear();
  await editor.status.run(() => openProject(editor, projectFrom(json, entries)));
  expect([editor.status.message, heightAt(1.001, -0.5)]).toEqual([undefined, smoothed]);

  const [[, png], [, exr]] = ['png', 'exr'].map((format) => sculptedHeights(editor, format));
  const [levels, floats] = await Promise.all(
    [png, exr].map(({ file }) => loadHeightField(file, { flipY: false })),
  );
  expect(
    largestDifference(
      levels.data.map((level) => (level - png.midLevel) * png.scale),
      floats.data,
    ),
  ).toBeLessThan(png.scale / 65_535);
  // The stroke at the border, and the ridge where nothing has smoothed it.
  expect([floats.data[1024 * 517], floats.data[1024 * 900 + 512]]).toEqual([near, expect.closeTo(0.1, 5)]);
});

test.each([
  ['a cube', cube(), false],
  ['a sphere', sphere(24, 12), true],
  ['a torus', torus(24, 12), true],
])('the atlas of %s has no overlap', (_, mesh, hasUniqueUvs) => {
  expect(new Texels(mesh, identity).areUnique).toBe(hasUniqueUvs);
  const bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
  const { uvs, indices, origins } = project(mesh.positions, mesh.indices, { mapping: 'atlas', bounds });
  const positions = Float32Array.from(
    [...origins].flatMap((vertex) => [...mesh.positions.subarray(3 * vertex, 3 * vertex + 3)]),
  );
  expect(uvs.every((value) => value > 0 && value < 1)).toBe(true);
  expect(new Texels({ positions, uvs, indices }, identity).areUnique).toBe(true);
});
