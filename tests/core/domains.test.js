import { readFileSync } from 'node:fs';
import { unitQuad, unmatchedTriangles } from '../../src/bench/pattern-check.ts';
import { tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { cross, subtract } from '../../src/core/vector.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  fixed,
  largestDifference,
  lookAt,
  mapOf,
  openEdges,
  plane,
  randomMap,
  sphere,
  triangleCount,
  tuples,
  withQuads,
} from '../support/meshes.js';

const context = useDevice();
const cases = readFileSync('tests/fixtures/quad-isoline-patterns.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const perPatch = (...factors) => ({ mode: 'perPatch', factors: new Float32Array(factors) });

describe.each(onBoth(context))('on the %s', (_, run) => {
  test("every quad pattern matches the hardware's, triangle for triangle", async () => {
    const quads = cases.filter(({ domain }) => domain === 'quad');
    const wrong = [];
    for (const pattern of quads) {
      const { partitioning, edges, inside } = pattern;
      const result = await run(unitQuad, { density: perPatch(...edges, ...inside), partitioning });
      if (triangleCount(result) !== pattern.count || unmatchedTriangles(pattern, result) > 0)
        wrong.push([partitioning, edges, inside].join());
    }
    expect([quads.length, wrong]).toEqual([69, []]);
  });

  test("every isoline pattern matches the hardware's, segment for segment", async () => {
    const isolines = cases.filter(({ domain }) => domain === 'isoline');
    const ends = (lines, points, width, unit) =>
      tuples(Uint32Array.from(lines), 2)
        .map((segment) =>
          segment.flatMap((point) => [points[width * point + 1] / unit, points[width * point] / unit]),
        )
        .sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[3] - b[3])
        .flat();
    for (const { partitioning, density, detail, count, points, lines } of isolines) {
      const settings = {
        density: perPatch(...new Array(6).fill(density)),
        isolines: { detail },
        partitioning,
      };
      const result = await run(unitQuad, settings);
      expect([result.lines.length / 2, result.indices.length]).toEqual([count, 0]);
      expect(
        largestDifference(ends(result.lines, result.positions, 3, 1), ends(lines, points, 2, 65_536)),
      ).toBeLessThan(0.0002);
    }
    expect(isolines).toHaveLength(66);
  });

  test('a quad has two inside factors, keeps its winding and is covered once', async () => {
    const { positions, indices } = await run(unitQuad, { density: fixed(3, [7, 4]) });
    const points = tuples(positions);
    const inside = points.filter(([u, v]) => u > 0 && u < 1 && v > 0 && v < 1);
    expect([0, 1].map((axis) => new Set(inside.map((point) => point[axis].toFixed(4))).size)).toEqual([6, 3]);
    const areas = tuples(indices).map(
      ([a, b, c]) => cross(subtract(points[b], points[a]), subtract(points[c], points[a]))[2] / 2,
    );
    expect(Math.min(...areas)).toBeGreaterThan(0);
    expect(areas.reduce((sum, area) => sum + area)).toBeCloseTo(1, 5);
  });

  test.each([64, 256])(
    'a twisted quad is a saddle, with bilinear attributes, at a greatest factor of %i',
    async (maxFactor) => {
      const saddle = {
        ...unitQuad,
        positions: unitQuad.positions.with(8, 1),
        uvs: new Float32Array([0, 0, 0, 0, 1, 0, 0, 0]),
        uvs2: new Float32Array([0, 1, 0, 0, 0, 0, 0, 0]),
      };
      const { positions, uvs, uvs2 } = await run(saddle, { density: fixed(70), maxFactor });
      const off = tuples(positions).flatMap(([u, v, z], i) => [
        z - u * v,
        uvs[2 * i] - u * v,
        uvs2[2 * i + 1] - (1 - u) * (1 - v),
      ]);
      expect(Math.max(...off.map(Math.abs))).toBeLessThan(1e-5);
    },
  );

  test.each(['phong', 'pn'])('%s rounds a ball of quads', async (method) => {
    const farthest = async (strength) => {
      const { positions } = await run(withQuads(sphere(8, 4)), {
        density: fixed(6),
        smoothing: { method, strength },
      });
      return Math.max(...tuples(positions).map((point) => Math.abs(Math.hypot(...point) - 1)));
    };
    expect(await farthest(method === 'pn' ? 1 : 0.5)).toBeLessThan((await farthest(0)) / 4);
  });

  test('groups count faces, and quads stay closed against triangles', async () => {
    const mesh = { ...withQuads(sphere(4, 4), (cell) => cell >= 8), groupSizes: [16, 8] };
    const result = await run(mesh, { density: fixed(4), displacement: { map: randomMap(8, 8), scale: 0.1 } });
    expect([result.groupSizes, openEdges(result)]).toEqual([[16 * 24, 8 * 32], 0]);
  });

  test('strands grow from the displaced surface to their length and lean, and stay as more come', async () => {
    const settings = {
      displacement: { map: mapOf(1, 1, () => 1), scale: 2 },
      isolines: { detail: 2, length: 0.5, lean: [1, 0, 0], variation: 0 },
    };
    const [few, many] = [
      await run(plane(1), { ...settings, density: fixed(5) }),
      await run(plane(1), { ...settings, density: fixed(64) }),
    ];
    const points = tuples(many.positions);
    expect(many.lines).toHaveLength(2 * 64 * 2 * 2);
    expect(tuples(few.positions).slice(0, 15)).toEqual(points.slice(0, 15));
    const quarters = new Set();
    for (let root = 0; root < points.length; root += 3) {
      const [x, , z] = points[root];
      expect(Math.max(Math.abs(x), Math.abs(z))).toBeLessThanOrEqual(0.5);
      expect(
        largestDifference(points.slice(root, root + 3).flat(), [
          x,
          2,
          z,
          x + 0.125,
          2.25,
          z,
          x + 0.5,
          2.5,
          z,
        ]),
      ).toBeLessThan(1e-5);
      quarters.add(`${x > 0},${z > 0}`);
    }
    expect(quarters.size).toBe(4);
  });
});

test('isolines follow the density, the culling and the budget, alike on both', async () => {
  const mesh = withQuads(plane(12, 12, 8), (cell) => cell % 3 > 0);
  const view = lookAt([0, 1, 3], [0.2, 0, 0]);
  const settings = {
    density: { mode: 'distance', factor: 60, minDistance: 1, maxDistance: 9 },
    isolines: { detail: 5, length: 0.1 },
    cull: 'drop',
    maxTriangles: 5000,
  };
  const [gpu, cpu] = [
    await tessellate(context.device, mesh, settings, view),
    tessellateOnCpu(mesh, settings, view),
  ];
  expect(largestDifference(gpu.lines, cpu.lines)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-5);

  const tessellator = await Tessellator.create(context.device, mesh, settings);
  const { lines, triangles, patches, budget } = await runToFullSize(context.device, tessellator, view);
  tessellator.dispose();
  expect([lines, triangles]).toEqual([gpu.lines.length / 2, 0]);
  expect([lines > 2500, lines <= 5000, patches.culled > 50, budget.factorScale < 1]).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test.each([
  [{ faceSizes: 5 }, {}, /mesh\.faceSizes is 5\. Use 3 or 4/],
  [{ faceSizes: [2, 2] }, {}, /mesh\.faceSizes\[0\] is 2\. Use a whole number from 3/],
  [{ faceSizes: [3] }, {}, /mesh\.faceSizes add up to 3\. .* 4 corners/],
  [{ indices: new Uint16Array([0, 1, 2]) }, {}, /mesh\.indices has 3 numbers\. Pass four for each quad/],
  [{}, { density: perPatch(1, 1, 1, 1) }, /six for each quad, 6 in all/],
  [{}, { density: fixed(2, [3]) }, /density\.inside has 1 numbers\. Pass 2/],
  [{}, { isolines: { detail: 65 } }, /isolines\.detail is 65/],
  [{}, { isolines: { detail: 2 }, poke: { length: 1 } }, /poke needs triangles/],
])('%j with %j is refused', (mesh, settings, message) => {
  expect(() => tessellateOnCpu({ ...unitQuad, ...mesh }, { density: fixed(2), ...settings })).toThrow(
    message,
  );
});
