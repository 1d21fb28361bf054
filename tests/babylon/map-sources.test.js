import { jest } from '@jest/globals';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { SceneSerializer } from '@babylonjs/core/Misc/sceneSerializer.js';
import { encode } from 'fast-png';
import { HeightField, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { fixed, largestDifference, mapOf, seededRandom } from '../support/meshes.js';
import { heightsAt, probeGrid } from '../support/terrain.js';

const context = useScene(64);
const SIZE = 8;
const grid = probeGrid(7, 2.9);
const picks = (shift = 0) =>
  Array.from({ length: grid.side ** 2 }, (_, i) => {
    const [x, z] = grid.at(i);
    return context.scene.pickWithRay(new Ray(new Vector3(x + shift, 9, z), Vector3.Down())).pickedPoint?.y;
  });
const bakedHeights = async (surface) => {
  const baked = await surface.bake();
  const heights = heightsAt(
    { positions: baked.getVerticesData('position'), indices: baked.getIndices() },
    grid,
  );
  baked.dispose();
  return heights;
};
const drawnHeights = async (surface) => (await context.render(), heightsAt(await surface.read(), grid));
const savedCopyOf = async ({ sourceMesh }) => {
  const { metadata } = JSON.parse(JSON.stringify(SceneSerializer.SerializeMesh(sourceMesh).meshes[0]));
  return (await TessellatedMesh.restore(Object.assign(strips(), { metadata })))[0];
};

function strips() {
  const ground = context.ground(3, 3);
  ground.releaseSubMeshes();
  for (const k of [0, 1, 2]) new SubMesh(0, 0, 16, 18 * k, 18, ground);
  return ground;
}

function noise(seed) {
  const random = seededRandom(seed);
  return mapOf(SIZE, SIZE, () => Math.floor(255 * random()) / 255);
}

const rawOf = ({ width, height, data }) => {
  const texture = RawTexture.CreateRTexture(data, width, height, context.scene, false, false, 1);
  return Object.assign(texture, { wrapU: 1, wrapV: 1 });
};

/** Each makes a source, and leaves in `later` what gives it the map's heights. */
const sources = {
  URLs({ data }) {
    const at = (i) => 255 * data[(SIZE - 1 - Math.floor(i / SIZE)) * SIZE + (i % SIZE)];
    const levels = Uint8Array.from(data, (_, i) => Math.round(at(i)));
    const png = encode({ width: SIZE, height: SIZE, channels: 1, data: levels });
    return `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
  },
  textures({ data }, later) {
    const texture = rawOf({ width: SIZE, height: SIZE, data: data.map((value) => value / 8) });
    later.push(() => texture.update(data));
    return texture;
  },
  'edited fields'({ data }, later) {
    const field = new HeightField({ width: SIZE, height: SIZE, data: data.map((value) => value / 8) });
    later.push(() => (field.data.set(data), field.changed()));
    return field;
  },
};

const everywhere = (source) => ({
  density: fixed(5),
  displacement: { map: source(1), scale: 0.3, mask: source(2), prefilter: true },
  groups: [
    undefined,
    { displacement: { map: { 1001: source(3), 1002: source(4) }, scale: 0.4, tiling: [2, 1] } },
    {
      displacement: {
        map: source(5),
        scale: 0.2,
        layers: [{ map: source(6), scale: 0.5, tiling: [2, 2], blend: 'max', mask: source(7) }],
      },
    },
  ],
});

const expectNear = (heights, expected) => expect(largestDifference(heights, expected)).toBeLessThan(1e-5);

test.each(Object.keys(sources))(
  '%s in every place are drawn, picked, baked, saved and cloned as plain maps are',
  async (kind) => {
    const plain = await TessellatedMesh.create(strips(), everywhere(noise));
    const expected = await drawnHeights(plain);
    plain.sourceMesh.dispose();
    const later = [];
    const surface = await TessellatedMesh.create(
      strips(),
      everywhere((seed) => sources[kind](noise(seed), later)),
    );
    await context.render();
    // What picking keeps must not outlast the change.
    picks();
    for (const change of later) change();
    expectNear(await bakedHeights(surface), expected);
    expectNear(await drawnHeights(surface), expected);
    expectNear(picks(), expected);

    const copy = await savedCopyOf(surface);
    expectNear(await drawnHeights(copy), expected);
    copy.sourceMesh.dispose();

    surface.sourceMesh.clone('clone').createInstance('instance').position.x = 9;
    surface.sourceMesh.dispose();
    await context.render();
    expectNear(picks(9), expected);
  },
);

test('under adaptive density, a bake just after a texture has changed is the one that it settles on', async () => {
  const later = [];
  const surface = await TessellatedMesh.create(strips(), {
    ...everywhere((seed) => sources.textures(noise(seed), later)),
    density: { mode: 'adaptive', errorPixels: 6 },
    maxFactor: 8,
  });
  await context.render();
  for (const change of later) change();
  const atOnce = await bakedHeights(surface);
  await context.render();
  expectNear(atOnce, await bakedHeights(surface));
});

test('once an update with a new texture has settled, picking and saving know its heights', async () => {
  const surface = await TessellatedMesh.create(strips(), { density: fixed(2) });
  // A scene's first texture waits for code to load, and its second does not.
  for (const height of [0.5, 0.75]) {
    await surface.update({ displacement: { map: rawOf(mapOf(2, 2, () => height)), scale: 1 } });
    expect(picks()[0]).toBeCloseTo(height);
    const copy = await savedCopyOf(surface);
    expect(copy.settings.displacement.map.data[0]).toBe(height);
    copy.sourceMesh.dispose();
  }
});

test.each(['URLs', 'textures'])('%s of a slope are clamped by default, as a layer too', async (kind) => {
  const data = new Float32Array(SIZE * SIZE).map((_, i) => (i % SIZE) / (SIZE - 1));
  const map = sources[kind]({ data }, []);
  const displacement = { map, scale: 1, layers: [{ map, scale: 1 }] };
  const surface = await TessellatedMesh.create(strips(), { density: fixed(2), displacement });
  await context.render();
  const { positions } = await surface.read();
  const alongFoot = positions.filter((_, i) => i % 3 === 1 && positions[i - 1] === -1.5);
  expect([...new Set(alongFoot)]).toEqual([0]);
});

test('a texture that is moved as a mask or a tile is warned of', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const moved = Object.assign(rawOf(noise(1)), { uScale: 2 });
  const map = { 1001: rawOf(noise(2)), 1002: moved };
  await TessellatedMesh.create(strips(), { density: fixed(2), displacement: { map, scale: 1, mask: moved } });
  expect(warn.mock.calls.map(([message]) => /(\S+) is a mask or a tile/.exec(message)?.[1])).toEqual([
    'displacement.map[1002]',
    'displacement.mask',
  ]);
  warn.mockRestore();
});

test('a promise, a Blob or a list in the place of a map is told how to load one', async () => {
  const surface = await TessellatedMesh.create(strips(), { density: fixed(2) });
  for (const map of [Promise.resolve(noise(1)), new Blob(['']), ['skin.1001.png']])
    expect(() => surface.update({ displacement: { map, scale: 1 } })).toThrow(
      /^displacement.map is no map.*await loadHeightField/,
    );
});
