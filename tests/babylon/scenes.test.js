import { Camera } from '@babylonjs/core/Cameras/camera.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Viewport } from '@babylonjs/core/Maths/math.viewport.js';
import { CreateLines } from '@babylonjs/core/Meshes/Builders/linesBuilder.js';
import { CreateDisc } from '@babylonjs/core/Meshes/Builders/discBuilder.js';
import { CreatePolyhedron } from '@babylonjs/core/Meshes/Builders/polyhedronBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { CreateTorusKnot } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { TessellatedMesh, TriangleBudget } from '../../src/babylon/index.ts';
import { meshDataOf } from '../../src/babylon/mesh/source-data.ts';
import { useScene } from '../support/babylon.js';
import { fixed, raised } from '../support/meshes.js';

const context = useScene();
const { ground } = context;
const edge = { mode: 'edge', pixels: 4 };
const lifted = { density: fixed(3), displacement: raised(0.8) };

/** For each X, whether the picture shows a small ground as lifted, flat, both or not at all. */
async function shownAt(...xs) {
  const picture = await context.render();
  const shows = (x, y) => picture.at([x, y, 0]).some((value) => value > 0);
  return xs.map((x) => [shows(x, 0.8) && 'lifted', shows(x, 0) && 'flat'].filter(Boolean).join());
}

async function trianglesOf(mesh) {
  await context.render();
  return mesh.statistics.triangles;
}

test('one call tessellates a hierarchy, or leaves all of it as it was', async () => {
  const root = new TransformNode('root', context.scene);
  const [child, grandchild, spared] = [ground(0.4), ground(0.4), ground(0.4)];
  Object.assign(child, { parent: root, position: new Vector3(-1, 0, 0) });
  Object.assign(grandchild, { parent: child, position: new Vector3(1, 0, 0), name: 'grandchild' });
  Object.assign(spared, { parent: root, position: new Vector3(1, 0, 0) });
  CreateLines('lines', { points: [new Vector3(0, 9, 0), new Vector3(1, 9, 0)] }).parent = root;

  const faulty = (mesh) => (mesh === grandchild ? { density: fixed(NaN) } : lifted);
  await expect(TessellatedMesh.createAll(root, faulty)).rejects.toThrow('density.factor');
  expect(await shownAt(-1, 0, 1)).toEqual(['flat', 'flat', 'flat']);

  const meshes = await TessellatedMesh.createAll(root, (mesh) => (mesh === spared ? undefined : lifted));
  expect(meshes.map(({ sourceMesh }) => sourceMesh.name)).toEqual(['ground', 'grandchild']);
  expect(await shownAt(-1, 0, 1)).toEqual(['lifted', 'lifted', 'flat']);
  spared.dispose();
  root.position.x = 1;
  expect(await shownAt(-1, 0, 1)).toEqual(['', 'lifted', 'lifted']);
  child.isVisible = false;
  expect(await shownAt(0, 1)).toEqual(['', 'lifted']);
  for (const mesh of meshes) mesh.dispose();
  expect(await shownAt(0, 1)).toEqual(['', 'flat']);
});

test('instances come and go, and draw the one tessellation', async () => {
  const source = ground(0.4);
  const early = Object.assign(source.createInstance('early'), { position: new Vector3(-1, 0, 0) });
  const mesh = await TessellatedMesh.create(source, lifted);
  const late = Object.assign(source.instantiateHierarchy(), { position: new Vector3(1, 0, 0) });
  expect(await shownAt(-1, 0, 1)).toEqual(['lifted', 'lifted', 'lifted']);
  source.isVisible = false;
  early.dispose();
  expect(await shownAt(-1, 0, 1)).toEqual(['', '', 'lifted']);
  mesh.dispose();
  expect(await shownAt(-1, 0, 1)).toEqual(['', '', 'flat']);
  expect(context.scene.meshes.map(({ name }) => name)).toEqual([source.name, late.name]);
});

test('a clone has its own material, and outlives the tessellation with its geometry whole', async () => {
  const source = ground(0.4);
  const mesh = await TessellatedMesh.create(source, lifted);
  const clone = Object.assign(source.clone('clone'), { material: context.whiteMaterial() });
  clone.position.x = 1;
  clone.material.emissiveColor.set(1, 0, 0);
  expect((await context.render()).at([1, 0.8, 0])).toEqual([255, 0, 0]);
  mesh.dispose();
  expect(await shownAt(0, 1)).toEqual(['flat', 'flat']);
});

test('thin instances are drawn with each material, as their buffer changes', async () => {
  const source = ground(0.4, 1);
  source.material = new MultiMaterial('both', context.scene);
  source.material.subMaterials = [context.whiteMaterial(), context.whiteMaterial()];
  source.material.subMaterials[1].emissiveColor.set(1, 0, 0);
  source.releaseSubMeshes();
  for (const k of [0, 1]) new SubMesh(k, 0, 4, 3 * k, 3, source);
  source.thinInstanceAdd(Matrix.Translation(-1, 0, 0));
  const mesh = await TessellatedMesh.create(source, lifted);
  expect(await shownAt(-1, 0, 1)).toEqual(['lifted', '', '']);

  const matrices = Float32Array.from([0, 1].flatMap((x) => [...Matrix.Translation(x, 0, 0).m]));
  source.thinInstanceSetBuffer('matrix', matrices, 16);
  expect(await shownAt(-1, 0, 1)).toEqual(['', 'lifted', 'lifted']);
  const picture = await context.render();
  expect([0.1, -0.1].map((offset) => picture.at([1 + offset, 0.8, offset])[1]).sort()).toEqual([0, 255]);
  source.thinInstanceCount = 1;
  expect(await shownAt(-1, 0, 1)).toEqual(['', 'lifted', '']);
  mesh.dispose();
  expect(await shownAt(-1, 0, 1)).toEqual(['', 'flat', '']);
});

test.each([
  ['instance', (source) => void source.createInstance('near').position.setAll(0)],
  ['thin instance', (source) => source.thinInstanceAdd([Matrix.Identity(), Matrix.Translation(0, 0, -20)])],
])('the nearest %s sets the density, and nothing is culled for the others', async (_, addNearCopy) => {
  const source = ground(1);
  const mesh = await TessellatedMesh.create(source, { density: edge, cull: 'drop' });
  const near = await trianglesOf(mesh);
  source.position.z = 20;
  expect(await trianglesOf(mesh)).toBeLessThan(near / 5);
  addNearCopy(source);
  expect(await trianglesOf(mesh)).toBe(near);
  context.lookAt([0, 2, -3], [0, 2, 20]);
  context.camera.fov = 0.3;
  expect((await context.render()).at([0, 0, 20])[0]).toBe(255);
});

test.each([
  [false, 1],
  [false, -1],
  [true, 1],
  [true, -1],
])(
  'right-handed %s and X scaled by %d, it faces up and culls what is out of view',
  async (rightHanded, scale) => {
    const { scene } = context;
    scene.useRightHandedSystem = rightHanded;
    scene.activeCamera = new FreeCamera('own', new Vector3(0, 2, -3), scene);
    scene.activeCamera.setTarget(Vector3.Zero());
    const source = ground(16, 16);
    source.scaling.x = scale;
    source.position.x = 3;
    const flat = await context.render();
    const mesh = await TessellatedMesh.create(source, { density: { ...edge, pixels: 30 }, cull: 'drop' });
    expect(flat.covered).toBeGreaterThan(9000);
    expect(Math.abs((await context.render()).covered - flat.covered)).toBeLessThan(3);
    expect(mesh.statistics.patches.culled).toBeGreaterThan(300);
  },
);

test('under an orthographic camera, density follows the zoom and not the distance', async () => {
  const zoom = (half) =>
    Object.assign(context.camera, { orthoLeft: -half, orthoRight: half, orthoBottom: -half, orthoTop: half });
  context.camera.mode = Camera.ORTHOGRAPHIC_CAMERA;
  zoom(2);
  const mesh = await TessellatedMesh.create(ground(), { density: edge, partitioning: 'integer' });
  const before = await trianglesOf(mesh);
  // An edge of 1 spans 32 pixels.
  expect(mesh.statistics.factors.min).toBe(8);
  context.lookAt([0, 20, -30], [0, 0, 0]);
  expect(await trianglesOf(mesh)).toBe(before);
  zoom(1);
  await context.render();
  expect(mesh.statistics.factors.min).toBe(16);
});

test('of several cameras the closest sets the density, and each sees the whole mesh', async () => {
  const { scene, camera } = context;
  camera.viewport = new Viewport(0, 0, 0.5, 1);
  const mesh = await TessellatedMesh.create(ground(4, 8), { density: { ...edge, pixels: 12 } });
  const near = await trianglesOf(mesh);
  const far = new FreeCamera('far', new Vector3(0, 14, -0.01), scene);
  far.setTarget(Vector3.Zero());
  far.viewport = new Viewport(0.5, 0, 0.5, 1);
  scene.activeCameras = [far, camera];
  const whole = await context.render();
  mesh.update({ cull: 'drop' });
  expect((await context.render()).covered).toBe(whole.covered);
  expect(mesh.statistics.triangles).toBe(near);
  mesh.densityCamera = far;
  expect(await trianglesOf(mesh)).toBeLessThan(near / 3);
});

test('meshes share a budget by what they ask for, and never pass it', async () => {
  const budget = new TriangleBudget(6000);
  const meshes = [];
  for (const factor of [32, 16, 1])
    meshes.push(
      Object.assign(await TessellatedMesh.create(ground(), { density: fixed(factor) }), { budget }),
    );
  const counts = () => meshes.map((mesh) => mesh.statistics?.triangles ?? 0);
  const total = () => counts().reduce((a, b) => a + b);
  context.frame();
  const first = await Promise.all(meshes.map((mesh) => mesh.read()));
  expect(first.reduce((sum, { indices }) => sum + indices.length / 3, 0)).toBeLessThanOrEqual(6000);

  await context.render();
  expect(total()).toBeLessThanOrEqual(6000);
  expect(total()).toBeGreaterThan(4500);
  expect(counts()[0] / counts()[1]).toBeGreaterThan(3);
  expect(counts()[2]).toBe(8);
  expect(meshes[0].statistics.budget.loweredByDevice).toBe(false);

  meshes[0].sourceMesh.setEnabled(false);
  expect(await trianglesOf(meshes[1])).toBe(8 * 384);
  budget.maxTriangles = 1000;
  expect(await trianglesOf(meshes[1])).toBeLessThanOrEqual(992);
  meshes[1].budget = undefined;
  expect(await trianglesOf(meshes[1])).toBe(8 * 384);
});

test('isolines are drawn, counted and baked as lines, and triangles come back', async () => {
  context.lookAt([0, 0.5, -3], [0, 0.5, 0]);
  const isolines = { detail: 2, length: 1, variation: 0 };
  const mesh = await TessellatedMesh.create(ground(1, 1), { density: fixed(3), isolines });
  const picture = await context.render();
  const heightInPixels = context.size / 2 / Math.tan(0.4) / 3;
  expect(picture.covered / (6 * heightInPixels)).toBeGreaterThan(0.7);
  expect(picture.covered / (6 * heightInPixels)).toBeLessThan(1.2);
  expect([mesh.statistics.lines, mesh.getTotalIndices()]).toEqual([12, 24]);

  const baked = await mesh.bake();
  mesh.setEnabled(false);
  expect((await context.render()).data).toEqual(picture.data);
  baked.dispose();

  mesh.setEnabled(true);
  mesh.update({ isolines: undefined });
  expect((await context.render()).at([0, 0, 0])).toEqual([255, 255, 255]);
});

test('pairs of triangles become quads, all of them or those that are named', async () => {
  const counts = [];
  for (const quads of [false, true, [2]])
    counts.push(await trianglesOf(await TessellatedMesh.create(ground(), { density: fixed(4) }, { quads })));
  expect(counts).toEqual([8 * 24, 4 * 32, 6 * 24 + 32]);
});

test('pairs that would change their shape as quads stay triangles', () => {
  const quadsOf = (create, options, quads = true) =>
    meshDataOf(create('', options, context.scene), { quads }).faceSizes.filter((size) => size === 4).length;
  for (const type of [0, 1, 3]) expect(quadsOf(CreatePolyhedron, { type, flat: false })).toBe(0);
  expect(quadsOf(CreateDisc, { tessellation: 3 })).toBe(0);
  expect(quadsOf(CreatePolyhedron, { type: 0, flat: false }, [0])).toBe(1);
  expect(quadsOf(CreateSphere, { segments: 4 })).toBe(72);
  expect(quadsOf(CreateTorusKnot, { radialSegments: 32, tubularSegments: 6 })).toBe(192);
});

test('bad options are refused', async () => {
  const create = (options) => TessellatedMesh.create(ground(), lifted, options);
  for (const quads of [4, 'yes', {}, [-1], [8], [0.5], ['0']])
    await expect(create({ quads })).rejects.toThrow(/^quads is not a list of triangles.*from 0 to 7/);
  await expect(create({ quad: true })).rejects.toThrow('options.quad is not a setting');
});

test.each([null, false])('%s leaves a part of the settings out', async (off) => {
  const parts = { smoothing: off, displacement: off, hooks: off, stamp: off, poke: off, isolines: off };
  const mesh = await TessellatedMesh.create(ground(), { density: fixed(4), ...parts });
  expect(await trianglesOf(mesh)).toBe(8 * 24);
  expect((await mesh.bake()).getVerticesData('normal')).toHaveLength(3 * mesh.statistics.vertices);
});

test('a surface with nothing in it bakes to an empty mesh', async () => {
  const mesh = await TessellatedMesh.create(ground(), { density: fixed(4), isolines: { detail: 0 } });
  expect((await mesh.bake()).getTotalVertices()).toBe(0);
});

test('a clone with a tessellation of its own no longer draws its original’s', async () => {
  const source = ground(0.4);
  await TessellatedMesh.create(source, lifted);
  const clone = source.clone('clone');
  clone.position.x = 0.8;
  const own = await TessellatedMesh.create(clone, { density: fixed(2) });
  expect(await shownAt(0, 0.8)).toEqual(['lifted', 'flat']);
  own.dispose();
  expect(await shownAt(0, 0.8)).toEqual(['lifted', 'flat']);
});
