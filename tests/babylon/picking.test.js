import { ActionManager } from '@babylonjs/core/Actions/actionManager.js';
import { ExecuteCodeAction } from '@babylonjs/core/Actions/directActions.js';
import { GPUPicker } from '@babylonjs/core/Collisions/gpuPicker.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { compileHooks, TessellatedMesh } from '../../src/babylon/index.ts';
import { mendPicking } from '../../src/babylon/compat/gpu-picker.ts';
import { useScene } from '../support/babylon.js';
import { fixed, largestDifference, openEdges, raised, randomMap, seededRandom } from '../support/meshes.js';

const context = useScene();
const { ground } = context;
const down = (x, z) => new Ray(new Vector3(x, 5, z), Vector3.Down());
const rough = { map: randomMap(16, 16, 3), scale: 0.4 };

test('a vertical ray at a ground of constant height 1 hits at 1, even before the first frame', async () => {
  const { scene } = context;
  const source = ground();
  await TessellatedMesh.create(source, { density: fixed(7), displacement: raised(1) });
  // The middle is a vertex, and x = 0 an edge.
  for (const [x, z] of [
    [0.3, -0.2],
    [0, 0],
    [0, 0.5],
  ]) {
    const hit = scene.pickWithRay(down(x, z));
    expect(hit.pickedMesh === source).toBe(true);
    expect(largestDifference([...hit.pickedPoint.asArray(), hit.distance], [x, 1, z, 4])).toBeLessThan(1e-6);
    expect(hit.getNormal(true).y).toBeCloseTo(1);
    expect(hit.getTextureCoordinates().x).toBeCloseTo((x + 1) / 2);
  }
  expect(scene.pickWithRay(down(1.1, 0)).hit).toBe(false);
  expect(scene.pickWithRay(Object.assign(down(0, 0), { length: 3.9 })).hit).toBe(false);
  expect(scene.pickWithRay(down(0.3, 0), (mesh) => mesh === source).pickedPoint.y).toBeCloseTo(1);
  expect(down(0.3, 0).intersectsMesh(source).pickedPoint.y).toBeCloseTo(1);
  source.isPickable = false;
  context.frame();
  expect(scene.pickWithRay(down(0, 0)).hit).toBe(false);
});

test.each([
  ['edge density', { density: { mode: 'edge', pixels: 6 }, smoothing: { method: 'pn', strength: 1 } }],
  ['a budget that binds', { density: fixed(64), maxTriangles: 2000 }],
  ['splitting', { density: { mode: 'edge', pixels: 2 }, maxFactor: 256 }],
  ['poke', { density: fixed(3), poke: { length: 0.1 } }],
])('with %s, rays hit where they hit the GPU’s own triangles', async (_, settings) => {
  const { scene } = context;
  const source = Object.assign(CreateBox('box', {}, scene), { material: context.whiteMaterial() });
  source.parent = new TransformNode('parent', scene);
  source.parent.scaling.set(1.5, 0.6, -1);
  source.rotation.y = 0.4;
  const mesh = await TessellatedMesh.create(source, { ...settings, displacement: rough });
  const picture = await context.render();
  const drawn = await mesh.read();
  expect([...mesh.getIndices()]).toEqual([...drawn.indices]);
  expect(largestDifference(mesh.getVerticesData('position'), drawn.positions)).toBeLessThan(1e-3);
  expect(mesh.getVerticesData('normal')).toHaveLength(3 * mesh.getTotalVertices());

  const baked = await mesh.bake();
  const random = seededRandom(5);
  let hits = 0;
  for (let count = 0; count < 100; count++) {
    const [x, y] = [random(), random()].map((share) => (0.2 + 0.6 * share) * context.size);
    const [ours, theirs] = [mesh, baked].map((wanted) => scene.pick(x, y, (other) => other === wanted));
    expect(ours.hit).toBe(theirs.hit);
    expect(ours.distance).toBeCloseTo(theirs.distance, 2);
    hits += ours.hit;
  }
  expect(hits).toBeGreaterThan(40);

  source.setEnabled(false);
  expect(Math.abs((await context.render()).covered - picture.covered)).toBeLessThan(3);
});

test('instances and thin instances are picked as themselves', async () => {
  const { scene } = context;
  const [first, second] = [ground(1), ground(1)];
  const instance = Object.assign(first.createInstance('instance'), { position: new Vector3(2, 1, 0) });
  second.thinInstanceAdd([Matrix.Translation(0, 0, 3), Matrix.Translation(2, 2, 3)]);
  second.thinInstanceEnablePicking = true;
  for (const source of [first, second])
    await TessellatedMesh.create(source, { density: fixed(2), displacement: raised(1) });
  const [hit, thinHit] = [down(2, 0), down(2.1, 3)].map((ray) => scene.pickWithRay(ray));
  expect([hit.pickedMesh.name, hit.pickedPoint.y]).toEqual([instance.name, 2]);
  expect([thinHit.thinInstanceIndex, thinHit.pickedPoint.y]).toEqual([1, 3]);
});

test('the source’s actions fire for a click on the displaced surface', async () => {
  const { scene } = context;
  const source = ground(1);
  const picked = [];
  source.actionManager = new ActionManager(scene);
  source.actionManager.registerAction(
    new ExecuteCodeAction(ActionManager.OnPickDownTrigger, (event) => picked.push(event.source.name)),
  );
  await TessellatedMesh.create(source, { density: fixed(2), displacement: raised(1) });
  const hit = scene.pickWithRay(down(0, 0), (mesh) => mesh.isVisible && mesh._getActionManagerForTrigger());
  scene._inputManager._processPointerDown(hit, { button: 0 });
  expect(picked).toEqual(['ground']);
});

test('the Inspector’s picker finds the displaced surface, once it is mended', async () => {
  const source = ground(1);
  const mesh = await TessellatedMesh.create(source, { density: fixed(2), displacement: raised(1) });
  const { data } = await context.render();
  const picker = new GPUPicker();
  picker.setPickingList([mesh]);
  async function picksAt(y) {
    const pick = picker.pickAsync(64, y);
    while (picker.pickingInProgress) await context.render();
    return (await pick)?.mesh === mesh;
  }
  const [top, middle, bottom] = [20, 64, 107];
  expect([top, middle, bottom].map((y) => data[4 * (128 * y + 64)])).toEqual([255, 0, 0]);
  // Once Babylon gets this right by itself, compat/gpu-picker.ts can go.
  expect([await picksAt(top), await picksAt(bottom)]).toEqual([false, true]);
  const mend = mendPicking();
  expect([await picksAt(top), await picksAt(middle), await picksAt(bottom)]).toEqual([true, false, false]);
  mend.dispose();
});

test('bake gives a whole, ordinary mesh, which outlives the tessellated one', async () => {
  const source = Object.assign(CreateBox('box', {}, context.scene), { material: context.whiteMaterial() });
  source.position.x = 30;
  const mesh = await TessellatedMesh.create(source, { density: fixed(5), displacement: rough, cull: 'drop' });
  await context.render();
  const baked = await mesh.bake();
  expect(mesh.statistics.triangles).toBe(0);
  source.dispose();

  expect(baked.constructor).toBe(Mesh);
  expect([baked.getTotalIndices() / 3, baked.position.x, baked.material.name]).toEqual([
    12 * 37,
    30,
    'white',
  ]);
  expect(openEdges({ positions: baked.getVerticesData('position'), indices: baked.getIndices() })).toBe(0);
  baked.position.x = 0;
  expect((await context.render()).at([0, 0, 0])).toEqual([255, 255, 255]);
});

test('a ray at a quad names the triangle that it would hit on the source', async () => {
  const source = ground();
  const rays = [down(0.2, 0.3), down(0.9, 0.8), down(-0.2, -0.9), down(-0.1, -0.2), down(-0.9, -0.6)];
  const faces = () => rays.map((ray) => context.scene.pickWithRay(ray).faceId);
  source.computeWorldMatrix();
  const wanted = faces();
  expect(new Set(wanted).size).toBe(4);
  await TessellatedMesh.create(source, { density: fixed(5), displacement: rough }, { quads: true });
  expect(faces()).toEqual(wanted);
});

test('surfaceAt reads a texture’s copy, and warns once that it does not see a hook, which a bake does', async () => {
  const { scene } = context;
  const map = RawTexture.CreateRTexture(new Float32Array(16).fill(0.5), 4, 4, scene, false, false, 1);
  const mesh = await TessellatedMesh.create(ground(), { density: fixed(2), displacement: { map, scale: 1 } });
  const warn = jest.spyOn(Logger, 'Warn').mockImplementation(() => {});
  expect(mesh.surfaceAt(0.2, 0.3).height).toBeCloseTo(0.5, 6);
  expect(warn).not.toHaveBeenCalled();

  const wgsl = `override maxDisplacement = 1.0;
    fn displace(point: Point) -> vec3f { return point.normal * 0.25; }`;
  await mesh.update({ hooks: { program: await compileHooks(scene, wgsl) } });
  for (const x of [0.2, 0.4]) expect(mesh.surfaceAt(x, 0.3).height).toBeCloseTo(0.5, 6);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('is displaced by a hook')]]);
  warn.mockRestore();
  const baked = await mesh.bake('baked', { density: { mode: 'length', length: 0.2 } });
  expect(baked.getBoundingInfo().maximum.y).toBeCloseTo(0.75, 5);
  expect(baked.getTotalIndices() / 3).toBeGreaterThanOrEqual(200);
});
