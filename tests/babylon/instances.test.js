import { Buffer } from '@babylonjs/core/Buffers/buffer.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateIcoSphere } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { jest } from '@jest/globals';
import { TessellatedMesh, TriangleBudget } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { mapOf, openEdges, spiked } from '../support/meshes.js';

const context = useScene();
afterEach(() => jest.restoreAllMocks());

const waves = {
  map: mapOf(32, 32, (u, v) => Math.sin(4 * Math.PI * u) * Math.sin(4 * Math.PI * v)),
  scale: 0.1,
};
const edge = {
  density: { mode: 'edge', pixels: 4 },
  displacement: waves,
  smoothing: { method: 'phong', strength: 0.75 },
  cull: 'drop',
};
const grid = (side) =>
  Array.from({ length: side * side }, (_, i) => [
    4 * ((i % side) - (side >> 1)),
    0,
    4 * Math.floor(i / side) - 8,
  ]);
const colorOf = (index) => [(index % 3) / 2, 1 - (index % 5) / 5, 0.25 + (index % 2) / 2, 1];

function ball() {
  const source = CreateIcoSphere('ball', { radius: 1, subdivisions: 1, flat: false }, context.scene);
  return Object.assign(source, { material: context.whiteMaterial() });
}

/** Each puts a coloured ball at every place, and resolves to the tessellated meshes. */
const kinds = {
  async 'separate meshes'(places, settings) {
    const meshes = [];
    for (const [index, place] of places.entries()) {
      const source = ball();
      source.position.fromArray(place);
      source.material.emissiveColor.fromArray(colorOf(index));
      meshes.push(await TessellatedMesh.create(source, settings));
    }
    return meshes;
  },
  async clones(places, settings) {
    const source = Object.assign(ball(), { isVisible: false });
    const mesh = await TessellatedMesh.create(source, settings);
    places.forEach((place, index) => {
      const clone = Object.assign(source.clone('clone'), {
        isVisible: true,
        material: context.whiteMaterial(),
      });
      clone.position.fromArray(place);
      clone.material.emissiveColor.fromArray(colorOf(index));
    });
    return [mesh];
  },
  async instances(places, settings) {
    const source = ball();
    source.registerInstancedBuffer('instanceColor', 4);
    places.forEach((place, index) => {
      const copy = index > 0 ? source.createInstance('instance') : source;
      copy.position.fromArray(place);
      copy.instancedBuffers.instanceColor = Color4.FromArray(colorOf(index));
    });
    return [await TessellatedMesh.create(source, settings)];
  },
  async 'thin instances'(places, settings) {
    const source = ball();
    const mesh = await TessellatedMesh.create(source, settings);
    source.thinInstanceSetBuffer(
      'matrix',
      Float32Array.from(places.flatMap((place) => [...Matrix.Translation(...place).m])),
      16,
      false,
    );
    source.thinInstanceSetBuffer(
      'color',
      Float32Array.from(places.flatMap((_, index) => colorOf(index))),
      4,
      false,
    );
    return [mesh];
  },
};
const copyKinds = ['clones', 'instances', 'thin instances'];

/** The triangles of the next frame's draws, from the arguments that the GPU really takes. */
async function drawnTriangles() {
  const { device } = context;
  const draws = jest.spyOn(GPURenderPassEncoder.prototype, 'drawIndexedIndirect');
  context.frame();
  const calls = draws.mock.calls.splice(0);
  draws.mockRestore();
  const buffer = device.createBuffer({
    size: 8 * calls.length + 8,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  calls.forEach(([args, offset], i) => encoder.copyBufferToBuffer(args, offset, buffer, 8 * i, 8));
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const words = new Uint32Array(buffer.getMappedRange().slice(0));
  buffer.destroy();
  return calls.reduce((sum, _, i) => sum + (words[2 * i] / 3) * words[2 * i + 1], 0);
}

const differingPixels = (a, b) =>
  a.data.filter((_, i) => i % 4 === 0 && [0, 1, 2].some((k) => Math.abs(a.data[i + k] - b.data[i + k]) > 8))
    .length;

async function lookAt(kind, places, settings) {
  const meshes = await kinds[kind](places, settings);
  const picture = await context.render();
  const result = { picture, triangles: await drawnTriangles(), statistics: meshes[0].statistics };
  for (const mesh of [...context.scene.meshes]) mesh.dispose();
  return result;
}

test.each([
  ['edge', edge],
  ['distance', { ...edge, density: { mode: 'distance', factor: 12, minDistance: 3, maxDistance: 25 } }],
  ['adaptive', { ...edge, density: { mode: 'adaptive', errorPixels: 0.3 } }],
])(
  'with %s density, copies give the picture of separate meshes, with at most twice their triangles',
  async (_, settings) => {
    context.lookAt([1.5, 2, -3], [0, 0, 6]);
    const places = grid(9);
    const separate = await lookAt('separate meshes', places, settings);
    expect(separate.picture.covered).toBeGreaterThan(4000);
    for (const kind of copyKinds) {
      const { picture, triangles, statistics } = await lookAt(kind, places, settings);
      // Only pixels on an outline can differ.
      expect(differingPixels(picture, separate.picture)).toBeLessThan(0.02 * separate.picture.covered);
      expect(triangles).toBeLessThan(2 * separate.triangles);
      expect(triangles).toBeGreaterThan(0.8 * separate.triangles);
      expect(statistics.instances.count).toBe(81);
      expect(statistics.instances.visible).toBeLessThan(60);
      // Babylon culls instances by its own test, which keeps a few more or fewer.
      expect(Math.abs(statistics.instances.triangles / triangles - 1)).toBeLessThan(
        kind === 'instances' ? 0.1 : 0.02,
      );
    }
  },
);

test.each(['instances', 'thin instances'])(
  '%s stay closed, and a still scene of them does no compute work',
  async (kind) => {
    context.lookAt([0.6, 0.3, -1.8], [2, 0, 0]);
    const [mesh] = await kinds[kind](grid(5), edge);
    await context.render();
    expect(mesh.statistics.patches.culled).toBeGreaterThan(0);
    expect(openEdges(await mesh.read())).toBe(0);
    const passes = jest.spyOn(GPUCommandEncoder.prototype, 'beginComputePass');
    await context.render();
    expect(passes).not.toHaveBeenCalled();
  },
);

test.each([
  ['instances', [30, 0]],
  ['instances', [0, 30]],
  ['instances', [0]],
  ['thin instances', [30, 0]],
  ['thin instances', [0, 30]],
  ['thin instances', [0]],
])('one of the %s at %j that is out of view throws its displaced shadow into view', async (kind, depths) => {
  const { scene } = context;
  const sun = new DirectionalLight('sun', new Vector3(1, -0.4, 0), scene);
  Object.assign(sun, {
    position: new Vector3(-8, 3.2, 0),
    shadowMinZ: 0,
    shadowMaxZ: 16,
    shadowFrustumSize: 8,
  });
  const floor = Object.assign(context.ground(2), {
    material: new StandardMaterial('lit', scene),
    receiveShadows: true,
  });
  floor.position.x = 3;
  // No input vertex lies under the spike.
  const source = context.ground(1.5, 3);
  const shadows = Object.assign(new ShadowGenerator(512, sun), { bias: 0.005 }).addShadowCaster(source);
  source.isVisible = kind !== 'instances';
  for (const z of depths)
    if (source.isVisible) source.thinInstanceAdd(Matrix.Translation(0, 0, z));
    else
      shadows.addShadowCaster(
        Object.assign(source.createInstance(''), { position: new Vector3(0, 0, z), isVisible: true }),
      );
  context.lookAt([3, 1.5, -0.001], [3, 0, 0]);
  await TessellatedMesh.create(source, {
    density: { mode: 'edge', pixels: 1 },
    displacement: spiked(2),
    cull: 'drop',
  });
  const picture = await context.render();
  expect(picture.at([3, 0, 0])[0]).toBeLessThan(10);
  expect(picture.at([3, 0, 0.55])[0]).toBeGreaterThan(80);
});

test('thin instances follow edits of their matrices and colours', async () => {
  context.lookAt([0, 2, -14], [0, 0, 0]);
  const [{ sourceMesh: source }] = await kinds['thin instances'](
    [
      [-3, 0, 0],
      [0, 0, 0],
      [0, 0, -90],
    ],
    edge,
  );
  await context.render();
  source.thinInstanceSetMatrixAt(2, Matrix.Translation(3, 0, 0));
  source.thinInstanceSetAttributeAt('color', 0, [1, 0, 0, 1]);
  const { at } = await context.render();
  expect([at([-3, 0, 0]), at([3, 0, 0])]).toEqual([
    [255, 0, 0],
    [255, 153, 64],
  ]);
});

test.each([
  ['its own budget', (mesh, limit) => mesh.update({ maxTriangles: limit })],
  ['a shared budget', (mesh, limit) => (mesh.budget = new TriangleBudget(limit))],
])('all thin instances together stay within %s, in every frame of a turn', async (_, limitTo) => {
  context.lookAt([1.5, 3, 20], [0, 0, 40]);
  const [mesh] = await kinds['thin instances'](grid(15), { ...edge, density: { mode: 'edge', pixels: 2 } });
  await context.render();
  const wanted = await drawnTriangles();
  const limit = Math.round(wanted / 4);
  limitTo(mesh, limit);
  expect(await drawnTriangles()).toBeLessThanOrEqual(limit);
  await context.render();
  expect(await drawnTriangles()).toBeGreaterThan(limit / 4);
  for (const x of [-20, 30, 0]) {
    context.lookAt([1.5, 3, 20], [x, 0, 10]);
    expect(await drawnTriangles()).toBeLessThanOrEqual(limit);
  }
});

test('memory follows what is in view, and not the number of instances', async () => {
  context.lookAt([1.5, 2, -3], [0, 0, 6]);
  const { statistics: few } = await lookAt('thin instances', grid(11), edge);
  const { statistics: many } = await lookAt('thin instances', grid(41), edge);
  const perInstance = (many.memory.bufferBytes - few.memory.bufferBytes) / (41 * 41 - 11 * 11);
  // Twice its matrix and its colour, and a key.
  expect(perInstance).toBeLessThan(200);
});

test('as instances pass from level to level, few of their pixels change', async () => {
  await kinds['thin instances'](
    [
      [0, 0, 0],
      [3, 0, 0],
      [-3, 0, 3],
    ],
    edge,
  );
  let last;
  for (let pixels = 4; pixels > 1.2; pixels *= 0.93) {
    // The camera stays, so any change is the tessellation's.
    context.lookAt([0, 0, -40], [0, 0, 0]);
    context.camera.fov = 0.25;
    const [mesh] = context.scene.meshes.filter((other) => other instanceof TessellatedMesh);
    mesh.update({ density: { mode: 'edge', pixels } });
    const picture = await context.render();
    if (last) expect(differingPixels(picture, last)).toBeLessThan(0.02 * picture.covered);
    last = picture;
  }
});

test('instances that only a shader places are not culled by the place of their source', async () => {
  const source = Object.assign(ball(), { alwaysSelectAsActiveMesh: true, forcedInstanceCount: 2 });
  const matrices = [-2, 2].flatMap((x) => [...Matrix.Translation(x, 0, 30).m]);
  const buffer = new Buffer(context.engine, matrices, false, 16, false, true);
  for (let i = 0; i < 4; i++) source.setVerticesBuffer(buffer.createVertexBuffer(`world${i}`, 4 * i, 4));
  context.lookAt([0, 0, 20], [0, 0, 30]);
  await TessellatedMesh.create(source, edge);
  expect((await context.render()).at([2, 0, 30])).toEqual([255, 255, 255]);
});

test('a thin instance that a partial update brings near gets the density of its new place', async () => {
  context.lookAt([0, 0, -4], [0, 0, 0]);
  const far = [0, 0, 900];
  const [mesh] = await kinds['thin instances']([far, far], edge);
  mesh.sourceMesh.alwaysSelectAsActiveMesh = true;
  await context.render();
  expect(mesh.statistics.triangles).toBe(20);
  mesh.sourceMesh.thinInstancePartialBufferUpdate('matrix', Float32Array.from(Matrix.Identity().m), 16);
  await context.render();
  expect(mesh.statistics.triangles).toBeGreaterThan(1000);
});

test('thin instances with previous matrices are sorted once more after a move, and then rest', async () => {
  context.scene.needsPreviousWorldMatrices = true;
  const [{ sourceMesh: source }] = await kinds['thin instances'](grid(3), edge);
  await context.render();
  source.thinInstanceSetMatrixAt(0, Matrix.Identity());
  const passes = jest.spyOn(GPUCommandEncoder.prototype, 'beginComputePass');
  const sorts = [0, 1, 2].map(() => {
    passes.mockClear();
    context.frame();
    return passes.mock.calls.filter(([{ label }]) => label === 'instances').length;
  });
  expect(sorts).toEqual([1, 1, 0]);
});

test('statistics that are read before a report do not hold back its count of clones in view', async () => {
  const [mesh] = await kinds.clones(grid(2), edge);
  context.lookAt([-2, 0, -20], [-2, 0, 0]);
  await context.render();
  const seen = new Promise((resolve) => mesh.onStatisticsObservable.addOnce(resolve));
  context.lookAt([-2, 0, -20], [-2, 0, -40]);
  context.frame();
  expect(mesh.statistics.instances.visible).toBe(4);
  expect((await seen).instances).toEqual({ count: 4, visible: 0, triangles: 0 });
});

test.each(['instances', 'thin instances'])(
  'transparent %s that are near blend from far to near',
  async (kind) => {
    context.lookAt([0, 0, -3], [0, 0, 0]);
    const places = [2, 0].map((z) => [0, 0, z]);
    const [{ material }] = await kinds[kind](places, edge);
    material.alpha = 0.8;
    // Only the nearer has any red.
    expect((await context.render()).at([0, 0, 0])[0]).toBeCloseTo(0.8 * 128, -1);
  },
);
