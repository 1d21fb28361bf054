import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { ProceduralTexture } from '@babylonjs/core/Materials/Textures/Procedurals/proceduralTexture.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { SceneSerializer } from '@babylonjs/core/Misc/sceneSerializer.js';
import { jest } from '@jest/globals';
import { compileHooks, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { textureOf } from '../support/gpu.js';
import { colorMapOf, fixed, largestDifference, mapOf, tuples } from '../support/meshes.js';

const context = useScene(64, { ownDevice: true });
afterEach(() => jest.restoreAllMocks());

const level = (height) => mapOf(4, 4, () => height);
const raw = ({ width, height, data }, invertY = false) =>
  RawTexture.CreateRTexture(data, width, height, context.scene, false, invertY, Texture.NEAREST_SAMPLINGMODE);
const displaced = (map, more) => ({ displacement: { map, scale: 1, midLevel: 0, ...more } });
const create = (map, settings, mesh = context.ground()) =>
  TessellatedMesh.create(mesh, { density: fixed(2), ...displaced(map), ...settings });
const topOf = async (surface) => Math.max(...tuples((await surface.read()).positions).map(([, y]) => y));
const pickedHeight = () =>
  context.scene.pickWithRay(new Ray(new Vector3(0.1, 50, 0.2), Vector3.Down())).pickedPoint?.y;

/** The labels of the compute passes that `work` records. */
function passesOf(work) {
  const spy = jest.spyOn(GPUCommandEncoder.prototype, 'beginComputePass');
  work();
  const labels = spy.mock.calls.map(([{ label }]) => label);
  spy.mockRestore();
  return labels;
}

/** Its red is `gain` times V. */
function procedural(gain) {
  const fragmentSource = `varying vUV: vec2f;
    uniform gain: f32;
    @fragment fn main(input: FragmentInputs) -> FragmentOutputs {
      fragmentOutputs.color = vec4f(uniforms.gain * input.vUV.y, 0, 0, 1);
    }`;
  const options = { shaderLanguage: ShaderLanguage.WGSL, generateMipMaps: false };
  return new ProceduralTexture('ramp', 64, { fragmentSource }, context.scene, options).setFloat('gain', gain);
}

const slope = (invertY) => {
  const bytes = Uint8Array.from(colorMapOf(32, 32, (u, v) => [255 * (0.3 * u + 0.7 * v), 0, 0, 255]).data);
  return RawTexture.CreateRGBATexture(bytes, 32, 32, context.scene, false, invertY);
};
test.each([
  ['a raw texture', () => slope(false)],
  ['one that is flipped', () => slope(true)],
  ['a procedural texture', () => procedural(1)],
  [
    'one that is scaled, turned, moved and mirrored',
    () =>
      Object.assign(slope(false), {
        uScale: 2,
        vScale: -1.5,
        wAng: 0.5,
        uOffset: 0.2,
        wrapU: Texture.MIRROR_ADDRESSMODE,
        wrapV: Texture.CLAMP_ADDRESSMODE,
      }),
  ],
])('%s is high where a material shows it bright', async (_, make) => {
  const map = make();
  const ground = context.ground();
  Object.assign(ground.material, { emissiveColor: Color3.Black(), emissiveTexture: map });
  context.lookAt([0, 2.6, -0.01], [0, 0, 0]);
  const surface = await create(map, { density: fixed(4), ...displaced(map, { scale: 0.01 }) }, ground);
  const { at } = await context.render();
  const inner = tuples((await surface.read()).positions).filter(([x, , z]) => Math.max(x * x, z * z) < 0.9);
  const heights = inner.map(([, y]) => 100 * y);
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(0.25);
  expect(
    largestDifference(
      heights,
      inner.map((point) => at(point)[0] / 255),
    ),
  ).toBeLessThan(0.05);
});

test('a raw texture is followed in the same frame, then by bounds and picking, and a still one costs nothing', async () => {
  const map = raw(level(0.5));
  const surface = await create(map);
  expect(pickedHeight()).toBeCloseTo(0.5, 5);
  await context.render();
  expect(passesOf(context.frame)).toEqual([]);

  map.update(level(0.8).data);
  context.frame();
  expect(await topOf(surface)).toBeCloseTo(0.8, 5);
  map.update(level(20).data);
  await context.render();
  expect(surface.sourceMesh.getBoundingInfo().maximum.y).toBeCloseTo(20, 5);
  expect(pickedHeight()).toBeCloseTo(20, 4);
  expect(passesOf(context.frame)).toEqual([]);
});

test.each([
  ['the scene', () => context.scene],
  ['the camera', () => context.camera],
])(
  'a render target of %s is followed in the frame that draws it, and when it is resized',
  async (_, owner) => {
    const map = new RenderTargetTexture('target', 8, context.scene);
    Object.assign(map, { renderList: [], clearColor: new Color4(0.2, 0, 0, 1) });
    owner().customRenderTargets.push(map);
    const surface = await create(map);
    await context.render();
    for (const height of [0.4, 0.6, 0.8]) {
      if (height === 0.8) map.resize(16);
      map.clearColor.r = height;
      context.frame();
      expect(await topOf(surface)).toBeCloseTo(height, 5);
      const { at } = await context.pixels();
      expect([at([0.9, height, 0.9])[0], at([0, height - 0.2, -1])[0]]).toEqual([255, 0]);
    }
  },
);

test('a live texture is read once for a batch with instances, which runs once a frame under a moving camera', async () => {
  const map = procedural(0.5);
  const settings = { density: { mode: 'adaptive', errorPixels: 1 }, ...displaced(map, { prefilter: true }) };
  const surfaces = [];
  for (let i = 0; i < 5; i++) surfaces.push(await create(map, settings));
  surfaces[0].sourceMesh.createInstance('instance').position.z = 1;
  await context.render();
  map.setFloat('gain', 1);
  context.camera.position.x += 0.1;
  expect(passesOf(context.frame)).toEqual([
    'texture map',
    'texture pyramid',
    'texture pyramid',
    'tessellation batch',
  ]);
  for (const surface of surfaces) expect(await topOf(surface)).toBeGreaterThan(0.7);
  // Bounds keep their room while it is live, and close in once it rests.
  const top = () => surfaces[1].sourceMesh.getBoundingInfo().maximum.y;
  map.setFloat('gain', 0.5);
  await context.render();
  expect(top()).toBe(1);
  map.refreshRate = 0;
  await context.render();
  expect(top()).toBeCloseTo(0.5, 1);
});

test('invalidate() shows a GPUTexture that was written again, as a map or as a stamp', async () => {
  const { device } = context;
  const write = (texture, { data }) => device.queue.writeTexture({ texture }, data, {}, [1, 1]);
  const [map, picture] = [mapOf(1, 1, () => 1), colorMapOf(1, 1, () => [1, 0, 0, 1])].map((map) =>
    textureOf(device, map),
  );
  const stamped = await create(level(0), { stamp: { map: picture, min: [-2, -2], max: [2, 2], height: 1 } });
  const [surface, other] = [await create(map), await create(map)];
  await context.render();
  write(
    map,
    mapOf(1, 1, () => 3),
  );
  write(
    picture,
    colorMapOf(1, 1, () => [0.75, 0, 0, 1]),
  );
  stamped.invalidate();
  surface.invalidate();
  context.frame();
  expect([await topOf(stamped), await topOf(surface), await topOf(other)]).toEqual([0.5, 3, 3]);
});

test("a hook's texture is followed too, alone and in a batch", async () => {
  const program = await compileHooks(
    context.scene,
    `override maxDisplacement = 5; var own: texture_2d<f32>;
     fn displace(point: Point) -> vec3f { return point.normal * textureAt(own, point.uv).r; }`,
  );
  const textures = [raw(level(1)), raw(level(2))];
  const surfaces = [];
  for (const index of [0, 1, 1, 1, 1])
    surfaces.push(await create(level(0), { hooks: { program, textures: { own: textures[index] } } }));
  await context.render();
  textures[1].update(level(4).data);
  context.frame();
  expect(await Promise.all(surfaces.map(topOf))).toEqual([1, 4, 4, 4, 4]);
});

test('textures serve as a layer, its mask, a group, a tile and a stamp', async () => {
  const [base, upper, mask] = [1, 4, 0.5].map((height) => raw(level(height)));
  const layers = [{ map: upper, scale: 1, midLevel: 0, mask }];
  const picture = RawTexture.CreateRGBATexture(Uint8Array.of(255, 0, 0, 255), 1, 1, context.scene);
  const surfaces = [
    await create(base, displaced(base, { layers })),
    await create(level(0), { groups: [displaced(upper)] }),
    await create({ 1001: upper }),
    await create(base, { stamp: { map: picture, min: [-2, -2], max: [2, 2], height: 2 } }),
  ];
  await context.render();
  expect(await Promise.all(surfaces.map(topOf))).toEqual([3, 4, 4, 3]);
  upper.update(level(6).data);
  picture.update(Uint8Array.of(255, 0, 0, 0));
  context.frame();
  expect(await Promise.all(surfaces.map(topOf))).toEqual([4, 6, 6, 1]);
  await context.render();
  surfaces[1].sourceMesh.isPickable = surfaces[2].sourceMesh.isPickable = false;
  expect(pickedHeight()).toBeCloseTo(4, 5);
});

test('a disposed texture leaves its last heights, which are also what a scene file gets', async () => {
  const map = raw(level(2));
  const surface = await create(map);
  await context.render();
  map.dispose();
  surface.update({ density: fixed(3) });
  await context.render();
  expect([await topOf(surface), pickedHeight()]).toEqual([2, 2]);
  const [{ metadata }] = SceneSerializer.Serialize(context.scene).meshes;
  const saved = Buffer.from(metadata.babylonTessellation.settings.displacement.map.data, 'base64');
  expect(saved).toEqual(Buffer.from(level(2).data.buffer));
});

test('a texture that fails to load rejects with its name, and the mesh keeps its surface', async () => {
  const surface = await create(raw(level(2)));
  const broken = () => new Texture('data:rock.png', context.scene, { buffer: Uint8Array.of(1, 2, 3) });
  // Node decodes no images, so Babylon is told what a browser would tell it.
  jest.spyOn(context.engine, 'createTexture').mockImplementation((url, ...rest) => {
    setTimeout(() => rest[5]('It is no image'), 20);
    return Object.assign(context.engine._createInternalTexture(1, false), { isReady: false });
  });
  const message = /displacement.map, the texture "data:rock.png", could not be loaded. It is no image/;
  await expect(create(broken())).rejects.toThrow(message);
  await expect(surface.update(displaced(broken()))).rejects.toThrow(message);
  const cube = new RawCubeTexture(
    context.scene,
    Array(6).fill(new Uint8Array(4)),
    1,
    Constants.TEXTUREFORMAT_RGBA,
  );
  await expect(create(cube)).rejects.toThrow('is a cube');
  await context.render();
  expect(await topOf(surface)).toBe(2);
});

test('its copies on the GPU go with the last mesh that uses a texture', async () => {
  const made = jest.spyOn(context.device, 'createTexture');
  const map = raw(level(1));
  const settings = { density: { mode: 'adaptive', errorPixels: 1 }, ...displaced(map, { prefilter: true }) };
  const surfaces = [await create(map, settings), await create(map, settings), await create(level(1))];
  await context.render();
  const copies = made.mock.results.map(({ value }) => value).filter(({ label }) => label === 'texture map');
  const destroys = copies.map((texture) => jest.spyOn(texture, 'destroy'));
  const destroyed = () => destroys.map(({ mock }) => mock.calls.length);
  surfaces[0].dispose();
  expect(destroyed()).toEqual([0, 0, 0]);
  surfaces[1].dispose();
  expect(destroyed()).toEqual([1, 1, 1]);
});

test('after a lost device, a Babylon texture is followed again, and a GPUTexture keeps its last heights', async () => {
  const map = raw(level(1));
  const surfaces = [await create(map), await create(textureOf(context.device, level(2)))];
  await context.render();
  await context.loseDevice();
  await context.render();
  expect(await Promise.all(surfaces.map(topOf))).toEqual([1, 2]);
  map.update(level(3).data);
  await context.render();
  expect(await Promise.all(surfaces.map(topOf))).toEqual([3, 2]);
});
