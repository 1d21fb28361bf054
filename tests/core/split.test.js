import { compileHooks, tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { length, subtract } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  fixed,
  largestDifference,
  lookAt,
  openEdges,
  plane,
  randomMap,
  sphere,
  triangleCount,
  tuples,
} from '../support/meshes.js';
import { cracksIn, fractalMap, largestJump } from '../support/terrain.js';

const context = useDevice();
const eye = [3, 1, 7];
/** Its k is 1. */
const view = lookAt(eye, [3, 0, -30], 2 * Math.atan(0.5));
const ground = plane(1, 1, 200);
const near = { density: { mode: 'edge', pixels: 32 }, maxFactor: 65_536 };

async function statisticsOf(settings) {
  const tessellator = await Tessellator.create(context.device, ground, settings);
  const stats = await runToFullSize(context.device, tessellator, view);
  const result = await tessellator.read();
  tessellator.dispose();
  return { ...stats, result };
}

function longestEdge({ positions, indices }) {
  const points = tuples(positions).map((point) => subtract(point, eye));
  return indices.reduce((longest, index, i) => {
    const [a, b] = [points[index], points[indices[i - (i % 3) + ((i + 1) % 3)]]];
    const away = length(a.map((value, k) => (value + b[k]) / 2));
    return Math.max(longest, (length(subtract(a, b)) * 1080) / away);
  }, 0);
}

describe.each(onBoth(context))('on the %s', (_, run) => {
  test('two triangles 200 m wide, seen from 1 m, become short edges with no crack', async () => {
    const result = await run(ground, near, view);
    expect(cracksIn(result, 200)).toBe(0);
    expect(longestEdge(result)).toBeLessThanOrEqual(96);
    expect(triangleCount(result)).toBeLessThanOrEqual(400_000);
    expect(longestEdge(await run(ground, { ...near, maxFactor: 64 }, view))).toBeGreaterThan(1000);
  });

  test('a fixed factor of 256 cuts each edge into 256, and one of 64 is not split', async () => {
    const { positions } = await run(plane(1), { density: fixed(256), maxFactor: 256 });
    const along = tuples(positions).flatMap(([x, , z]) => (z === -0.5 ? Math.round(1024 * (x + 0.5)) : []));
    expect(along.sort((a, b) => a - b)).toEqual(Array.from({ length: 257 }, (_, i) => 4 * i));
    const [capped, free] = [64, 4096].map((maxFactor) => ({ density: fixed(64), maxFactor }));
    expect((await run(plane(1), free)).indices).toEqual((await run(plane(1), capped)).indices);
  });

  test('pieces keep their group and their attributes', async () => {
    const mesh = { ...plane(1), groupSizes: [1, 1] };
    const result = await run({ ...mesh, uvs2: mesh.uvs }, { density: fixed(100), maxFactor: 128 });
    const points = tuples(result.positions);
    const sides = tuples(result.indices).map((corners) =>
      Math.sign(corners.reduce((sum, corner) => sum + points[corner][0] + points[corner][2], 0)),
    );
    expect([sides.lastIndexOf(-1) + 1, sides.indexOf(1)]).toEqual(new Array(2).fill(result.groupSizes[0]));
    const uvs = points.flatMap(([x, , z]) => [x + 0.5, z + 0.5]);
    for (const made of [result.uvs, result.uvs2]) expect(largestDifference(made, uvs)).toBeLessThan(1e-6);
  });
});

test('the GPU splits as the CPU does', async () => {
  const settings = {
    ...near,
    density: { mode: 'edge', pixels: 90 },
    displacement: { map: fractalMap(64, 4, 3), scale: 1, prefilter: true },
    cull: 'coarsen',
  };
  const [gpu, cpu] = [
    await tessellate(context.device, ground, settings, view),
    tessellateOnCpu(ground, settings, view),
  ];
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-3);
});

test('culling drops pieces of a patch that is partly in view', async () => {
  const [whole, culled] = [await statisticsOf(near), await statisticsOf({ ...near, cull: 'drop' })];
  expect(whole.split).toEqual({ inputPatches: 2, exhausted: false });
  expect(culled.patches.culled).toBeGreaterThan(10);
  expect(culled.triangles).toBeLessThan(whole.triangles / 2);
  const inView = ({ result }) =>
    tuples(result.positions).filter(([x, , z]) => z < 4 && Math.abs(x - 3) < 0.45 * (7 - z));
  expect(inView(whole).length).toBeGreaterThan(5000);
  expect(inView(culled).length / inView(whole).length).toBeCloseTo(1, 2);
});

test.each([2, 300, 20_000])('a budget of %i holds, with no crack', async (maxTriangles) => {
  const { triangles, result } = await statisticsOf({ ...near, maxTriangles });
  expect([triangles <= maxTriangles, triangles >= maxTriangles / 2, cracksIn(result, 200)]).toEqual([
    true,
    true,
    0,
  ]);
});

test('a hook may ask for any factor, one way along an edge, and opens no crack', async () => {
  const program = await compileHooks(
    context.device,
    'fn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return select(3, 1e30, a.position.x > b.position.x); }',
  );
  const result = await tessellate(
    context.device,
    sphere(5, 3),
    {
      density: fixed(2),
      hooks: { program },
      displacement: { map: randomMap(9, 9), scale: 0.1 },
      maxFactor: 200,
      maxTriangles: 100_000,
    },
    {},
  );
  expect([openEdges(result), triangleCount(result) > 30_000, triangleCount(result) <= 100_000]).toEqual([
    0,
    true,
    true,
  ]);
});

describe('over a dolly in steps of 1%, through splits', () => {
  const map = fractalMap(512, 8, 6);
  const jumpOf = (density, rest, prefilter = false) =>
    largestJump(
      context.device,
      ground,
      { density, maxFactor: 512, displacement: { map, scale: 20, prefilter }, ...rest },
      150,
    );

  test.each([
    [{ mode: 'edge', pixels: 16 }, true],
    [{ mode: 'edge', pixels: 16 }, false],
    [{ mode: 'distance', factor: 100, minDistance: 0, maxDistance: 100 }, false],
    [{ mode: 'adaptive', errorPixels: 3 }, false],
  ])('%j with prefilter %s jumps by less than half a pixel', async (density, prefilter) => {
    const { pixels, pieceCounts } = await jumpOf(density, {}, prefilter);
    expect(pieceCounts.size).toBeGreaterThan(3);
    expect(pixels).toBeLessThan(0.5);
  });

  test('integer partitioning jumps further, which shows that the probes can see it', async () => {
    expect((await jumpOf({ mode: 'edge', pixels: 16 }, { partitioning: 'integer' })).pixels).toBeGreaterThan(
      1.2,
    );
  });
});
