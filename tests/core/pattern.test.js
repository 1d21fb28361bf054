import { readFileSync } from 'node:fs';
import { patternSettings, unitPatch, unmatchedTriangles } from '../../src/bench/pattern-check.ts';
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { cross, dot, subtract } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import { largestDifference, seededRandom, triangleCount, tuples } from '../support/meshes.js';

const context = useDevice();
const cases = readFileSync('tests/fixtures/triangle-patterns.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe.each(onBoth(context))('on the %s', (_, run) => {
  test("all 171 patterns match the hardware's, triangle for triangle", async () => {
    expect(cases).toHaveLength(171);
    const wrong = [];
    for (const pattern of cases) {
      const result = await run(unitPatch, patternSettings(pattern));
      if (triangleCount(result) !== pattern.count || unmatchedTriangles(pattern, result) > 0) {
        wrong.push([pattern.partitioning, ...pattern.edges, pattern.inside].join());
      }
    }
    expect(wrong).toEqual([]);
  });

  test("triangles keep the patch's winding and cover it once", async () => {
    const { positions, indices } = await run(
      unitPatch,
      patternSettings({ partitioning: 'fractional_even', edges: [3.3, 17, 64], inside: 9.1 }),
    );
    const points = tuples(positions);
    const areas = tuples(indices).map(
      ([a, b, c]) =>
        dot(cross(subtract(points[b], points[a]), subtract(points[c], points[a])), [1, 1, 1]) / 3,
    );
    expect(Math.min(...areas)).toBeGreaterThan(0);
    expect(areas.reduce((sum, area) => sum + area)).toBeCloseTo(1, 5);
  });
});

test('the comparison notices a pattern that is nearly right', () => {
  const pattern = cases.find(
    ({ partitioning, inside }) => partitioning === 'fractional_odd' && inside > 4 && inside % 1 > 0,
  );
  const nearly = tessellateOnCpu(unitPatch, patternSettings({ ...pattern, inside: pattern.inside + 0.05 }));
  expect(unmatchedTriangles(pattern, nearly)).toBeGreaterThan(0);
});

test("the GPU's tables agree with the CPU for every pair of edge and inside factor", async () => {
  const random = seededRandom(3);
  const factors = [];
  for (let inside = 1; inside <= 64; inside++) {
    for (let edge = 1; edge <= 64; edge += 3) factors.push(edge, edge + 1, edge + 2, inside);
  }
  const mesh = { positions: new Float32Array((9 * factors.length) / 4).map(random) };
  const settings = {
    density: { mode: 'perPatch', factors: new Float32Array(factors) },
    partitioning: 'integer',
  };
  const [gpu, cpu] = [await tessellate(context.device, mesh, settings), tessellateOnCpu(mesh, settings)];
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-6);
});
