// On a NullEngine, the CPU scheduler runs as it does for WebGL, but on this thread.
import { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import '@babylonjs/core/Loading/Plugins/babylonFileLoader.js';
import '@babylonjs/core/Materials/colorCurves.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateDecal } from '@babylonjs/core/Meshes/Builders/decalBuilder.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { SceneSerializer } from '@babylonjs/core/Misc/sceneSerializer.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import { GLTF2Export } from '@babylonjs/serializers/glTF/2.0/glTFSerializer.js';
import { OBJExport } from '@babylonjs/serializers/OBJ/objSerializer.js';
import { jest } from '@jest/globals';
import { TessellatedMesh, TriangleBudget } from '../../src/babylon/index.ts';
import { Service } from '../../src/runtime/cpu/service.ts';
import { fixed, largestDifference, mapOf } from '../support/meshes.js';
import { hill, square } from './comparison.js';

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
let engine, scene, now, runs;

function newScene() {
  scene = new Scene(engine);
  new FreeCamera('camera', new Vector3(0, 2, -3), scene).setTarget(Vector3.Zero());
}

beforeEach(() => {
  engine = new NullEngine();
  engine.getCaps().instancedArrays = true;
  newScene();
  now = 1000;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  runs = jest.spyOn(Service.prototype, 'run');
});
afterEach(() => {
  engine.dispose();
  jest.restoreAllMocks();
});

/** Returns the triangles that were drawn. */
async function frame(milliseconds = 50) {
  now += milliseconds;
  const draws = jest.spyOn(engine, 'drawElementsType').mockClear();
  scene.render();
  await new Promise((resolve) => setTimeout(resolve));
  return draws.mock.calls.reduce((sum, [, , count, copies]) => sum + (count / 3) * (copies || 1), 0);
}

async function settle() {
  for (let frames = 0; frames < 500; frames++) {
    await frame();
    if (scene.isReady() && scene.meshes.every((mesh) => mesh.isSettled ?? true)) return frame();
  }
  throw new Error('The scene never settles.');
}

describe('the CPU scheduler', () => {
  const edge = { ...hill, density: { mode: 'edge', pixels: 20 } };

  test('draws the input until the first result, and then each result until the next', async () => {
    const source = square(scene);
    await settle();
    const mesh = await TessellatedMesh.create(source, hill);
    expect([await frame(), await settle()]).toEqual([8, 8 * 24]);
    mesh.update({ density: fixed(2) });
    expect(mesh.isSettled).toBe(false);
    expect([await frame(), await frame(), mesh.statistics.triangles]).toEqual([8 * 24, 8 * 6, 8 * 6]);
    runs.mockClear();
    scene.activeCamera.position.x++;
    await settle();
    expect(runs).not.toHaveBeenCalled();
  });

  test('uploads a large result one array a frame, and draws the last one meanwhile', async () => {
    const mesh = await TessellatedMesh.create(square(scene), hill);
    await settle();
    const uploads = ['createVertexBuffer', 'createIndexBuffer'].map((name) => jest.spyOn(engine, name));
    mesh.update({ density: fixed(160), maxFactor: 256 });
    const frames = [];
    while (!mesh.isSettled) {
      const drawn = await frame();
      frames.push([drawn, uploads.reduce((sum, { mock }) => sum + mock.calls.length, 0)]);
    }
    expect(mesh.statistics.triangles).toBeGreaterThan(250_000);
    const waiting = [0, 1, 2, 3, 4].map((count) => [8 * 24, count]);
    expect(frames.slice(-6)).toEqual([...waiting, [mesh.statistics.triangles, 5]]);

    // A page that draws on demand hears of it without further frames.
    mesh.update({ density: fixed(170) });
    const reported = new Promise((resolve) => mesh.onStatisticsObservable.addOnce(resolve));
    await frame();
    expect((await reported).triangles).toBeGreaterThan(frames.at(-1)[0]);
  });

  test('waits for a camera to rest, but for no more than a second', async () => {
    await TessellatedMesh.create(square(scene), edge);
    const near = await settle();
    runs.mockClear();
    const retreat = async (frames) => {
      for (let i = 0; i < frames; i++) await frame(100, (scene.activeCamera.position.z -= 0.5));
    };
    await retreat(8);
    expect(runs).toHaveBeenCalledTimes(0);
    await retreat(5);
    expect(runs).toHaveBeenCalledTimes(1);
    expect(await settle()).toBeLessThan(near / 2);
    expect(runs).toHaveBeenCalledTimes(2);
  });

  test.each([
    ['clones', (source) => (source.clone().position.z = 40)],
    ['instances', (source) => (source.createInstance('far').position.z = 40)],
    ['thin instances', (source) => source.thinInstanceAdd([Matrix.Identity(), Matrix.Translation(0, 0, 40)])],
  ])('gives %s the density of their own distance', async (_, addFarCopy) => {
    scene.activeCamera.setTarget(new Vector3(0, 0, 3));
    const mesh = await TessellatedMesh.create(square(scene), edge);
    const alone = await settle();
    addFarCopy(mesh.sourceMesh);
    const both = await settle();
    expect(mesh.statistics.instances).toEqual({ count: 2, visible: 2, triangles: both });
    expect(mesh.statistics.triangles).toBeGreaterThan(alone / 2);
    expect(both - mesh.statistics.triangles).toBeLessThan(alone / 4);
  });

  test('sends a shared map once, keeps to a shared budget, and lets go of both', async () => {
    const [keep, forget] = ['keep', 'forget'].map((name) => jest.spyOn(Service.prototype, name));
    const budget = new TriangleBudget(1000);
    const meshes = [await TessellatedMesh.create(square(scene), hill)];
    await settle();
    keep.mockClear();
    for (let i = 0; i < 3; i++)
      meshes.push(
        Object.assign(await TessellatedMesh.create(square(scene), { ...hill, density: fixed(20) }), {
          budget,
        }),
      );
    const triangles = (await settle()) - 8 * 24;
    expect(triangles).toBeLessThanOrEqual(1000);
    expect(triangles).toBeGreaterThan(400);
    expect(keep.mock.calls.filter(([, value]) => value.width)).toEqual([]);
    forget.mockClear();
    for (const mesh of meshes.slice(1)) mesh.dispose();
    expect(forget).toHaveBeenCalledTimes(3);
  });

  test('has a target that renders once do so again, when the first result arrives', async () => {
    const source = square(scene);
    const target = Object.assign(new RenderTargetTexture('once', 8, scene), { renderList: [source] });
    scene.customRenderTargets.push(target);
    await settle();
    const mesh = await TessellatedMesh.create(source, hill);
    const drawn = [];
    source.onBeforeDrawObservable.add(() => {
      if (engine.currentRenderPassId === target.renderPassId) drawn.push(mesh.getTotalIndices() / 3);
    });
    target.refreshRate = 0;
    await settle();
    mesh.update({ density: fixed(2) });
    await settle();
    expect(drawn).toEqual([8, 8 * 24]);
  });

  test('settles the models of a container, whose own mesh is out of the scene', async () => {
    const mesh = await TessellatedMesh.create(square(scene), hill);
    const container = new AssetContainer(scene);
    container.meshes.push(mesh.sourceMesh);
    container.removeAllFromScene();
    container.instantiateModelsToScene();
    expect(mesh.isSettled).toBe(false);
    for (let i = 0; i < 100 && !(mesh.isSettled && scene.isReady()); i++) await frame();
    expect(await frame()).toBe(8 * 24);
  });

  test('keeps the last surface when a run fails, and says so once', async () => {
    const error = jest.spyOn(Logger, 'Error').mockImplementation(() => undefined);
    const mesh = await TessellatedMesh.create(square(scene), hill);
    await settle();
    runs.mockImplementation(() => {
      throw new RangeError('Array buffer allocation failed');
    });
    for (const factor of [5, 6]) {
      mesh.update({ density: fixed(factor) });
      expect(await settle()).toBe(8 * 24);
    }
    expect(error.mock.calls).toEqual([['Array buffer allocation failed']]);
  });

  test('draws and reads a mesh whose geometry changed while it was hidden, and its clone', async () => {
    const source = square(scene);
    const mesh = await TessellatedMesh.create(source, hill);
    source.isVisible = false;
    source.setIndices(source.getIndices().slice(0, 12));
    await frame();
    expect((await mesh.read()).indices.length).toBeGreaterThan(0);
    source.isVisible = true;
    source.clone();
    expect(await settle()).toBe(2 * 4 * 24);
  });
});

describe('saving', () => {
  const settings = {
    density: { mode: 'perPatch', factors: new Float32Array(32).fill(3) },
    displacement: { ...hill.displacement, mask: mapOf(4, 4, (u) => u) },
    smoothing: { method: 'phong', strength: 0.5 },
  };
  const formats = {
    SceneSerializer: async () => [`data:${JSON.stringify(SceneSerializer.Serialize(scene))}`, '.babylon'],
    async GLTF2Export() {
      const { files } = await GLTF2Export.GLBAsync(scene, 'scene');
      return [new Uint8Array(await files['scene.glb'].arrayBuffer()), '.glb'];
    },
  };

  async function saveAndLoad(format) {
    const [data, pluginExtension] = await formats[format]();
    newScene();
    (await LoadAssetContainerAsync(data, scene, { pluginExtension })).addAllToScene();
    return scene.meshes.filter((mesh) => mesh.getTotalVertices() > 0);
  }

  const heightsOf = async (mesh) => (await mesh.read()).positions.filter((_, i) => i % 3 === 1).sort();

  describe.each(Object.keys(formats))('with %s', (format) => {
    test('the file has the source, and restore gives the same surface, time after time', async () => {
      const source = Object.assign(square(scene), { metadata: { gltf: { extras: { mine: 1 } } } });
      let mesh = await TessellatedMesh.create(source, settings);
      for (const scale of [1, 2]) {
        mesh.update({ displacement: { ...mesh.settings.displacement, scale } });
        await settle();
        const heights = await heightsOf(mesh);
        const loaded = await saveAndLoad(format);
        expect(loaded.map((own) => [own.name, own.isVisible, own.getTotalVertices()])).toEqual([
          ['mesh', true, 9],
        ]);
        [mesh] = await TessellatedMesh.restore(scene);
        await settle();
        expect(largestDifference(await heightsOf(mesh), heights)).toBeLessThan(1e-6);
        expect(mesh.sourceMesh.metadata).toEqual({ gltf: { extras: { mine: 1 } } });
      }
    });

    test('clones and instances come back tessellated, with one map, and other meshes do not', async () => {
      const source = square(scene);
      await TessellatedMesh.create(source, hill);
      source.clone('clone');
      source.createInstance('instance');
      await TessellatedMesh.create(source.clone('finer'), { ...hill, density: fixed(6) });
      const mesh = await TessellatedMesh.create(square(scene), hill);
      await formats[format]();
      mesh.dispose();
      const triangles = await settle();
      expect(triangles).toBe(8 * (3 * 24 + 54 + 1));
      await saveAndLoad(format);
      const restored = await TessellatedMesh.restore(scene);
      expect(await settle()).toBe(triangles);
      expect(new Set(restored.map(({ settings }) => settings.displacement.map)).size).toBe(1);
    });

    test('settings of a later version are refused', async () => {
      await TessellatedMesh.create(square(scene), hill);
      const [{ metadata }] = await saveAndLoad(format);
      (metadata.gltf?.extras ?? metadata).babylonTessellation.version = 2;
      await expect(TessellatedMesh.restore(scene)).rejects.toThrow('has settings of version 2');
    });
  });

  test('OBJExport writes what it writes of the source alone', async () => {
    const source = square(scene);
    // Babylon remarks on each mesh without geometry.
    jest.spyOn(Logger, 'Warn').mockImplementation(() => undefined);
    const plain = OBJExport.OBJ([source]);
    await TessellatedMesh.create(source, hill);
    await settle();
    expect(
      [OBJExport.OBJ([source]), OBJExport.OBJ(scene.meshes)].map((text) => text.match(/^[vf].*/gm)),
    ).toEqual(new Array(2).fill(plain.match(/^[vf].*/gm)));
  });
});

test.each([
  ['_masterMesh', (source) => source],
  ['_activeIndices', () => scene],
])('a Babylon without %s is refused by name, and the mesh is left alone', async (member, ownerOf) => {
  const source = square(scene);
  const owner = ownerOf(source);
  const value = owner[member];
  delete owner[member];
  await expect(TessellatedMesh.create(source, hill)).rejects.toThrow(`which lacks ${member}.`);
  owner[member] = value;
  expect([Object.getPrototypeOf(source), scene.meshes.length]).toEqual([Mesh.prototype, 1]);
});

test.each([
  ['createInstance', (source) => source.createInstance('instance')],
  ['clone', (source) => source.clone()],
  ['isReady', (source) => source.isReady(true)],
  ['forceCompilation', (source) => source.material.forceCompilation(source)],
  ['serialize', (source) => source.serialize({})],
  ['getPositionData', (source) => source.getPositionData(true, true)],
  ['a frame', () => scene.render()],
  ['isSettled', (_, mesh) => mesh.isSettled],
  ['update', (_, mesh) => mesh.update({ density: fixed(3) })],
  ['CreateDecal', (source) => CreateDecal('decal', source, { normal: Vector3.Up() })],
  [
    'a decal on an instance',
    (source) => CreateDecal('decal', source.createInstance(''), { normal: Vector3.Up() }),
  ],
])('right after %s, the source still gives its own triangles', async (_, use) => {
  const source = square(scene);
  const mesh = await TessellatedMesh.create(source, hill);
  await settle();
  use(source, mesh);
  expect([source.getIndices().length, source.getVerticesData('position').length]).toEqual([24, 27]);
});

test('a ground gives the height and the normal of its surface', async () => {
  const ground = CreateGround('ground', { width: 2, height: 2, subdivisions: 2 }, scene);
  ground.position.set(10, 5, 0);
  ground.scaling.y = 2;
  ground.computeWorldMatrix(true);
  const displacement = { map: mapOf(64, 1, (u) => u), scale: 1, wrap: 'clamp' };
  const mesh = await TessellatedMesh.create(ground, { density: fixed(4), displacement });
  // It rises by 2 over its width of 2.
  expect(ground.getHeightAtCoordinates(10.3, 0.2)).toBeCloseTo(6.3, 4);
  expect(
    largestDifference(ground.getNormalAtCoordinates(10.3, 0.2).asArray(), [-Math.SQRT1_2, Math.SQRT1_2, 0]),
  ).toBeLessThan(1e-4);
  expect(ground.getHeightAtCoordinates(0, 0)).toBe(5);
  mesh.dispose();
  expect(ground.getHeightAtCoordinates(10.3, 0.2)).toBe(5);
});
