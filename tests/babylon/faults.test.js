import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { compileHooks, setParallax, TessellatedMesh, Trail } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { fixed, largestDifference, openEdges, raised, spiked, tuples } from '../support/meshes.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';

const context = useScene();
const { ground } = context;
let warnings;
beforeEach(() => (warnings = jest.spyOn(Logger, 'Warn').mockImplementation(() => undefined)));
afterEach(() => jest.restoreAllMocks());

test('after a lost device, the same picture comes back', async () => {
  const { scene } = context;
  const lit = (x, z) => {
    const mesh = Object.assign(ground(1), {
      material: new StandardMaterial('lit', scene),
      receiveShadows: true,
    });
    mesh.position.set(x, 0, z);
    return mesh;
  };
  const [shaded, hooked, snow, flat, thin] = [
    lit(-1.1, 0),
    lit(0, 0),
    lit(1.1, 0),
    lit(0, -1.1),
    lit(0, 1.1),
  ];
  const sun = new DirectionalLight('sun', new Vector3(1, -1, 0), scene);
  Object.assign(sun, { shadowMinZ: -5, shadowMaxZ: 5 });
  Object.assign(new ShadowGenerator(128, sun), { bias: 0.01 }).addShadowCaster(shaded);

  const settings = { density: { mode: 'edge', pixels: 2 }, displacement: spiked(0.6) };
  const mesh = await TessellatedMesh.create(shaded, settings);
  shaded.createInstance('instance').position.z = -1.1;
  thin.thinInstanceAdd([Matrix.Translation(-1, 0, 0), Matrix.Translation(1, 0, 0)]);
  (await TessellatedMesh.create(thin, { density: fixed(3), displacement: raised(0.2) })).debugView =
    'wireframe';

  const program = await compileHooks(
    scene,
    'override maxDisplacement = 1; fn displace(point: Point) -> vec3f { return vec3f(0, point.uv.x, 0); }',
  );
  const sloped = await TessellatedMesh.create(hooked, { density: fixed(2), hooks: { program } });

  const trail = await Trail.create(scene, { size: 4, depth: 0.3, resolution: 64 });
  trail.addMover(Object.assign(new TransformNode('mover', scene), { position: snow.position }), 0.3);
  trail.shade(snow.material);
  const tracked = Object.assign(await TessellatedMesh.create(snow, { density: fixed(8) }), { trail });

  const noise = new Uint8Array(4 * 64).map((_, i) => (i * 97) % 256);
  flat.material.diffuseTexture = RawTexture.CreateRGBATexture(noise, 8, 8, scene);
  setParallax(flat, { method: 'occlusion', displacement: raised(0.3) });

  const before = await context.render();
  expect(before.covered).toBeGreaterThan(3000);
  for (const maxTriangles of [90_000, 80_000]) {
    const { device } = context;
    context.engine.onContextLostObservable.addOnce(() => mesh.update({ maxTriangles }));
    await context.loseDevice();
    expect(context.device).not.toBe(device);
    // Before and after its own recovery, a mesh takes the application's program.
    sloped.update({ hooks: { program } });
    expect(largestDifference((await context.render()).data, before.data)).toBe(0);
    sloped.update({ hooks: { program } });
    expect(mesh.settings).toEqual({ ...settings, maxTriangles });
    expect(mesh.statistics.budget.triangles).toBe(maxTriangles);
  }
  const lowest = Math.min(...tuples((await tracked.read()).positions).map(([, y]) => y));
  expect(lowest).toBeCloseTo(-0.3, 1);
});

test('a failed allocation lowers the budget, says so, and leaves the mesh closed', async () => {
  const source = Object.assign(CreateBox('box', {}, context.scene), { material: context.whiteMaterial() });
  const mesh = await TessellatedMesh.create(source, { density: fixed(2) });
  const { covered } = await context.render();
  // The device really refuses these.
  const { createBuffer } = GPUDevice.prototype;
  jest.spyOn(GPUDevice.prototype, 'createBuffer').mockImplementation(function (descriptor) {
    const fails = descriptor.label === 'vertices' && descriptor.size > 200_000;
    return createBuffer.call(this, fails ? { ...descriptor, size: 2 ** 31 } : descriptor);
  });
  mesh.update({ density: fixed(64) });
  context.device.pushErrorScope('validation');
  await context.render();
  await context.device.popErrorScope();

  expect(Math.abs((await context.render()).covered - covered)).toBeLessThan(5);
  const { triangles, budget } = mesh.statistics;
  expect(budget).toMatchObject({ loweredByDevice: true, demand: 12 * 6144 });
  expect(triangles).toBeLessThanOrEqual(budget.triangles);
  expect(triangles).toBeGreaterThan(3000);
  expect(openEdges(await mesh.read())).toBe(0);
  expect(warnings.mock.calls).toEqual([[expect.stringContaining(`room for ${budget.triangles} triangles`)]]);
});

/** The buffers and textures made from now on, until they are destroyed. */
function trackResources() {
  const alive = new Set();
  for (const [method, kind] of Object.entries({ createBuffer: GPUBuffer, createTexture: GPUTexture })) {
    const [create, { destroy }] = [GPUDevice.prototype[method], kind.prototype];
    jest.spyOn(GPUDevice.prototype, method).mockImplementation(function (descriptor) {
      const resource = create.call(this, descriptor);
      alive.add(resource);
      return resource;
    });
    jest.spyOn(kind.prototype, 'destroy').mockImplementation(function () {
      alive.delete(this);
      destroy.call(this);
    });
  }
  return alive;
}

test('200 rounds of create, switch mode and dispose leave nothing behind', async () => {
  const { scene, engine } = context;
  const source = ground(0.2, 1);
  source.createInstance('instance').position.x = 0.5;
  const modes = [
    { density: { mode: 'edge', pixels: 8 }, displacement: raised(0.1) },
    { density: fixed(5), smoothing: { method: 'pn', strength: 1 } },
    { density: { mode: 'distance', factor: 4, minDistance: 1, maxDistance: 9 }, cull: 'drop' },
    { density: { mode: 'none' }, poke: { length: 0.1 } },
  ];
  async function round(index) {
    const mesh = await TessellatedMesh.create(source, { density: fixed(2) });
    context.frame();
    mesh.update(modes[index % 4]);
    source.material.wireframe = index % 3 === 0;
    context.frame();
    if (index < 12) await context.render();
    mesh.dispose();
  }
  const census = () => [
    ...['meshes', 'materials', 'textures', 'geometries'].map((list) => scene[list].length),
    ...[
      scene.onBeforeRenderTargetsRenderObservable,
      engine.onContextRestoredObservable,
      source.onDisposeObservable,
    ].map(({ observers }) => observers.length),
  ];

  // Babylon makes some things once, for each new shader.
  for (let index = 0; index < 12; index++) await round(index);
  const before = await context.render();
  const [counts, alive] = [census(), trackResources()];
  for (let index = 12; index < 212; index++) await round(index);
  const after = await context.render();
  // Babylon keeps a buffer for the source's own draw, which it makes anew when poking changes the shader.
  source.resetDrawCache();
  for (const mesh of scene.meshes) mesh.setEnabled(false);
  await context.render();

  expect(GPUDevice.prototype.createBuffer.mock.calls.length).toBeGreaterThan(2000);
  expect([...alive].map(({ label }) => label)).toEqual([]);
  expect(census()).toEqual(counts);
  expect([source.isVisible, before.covered > 0, after.covered]).toEqual([true, true, before.covered]);
});
