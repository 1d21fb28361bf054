import { Camera } from '@babylonjs/core/Cameras/camera.js';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { HeightField, setParallax, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { mapOf } from '../support/meshes.js';

const context = useScene(256);
const waves = mapOf(
  128,
  128,
  (u, v) => 0.5 + 0.3 * Math.sin(6 * Math.PI * v) + 0.2 * Math.sin(4 * Math.PI * u),
);
const displacement = { map: waves, scale: 0.6, midLevel: 0.2 };

function textureOf(size, isBright) {
  const pixels = new Uint8Array(4 * size * size).map((_, i) =>
    i % 4 === 3 || isBright((i >> 2) % size, Math.floor((i >> 2) / size)) ? 255 : 0,
  );
  const texture = RawTexture.CreateRGBATexture(pixels, size, size, context.scene);
  return Object.assign(texture, { wrapU: Texture.WRAP_ADDRESSMODE, wrapV: Texture.WRAP_ADDRESSMODE });
}

const materials = {
  standard: (texture) => Object.assign(context.whiteMaterial(), { diffuseTexture: texture }),
  pbr: (texture) =>
    Object.assign(new PBRMaterial('pbr', context.scene), { unlit: true, albedoTexture: texture }),
};

/** A ground with one bright band across it, which fills the view. */
function bandedGround(material = 'standard') {
  context.lookAt([0.9, 2.6, -2.2], [0, 0, 0]);
  context.camera.fov = 0.5;
  const mesh = CreateGround('ground', { width: 6, height: 6, subdivisions: 3 }, context.scene);
  mesh.material = materials[material](textureOf(256, (_, row) => row >= 118 && row < 134));
  return mesh;
}

/** The rows at which the band starts and ends, in several columns. */
async function bandEdges() {
  const { data } = await context.render();
  const { size } = context;
  return [48, 88, 128, 168, 208].flatMap((x) => {
    const column = Array.from({ length: size }, (_, y) => data[4 * (y * size + x)] > 127);
    expect(column).toContain(true);
    return [column.indexOf(true), column.lastIndexOf(true)];
  });
}

/** Returns a function that gives a method's greatest distance, in pixels, from the displaced mesh. */
async function errorsAgainstMesh(mesh, displacement) {
  const real = await TessellatedMesh.create(mesh, { density: { mode: 'fixed', factor: 48 }, displacement });
  const truth = await bandEdges();
  real.dispose();
  return async (method, layers) => {
    setParallax(mesh, method && { method, layers, displacement });
    return Math.max(...(await bandEdges()).map((row, i) => Math.abs(row - truth[i])));
  };
}

test('parallax follows an edit of its height field', async () => {
  const mesh = bandedGround();
  const map = new HeightField({ ...waves, data: waves.data.slice() });
  const edgesWith = (map) => {
    setParallax(mesh, { method: 'occlusion', displacement: { ...displacement, map } });
    return bandEdges();
  };
  const before = await edgesWith(map);
  for (let row = 40; row < 90; row++) map.data.fill(1.2, 128 * row + 20, 128 * row + 70);
  map.changed({ x: 20, y: 40, width: 50, height: 50 });
  const after = await bandEdges();
  expect(after).not.toEqual(before);
  expect(after).toEqual(await edgesWith({ ...waves, data: map.data }));
});

const mapUvs = (mesh, change) => mesh.setVerticesData('uv', mesh.getVerticesData('uv').map(change));

test.each(['standard', 'pbr'])(
  '%s: occlusion finds the band where the displaced mesh has it',
  async (material) => {
    const errorOf = await errorsAgainstMesh(bandedGround(material), displacement);
    const [flat, simple, occlusion] = [await errorOf(), await errorOf('simple'), await errorOf('occlusion')];
    expect(occlusion).toBeLessThanOrEqual(2);
    expect(simple).toBeGreaterThan(occlusion);
    expect(flat).toBeGreaterThan(simple);
    expect(await errorOf('steep', 100)).toBeLessThanOrEqual(2);
    expect(await errorOf('steep', 4)).toBeGreaterThan(await errorOf('occlusion', 4));
    expect(await errorOf()).toBe(flat);
  },
);

test.each(
  [
    ['mirrored U', (mesh) => mapUvs(mesh, (value, i) => (i % 2 ? value : 1 - value))],
    ['mirrored V', (mesh) => mapUvs(mesh, (value, i) => (i % 2 ? 1 - value : value))],
    ['an uneven, mirroring scale', (mesh) => mesh.scaling.set(-1.4, 0.7, 1.2)],
    [
      'a shifted, tiled texture',
      ({ material }) => Object.assign(material.diffuseTexture, { vScale: 0.5, vOffset: 0.25 }),
    ],
    ['a bump texture', ({ material }) => void (material.bumpTexture = textureOf(2, () => true))],
    ['a negative scale', () => {}, { scale: -0.4 }],
    ['a repeated map', (mesh) => mapUvs(mesh, (value) => value + 1)],
    ['a clamped map', (mesh) => mapUvs(mesh, (value, i) => (i % 2 ? value : value + 1)), { wrap: 'clamp' }],
    [
      'a view from behind',
      ({ material }) => {
        material.backFaceCulling = false;
        context.lookAt([0.9, -2.6, -2.2], [0, 0, 0]);
      },
    ],
    [
      'an orthographic camera',
      () =>
        Object.assign(context.camera, {
          mode: Camera.ORTHOGRAPHIC_CAMERA,
          orthoLeft: -1,
          orthoRight: 1,
          orthoBottom: -1,
          orthoTop: 1,
        }),
    ],
  ].map(([name, change, relief]) => ({ name, change, relief })),
)('occlusion stays right with $name', async ({ change, relief }) => {
  const mesh = bandedGround();
  change(mesh);
  const errorOf = await errorsAgainstMesh(mesh, { ...displacement, ...relief });
  expect(await errorOf()).toBeGreaterThan(8);
  expect(await errorOf('occlusion')).toBeLessThanOrEqual(2);
});

test('occlusion stays right in a right-handed scene', async () => {
  context.scene.useRightHandedSystem = true;
  // A camera keeps the handedness that it was made in.
  context.scene.activeCamera = context.camera = new FreeCamera('right-handed', Vector3.Zero(), context.scene);
  const errorOf = await errorsAgainstMesh(bandedGround('pbr'), displacement);
  expect(await errorOf()).toBeGreaterThan(8);
  expect(await errorOf('occlusion')).toBeLessThanOrEqual(2);
});

test('meshes that share a material keep their own settings, and a change compiles nothing', async () => {
  const mesh = bandedGround();
  const errorOf = await errorsAgainstMesh(mesh, displacement);
  // Drawn first, out of sight.
  const other = CreateGround('other', {}, context.scene);
  Object.assign(other, { material: mesh.material, alwaysSelectAsActiveMesh: true }).position.x = 50;
  context.scene.meshes.reverse();
  setParallax(other, { method: 'simple', displacement: { map: mapOf(1, 1, () => 1), scale: -1 } });
  expect(await errorOf('occlusion')).toBeLessThanOrEqual(2);

  const { effect } = mesh.subMeshes[0];
  expect(await errorOf('steep', 2)).toBeGreaterThan(2);
  expect(mesh.subMeshes[0].effect).toBe(effect);
  setParallax(other, undefined);
  expect(await errorOf('occlusion')).toBeLessThanOrEqual(2);
  expect(other.subMeshes[0].effect.fragmentSourceCode).not.toContain('sampleShifted');
});

test.each(
  [
    [PBRMaterial, ['albedo', 'bump', 'metallic', 'ambient', 'emissive', 'opacity', 'lightmap']],
    [StandardMaterial, ['diffuse', 'bump', 'ambient', 'emissive', 'opacity', 'lightmap']],
  ].map(([type, slots]) => ({ type, slots })),
)('every lookup in the shader of $type.name is replaced', async ({ type, slots }) => {
  const mesh = Object.assign(bandedGround(), { material: new type('material', context.scene) });
  for (const slot of slots) mesh.material[`${slot}Texture`] = textureOf(2, () => true);
  setParallax(mesh, { method: 'occlusion', displacement });
  await context.render();
  const source = mesh.subMeshes[0].effect.fragmentSourceCode;
  expect(source.match(/sampleShifted\(\w+Sampler,/g).length).toBeGreaterThanOrEqual(slots.length);
  expect(source).not.toMatch(/\+\s*uvOffset/);
});

test('textures stay sharp where one bump hides another, and grazing rays stay near', async () => {
  const mesh = bandedGround();
  // Magnified, it is black or white. Any coarser mip level is grey.
  const checks = textureOf(2, (x, y) => x === y);
  checks.updateSamplingMode(Texture.NEAREST_NEAREST_MIPNEAREST);
  mesh.material.diffuseTexture = Object.assign(checks, { uScale: 16, vScale: 16 });
  const steps = mapOf(64, 64, (u, v) => Math.floor(12 * v) % 2);
  setParallax(mesh, { method: 'occlusion', displacement: { map: steps, scale: 0.5 } });
  expect((await context.render()).data.filter((value) => value > 20 && value < 235)).toHaveLength(0);

  // At two degrees, a true ray would pass 3 units on. The ground is bright to 1.2 on either side of its middle.
  mesh.material.diffuseTexture = textureOf(10, (_, row) => row >= 3 && row < 7);
  context.lookAt([0, 0.12, -3.5], [0, 0, 0]);
  context.camera.fov = 0.1;
  setParallax(mesh, { method: 'occlusion', displacement: { map: mapOf(1, 1, () => 1), scale: 0.1 } });
  const picture = await context.render();
  expect(picture.at([0, 0, 0.5])[0]).toBeGreaterThan(200);
  expect(picture.at([0, 0, -1])[0]).toBeLessThan(50);
});

test('bad input is refused with its field, and changes nothing', async () => {
  const mesh = bandedGround();
  setParallax(mesh, { method: 'occlusion', displacement });
  const before = await bandEdges();
  expect(() => setParallax(mesh, { method: 'cone', displacement })).toThrow(/method is "cone"/);
  expect(() => setParallax(mesh, { method: 'steep', layers: 101, displacement })).toThrow(/layers is 101/);
  expect(() => setParallax(mesh, { method: 'steep' })).toThrow(/displacement is undefined/);
  expect(await bandEdges()).toEqual(before);

  const bare = CreateGround('bare', {}, context.scene);
  expect(() => setParallax(bare, { method: 'simple', displacement })).toThrow(/Give it a PBRMaterial/);
  bare.removeVerticesData('uv');
  expect(() => setParallax(bare, { method: 'simple', displacement })).toThrow(/has no UVs/);
});
