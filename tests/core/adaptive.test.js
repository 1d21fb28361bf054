import { compileHooks, tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  colorMapOf,
  lookAt,
  mapOf,
  plane,
  randomMap,
  sphere,
  triangleCount,
  tuples,
} from '../support/meshes.js';
import { cracksIn, fractal, heightFrom, heightsAt, measuredError, probeGrid } from '../support/terrain.js';

const context = useDevice();
const eye = [1, 5, 9];
const view = lookAt(eye, [0, 0, 0], 0.8, 720);
const ground = plane(1, 1, 10);
const adaptive = { density: { mode: 'adaptive', errorPixels: 1 }, maxFactor: 4096 };
const relief = (map, scale) => ({ map, scale, wrap: 'clamp' });
const errorOf = (result, displacement, grid = probeGrid(300, 10)) =>
  measuredError(result, grid, heightFrom(displacement, 10), view, eye);

test('on a map that is seven-eighths flat, it keeps its error with a third of the triangles of edge mode', async () => {
  const rocks = fractal(8, 4);
  const rise = (t, end) => Math.sin((Math.PI / 2) * Math.max(Math.min(20 * t, 20 * (end - t), 1), 0)) ** 2;
  const map = mapOf(256, 256, (u, v) => rocks(u, v) * rise(u, 0.25) * rise(v, 0.5));
  expect(map.data.filter((height) => height === 0).length / map.data.length).toBe(7 / 8);
  const displacement = relief(map, 1);
  const run = (settings) =>
    tessellate(context.device, ground, { ...adaptive, ...settings, displacement }, view);

  const result = await run({});
  const error = errorOf(result, displacement);
  expect([error <= 1.25, cracksIn(result, 10)]).toEqual([true, 0]);

  // Edge mode is still worse with three times the triangles, so it needs more than that.
  const even = await run({ density: { mode: 'edge', pixels: 7 } });
  expect(triangleCount(even)).toBeGreaterThan(3 * triangleCount(result));
  expect(errorOf(even, displacement)).toBeGreaterThan(error);
});

describe.each(onBoth(context))('on the %s', (_, run) => {
  test('flat ground stays as it is, at any height', async () => {
    expect(triangleCount(await run(ground, adaptive, view))).toBe(2);
    const displacement = relief(
      mapOf(64, 64, () => 0.5),
      3,
    );
    expect(triangleCount(await run(ground, { ...adaptive, displacement }, view))).toBe(2);
  });

  test.each([
    ['a bowl', (u, v) => 8 * ((u - 0.5) ** 2 + (v - 0.5) ** 2)],
    ['waves', (u, v) => 0.2 * Math.sin(25 * u) * Math.sin(31 * v)],
    ['a step', (u, v) => (Math.hypot(u - 0.4, v - 0.5) < 0.1 ? 0.1 : 0), probeGrid(300, 2.4, [-1, 0])],
  ])('on %s, the error is kept, and not by a needless margin', async (_, heightAt, grid = undefined) => {
    const displacement = relief(mapOf(256, 256, heightAt), 1);
    const error = errorOf(await run(ground, { ...adaptive, displacement }, view), displacement, grid);
    expect(error).toBeLessThanOrEqual(1);
    expect(error).toBeGreaterThan(0.15);
  });

  test('a spike of one texel, in the middle of a patch, is not missed', async () => {
    const map = mapOf(256, 256, () => 0);
    map.data[84 * 256 + 76] = 1;
    const displacement = relief(map, 0.3);
    const result = await run(ground, { ...adaptive, displacement }, view);
    const grid = probeGrid(100, 0.1, [-2.01, -1.7]);
    expect(Math.max(...heightsAt(result, grid))).toBeGreaterThan(0.27);
    expect(errorOf(result, displacement, grid)).toBeLessThanOrEqual(1);
    expect(triangleCount(result)).toBeLessThan(40_000);
  });

  test('a prefiltered map is cut no finer than the error, however rough it is', async () => {
    const displacement = { ...relief(randomMap(512, 512), 0.2), prefilter: true };
    const density = { mode: 'adaptive', errorPixels: 12 };
    const [rough, even] = [
      await run(ground, { ...adaptive, density, displacement }, view),
      await run(ground, { ...adaptive, density: { mode: 'edge', pixels: 12 }, displacement }, view),
    ].map(triangleCount);
    expect([rough > even / 2, rough < 1.5 * even]).toEqual([true, true]);
  });

  test('smoothing alone is cut until it is within the error', async () => {
    const settings = { smoothing: { method: 'pn', strength: 1 } };
    const volume = ({ positions, indices }) => {
      const points = tuples(positions);
      return tuples(indices).reduce((sum, corners) => {
        const [[a, b, c], [d, e, f], [g, h, i]] = corners.map((corner) => points[corner]);
        return sum + (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)) / 6;
      }, 0);
    };
    const fine = volume(await run(sphere(6, 4), { ...settings, density: { mode: 'fixed', factor: 48 } }));
    const result = await run(sphere(6, 4), { ...settings, ...adaptive }, view);
    // The volume that is lost, over the area, is the mean distance. A pixel is 0.011 there.
    const meanPixels = Math.abs(fine - volume(result)) / (4 * Math.PI) / 0.011;
    expect([meanPixels < 0.7, meanPixels > 0.1]).toEqual([true, true]);
  });

  test('a track keeps its shape, while the ground around it stays coarse', async () => {
    const depth = (u, v) => Math.exp(-((Math.hypot(u - 0.3, v - 0.6) / 0.02) ** 2));
    const map = colorMapOf(256, 256, (u, v) => [0, 0, 0, depth(u, v)]);
    const stamp = { map, min: [-5, -5], max: [5, 5], height: 0.2 };
    const result = await run(ground, { ...adaptive, stamp }, view);
    expect(
      errorOf(result, relief(mapOf(256, 256, depth), -0.2), probeGrid(100, 1.5, [-2, 1])),
    ).toBeLessThanOrEqual(1);
    expect(tuples(result.positions).filter(([x]) => x > 1).length).toBeLessThan(100);
  });
});

describe('evenness', () => {
  const gentle = (maxFactor, evenness, height = 0.02) => ({
    maxFactor,
    density: { mode: 'adaptive', errorPixels: 4, evenness },
    displacement: relief(randomMap(4, 4), height),
  });
  const count = (...choices) => triangleCount(tessellateOnCpu(ground, gentle(...choices), view));

  test.each([64, 1024])('cuts gentle ground finer and leaves flat ground, up to a factor of %i', (factor) => {
    const [plain, none, half, full] = [undefined, 0, 0.5, 1].map((evenness) => count(factor, evenness));
    expect([none, half > 2 * plain, full > 2 * half]).toEqual([plain, true, true]);
    expect(count(factor, 0.5, 0)).toBe(count(factor, 0, 0));
    expect(() => count(factor, 2)).toThrow(/density\.evenness/);
  });

  test('gives the GPU as many triangles without splitting', async () => {
    expect(triangleCount(await tessellate(context.device, ground, gentle(64, 0.5), view))).toBe(
      count(64, 0.5),
    );
  });
});

test("without bisection, a hook's ripples are cut finer than its level ground", async () => {
  const program = await compileHooks(
    context.device,
    `override maxDisplacement = 0.1;
    fn displace(point: Point) -> vec3f { return point.normal * 0.1 * sin(13 * max(point.position.x - 1.3, 0)); }`,
  );
  const settings = { density: { mode: 'adaptive', errorPixels: 2 }, hooks: { program } };
  const { positions } = await tessellate(
    context.device,
    plane(8, 8, 10),
    settings,
    lookAt([0, 9, 9], [0, 0, 0], 0.8, 720),
  );
  const [level, rippled] = [-1, 1].map((side) => tuples(positions).filter(([x]) => side * x > 1.3).length);
  expect(rippled).toBeGreaterThan(4 * level);
});

test('without bisection, coarsening spares the relief just outside the view, whose shadows fall into it', async () => {
  const street = plane(24, 24, 12);
  const above = lookAt([0, 4, 0.5], [0, 0, 0], 0.6, 60);
  const settings = { density: adaptive.density, displacement: relief(randomMap(64, 64), 0.4) };
  const culled = (cull) => ({ ...settings, cull });
  const count = (cull) => triangleCount(tessellateOnCpu(street, culled(cull), above));
  const [dropped, coarsened, whole] = ['drop', 'coarsen', 'none'].map(count);
  // Each of the street's own triangles would be left as one.
  expect(coarsened - 2 * 24 * 24).toBeGreaterThan(1.3 * dropped);
  expect(coarsened).toBeLessThan(whole / 2);
  expect(triangleCount(await tessellate(context.device, street, culled('coarsen'), above))).toBe(coarsened);
});
