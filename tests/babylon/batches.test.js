import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateIcoSphere } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { CreateTorus } from '@babylonjs/core/Meshes/Builders/torusBuilder.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import { jest } from '@jest/globals';
import { compileHooks, TessellatedMesh, TriangleBudget } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import {
  fixed,
  largestDifference,
  mapOf,
  openEdges,
  randomMap,
  seededRandom,
  triangleCount,
} from '../support/meshes.js';

const context = useScene(64);
const map = randomMap(16, 16, 3);
afterEach(() => jest.restoreAllMocks());

const shapes = [
  (scene) => CreateIcoSphere('ico', { radius: 0.4, subdivisions: 2, flat: false }, scene),
  (scene) => CreateBox('box', { size: 0.6 }, scene),
  (scene) => CreateSphere('sphere', { diameter: 0.8, segments: 3 }, scene),
  (scene) => CreateCylinder('cylinder', { height: 0.7, diameter: 0.5, tessellation: 7 }, scene),
  // More patches than a workgroup has lanes.
  (scene) => CreateTorus('torus', { diameter: 0.6, thickness: 0.2, tessellation: 12 }, scene),
];

function place(index, material = context.whiteMaterial()) {
  const source = shapes[index % shapes.length](context.scene);
  source.position.set((index % 3) - 1, 0, Math.floor(index / 3));
  source.rotation.y = index;
  return Object.assign(source, { material });
}

const densities = [
  (random) => ({ mode: 'edge', pixels: 1.5 + 3 * random() }),
  (random) => fixed(2 + 5 * random()),
  (random) => ({ mode: 'distance', factor: 4 + 6 * random(), minDistance: 1, maxDistance: 9 }),
  (random) => ({ mode: 'adaptive', errorPixels: 0.3 + random() }),
  () => ({ mode: 'local', factor: 6, center: [0, 0, 1], innerRadius: 0.5, outerRadius: 3 }),
  () => ({ mode: 'none' }),
];

function settingsFor(index, random, { displacement, ...rest }) {
  const pick = (...values) => values[Math.floor(random() * values.length)];
  return {
    density: densities[index % densities.length](random),
    partitioning: pick('integer', 'pow2', 'fractional_odd', 'fractional_even'),
    smoothing: pick(undefined, { method: 'phong', strength: random() }, { method: 'pn', strength: 1 }),
    displacement: { map, scale: 0.1 * random(), tiling: [1 + random(), 1], ...displacement?.(pick) },
    cull: pick('none', 'coarsen', 'drop'),
    maxTriangles: pick(undefined, undefined, 1500),
    ...rest,
  };
}

function countDispatches() {
  const dispatch = jest.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  return (change) => {
    dispatch.mockClear();
    change();
    context.frame();
    return dispatch.mock.calls.length;
  };
}

function bend(source) {
  const positions = source.getVerticesData('position');
  const count = positions.length / 3;
  source.setVerticesData('matricesIndices', new Float32Array(4 * count));
  source.setVerticesData(
    'matricesWeights',
    new Float32Array(4 * count).map((_, i) => +(i % 4 === 0)),
  );
  source.skeleton = new Skeleton('skeleton', 'skeleton', context.scene);
  new Bone('bone', source.skeleton, null, Matrix.Identity()).position = new Vector3(
    0,
    source.position.x / 4,
    0,
  );
  const target = new MorphTarget('target', 0.2 + source.position.z / 4, context.scene);
  target.setPositions(positions.map((value, i) => value * (i % 3 === 1 ? 1.5 : 1)));
  source.morphTargetManager = new MorphTargetManager(context.scene);
  source.morphTargetManager.addTarget(target);
}

function paint(source) {
  const positions = source.getVerticesData('position');
  source.setVerticesData('color', positions.map(Math.abs), false, 3);
  source.setVerticesData(
    'wind',
    positions.filter((_, i) => i % 3 > 0),
    false,
    2,
  );
}

const mask = mapOf(8, 8, (u) => Math.max(2 * u - 1, 0));
const hookSource = `override maxDisplacement = 0.2; override lift = 0.05;
  fn displace(point: Point) -> vec3f { return vec3f(0, lift * sin(9 * point.world.x), 0); }`;

test.each([
  ['plain settings', {}],
  [
    'masks, triplanar maps and prefiltering',
    {
      displacement: (pick) => ({
        mask,
        mapping: pick('uv', 'triplanar'),
        prefilter: pick(true, false),
        units: pick('object', 'world'),
      }),
    },
  ],
  [
    'quads, colours and custom attributes, poked',
    { poke: { length: 0.02 }, maxTriangles: 4000 },
    paint,
    { quads: true },
  ],
  ['isolines', { isolines: { detail: 2, length: 0.1 } }],
  ['skins and morphs', { restDensity: true }, bend],
  ['subdivided, posed cages', { restDensity: true, smoothing: { method: 'catmull-clark' } }, bend],
  ['hooks', async () => ({ hooks: { program: await compileHooks(context.scene, hookSource) } })],
])('with %s, a batched mesh is the mesh that it is alone', async (...[name, shared, prepare, options]) => {
  const random = seededRandom(name.length);
  const common = typeof shared === 'function' ? await shared() : shared;
  const meshes = [];
  for (let index = 0; index < 9; index++) {
    const source = place(index);
    prepare?.(source);
    meshes.push(await TessellatedMesh.create(source, settingsFor(index, random, common), options));
  }
  // A gap in every range, which a later mesh partly fills.
  await context.render();
  meshes.splice(2, 1)[0].sourceMesh.dispose();
  const late = place(1);
  prepare?.(late);
  meshes.push(await TessellatedMesh.create(late, settingsFor(0, random, common), options));
  context.lookAt([0.8, 1, -1.6], [0.9, 0, 0]);
  await context.render();
  expect(countDispatches()(() => (context.camera.position.y += 0.01))).toBeLessThan(16);
  await context.render();

  for (const mesh of meshes) {
    const alone = mesh.runWith({});
    const [{ indices, lines, ...ours }, { indices: theirIndices, lines: theirLines, ...theirs }] = [
      await mesh.read(),
      await alone.read(),
    ];
    expect([indices, lines, Object.keys(ours)]).toEqual([theirIndices, theirLines, Object.keys(theirs)]);
    for (const key in ours)
      expect(largestDifference(ours[key], theirs[key])).toBeLessThan(key === 'normals' ? 1e-3 : 2e-5);
    const comparable = ({ triangles, vertices, groupSizes, patches, factors, budget }) => [
      triangles,
      vertices,
      groupSizes,
      patches,
      factors,
      budget,
    ];
    expect(comparable(mesh.statistics)).toEqual(comparable(await alone.statistics()));
  }
  expect(meshes.some(({ statistics }) => statistics.patches.culled > 0)).toBe(true);
});

test('9 meshes and 100 take the same dispatches, none when still, and one upload of their map', async () => {
  const uploads = jest.spyOn(GPUQueue.prototype, 'writeTexture');
  const material = context.whiteMaterial();
  const meshes = [];
  const growTo = async (count) => {
    while (meshes.length < count) {
      const settings = {
        density: { mode: 'edge', pixels: 6 + meshes.length / 50 },
        displacement: { map, scale: 0.01 * meshes.length },
        cull: 'drop',
      };
      meshes.push(await TessellatedMesh.create(place(meshes.length, material), settings));
    }
    await context.render();
  };
  const dispatches = countDispatches();
  await growTo(9);
  const few = dispatches(() => (context.camera.position.x += 0.1));
  await growTo(100);
  expect(few).toBeGreaterThan(0);
  expect(dispatches(() => (context.camera.position.x += 0.1))).toBe(few);
  await context.render();
  expect(dispatches(() => undefined)).toBe(0);
  expect(uploads.mock.calls.filter(([, data]) => data.buffer === map.data.buffer)).toHaveLength(1);

  // One more mesh uploads itself, and not the others.
  const writes = jest.spyOn(GPUQueue.prototype, 'writeBuffer');
  meshes.pop().sourceMesh.dispose();
  await growTo(100);
  const patchBytes = writes.mock.calls
    .filter(([{ label }]) => label === 'patches')
    .map(([, , data]) => data.byteLength);
  expect(patchBytes).toEqual([16 * meshes[99].statistics.patches.total]);
});

test('a batch that outgrows its buffers stays whole in that frame, and then reaches its size', async () => {
  const meshes = [];
  for (let index = 0; index < 5; index++)
    meshes.push(await TessellatedMesh.create(place(5 * index), { density: { mode: 'edge', pixels: 50 } }));
  await context.render();
  for (const mesh of meshes)
    mesh.update({ density: { mode: 'distance', factor: 21, minDistance: 90, maxDistance: 99 } });
  context.frame();
  const lowered = await meshes[3].read();
  expect(lowered.indices.length / 3).toBeLessThan(80 * 661);
  expect(openEdges(lowered)).toBe(0);
  await context.render();
  expect(meshes.map(({ statistics }) => statistics.triangles)).toEqual(new Array(5).fill(80 * 661));
});

test('members that no longer fit one buffer together move out, and keep their detail', async () => {
  const { limits } = context.device;
  const small = {
    maxStorageBufferBindingSize: 2 ** 21,
    maxBufferSize: 2 ** 21,
    maxTextureDimension2D: limits.maxTextureDimension2D,
  };
  Object.defineProperty(context.device, 'limits', { value: small, configurable: true });
  try {
    const meshes = [];
    for (let index = 0; index < 12; index++)
      meshes.push(await TessellatedMesh.create(place(5 * index), { density: fixed(16) }));
    await context.render();
    expect(meshes.map(({ statistics }) => statistics.triangles)).toEqual(new Array(12).fill(80 * 384));
  } finally {
    Object.defineProperty(context.device, 'limits', { value: limits, configurable: true });
  }
});

test('batched meshes share a budget, hide and show, and draw as wireframes', async () => {
  const budget = new TriangleBudget(5000);
  const meshes = [];
  for (let index = 0; index < 6; index++)
    meshes.push(Object.assign(await TessellatedMesh.create(place(index), { density: fixed(8) }), { budget }));
  await context.render();
  const total = meshes.reduce((sum, { statistics }) => sum + statistics.triangles, 0);
  expect(total).toBeLessThanOrEqual(5000);
  expect(total).toBeGreaterThan(2000);

  for (const mesh of meshes) mesh.budget = undefined;
  for (const mesh of meshes) mesh.update({ density: fixed(2) });
  meshes[0].sourceMesh.isVisible = false;
  meshes[1].material.wireframe = true;
  await context.render();
  meshes[0].sourceMesh.isVisible = true;
  const batched = await context.render();
  for (const mesh of meshes) await mesh.bake();
  for (const mesh of meshes) mesh.sourceMesh.dispose();
  expect(largestDifference((await context.render()).data, batched.data)).toBe(0);
});

test('meshes that join a batch in the middle of a frame leave its recorded draws valid', async () => {
  const source = place(0);
  await TessellatedMesh.create(source, { density: fixed(2) });
  const clones = Array.from({ length: 12 }, (_, i) => Object.assign(source.clone(''), { isVisible: i < 3 }));
  const { covered } = await context.render();
  context.scene.onAfterDrawPhaseObservable.addOnce(() => {
    for (const clone of clones) clone.isVisible = true;
    clones[11].render(clones[11].subMeshes[0], false);
  });
  context.frame();
  expect((await context.pixels()).covered).toBe(covered);
});

test('clones that appear before batches are downloaded draw alone or wait, and then share one', async () => {
  const source = context.ground(0.2, 1);
  const mesh = await TessellatedMesh.create(source, { density: fixed(3) });
  for (let i = 0; i < 60; i++) source.clone(`clone ${i}`).position.set((i % 8) / 4 - 1, 0, (i >> 3) / 4 - 1);
  const dispatches = countDispatches();
  const alone = dispatches(() => {});
  expect(mesh.isSettled).toBe(false);
  expect(triangleCount(await mesh.read())).toBe(2 * 13);
  await context.render();
  expect(context.scene.getActiveIndices()).toBe(61 * 2 * 13 * 3);
  const batched = dispatches(() => void mesh.update({ density: fixed(4) }));
  expect(batched).toBeGreaterThan(0);
  expect(batched).toBeLessThan(alone / 20);
});
