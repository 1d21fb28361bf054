import { Ray } from '@babylonjs/core/Culling/ray.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { SceneSerializer } from '@babylonjs/core/Misc/sceneSerializer.js';
import { Scene } from '@babylonjs/core/scene.js';
import { encode } from 'fast-png';
import { HeightField, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { textureOf } from '../support/gpu.js';
import { fixed, largestDifference, mapOf, raised, randomMap } from '../support/meshes.js';
import { heightsAt, probeGrid } from '../support/terrain.js';

const context = useScene();
const heightUnder = (x, z) =>
  context.scene.pickWithRay(new Ray(new Vector3(x, 9, z), Vector3.Down())).pickedPoint?.y;
const heightsIn = (positions) =>
  [...new Set(positions.filter((_, i) => i % 3 === 1).map((y) => Math.round(100 * y)))].sort((a, b) => a - b);

/** Three strips along X, from the far one to the near one. */
function strips(ground = context.ground(3, 3)) {
  ground.releaseSubMeshes();
  for (const k of [0, 1, 2]) new SubMesh(0, 0, 16, 18 * k, 18, ground);
  return ground;
}

const layeredBy = (map) => ({
  density: fixed(4),
  displacement: raised(0.1),
  groups: [undefined, {}, { displacement: { ...raised(0.2), layers: [{ map: { 1001: map }, scale: 1 }] } }],
});
const level = (height) => new HeightField(mapOf(2, 2, () => height));

test('picture, picking, bounds and bake follow the groups of many meshes and an instance, and an edit of a tile', async () => {
  const tile = level(0.3);
  const surfaces = [];
  for (let i = 0; i < 4; i++) {
    surfaces.push(await TessellatedMesh.create(strips(), layeredBy(tile)));
    surfaces[i].sourceMesh.position.x = 4 * i;
  }
  surfaces[0].sourceMesh.createInstance('copy').position.x = -4;
  context.lookAt([-2, 0.3, 9], [-2, 0.3, 0]);
  const shown = async (y) => {
    const picture = await context.render();
    return [0, -4].map((x) => picture.at([x, y, -0.6])[0]);
  };
  expect(await shown(0.9)).toEqual([0, 0]);
  for (const x of [0.1, -4.1, 12.1])
    expect(
      largestDifference(
        [1.1, 0.1, -1.1].map((z) => heightUnder(x, z)),
        [0.1, 0, 0.5],
      ),
    ).toBeLessThan(1e-5);

  tile.data.fill(1);
  tile.changed();
  expect(surfaces[3].sourceMesh.getBoundingInfo().maximum.y).toBeCloseTo(1.2);
  expect(await shown(0.9)).toEqual([255, 255]);
  expect(heightUnder(0.1, -1.1)).toBeCloseTo(1.2);
  const baked = await surfaces[0].bake();
  expect([heightsIn(baked.getVerticesData('position')), baked.subMeshes.length]).toEqual([[0, 10, 120], 3]);
});

test('under adaptive density, rays hit the GPU’s own triangles, at the borders of groups too', async () => {
  const rough = (seed) => ({ map: randomMap(6, 6, seed), scale: 0.2 });
  const surface = await TessellatedMesh.create(strips(), {
    density: { mode: 'adaptive', errorPixels: 4 },
    maxFactor: 256,
    groups: [
      { displacement: { ...rough(1), layers: [{ ...rough(2), blend: 'max' }] } },
      {},
      { displacement: rough(3) },
    ],
  });
  await context.render();
  const grid = probeGrid(4, 0.3, [0.2, 0.5]);
  const drawn = heightsAt(await surface.read(), grid);
  expect(Math.max(...drawn)).toBeGreaterThan(0.05);
  expect(
    largestDifference(
      drawn,
      drawn.map((_, i) => heightUnder(...grid.at(i))),
    ),
  ).toBeLessThan(1e-4);
});

test('a group, a layer or a tile takes a URL, a Babylon texture or a GPUTexture, and follows a change', async () => {
  const png = encode({ width: 1, height: 1, channels: 1, data: Uint8Array.of(51) });
  const url = `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
  const raw = RawTexture.CreateRTexture(Float32Array.of(0.5), 1, 1, context.scene, false, false, 1);
  const layers = [{ map: { 1001: raw }, scale: 1 }];
  const surface = await TessellatedMesh.create(strips(), {
    density: { mode: 'adaptive', errorPixels: 8 },
    groups: [
      {
        displacement: {
          map: textureOf(
            context.device,
            mapOf(1, 1, () => 0.1),
          ),
          scale: 1,
        },
      },
      {},
      { displacement: { map: { 1001: url }, scale: 1, prefilter: true, layers } },
    ],
  });
  await context.render();
  expect(heightsIn((await surface.read()).positions)).toEqual([0, 10, 70]);
  raw.update(Float32Array.of(1.5));
  await context.render();
  expect(heightsIn((await surface.read()).positions)).toEqual([0, 10, 170]);
  expect(surface.sourceMesh.getBoundingInfo().maximum.y).toBeGreaterThanOrEqual(1.7 - 1e-6);
});

test('groups, layers and tiles are saved and restored, also where glTF has made a mesh of each group', async () => {
  const { scene } = context;
  const surface = await TessellatedMesh.create(strips(), layeredBy(level(0.3)));
  const text = JSON.stringify(SceneSerializer.SerializeMesh(surface.sourceMesh).meshes[0]);
  const heightsOf = async (restored) => {
    await context.render();
    return heightsIn((await restored.read()).positions);
  };
  const whole = Object.assign(strips(), { metadata: JSON.parse(text).metadata });
  expect(await heightsOf((await TessellatedMesh.restore(whole))[0])).toEqual([0, 10, 50]);

  const node = new TransformNode('model', scene);
  node.metadata = { gltf: { extras: JSON.parse(text).metadata } };
  for (const k of [0, 1, 2]) Object.assign(context.ground(), { name: `model_primitive${k}`, parent: node });
  const heights = [];
  for (const restored of await TessellatedMesh.restore(node)) heights.push(await heightsOf(restored));
  expect(heights).toEqual([[10], [0], [50]]);
});

test('without WebGPU, the worker’s code takes groups, layers and tiles', async () => {
  const engine = new NullEngine();
  const scene = new Scene(engine);
  new FreeCamera('camera', new Vector3(0, 1, -5), scene);
  const ground = strips(CreateGround('ground', { width: 3, height: 3, subdivisions: 3 }, scene));
  const surface = await TessellatedMesh.create(ground, layeredBy(level(0.3)));
  expect(heightsIn((await surface.bake()).getVerticesData('position'))).toEqual([0, 10, 50]);
  engine.dispose();
});

test('groups that do not match the sub-meshes are refused, and the mesh keeps its settings', async () => {
  const surface = await TessellatedMesh.create(strips(), layeredBy(level(0)));
  expect(() => surface.update({ groups: [{}] })).toThrow(
    'groups has 1 entries. Pass one for each material group, 3 in all',
  );
  expect(surface.settings.groups).toHaveLength(3);
});
