import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateIcoSphere } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { decode } from 'fast-png';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { capture } from '../../src/editor/export/capture.ts';
import { tasks as exportTasks } from '../../src/editor/export/tasks.ts';
import { spacesOfScene } from '../../src/editor/scene/scene-input.ts';
import { createEditor } from '../../src/editor/editor.ts';
import { openDocument } from '../../src/editor/commands.ts';
import { readFilesWith } from '../../src/editor/project/open-files.ts';
import { tasks } from '../../src/editor/import/tasks.ts';
import { gltf, layeredMaterial, skinned } from '../support/gltf.js';
import { useScene } from '../support/babylon.js';
import { mapOf, openEdges, triangleCount, tuples } from '../support/meshes.js';
import { gltfErrors, parseGlb, readers, volumeOf } from './readers.js';

const context = useScene();

const onStep = () => {};
const captured = (content, choices) => capture(content, choices, onStep, new AbortController().signal);

/** The clone stands for the way to the worker. */
async function written(content, choices) {
  const taken = await captured(content, choices);
  const { file, warnings } = await exportTasks.write(structuredClone(taken), choices, onStep);
  return { ...taken, warnings, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** Its STL has the scene's axes, but for Z. */
function contentOf({ sourceMesh }, format) {
  const toFile = Matrix.Scaling(1, 1, -1);
  const space = { up: format === 'glb' ? 'y' : 'z' };
  return {
    title: 'test',
    parts: [{ mesh: sourceMesh }],
    fileFromWorld: toFile,
    gltfFromWorld: toFile,
    space,
  };
}

const exported = async (mesh, format, choices = { detail: 'screen' }) =>
  (await written(contentOf(mesh, format), { format, ...choices })).bytes;

test('the export holds the displacement, closed and outward under a mirror', async () => {
  const ball = CreateIcoSphere('ball', { subdivisions: 2, flat: false }, context.scene);
  ball.scaling.set(-2, 2, 2);
  const displacement = { map: mapOf(1, 1, () => 1), scale: 0.5 };
  const mesh = await TessellatedMesh.create(ball, {
    density: { mode: 'fixed', factor: 3 },
    displacement,
    cull: 'drop',
  });
  const solid = readers.stl(await exported(mesh, 'stl'));
  expect(Math.max(...tuples(solid.positions).map((point) => Math.hypot(...point)))).toBeCloseTo(3, 4);
  expect(openEdges(solid)).toBe(0);
  expect(volumeOf(solid)).toBeGreaterThan(100);
});

test('a right-handed scene is exported outward, with its normal map, and with word of what is left out', async () => {
  const { scene } = context;
  scene.useRightHandedSystem = true;
  const ball = CreateIcoSphere('ball', { subdivisions: 2, flat: false }, scene);
  CreateGround('plain', {}, scene);
  const texture = () => RawTexture.CreateRGBATexture(Uint8Array.of(100, 150, 250, 255), 1, 1, scene);
  // As the glTF loader sets them there.
  const flips = { invertNormalMapX: false, invertNormalMapY: true };
  ball.material = Object.assign(new StandardMaterial('', scene), flips, {
    bumpTexture: texture(),
    emissiveTexture: texture(),
    specularTexture: texture(),
  });
  const mesh = await TessellatedMesh.create(ball, { density: { mode: 'fixed', factor: 2 } });
  const content = { ...contentOf(mesh), ...spacesOfScene(scene), isOwnScene: true };
  const { bytes: stl } = await written(content, { format: 'stl', detail: 'screen' });
  expect(volumeOf(readers.stl(stl))).toBeGreaterThan(3);

  const { bytes, omitted } = await written(content, { format: 'glb', detail: 'screen' });
  expect(omitted).toEqual(['the meshes that are not tessellated', 'specular maps']);
  const { json, view } = parseGlb(bytes);
  expect([...decode(view(json.images[0].bufferView)).data]).toEqual([100, 150, 250]);
  expect(json.materials[0].emissiveFactor).toEqual([1, 1, 1]);
});

test.each([
  ['has room for the visible part alone', 3000],
  ['already binds', 900],
])('unculling keeps every vertex on screen when the budget %s', async (_, maxTriangles) => {
  const ground = CreateGround('ground', { width: 30, height: 30, subdivisions: 10 }, context.scene);
  context.lookAt([0, 5, -1], [0, 0, 0]);
  const settings = { density: { mode: 'edge', pixels: 10 }, cull: 'drop', maxTriangles };
  const mesh = await TessellatedMesh.create(ground, settings);
  await context.render();
  const shown = await mesh.read();
  expect(mesh.statistics.budget.factorScale < 1).toBe(maxTriangles === 900);

  mesh.freezeCamera = true;
  context.lookAt([0, 50, -1], [0, 0, 0]);
  const before = mesh.settings;
  mesh.update = () => {
    throw new Error('The export changed the mesh.');
  };
  const whole = readers.stl(await exported(mesh, 'stl'));
  expect(mesh.settings).toBe(before);
  const points = new Set(tuples(whole.positions).map(([x, y, z]) => String([x, y, -z])));
  const corners = tuples(shown.positions);
  expect(shown.indices.filter((vertex) => !points.has(String(corners[vertex])))).toHaveLength(0);
  expect(triangleCount(whole)).toBeGreaterThan(maxTriangles);

  await context.render();
  expect(mesh.statistics.triangles).toBe(triangleCount(shown));
});

test("the displacement is in a GLB's normal map, or else in its normals", async () => {
  const ground = CreateGround('ground', { width: 1, height: 1 }, context.scene);
  const map = { width: 8, height: 8, data: new Float32Array(64).map((_, i) => (i % 8) / 8 + (i >> 3) / 8) };
  const displacement = { map, scale: 0.5, wrap: 'clamp', normals: 'base' };
  ground.material = context.whiteMaterial();
  const mesh = await TessellatedMesh.create(ground, { density: { mode: 'fixed', factor: 4 }, displacement });
  const leastUp = ({ primitives, values }) =>
    Math.min(...tuples(values(primitives[0].attributes.NORMAL)).map(([, y]) => y));
  expect(leastUp(parseGlb(await exported(mesh, 'glb')))).toBeLessThan(0.9);

  const white = new Uint8Array(4 * 64).fill(255);
  const maps = { heights: map, color: white, finish: white };
  ground.material.bumpTexture = createMaterial('bumpy', maps, 0.5, context.scene).bumpTexture;
  const bytes = await exported(mesh, 'glb');
  expect(await gltfErrors(bytes)).toEqual([]);
  const glb = parseGlb(bytes);
  expect(leastUp(glb)).toBe(1);
  // The ground rises along u and v, so its normal leans to the image's left and top.
  const [red, green] = decode(glb.view(glb.json.images[0].bufferView)).data.slice(3 * 36);
  expect([red < 100, green > 156]).toEqual([true, true]);

  mesh.update({ displacement: { ...displacement, mask: mapOf(1, 1, () => 1) } });
  const masked = parseGlb(await exported(mesh, 'glb'));
  expect(leastUp(masked)).toBeLessThan(0.9);
  expect(masked.json.materials[0].normalTexture).toBeUndefined();

  mesh.update({ poke: { length: 0.1 } });
  expect(parseGlb(await exported(mesh, 'glb')).primitives[0].attributes.NORMAL).toBeUndefined();
});

const ripples = mapOf(32, 32, (u, v) => 0.5 + 0.5 * Math.sin(4 * Math.PI * u) * Math.sin(2 * Math.PI * v));

function longestEdge({ positions }) {
  const edges = tuples(positions, 9).flatMap((corners) =>
    [0, 3, 6].map((at) => Math.hypot(...[0, 1, 2].map((k) => corners[at + k] - corners[((at + 3) % 9) + k]))),
  );
  return edges.reduce((a, b) => Math.max(a, b));
}

test('the detail follows the map or a length in the file, and never the camera', async () => {
  const ground = CreateGround('ground', { width: 1, height: 1 }, context.scene);
  ground.scaling.setAll(4);
  const displacement = { map: ripples, scale: 0.02, mapping: 'triplanar' };
  const settings = { density: { mode: 'edge', pixels: 30 }, cull: 'drop', displacement };
  const mesh = await TessellatedMesh.create(ground, settings);
  const files = [];
  for (const height of [3, 300]) {
    context.lookAt([0, height, -1], [0, 0, 0]);
    files.push(await exported(mesh, 'stl', {}));
  }
  expect(Buffer.compare(...files)).toBe(0);
  const points = tuples(readers.stl(files[0]).positions);
  expect(points.length).toBeGreaterThan(600);
  // The map lies as it does in the scene, along the mesh's own axes.
  for (const [x, y, z] of points.filter(([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 2).slice(0, 30))
    expect(y).toBeCloseTo(mesh.surfaceAt(x, -z).height, 4);

  const detail = { mode: 'length', length: 0.25 };
  const longest = longestEdge(readers.stl(await exported(mesh, 'stl', { detail })));
  expect([longest > 0.12, longest < 0.27]).toEqual([true, true]);
  const { warnings } = await written(contentOf(mesh), { format: 'stl', maxTriangles: 50 });
  expect(warnings).toEqual([expect.stringMatching(/budget is too small/)]);
});

test('a stamp, which stays in the scene, is exported without the camera too', async () => {
  const ground = CreateGround('ground', { width: 4, height: 4 }, context.scene);
  const map = { width: 1, height: 1, data: new Float32Array(4).fill(1) };
  const stamp = { map, min: [-3, -3], max: [3, 3], height: 0.5 };
  const mesh = await TessellatedMesh.create(ground, { density: { mode: 'edge', pixels: 30 }, stamp });
  context.lookAt([0, 300, -1], [0, 0, 0]);
  const choices = { format: 'stl', detail: { mode: 'length', length: 0.5 }, maxTriangles: 10_000 };
  const { bytes, coarsened } = await written(contentOf(mesh), choices);
  const sheet = readers.stl(bytes);
  expect([coarsened, longestEdge(sheet) <= 0.5, sheet.positions[1]]).toEqual([false, true, 0.5]);
  expect((await written(contentOf(mesh), { ...choices, maxTriangles: 20 })).coarsened).toBe(true);
});

test('an example is simplified with its images, and checked', async () => {
  globalThis.requestAnimationFrame = () => {};
  const editor = createEditor({ engine: context.engine, quality: 'low' }, {});
  await editor.status.run(() => openDocument(editor, { example: 'rock', mode: 'edge' }));
  const choices = { format: 'glb', maxTriangles: 8000, simplification: { triangles: 2000 } };
  const { bytes: glb, ...taken } = await written(editor.sync.content, choices);
  editor.viewport.scene.dispose();
  expect(await gltfErrors(glb)).toEqual([]);
  expect(parseGlb(glb).json.images).toHaveLength(3);
  const solid = readers.glb(glb);
  expect([triangleCount(solid), openEdges(solid), volumeOf(solid) > 1]).toEqual([2000, 0, true]);
  const { checked } = await exportTasks.check(structuredClone(taken), choices, onStep);
  expect([checked.triangles, checked.open.length]).toEqual([2000, 0]);
});

/** Opens a file as the editor does, and exports it. */
async function roundTrip(file) {
  const { model: opened } = await readFilesWith(tasks, context.scene, [file], 'low');
  for (const { mesh } of opened.parts)
    await TessellatedMesh.create(mesh, { density: { mode: 'fixed', factor: 2 } });
  const { bytes, omitted } = await written(opened, { format: 'glb' });
  expect(await gltfErrors(bytes)).toEqual([]);
  return { json: parseGlb(bytes).json, omitted };
}

test('transmission and the other layers of a material are exported as they were opened', async () => {
  const { extensions } = layeredMaterial;
  const { json, omitted } = await roundTrip(
    gltf([{ mode: 5, material: 0 }], {
      nodes: [{ mesh: 0, scale: [2, 2, 2] }],
      materials: [layeredMaterial],
      extensionsUsed: Object.keys(extensions),
    }),
  );
  expect(json.materials[0].extensions).toMatchObject({
    ...extensions,
    KHR_materials_volume: { ...extensions.KHR_materials_volume, thicknessFactor: expect.closeTo(0.5, 5) },
  });
  expect(omitted).toEqual([]);
});

test('a skin is named as left out, and its pose is kept', async () => {
  const { json, omitted } = await roundTrip(skinned());
  expect(omitted).toEqual(['the skin']);
  expect(json.accessors[0].min).toEqual([0, 3, 0].map((value) => expect.closeTo(value, 5)));
});

test.each([
  ['NEAREST_NEAREST', 9728, 9728],
  ['NEAREST_LINEAR_MIPLINEAR', 9728, 9987],
  ['TRILINEAR_SAMPLINGMODE', 9729, 9987],
])('a texture’s %s filter is kept', async (mode, magFilter, minFilter) => {
  const ground = context.ground();
  ground.material = new PBRMaterial('pixel art', context.scene);
  ground.material.albedoTexture = RawTexture.CreateRGBATexture(
    new Uint8Array(4),
    1,
    1,
    context.scene,
    true,
    false,
    Texture[mode],
  );
  const mesh = await TessellatedMesh.create(ground, { density: { mode: 'none' } });
  expect(parseGlb(await exported(mesh, 'glb')).json.samplers).toMatchObject([{ magFilter, minFilter }]);
});
