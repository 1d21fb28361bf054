import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { fixed, raised, spiked, triangleCount, tuples } from '../support/meshes.js';

const context = useScene();
const { ground } = context;

test.each([
  ['PBRMaterial', () => Object.assign(new PBRMaterial('pbr', context.scene), { metallic: 0, roughness: 1 })],
  ['StandardMaterial', () => new StandardMaterial('standard', context.scene)],
])('with %s, a spike throws its shadow on its own ground', async (_, createMaterial) => {
  const source = Object.assign(ground(4), { material: createMaterial(), receiveShadows: true });
  const sun = new DirectionalLight('sun', new Vector3(1, -0.6, 0), context.scene);
  sun.position.set(-5, 3, 0);
  Object.assign(sun, { shadowMinZ: 0, shadowMaxZ: 12 });
  const shadows = Object.assign(new ShadowGenerator(512, sun), { bias: 0.005 });
  shadows.addShadowCaster(source);
  const mesh = await TessellatedMesh.create(source, {
    density: fixed(32),
    displacement: spiked(1.2),
  });
  const [behind, beside] = [
    [0.8, 0, 0],
    [0.8, 0, -0.8],
  ];

  const picture = await context.render();
  expect(picture.at(beside)[0]).toBeGreaterThan(80);
  expect(picture.at(behind)[0]).toBeLessThan(10);

  mesh.update({ displacement: undefined });
  expect((await context.render()).at(behind)[0]).toBeGreaterThan(80);
});

test('bounds hold the displacement, so a mesh whose base is out of view is drawn', async () => {
  const mesh = await TessellatedMesh.create(ground(), { density: fixed(2), displacement: raised(10) });
  context.lookAt([0, 11, -4], [0, 11, 0]);
  expect(mesh.getBoundingInfo().maximum.y).toBeCloseTo(10);
  expect((await context.render()).at([0, 10, 0])).toEqual([255, 255, 255]);
});

test('Babylon reports the triangles drawn, and spare capacity is not drawn', async () => {
  const mesh = await TessellatedMesh.create(ground(), { density: fixed(20), displacement: raised(0.5) });
  const { covered } = await context.render();
  mesh.update({ density: fixed(3) });
  expect(Math.abs((await context.render()).covered - covered)).toBeLessThan(5);
  expect(mesh.statistics.memory.triangleCapacity).toBe(8 * 600);
  expect(triangleCount(await mesh.read())).toBe(8 * 13);
  expect([mesh.getTotalIndices(), context.scene.getActiveIndices()]).toEqual([3 * 8 * 13, 3 * 8 * 13]);
  expect(mesh.getTotalVertices()).toBe(mesh.statistics.vertices);
});

test('a frame in which nothing it depends on changed does no compute work', async () => {
  const source = ground();
  const mesh = await TessellatedMesh.create(source, { density: fixed(4) });
  await context.render();
  const passes = jest.spyOn(GPUCommandEncoder.prototype, 'beginComputePass');
  const works = async (change) => {
    passes.mockClear();
    change();
    await context.render();
    return passes.mock.calls.length > 0;
  };

  expect(await works(() => context.camera.position.x++)).toBe(false);
  expect(await works(() => mesh.update({ density: fixed(4) }))).toBe(false);
  expect(await works(() => mesh.update({ density: { mode: 'edge', pixels: 8 } }))).toBe(true);
  expect(await works(() => undefined)).toBe(false);
  expect(await works(() => context.camera.position.x++)).toBe(true);
  expect(await works(() => source.position.y++)).toBe(true);
  mesh.freezeCamera = true;
  expect(await works(() => context.camera.position.x++)).toBe(false);
  passes.mockRestore();
});

test.each([false, true])('without normals, it swells outward (right-handed: %s)', async (rightHanded) => {
  context.scene.useRightHandedSystem = rightHanded;
  const source = CreateSphere('ball', { diameter: 1, segments: 6 }, context.scene);
  source.material = context.whiteMaterial();
  source.removeVerticesData('normal');
  const mesh = await TessellatedMesh.create(source, { density: { mode: 'none' }, displacement: raised(0.5) });
  await context.render();
  for (const point of tuples((await mesh.read()).positions)) expect(Math.hypot(...point)).toBeCloseTo(1, 1);
});

test('a wireframe has lines along the generated edges, and nowhere else', async () => {
  const mesh = await TessellatedMesh.create(ground(2, 1), { density: fixed(2) });
  mesh.material.wireframe = true;
  context.lookAt([0, 3, -0.001], [0, 0, 0]);
  await context.render();
  mesh.update({ density: fixed(3) });
  const picture = await context.render();

  const { positions, indices } = await mesh.read();
  const points = tuples(positions);
  const litNear = (...corners) => {
    const [x, z] = [0, 2].map((k) => corners.reduce((sum, i) => sum + points[i][k], 0) / corners.length);
    const pixel = [-0.02, 0, 0.02];
    return pixel.some((dx) => pixel.some((dz) => picture.at([x + dx, 0, z + dz])[0] > 0));
  };
  const seen = tuples(indices).map(([a, b, c]) => [
    litNear(a, b),
    litNear(b, c),
    litNear(c, a),
    litNear(a, b, c),
  ]);
  expect(seen).toEqual(new Array(26).fill([true, true, true, false]));
});

test('the normals view shows the normal, and the heat map the factor', async () => {
  const mesh = await TessellatedMesh.create(ground(), { density: fixed(64) });
  mesh.debugView = 'normals';
  const [red, green, blue] = (await context.render()).at([0, 0, 0]);
  expect([Math.abs(red - 127.5), green, Math.abs(blue - 127.5)]).toEqual([0.5, 255, 0.5]);

  mesh.debugView = 'factors';
  const hot = (await context.render()).at([0, 0, 0]);
  mesh.update({ density: fixed(1) });
  const cold = (await context.render()).at([0, 0, 0]);
  expect(hot[0]).toBeGreaterThan(3 * hot[2]);
  expect(cold[2]).toBeGreaterThan(2 * cold[0]);
});

test('it hides its source until it is disposed', async () => {
  const source = ground();
  const before = (await context.render()).covered;
  const mesh = await TessellatedMesh.create(source, { density: fixed(2), displacement: raised(50) });
  expect((await context.render()).covered).toBe(0);
  mesh.dispose();
  expect((await context.render()).covered).toBe(before);
});

test('a bad setting is refused and changes nothing', async () => {
  const source = ground();
  await expect(TessellatedMesh.create(source, { density: fixed(NaN) })).rejects.toThrow('density.factor');
  expect(source.isVisible).toBe(true);
  const mesh = await TessellatedMesh.create(source, { density: fixed(2) });
  expect(() => mesh.update({ maxTriangles: 3 })).toThrow('maxTriangles');
  expect(mesh.settings).toEqual({ density: fixed(2) });
});

test('a second create on one source warns, and the two can be switched and told apart', async () => {
  const warn = jest.spyOn(Logger, 'Warn').mockImplementation(() => undefined);
  const source = ground(0.4);
  const create = (height) =>
    TessellatedMesh.create(source, { density: fixed(2), displacement: raised(height) });
  const first = await create(0.4);
  expect(warn).not.toHaveBeenCalled();
  const second = await create(0.8);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('Mesh "ground" is tessellated already')]]);
  warn.mockRestore();
  second.material = context.whiteMaterial();
  second.material.emissiveColor.set(1, 0, 0);
  const greens = async () => {
    const { at } = await context.render();
    return [0, 0.4, 0.8].map((y) => (at([0, y, 0])[0] > 0 ? at([0, y, 0])[1] : null));
  };
  expect(await greens()).toEqual([null, 255, 0]);
  first.setEnabled(false);
  expect((await greens()).map((green) => green !== null)).toEqual([false, false, true]);
  first.setEnabled(true);
  second.dispose();
  expect(await greens()).toEqual([null, 255, null]);
  first.dispose();
  expect(await greens()).toEqual([255, null, null]);
});

test('it takes the material and the lights that its source gets later', async () => {
  const source = Object.assign(ground(), { material: null });
  const sun = new DirectionalLight('sun', Vector3.Down(), context.scene);
  sun.includedOnlyMeshes.push(source);
  await TessellatedMesh.create(source, { density: fixed(2) });
  source.material = new StandardMaterial('red', context.scene);
  source.material.diffuseColor.set(1, 0, 0);
  expect((await context.render()).at([0, 0, 0])).toEqual([255, 0, 0]);
});

test('a hidden mesh is settled, so that rendering on demand ends', async () => {
  const source = ground();
  const mesh = await TessellatedMesh.create(source, { density: fixed(2) });
  expect(mesh.isSettled).toBe(false);
  source.setEnabled(false);
  expect(mesh.isSettled).toBe(true);
});

test('a clone of the source draws the same surface, through reallocations, and after its original is gone', async () => {
  const source = ground(1);
  const mesh = await TessellatedMesh.create(source, { density: fixed(2) });
  source.clone('copy').position.x = 1.1;
  mesh.update({ density: fixed(30), displacement: raised(0.8) });
  const picture = await context.render();
  expect([picture.at([1.1, 0.8, 0])[0], picture.at([1.1, 0, -0.4])[0]]).toEqual([255, 0]);
  source.dispose();
  const after = await context.render();
  expect([after.at([1.1, 0.8, 0])[0], after.at([1.1, 0, -0.4])[0], after.at([0, 0.8, 0])[0]]).toEqual([
    255, 0, 0,
  ]);

  const heir = context.scene.meshes.find((other) => other instanceof TessellatedMesh);
  expect([mesh.isDisposed(), heir.sourceMesh.name]).toEqual([true, 'copy']);
  heir.dispose();
  const flat = await context.render();
  expect([flat.at([1.1, 0.8, 0])[0], flat.at([1.1, 0, -0.4])[0]]).toEqual([0, 255]);
});

test('poked facets are shaded flat, and the gradient view is brightest at their tips', async () => {
  const source = Object.assign(ground(2, 1), { material: new StandardMaterial('lit', context.scene) });
  new DirectionalLight('sun', Vector3.Down(), context.scene);
  context.lookAt([0, 4, -0.001], [0, 0, 0]);
  const mesh = await TessellatedMesh.create(source, { density: { mode: 'none' } });
  source.material.specularColor.set(0, 0, 0);
  expect((await context.render()).at([0, 0, -0.9])[0]).toBe(255);
  // The facet on an outer edge rises 2/3 over a run of 2/3.
  mesh.update({ poke: { length: 2 / 3 } });
  expect(Math.abs((await context.render()).at([0, 0.1, -0.9])[0] - 255 * Math.SQRT1_2)).toBeLessThan(2);

  mesh.debugView = 'gradient';
  const picture = await context.render();
  const tip = tuples((await mesh.read()).positions).at(-1);
  expect(picture.at(tip)[0]).toBeGreaterThan(2 * picture.at([0, 0.02, -0.98])[0]);
});

test('each sub-mesh keeps its material, and vertex colours show', async () => {
  const source = ground(2, 1);
  source.setVerticesData(
    'color',
    new Float32Array(12).map((_, i) => [1, 1, 0.5][i % 3]),
    false,
    3,
  );
  source.material = new MultiMaterial('both', context.scene);
  source.material.subMaterials = [context.whiteMaterial(), context.whiteMaterial()];
  source.material.subMaterials[0].emissiveColor.set(1, 0, 0);
  source.releaseSubMeshes();
  [1, 0].forEach((materialIndex, k) => new SubMesh(materialIndex, 0, 4, 3 * k, 3, source));
  const before = await context.render();

  const mesh = await TessellatedMesh.create(source, { density: fixed(5) });
  const after = await context.render();
  const corners = [
    [0.7, 0, 0.7],
    [-0.7, 0, -0.7],
  ];
  expect(corners.map(after.at)).toEqual(corners.map(before.at));
  expect(new Set(corners.map(after.at).map(String))).toEqual(new Set(['255,0,0', '255,255,128']));
  expect([mesh.statistics.groupSizes, mesh.getTotalIndices()]).toEqual([[37, 37], 3 * 74]);
});
