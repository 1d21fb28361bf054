import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import { fixed, largestDifference, lookAt, mapOf, plane, sphere, tuples } from '../support/meshes.js';

const context = useDevice();
const heightsOf = ({ positions }) => tuples(positions).map(([, y]) => y);
const ramps = mapOf(32, 16, (u, v) => u + 2 * v);
const onRamp = (size, at) => Math.min(Math.max(at, 0.5 / size), 1 - 0.5 / size);

describe.each(onBoth(context))('on the %s', (_, run) => {
  test('each axis has its own wrapping', async () => {
    const displacement = {
      map: ramps,
      scale: 1,
      tiling: [4, 3],
      offset: [-2, -1],
      wrap: ['mirror', 'clamp'],
    };
    const result = await run(plane(1), { density: fixed(13), displacement });
    const mirrored = (s) => Math.abs(s - 2 * Math.round(s / 2));
    const expected = tuples(result.uvs, 2).map(
      ([u, v]) => onRamp(32, mirrored(4 * u - 2)) + 2 * onRamp(16, 3 * v - 1),
    );
    expect(largestDifference(heightsOf(result), expected)).toBeLessThan(1e-5);
  });

  test('by default, a slope keeps its own borders', async () => {
    const result = await run(plane(1), { density: fixed(4), displacement: { map: ramps, scale: 1 } });
    const expected = tuples(result.uvs, 2).map(([u, v]) => onRamp(32, u) + 2 * onRamp(16, v));
    expect(largestDifference(heightsOf(result), expected)).toBeLessThan(1e-5);
  });

  test.each([
    [
      'a planet',
      sphere(8, 4),
      { map: mapOf(32, 16, (u, v) => v + Math.sin(2 * Math.PI * u) / 9) },
      ['repeat', 'clamp'],
    ],
    [
      'a map that tiles',
      plane(1),
      { map: mapOf(32, 32, (u, v) => Math.sin(2 * Math.PI * (u + v))) },
      'repeat',
    ],
    ['a map laid twice along V', plane(1), { map: ramps, tiling: [1, 2] }, ['clamp', 'repeat']],
    ['UVs past 1', { ...plane(1), uvs: plane(1).uvs.map((value) => 2 * value) }, { map: ramps }, 'repeat'],
    ['a projection', plane(1), { map: ramps, mapping: 'triplanar' }, 'repeat'],
  ])('the default for %s', async (_, mesh, given, wrap) => {
    const positionsWith = async (wrap) =>
      (await run(mesh, { density: fixed(4), displacement: { ...given, scale: 0.1, wrap } })).positions;
    expect(await positionsWith(undefined)).toEqual(await positionsWith(wrap));
    expect(await positionsWith(undefined)).not.toEqual(await positionsWith('clamp'));
  });
});

test('a mirrored map is its own reflection laid out, in mips and error pyramids too', async () => {
  const at = (u, v) => (u > 0.6 ? Math.sin(40 * u) * Math.sin(9 * v) : u) / 20;
  const settingsWith = (displacement) => ({
    density: { mode: 'adaptive', errorPixels: 1 },
    displacement: { scale: 1, prefilter: true, ...displacement },
  });
  const mirrored = settingsWith({ map: mapOf(32, 32, at), tiling: [2, 1], wrap: ['mirror', 'clamp'] });
  const map = mapOf(64, 32, (u, v) => at(1 - Math.abs(2 * u - 1), v));
  const view = lookAt([0, 1, 1.5], [0, 0, 0]);
  const [gpu, cpu] = [
    await tessellate(context.device, plane(4, 4), mirrored, view),
    tessellateOnCpu(plane(4, 4), mirrored, view),
  ];
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-3);

  const even = (settings) => tessellateOnCpu(plane(2, 2), { ...settings, density: fixed(3) }).positions;
  expect(
    largestDifference(even(mirrored), even(settingsWith({ map, wrap: ['repeat', 'clamp'] }))),
  ).toBeLessThan(1e-6);
  // The rough part of the map lies in the middle, and the reflection's last quarter is as smooth as the first.
  const us = tuples(cpu.uvs, 2).map(([u]) => u);
  expect(us.filter((u) => u > 0.76).length).toBeLessThan(us.filter((u) => u > 0.51 && u < 0.74).length / 2);
});

test.each([[['clamp']], [['clamp', 'edge']], ['edge']])('wrap: %j is refused', (wrap) => {
  const settings = { density: fixed(1), displacement: { map: ramps, scale: 1, wrap } };
  expect(() => tessellateOnCpu(plane(1), settings)).toThrow(/^displacement\.wrap /);
});
