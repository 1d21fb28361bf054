import fc from 'fast-check';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { runOnCpu } from '../../src/core/cpu/report.ts';
import { createJob } from '../../src/core/cpu/job.ts';
import { tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { length, subtract } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import * as meshes from '../support/meshes.js';
import { cracksIn, fractalMap, heightFrom, heightsAt, probeGrid } from '../support/terrain.js';

const { cube, cylinder, largestDifference, lookAt, openEdges, plane, randomMap, sphere, torus, tuples } =
  meshes;
const context = useDevice();
const real = (min, max) => fc.integer({ min: 0, max: 9973 }).map((step) => min + ((max - min) * step) / 9973);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const solids = fc
  .tuple(
    // The last has edges that four triangles share.
    fc.constantFrom(cube(), cylinder(7), sphere(5, 3), torus(5, 4), meshes.merge([cube(), cube()])),
    fc.constantFrom((mesh) => mesh, meshes.unindexed, meshes.withQuads),
  )
  .map(([mesh, change]) => change(mesh));
const anySettings = fc.record({
  density: fc.oneof(
    real(0.5, 4).map((errorPixels) => ({ mode: 'adaptive', errorPixels })),
    real(0, 1).map((evenness) => ({ mode: 'adaptive', errorPixels: 2, evenness })),
    real(0.02, 0.1).map((error) => ({ mode: 'tolerance', error })),
    real(0.2, 1).map((length) => ({ mode: 'length', length })),
    real(3, 20).map((pixels) => ({ mode: 'edge', pixels })),
    real(17, 30).map((factor) => ({ mode: 'distance', factor, minDistance: 1, maxDistance: 4 })),
  ),
  smoothing: maybe(fc.record({ method: fc.constantFrom('phong', 'pn'), strength: real(0, 1) })),
  displacement: maybe(
    fc.record({
      map: fc.nat().map((seed) => randomMap(6, 5, seed)),
      scale: real(-0.2, 0.2),
      prefilter: fc.boolean(),
      mapping: fc.constantFrom('uv', 'uv', 'triplanar'),
      mask: maybe(fc.constant(randomMap(3, 3))),
    }),
  ),
  cull: fc.constantFrom('none', 'coarsen'),
  maxFactor: fc.constantFrom(128, 4096),
  maxTriangles: fc.constantFrom(60, 400, 20_000),
});

test('any solid stays closed and within its budget, and the GPU makes what the CPU does', async () => {
  const eyes = fc.tuple(real(-2, 2), real(-2, 2), real(1.5, 3));
  await fc.assert(
    fc.asyncProperty(solids, anySettings, eyes, async (mesh, settings, eye) => {
      const view = lookAt(eye, [0.5, 0, 0], 0.6, 60);
      const tessellator = await Tessellator.create(context.device, mesh, settings);
      const stats = await runToFullSize(context.device, tessellator, view);
      const gpu = await tessellator.read();
      const cpu = runOnCpu(createJob(tessellator.mesh, tessellator.resolved, view));
      tessellator.dispose();
      expect([openEdges(gpu), openEdges(cpu.result)]).toEqual([0, 0]);
      expect(stats.triangles).toBeLessThanOrEqual(settings.maxTriangles);
      expect([stats.triangles, stats.budget.factorScale]).toEqual([
        cpu.stats.triangles,
        cpu.stats.budget.factorScale,
      ]);
      expect(largestDifference(gpu.indices, cpu.result.indices)).toBe(0);
      // A rank may differ by one, which moves a new vertex by a 64th of its way.
      expect(largestDifference(gpu.positions, cpu.result.positions)).toBeLessThan(5e-3);
    }),
    { seed: 15, numRuns: Number(process.env.RUNS ?? 30), endOnFailure: true },
  );
});

test('length counts the marks of a stamp on the GPU as on the CPU', async () => {
  const stamp = { map: { ...randomMap(4 * 5, 5), width: 5 }, min: [-3, -3], max: [3, 3], height: 0.6 };
  const input = [torus(4, 3), { density: { mode: 'length', length: 0.31 }, stamp }];
  const [gpu, cpu] = [await tessellate(context.device, ...input), tessellateOnCpu(...input)];
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
});

describe.each(onBoth(context))('on the %s, with no view', (_, run) => {
  const displacement = { map: fractalMap(65, 3, 4), scale: 2, wrap: 'clamp' };
  const ground = plane(1, 1, 10);

  test('tolerance keeps every point within its error, and not by a needless margin', async () => {
    const result = await run(ground, { density: { mode: 'tolerance', error: 0.04 }, displacement });
    const [grid, heightAt] = [probeGrid(200, 10), heightFrom(displacement, 10)];
    const worst = Math.max(...heightsAt(result, grid).map((y, i) => Math.abs(y - heightAt(...grid.at(i)))));
    expect([worst <= 0.04, worst > 0.025, cracksIn(result, 10)]).toEqual([true, true, 0]);
  });

  test('length bounds every displaced edge, in object units', async () => {
    const world = [9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 1];
    const { positions, indices } = await run(
      ground,
      { density: { mode: 'length', length: 0.5 }, displacement },
      { world },
    );
    const points = tuples(positions);
    const lengths = tuples(indices).flatMap((corners) =>
      corners.map((corner, k) => length(subtract(points[corner], points[corners[(k + 1) % 3]]))),
    );
    expect([Math.max(...lengths) <= 0.5, Math.max(...lengths) > 0.4]).toEqual([true, true]);
  });
});

test('a budget that binds is nearly filled, however deep the tree that was asked for', () => {
  const spike = meshes.mapOf(512, 512, () => 0);
  spike.data[200 * 512 + 131] = 1;
  for (const map of [spike, fractalMap(65, 3, 4)]) {
    const settings = {
      density: { mode: 'tolerance', error: 1e-6 },
      displacement: { map, scale: 1 },
      maxTriangles: 1500,
    };
    expect(meshes.triangleCount(tessellateOnCpu(plane(1), settings))).toBeGreaterThan(1200);
  }
});
