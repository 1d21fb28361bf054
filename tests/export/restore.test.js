// A GLB for an app, loaded and restored in Node. for-app.test.js compares the pictures, in a browser.
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { optionsOf } from '../../src/editor/cage/creases.ts';
import { captureForApp } from '../../src/editor/export/for-app.ts';
import { writeForApp } from '../../src/editor/export/write-for-app.ts';
import { tasks } from '../../src/editor/import/tasks.ts';
import { readFilesWith } from '../../src/editor/project/open-files.ts';
import { exampleInput } from '../../src/editor/scene/scene-input.ts';
import { examples } from '../../src/editor/state/examples.ts';
import { useScene } from '../support/babylon.js';
import { objOf, prism } from '../support/cage-files.js';
import { fixed, largestDifference, mapOf, tuples } from '../support/meshes.js';
import { wallGlb } from '../support/two-materials.js';
import { gltfErrors, parseGlb } from './readers.js';

const context = useScene();
const slope = mapOf(8, 8, (u, v) => u * v);

async function roundTrip(content) {
  const { model, omitted } = await captureForApp(content);
  const glb = new Uint8Array(await (await writeForApp(model, () => {})).file.arrayBuffer());
  expect(await gltfErrors(glb)).toEqual([]);
  const [root] = (await ImportMeshAsync(glb, context.scene, { pluginExtension: '.glb' })).meshes;
  return { root, glb, omitted, restored: await TessellatedMesh.restore(root) };
}

async function openWall(settings) {
  const { model } = await readFilesWith(
    tasks,
    context.scene,
    [new File([await wallGlb()], 'wall.glb')],
    'low',
  );
  return [model, await TessellatedMesh.create(model.parts[0].mesh, settings)];
}

test('groups, layers and tiles come back as one mesh with the same triangles, and each map is in the file once', async () => {
  const layers = [{ map: { 1001: slope, 1002: mapOf(2, 2, () => 1) }, scale: 2, mask: slope }];
  const [model, surface] = await openWall({
    density: fixed(3),
    smoothing: { method: 'pn', strength: 1 },
    groups: [{ displacement: { map: slope, scale: 1 } }, { displacement: { map: slope, scale: 3, layers } }],
  });
  const { restored, glb, omitted } = await roundTrip(model);
  expect([restored.length, omitted]).toEqual([1, []]);
  expect(restored[0].sourceMesh.material.subMaterials.map(({ name }) => name)).toEqual(['Body', 'Head']);
  await context.render();
  const [before, after] = [await surface.read(), await restored[0].read()];
  expect([after.positions, after.indices, after.groupSizes]).toEqual([
    before.positions,
    before.indices,
    before.groupSizes,
  ]);
  expect(JSON.stringify(parseGlb(glb).json).match(/"packed"/g)).toHaveLength(2);
  const { warnings } = await readFilesWith(tasks, context.scene, [new File([glb], 'app.glb')], 'low');
  expect(warnings).toEqual(['app.glb opens without its saved tessellation.']);
});

test('lengths and places in the world follow the model from the editor’s size back to its own', async () => {
  const [model] = await openWall({
    density: { mode: 'local', factor: 4, center: [0, 0, 0], innerRadius: 0.1, outerRadius: 0.2 },
    displacement: { map: slope, scale: 0.04, units: 'world', mapping: 'triplanar' },
  });
  const { density, displacement } = (await roundTrip(model)).restored[0].settings;
  const size = Math.hypot(40, 20) / 2;
  const found = [...density.center, density.outerRadius, displacement.scale, displacement.tiling[0]];
  expect(largestDifference(found, [-20, 10, 0, 0.2 * size, 0.04 * size, 1 / size])).toBeLessThan(1e-4);
});

test('a script’s own meshes keep their side, their place, their quads and a texture’s heights', async () => {
  const ground = Object.assign(context.ground(2, 2), { material: null, position: new Vector3(0, 1, 0) });
  const map = RawTexture.CreateRGBATexture(new Uint8Array(4).fill(255), 1, 1, context.scene);
  const settings = { density: fixed(3), displacement: { map, scale: 0.5 } };
  const surface = await TessellatedMesh.create(ground, settings, { quads: true });
  await context.render();
  const { restored } = await roundTrip({ ...exampleInput(examples[0], 'low'), parts: [{ mesh: ground }] });
  await context.render();
  const world = restored[0].sourceMesh.computeWorldMatrix(true);
  const points = tuples((await restored[0].read()).positions);
  const heights = points.map((point) => Vector3.TransformCoordinates(Vector3.FromArray(point), world).y);
  expect(
    largestDifference(
      heights,
      heights.map(() => 1.5),
    ),
  ).toBeLessThan(1e-6);
  expect(restored[0].statistics.triangles).toBe(surface.statistics.triangles);
});

test('a refined OBJ comes back as its cage, with its polygons and creases', async () => {
  const file = new File([objOf(prism(20), 't crease 2/1/0 2 7 1.5')], 'prism.obj');
  const { model } = await readFilesWith(tasks, context.scene, [file], 'low');
  const settings = { density: fixed(2), smoothing: { method: 'catmull-clark' } };
  const surface = await TessellatedMesh.create(model.parts[0].mesh, settings, optionsOf(model.parts[0]));
  const [restored] = (await roundTrip(model)).restored;
  const sorted = async (mesh) => (await mesh.runWith({}).read()).positions.toSorted();
  expect(largestDifference(await sorted(restored), await sorted(surface))).toBeLessThan(1e-4);
});
