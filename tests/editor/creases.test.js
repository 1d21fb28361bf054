// Cages without the page, on a real engine. tests/editor/cage.test.js picks an edge in a browser.
import { jest } from '@jest/globals';
import { Quaternion } from '@babylonjs/core/Maths/math.vector.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { optionsOf, withCreases } from '../../src/editor/cage/creases.ts';
import { CageEdges, creaseWarnings } from '../../src/editor/cage/edges.ts';
import { edit, openDocument, travel } from '../../src/editor/commands.ts';
import { createEditor } from '../../src/editor/editor.ts';
import { tasks } from '../../src/editor/import/tasks.ts';
import { readFilesWith } from '../../src/editor/project/open-files.ts';
import { remappedPart } from '../../src/editor/scene/maps/remapped-mesh.ts';
import { readLink, writeLink } from '../../src/editor/project/link.ts';
import { programOf } from '../../src/editor/as-code/program.ts';
import { describeCages } from '../../src/inspector/describe-cages.ts';
import { useScene } from '../support/babylon.js';
import { objOf, prism } from '../support/cage-files.js';

let editor;
afterEach(() => editor?.viewport.scene.dispose());
const context = useScene(64);

const script = `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
const box = MeshBuilder.CreateBox('Box', { size: 2 }, scene);
await TessellatedMesh.create(box, settings({ density: { mode: 'fixed', factor: 4 }, partitioning: 'integer' }));`;

const surface = () => editor.sync.content.surfaces[0];
const part = () => withCreases(editor.store.document, editor.sync.content.parts, 0);
const reach = async () => Math.max(...(await surface().runWith({}).read()).positions);

test('creases reshape the surface, are undone, and travel in links and code', async () => {
  globalThis.requestAnimationFrame = () => {};
  editor = createEditor({ engine: context.engine, quality: 'low' }, {});
  const stored = { example: 'sculpt', mode: 'subdivision', smoothingStrength: 0.5, code: { script } };
  const smoothing = "smoothing: { method: 'catmull-clark' }, density";
  stored.code.script = script.replace('density', smoothing);
  await editor.status.run(() => openDocument(editor, stored));
  expect(editor.status.message).toBeUndefined();
  const round = await reach();
  expect(round).toBeCloseTo(0.84, 2);

  const cage = new CageEdges(part());
  expect(cage.edges).toHaveLength(12);
  const keys = new Set(cage.edges.map(({ key }) => key));
  edit(editor, { creases: { 0: cage.edited(cage.edited([], keys, 1), keys, 10) } });
  expect(editor.store.document.creases[0]).toHaveLength(12);
  expect(await reach()).toBeCloseTo(1, 5);
  expect(new CageEdges(part()).edges.map(({ sharpness }) => sharpness)).toEqual(Array(12).fill(10));
  expect((await programOf(editor)).code).toContain(`new Float32Array([${Array(12).fill(10).join(', ')}])`);
  const { project } = await readLink(writeLink(editor.store.document));

  await travel(editor, 'undo');
  expect(await reach()).toBe(round);
  const bad = { edges: Uint32Array.of(0, 99), sharpness: Float32Array.of(1) };
  expect(() => (surface().creases = bad)).toThrow('creases.edges[1]');
  expect(surface().creases).toBeUndefined();

  await editor.status.run(() => openDocument(editor, project.document));
  expect(await reach()).toBeCloseTo(1, 5);

  const warnings = (edits, own = part()) => creaseWarnings([own], edits, () => new CageEdges(own));
  expect(warnings(editor.store.document.creases)).toEqual([]);
  // Past the mesh's end, from a point to itself, and on a mesh that is gone.
  const strays = {
    0: [
      [0, 36, 2],
      [1, 1, 2],
    ],
    1: [[0, 1, 2]],
  };
  expect(warnings(strays)).toEqual([expect.stringContaining('no edge for 3 of your creases')]);
  expect(warnings({}, { ...part(), maskGroups: [] })).toEqual([expect.stringContaining('A masked mesh')]);
});

test('a refined OBJ keeps its cage and creases, also in a remapped copy', async () => {
  const warn = jest.spyOn(console, 'warn');
  const file = new File([objOf(prism(20), 't crease 2/1/0 2 7 1.5')], 'prism.obj');
  const { model } = await readFilesWith(tasks, context.scene, [file], 'low');
  const [own] = model.parts;
  const copy = { ...own, ...(await remappedPart(own, undefined, Quaternion.RotationYawPitchRoll(0, 1, 0))) };
  const settings = { density: { mode: 'fixed', factor: 2 }, smoothing: { method: 'catmull-clark' } };
  for (const part of [own, copy]) {
    const { edges } = new CageEdges(part);
    expect(edges.map(({ sharpness }) => sharpness).sort()).toEqual([...Array(14).fill(0), 1.5]);
    const surface = await TessellatedMesh.create(part.mesh, settings, optionsOf(part));
    expect((await surface.runWith({}).statistics()).cage).toMatchObject({
      quads: 5,
      polygons: 2,
      triangles: 0,
    });
  }
  expect(warn).not.toHaveBeenCalled();
  warn.mockRestore();
});

test('the panel counts recovered quads, and warns of what is not manifold', () => {
  const cage = {
    quads: 1200,
    triangles: 1,
    polygons: 0,
    isRecovered: true,
    nonManifold: { edges: 2, points: 1 },
  };
  expect(describeCages([cage])).toEqual({
    faces: '1,201 faces',
    recovery: '1,200 quads recovered from triangles; 1 face stayed triangular.',
    warning: 'The cage is not manifold at 2 edges and 1 other point. They are kept sharp.',
  });
  expect(describeCages([{ ...cage, quads: 0, triangles: 20 }]).recovery).toBe(
    'No quads were found, so the cage keeps its 20 triangles.',
  );
});
