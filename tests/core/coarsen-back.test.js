import { facingShare } from '../../src/core/cpu/facing.ts';
import { createJob } from '../../src/core/cpu/job.ts';
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { prepareMesh } from '../../src/core/mesh/prepare.ts';
import { resolveSettings } from '../../src/core/settings/resolve.ts';
import { useDevice } from '../support/gpu.js';
import * as meshes from '../support/meshes.js';

const { cube, fixed, largestDifference, lookAt, openEdges, randomMap, sphere, torus, triangleCount } = meshes;
const context = useDevice();

const displacement = {
  map: meshes.mapOf(16, 16, (u, v) => Math.sin(19 * u) * Math.sin(13 * v)),
  scale: 0.03,
};
const on = { cull: 'coarsen', coarsenBack: true, displacement };
const view = {
  ...lookAt([1.1, 2.3, 6], [0, 0, 0], 0.8, 300),
  world: [-1.2, 0, 0, 0, 0.2, 1, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 1],
};
const edge = (pixels) => ({ mode: 'edge', pixels });

test.each([
  ['edge length, smoothed', sphere(12, 8), { density: edge(3), smoothing: { method: 'pn', strength: 1 } }],
  ['creases', cube(), { density: fixed(12.3), partitioning: 'fractional_odd' }],
  ['quads', meshes.withQuads(torus(12, 8)), { density: fixed(9.3), partitioning: 'fractional_even' }],
  ['a cage', meshes.withQuads(torus(12, 8)), { density: edge(3), smoothing: { method: 'catmull-clark' } }],
  ['adaptive density', sphere(12, 8), { density: { mode: 'adaptive', errorPixels: 0.2 } }],
  ['adaptive quads', meshes.withQuads(torus(12, 8)), { density: { mode: 'adaptive', errorPixels: 0.2 } }],
  ['splitting', cube(), { density: edge(1.1), maxFactor: 256, partitioning: 'integer' }],
  ['bisection', sphere(8, 6), { density: { mode: 'adaptive', errorPixels: 0.3 }, maxFactor: 256 }],
])('with %s, the back is coarser, closed, and the same on the GPU and the CPU', async (_, mesh, given) => {
  const settings = { ...given, ...on };
  const [gpu, cpu] = [
    await tessellate(context.device, mesh, settings, view),
    tessellateOnCpu(mesh, settings, view),
  ];
  expect([openEdges(gpu), openEdges(cpu)]).toEqual([0, 0]);
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(2e-4);
  const whole = tessellateOnCpu(mesh, { ...settings, coarsenBack: false }, view);
  expect(triangleCount(cpu)).toBeLessThan(0.95 * triangleCount(whole));
});

test('a side that faces the camera keeps all its points, whoever owns its edges', () => {
  const frontOf = (coarsenBack, axis, sign) => {
    const eye = [0.01, 0.02, 0.03].with(axis, 6 * sign);
    const settings = { density: fixed(8), cull: 'coarsen', coarsenBack };
    const { positions } = tessellateOnCpu(cube(), settings, lookAt(eye, [0, 0, 0]));
    return meshes.tuples(positions).filter((point) => point[axis] === sign);
  };
  for (const axis of [0, 1, 2])
    for (const sign of [1, -1]) expect(frontOf(true, axis, sign)).toEqual(frontOf(false, axis, sign));
});

test.each([
  ['without culling', { cull: 'none' }, {}],
  ['for a view that others share', {}, { shared: true }],
  [
    'under an orthographic camera',
    {},
    { projection: [0.2, 0, 0, 0, 0, 0.2, 0, 0, 0, 0, 0.01, 0, 0, 0, 0.5, 1] },
  ],
])('%s, nothing is coarsened', (_, changes, viewChanges) => {
  const result = tessellateOnCpu(
    cube(),
    { density: fixed(4), ...on, ...changes },
    { ...view, ...viewChanges },
  );
  expect(triangleCount(result)).toBe(12 * 24);
});

describe('the share of its factors that a patch keeps', () => {
  const mesh = prepareMesh(sphere(24, 12));
  const sharesAt = (turn, scale) => {
    const given = { density: fixed(8), ...on, displacement: { map: randomMap(4, 4), scale } };
    const eye = [5 * Math.cos(turn), 1, 5 * Math.sin(turn)];
    const job = createJob(mesh, resolveSettings(given, mesh), lookAt(eye, [0, 0, 0]));
    return Array.from({ length: mesh.patchCount }, (_, patch) => facingShare(job, patch));
  };

  test('changes gradually as the camera circles, so fractional patterns do not pop', () => {
    for (let turn = 0; turn < 0.3; turn += 0.005)
      expect(largestDifference(sharesAt(turn, 0), sharesAt(turn + 0.005, 0))).toBeLessThan(0.04);
  });

  test('grows with the relief, which shows from farther behind the outline', () => {
    const [low, high] = [sharesAt(0, 0.02), sharesAt(0, 0.6)];
    expect(high.every((share, patch) => share >= low[patch])).toBe(true);
    expect(high.filter((share, patch) => share > 1.5 * low[patch]).length).toBeGreaterThan(50);
  });
});
