import { jest } from '@jest/globals';
import { TextureMap } from '../../src/core/gpu/textures/texture-map.ts';
import { levelsOf } from '../../src/core/gpu/height-texture.ts';
import { errorPyramidOf } from '../../src/core/heightfield/error-pyramid.ts';
import { mipsOf } from '../../src/core/heightfield/mips.ts';
import { heightRange } from '../../src/core/heightfield/range.ts';
import { tilesOf } from '../../src/core/heightfield/wrap.ts';
import { compileHooks, tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { submit, textureOf, useDevice } from '../support/gpu.js';
import {
  colorMapOf,
  fixed,
  largestDifference,
  lookAt,
  mapOf,
  plane,
  randomMap,
  seededRandom,
} from '../support/meshes.js';

const context = useDevice();
afterEach(() => jest.restoreAllMocks());
const ground = plane(2, 2, 2);
const heightsOf = ({ positions }) => positions.filter((_, i) => i % 3 === 1);

async function levelOf(texture, mipLevel, { width, height, data }) {
  const { device } = context;
  const bytesPerRow = 256 * Math.ceil(data.length / height / 64);
  // COPY_DST and MAP_READ.
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage: 9 });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture, mipLevel }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(1);
  const [rows, length] = [new Float32Array(buffer.getMappedRange()), data.length / height];
  return data.map((_, i) => rows[(Math.floor(i / length) * bytesPerRow) / 4 + (i % length)]);
}

const random = seededRandom(5);
test.each([
  ['a square', randomMap(32, 32), ['repeat', 'repeat']],
  ['odd sides', mapOf(37, 11, (u) => 4 * u - 9 + 0.1 * random()), ['clamp', 'mirror']],
  ['more texels than cells', mapOf(530, 9, (u, v) => v + 0.1 * random()), ['mirror', 'clamp']],
  ['one column', randomMap(1, 5), ['clamp', 'repeat']],
  ['one texel', randomMap(1, 1), ['repeat', 'clamp']],
  ['vectors', colorMapOf(13, 20, () => [random(), 2 * random(), -random(), 1]), ['repeat', 'mirror']],
])("with %s, the GPU's mips, error pyramid, range and tiling are the CPU's", async (_, map, wraps) => {
  const { device } = context;
  const channels = map.data.length / (map.width * map.height);
  const texture = textureOf(device, map);
  const own = new TextureMap(device, texture, channels, 'map');
  const pairs = [
    [own.mips.lease(), mipsOf(map)],
    [own.errors(wraps).lease(), errorPyramidOf(map, wraps)],
  ];
  const encoder = device.createCommandEncoder();
  own.copy(encoder, texture);
  own.encodePyramids(encoder);
  device.queue.submit([encoder.finish()]);
  await Promise.all([own.measure(), own.read()]);
  own.tighten();
  expect([own.range, own.tiles, own.lastRead()]).toEqual([
    heightRange(map, 'map', channels),
    tilesOf(map),
    map,
  ]);
  for (const [lease, pyramid] of pairs) {
    expect(lease.resource.mipLevelCount).toBe(levelsOf(pyramid).length);
    for (const [index, level] of levelsOf(pyramid).entries())
      expect(largestDifference(await levelOf(lease.resource, index, level), level.data)).toBeLessThan(1e-5);
    lease.release();
  }
  own.destroy();
});

test.each([
  ['r8unorm', Uint8Array.of(51), 0.2],
  ['rgba8unorm-srgb', Uint8Array.of(51, 0, 0, 9), 0.2],
  ['bgra8unorm', Uint8Array.of(0, 0, 51, 9), 0.2],
  ['r8snorm', Int8Array.of(-127), -1],
  ['rg16float', Uint16Array.of(0x4200, 0), 3],
  ['r16uint', Uint16Array.of(13_107), 0.2],
  ['r16sint', Int16Array.of(-400), -400],
  ['r32uint', Uint32Array.of(70_000), 70_000],
  ['depth16unorm', Uint16Array.of(13_107), 0.2],
])('a texture in %s gives its stored value', async (format, data, height) => {
  const map = textureOf(context.device, { width: 1, height: 1, data }, format);
  const tessellator = await Tessellator.create(context.device, ground, {
    density: fixed(1),
    displacement: { map, scale: 1, midLevel: 0 },
  });
  expect(tessellator.bounds().max[1]).toBeCloseTo(height, 5);
  await submit(context.device, tessellator);
  expect(heightsOf(await tessellator.read())[0]).toBeCloseTo(height, 5);
  tessellator.dispose();
});

const hills = mapOf(48, 40, (u, v) => 3 + Math.sin(9 * u * v) + (u > 0.7));
test.each([
  ['a tiling map and its default wrap', { density: fixed(9) }, { map: randomMap(16, 16) }],
  ['prefiltering', { density: { mode: 'edge', pixels: 30 }, cull: 'drop' }, { map: hills, prefilter: true }],
  [
    'adaptive density, splitting and a mask',
    { density: { mode: 'adaptive', errorPixels: 2 }, maxFactor: 256, cull: 'drop' },
    { map: hills, mask: mapOf(8, 8, (u) => u), wrap: 'mirror', tiling: [2, 1] },
  ],
  ['a flat base', { density: fixed(5) }, { map: hills, flatBelow: -0.5 }],
  [
    'vectors',
    { density: fixed(5) },
    { map: colorMapOf(4, 4, (u, v) => [u, v, u * v, 1]), vectors: 'object' },
  ],
])('with %s, a texture makes the mesh that its values make', async (_, settings, given) => {
  const { device } = context;
  const view = lookAt([0, 2, 2], [0, 0.5, 0], 0.8, 400);
  const run = (changes) =>
    tessellate(device, ground, { ...settings, displacement: { scale: 0.2, ...given, ...changes } }, view);
  const plain = await run();
  const result = await run({
    map: textureOf(device, given.map),
    mask: given.mask && textureOf(device, given.mask),
  });
  expect(plain.indices.length).toBeGreaterThan(300);
  expect(result.indices).toEqual(plain.indices);
  expect(largestDifference(result.positions, plain.positions)).toBeLessThan(1e-4);
});

test('each encode reads the texture as that encoder leaves it, once for all tessellators, and bounds follow', async () => {
  const { device } = context;
  const [map, next] = [1, 7].map((height) =>
    textureOf(
      device,
      mapOf(4, 4, () => height),
    ),
  );
  const settings = { density: fixed(2), displacement: { map, scale: 1, midLevel: 0, prefilter: true } };
  const both = [
    await Tessellator.create(device, ground, settings),
    await Tessellator.create(device, ground, settings),
  ];
  await submit(device, both[0]);
  const encoder = device.createCommandEncoder();
  const passes = jest.spyOn(encoder, 'beginComputePass');
  encoder.copyTextureToTexture({ texture: next }, { texture: map }, [4, 4]);
  for (const tessellator of both) tessellator.encode(encoder);
  device.queue.submit([encoder.finish()]);
  expect(passes.mock.calls.map(([{ label }]) => label)).toEqual([
    'texture map',
    'texture pyramid',
    'tessellation',
    'tessellation',
  ]);
  for (const tessellator of both) {
    expect(Math.min(...heightsOf(await tessellator.read()))).toBeCloseTo(7, 5);
    expect(tessellator.bounds().max[1]).toBe(7);
    tessellator.dispose();
  }
});

test('values that are not finite count as 0, with a warning', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const map = textureOf(context.device, { width: 3, height: 1, data: Float32Array.of(NaN, 2, Infinity) });
  const result = await tessellate(context.device, ground, {
    density: fixed(2),
    displacement: { map, scale: 1, midLevel: 0 },
  });
  expect([Math.min(...heightsOf(result)), Math.max(...heightsOf(result))]).toEqual([0, 2]);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('NaN'));
});

test('a texture that cannot be read is refused, and changes nothing', async () => {
  const { device } = context;
  const settingsWith = (map) => ({ density: fixed(1), displacement: { map, scale: 1, midLevel: 0 } });
  const good = textureOf(
    device,
    mapOf(1, 1, () => 2),
  );
  const tessellator = await Tessellator.create(device, ground, settingsWith(good));
  for (const [descriptor, message] of [
    [{ size: [4, 4, 6] }, 'displacement.map is a cube'],
    [{ usage: 2 }, 'TEXTURE_BINDING'],
    [{ sampleCount: 4, usage: 20 }, 'multisampled'],
  ]) {
    const map = device.createTexture({ size: [4, 4], format: 'rgba8unorm', usage: 4, ...descriptor });
    expect(() => tessellator.update(settingsWith(map))).toThrow(message);
  }
  await submit(device, tessellator);
  expect(heightsOf(await tessellator.read())[0]).toBe(2);
  tessellator.dispose();
  expect(() => tessellateOnCpu(ground, settingsWith(good))).toThrow('displacement.map is a texture');
});

describe("a hook's own textures", () => {
  const source = `override maxDisplacement = 9;
    var bumps: texture_2d<f32>;
    var tint : texture_2d< f32 > ;
    fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return 4 * textureLoad(tint, vec2u(0), 0).b; }
    fn displace(point: Point) -> vec3f { return vec3f(0, textureAt(bumps, 2 * point.uv).r + textureAt(tint, point.uv).g, 0); }`;

  test('can be textures or arrays, and are blended and repeated as a map is', async () => {
    const { device } = context;
    const program = await compileHooks(device, source);
    const [bumps, tint] = [randomMap(5, 3), colorMapOf(1, 1, () => [0, 2, 1, 1])];
    const expected = tessellateOnCpu(ground, {
      density: fixed(4),
      displacement: { map: bumps, scale: 1, midLevel: -2, tiling: [2, 2], wrap: 'repeat' },
    });
    for (const textures of [
      { bumps, tint: textureOf(device, tint) },
      { bumps: textureOf(device, bumps), tint },
    ]) {
      const result = await tessellate(device, ground, { density: fixed(1), hooks: { program, textures } });
      expect(largestDifference(result.positions, expected.positions)).toBeLessThan(1e-5);
    }
    const run = (textures) => tessellate(device, ground, { density: fixed(1), hooks: { program, textures } });
    await expect(run({ bumps })).rejects.toThrow('hooks.textures.tint is undefined');
    await expect(run({ bumps, tint, tnit: tint })).rejects.toThrow('hooks.textures.tnit is not a setting');
  });

  test.each([
    ['\nvar a: sampler;', /^Line 2.*texture_2d<f32>/],
    ['var a: texture_3d<f32>;', /texture_2d<f32>/],
    [[...'abcde'].map((name) => `var ${name}: texture_2d<f32>;`).join('\n'), /^Line 5.*at most 4/],
  ])('%j is refused', (code, message) => expect(compileHooks(context.device, code)).rejects.toThrow(message));
});
