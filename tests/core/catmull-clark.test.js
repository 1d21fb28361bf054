import { readFileSync } from 'node:fs';
import { jest } from '@jest/globals';
import { bentPose, studdedCage } from '../../src/bench/cage.ts';
import { tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { Words } from '../../src/core/subdivision/words.ts';
import { limitsOf, meshOf, prism, randomCage, subdivide } from '../support/cages.js';
import { dataPath, testWithData } from '../support/data.js';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  colorMapOf,
  fixed,
  largestDifference,
  lookAt,
  openEdges,
  randomMap,
  raised,
  seededRandom,
  triangleCount,
  tuples,
} from '../support/meshes.js';

const context = useDevice();
const RUNS = Number(process.env.RUNS ?? 1);
const smooth = (more) => ({ method: 'catmull-clark', ...more });
const readCages = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);
const references = readCages('tests/fixtures/catmull-clark-limits.jsonl');
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const diagonalOf = (points) =>
  Math.hypot(
    ...[0, 1, 2].map(
      (axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis])),
    ),
  );

let warn;
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation(() => {})));
afterEach(() => warn.mockRestore());

function verticesNear({ positions, normals, uvs }, point, reach) {
  const found = [];
  for (let k = 0; 3 * k < positions.length; k++) {
    if (Math.abs(positions[3 * k] - point[0]) > reach || distance(point, positions.subarray(3 * k)) > reach)
      continue;
    found.push({ normal: [...normals.subarray(3 * k, 3 * k + 3)], uv: [...uvs.subarray(2 * k, 2 * k + 2)] });
  }
  return found;
}

/** The samples that no vertex matches. A corner where sharp edges meet or end has no one normal. */
function missesOf(cage, result) {
  // Where a crease ends, OpenSubdiv's own point is a 35,000th of the diagonal from the limit.
  const reach = diagonalOf(cage.points) / 20_000;
  const edges = cage.faces.flatMap((face) => face.map((point, k) => [point, face[(k + 1) % face.length]]));
  const open = edges.filter(([a, b]) => !edges.some(([c, d]) => a === d && b === c));
  const sharp = new Set([...open, ...cage.creases.filter(([, , s]) => s >= 10)].flatMap(([a, b]) => [a, b]));
  return cage.samples.flatMap((samples, index) => {
    const face = cage.faces[index];
    const corners = face.length === 4 ? [0, 4, 20, 24] : face.map((_, k) => 4 * k);
    return samples.filter((sample, k) => {
      const hasNormal = !(corners.includes(k) && face.some((point) => sharp.has(point)));
      return !verticesNear(result, sample.slice(0, 3), reach).some(
        ({ normal, uv }) =>
          (!hasNormal || distance(normal, sample.slice(3)) < Math.PI / 360) &&
          distance(sample.slice(6), uv) < 1e-5,
      );
    });
  });
}

describe.each(onBoth(context))('on the %s', (_, run) => {
  const atEight = (cage) =>
    run(meshOf(cage), { density: fixed(8), smoothing: smooth({ boundary: cage.boundary }) });

  test.each(references)("$name has OpenSubdiv's limit points and normals", async (cage) => {
    expect(missesOf(cage, await atEight(cage))).toEqual([]);
  });

  testWithData("Spot has OpenSubdiv's points, normals and UVs", async () => {
    const spot = readCages(dataPath('catmull-clark-limits.jsonl')).find(({ name }) => name === 'spot');
    const result = await atEight(spot);
    expect(missesOf(spot, result)).toEqual([]);
    expect(openEdges(result)).toBe(0);
  });

  test('a strength of 0 is the cage, and a crease angle keeps its folds', async () => {
    for (const smoothing of [smooth({ strength: 0 }), smooth({ creaseAngle: 1 })]) {
      const { positions } = await run(meshOf(prism(4)), { density: fixed(4), smoothing });
      for (const [x, y, z] of tuples(positions))
        expect(Math.max(Math.abs(x) + Math.abs(z), Math.abs(y) / 0.7)).toBeCloseTo(1, 5);
    }
  });

  test('displacement follows the limit normal, and tangent vectors its frame', async () => {
    const mesh = meshOf({ ...randomCage(seededRandom(3), 1), creases: [] });
    const settings = { density: fixed(4), smoothing: smooth() };
    const base = await run(mesh, settings);
    const expected = base.positions.map((value, i) => value + 0.1 * base.normals[i]);
    const vectors = { map: colorMapOf(1, 1, () => [0, 0, 1, 1]), scale: 0.1, vectors: 'tangent' };
    for (const displacement of [raised(0.1), vectors])
      expect(
        largestDifference((await run(mesh, { ...settings, displacement })).positions, expected),
      ).toBeLessThan(1e-4);
  });

  test('a pose moves the cage, and not its surface', async () => {
    const mesh = meshOf(randomCage(seededRandom(5)));
    const lifts = mesh.positions.map((_, i) => (i % 3 === 1 ? Math.sin(3 * mesh.positions[i - 1]) : 0));
    const isRight = (vertex) => Number(mesh.positions[3 * vertex] > 0);
    const count = mesh.positions.length / 3;
    const skin = {
      joints: Array.from({ length: 4 * count }, (_, i) => isRight(i >> 2)),
      weights: Array.from({ length: 4 * count }, (_, i) => Number(i % 4 === 0)),
    };
    const moveBy = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
    const pose = { joints: [...moveBy(0), ...moveBy(1)], morphWeights: [0.5] };
    const settings = { density: fixed(4), smoothing: smooth() };
    const posed = await run({ ...mesh, skin, morphs: [{ positions: lifts }] }, settings, { pose });
    const positions = mesh.positions.map(
      (value, i) => value + lifts[i] / 2 + (i % 3 === 0 ? isRight(i / 3) : 0),
    );
    const expected = await run({ ...mesh, positions }, settings);
    for (const point of tuples(expected.positions)) expect(verticesNear(posed, point, 1e-5)).not.toEqual([]);
  });

  test('parts that are not manifold stay sharp and joined, with a warning', async () => {
    const { points, faces } = prism(4);
    // Another box on one edge, and a third whose top is wound the wrong way.
    const moved = (x, z) => points.map((p) => [Math.fround(p[0]) + x, p[1], Math.fround(p[2]) + z]);
    const shifted = (by) => faces.map((face) => face.map((point) => point + by));
    const cage = { points: [...points, ...moved(2, 0)], faces: [...faces, ...shifted(8)] };
    const result = await run(meshOf(cage), {
      density: fixed(5),
      smoothing: smooth(),
      displacement: raised(0),
    });
    expect(openEdges(result)).toBe(0);
    for (const y of [-0.7, 0.14, 0.7]) expect(verticesNear(result, [1, y, 0], 1e-5)).not.toEqual([]);
    const flipped = await run(meshOf({ points, faces: faces.with(1, faces[1].toReversed()) }), {
      density: fixed(1),
      smoothing: smooth(),
    });
    expect(verticesNear(flipped, points[4], 1e-6)).not.toEqual([]);
  });

  test.each([3, 5, 12])('a concave face of %d corners needs no subdivision', async (corners) => {
    const points = Array.from({ length: corners }, (_, k) => {
      const [angle, radius] = [(2 * Math.PI * k) / corners, k % 2 ? 0.3 : 1];
      return [radius * Math.cos(angle), radius * Math.sin(angle), 0];
    });
    const { positions, indices } = await run(meshOf({ points, faces: [points.map((_, k) => k)] }), {
      density: fixed(1),
    });
    const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    const areas = tuples(indices).map((triangle) => turn(...triangle.map((k) => positions.subarray(3 * k))));
    expect(areas.filter((area) => area > 0)).toHaveLength(corners - 2);
  });
});

test('random cages agree with plain repeated subdivision', async () => {
  for (let seed = 1; seed <= 6 * RUNS; seed++) {
    const random = seededRandom(seed);
    const cage = randomCage(random, 2);
    if (seed % 2) for (const key of ['faces', 'faceUvs']) cage[key].splice(0, 2);
    const used = new Set(cage.faces.flat());
    cage.creases = cage.creases.filter(([a, b]) => used.has(a) && used.has(b));
    cage.boundary = seed % 4 === 1 ? 'corners' : 'smooth';
    // Taking faces out may leave two that touch at a point, which the oracle does not know.
    warn.mockClear();
    const settings = { density: fixed(8), smoothing: smooth({ boundary: cage.boundary }) };
    const results = [
      tessellateOnCpu(meshOf(cage), settings),
      await tessellate(context.device, meshOf(cage), settings),
    ];

    const count = cage.points.length;
    const uvCreases = cage.creases.flatMap(([a, b, s]) => [0, count].map((by) => [a + by, b + by, s]));
    const cages = [cage, { points: cage.uvs, faces: cage.faceUvs, creases: uvCreases, boundary: 'linear' }];
    const fine = cages.map((each) => subdivide(subdivide(subdivide(each))));
    // A quad has every point of its grid. Any other face has at least its corners and its centre.
    const sizes = cage.faces.flatMap((face) => face.map(() => face.length));
    const corners = Array.from({ length: 60 }, () => Math.floor(random() * 64 * sizes.length)).map(
      (corner) => (sizes[corner >> 6] === 4 ? corner : 64 * (corner >> 6) + (corner % 2 ? 0 : 32)),
    );
    const [points, uvs] = fine.map((each) =>
      limitsOf(
        each,
        corners.map((corner) => each.faces[corner >> 2][corner & 3]),
      ),
    );
    for (const result of results) {
      const misses = points.filter(
        (point, k) => !verticesNear(result, point, 2e-5).some(({ uv }) => distance(uv, uvs[k]) < 2e-5),
      );
      expect({ seed, misses }).toEqual({ seed, misses: [] });
    }
  }
});

const map = randomMap(16, 16);
const modes = {
  none: { density: { mode: 'none' } },
  fixed: { density: fixed(5, 3), partitioning: 'fractional_even' },
  distance: { density: { mode: 'distance', factor: 9, minDistance: 2, maxDistance: 7 }, cull: 'coarsen' },
  edge: { density: { mode: 'edge', pixels: 40 }, partitioning: 'pow2' },
  budget: { density: fixed(30), maxTriangles: 2000 },
  local: { density: { mode: 'local', factor: 7, center: [1, 0, 0], innerRadius: 0.2, outerRadius: 2 } },
  adaptive: { density: { mode: 'adaptive', errorPixels: 12 } },
  split: { density: fixed(70), maxFactor: 128, maxTriangles: 6000 },
  lattice: { density: { mode: 'edge', pixels: 60 }, maxFactor: 256, cull: 'coarsen' },
  tolerance: { density: { mode: 'tolerance', error: 0.06 } },
  length: { density: { mode: 'length', length: 0.5 } },
};

test.each(Object.entries(modes))(
  'random creased cages stay closed under %s density, and the CPU agrees',
  async (name, mode) => {
    for (let seed = 1; seed <= 3 * RUNS; seed++) {
      const mesh = meshOf(randomCage(seededRandom(seed + 100 * name.length)));
      const displacement = [undefined, { map, scale: 0.05 }, { map, scale: 0.05, mapping: 'triplanar' }][
        seed % 3
      ];
      const settings = { ...mode, smoothing: smooth({ strength: seed % 4 === 2 ? 0.6 : 1 }), displacement };
      const view = lookAt([0.5, 1, 4], [seed % 3, 0, 0], 0.6, 256);
      const [gpu, cpu] = [
        await tessellate(context.device, mesh, settings, view),
        tessellateOnCpu(mesh, settings, view),
      ];
      expect([seed, openEdges(gpu), openEdges(cpu)]).toEqual([seed, 0, 0]);
      // Where the surface itself is measured, rounding may tip a decision.
      if (['adaptive', 'lattice', 'tolerance', 'length'].includes(name))
        expect(Math.abs(triangleCount(gpu) / triangleCount(cpu) - 1)).toBeLessThan(0.02);
      else {
        expect(gpu.indices).toEqual(cpu.indices);
        expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(2e-3);
      }
    }
  },
);

// The GPU sums a small cage's regular faces from polynomials, and those of a large one from their nets.
test.each([
  ['small', 200, 5],
  ['large', 66_500, 1],
])('on a %s posed cage, a deep slope has the CPU’s normals and UVs', async (_, faces, factor) => {
  const mesh = studdedCage(faces);
  const ramp = { width: 2, height: 2, data: Float32Array.of(0, 1, 1, 2) };
  const settings = {
    density: fixed(factor),
    smoothing: smooth(),
    displacement: { map: ramp, scale: 0.3, wrap: 'clamp' },
  };
  const gpu = await tessellate(context.device, mesh, settings, { pose: bentPose });
  const cpu = tessellateOnCpu(mesh, settings, { pose: bentPose });
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.uvs, cpu.uvs)).toBeLessThan(1e-6);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-4);
  // Where the offset nearly folds the surface, a normal is ill-conditioned.
  const astray = gpu.normals.filter((value, i) => Math.abs(value - cpu.normals[i]) > 2e-3);
  expect(astray.length / gpu.normals.length).toBeLessThan(0.002);
});

test('a cage whose words could not be numbered is refused', () => {
  expect(() => new Words().reserve(2 ** 24 + 1)).toThrow(/^mesh is too large a cage.*512 MiB/);
});

test('given factors keep their edges, and drop their faces', () => {
  const mesh = meshOf(prism(3));
  const factors = Float32Array.from([
    ...[4, 4, 4, 2],
    ...[4, 4, 4, 2],
    ...new Array(3).fill([4, 4, 4, 4, 2, 2]).flat(),
  ]);
  const run = (smoothing) => tessellateOnCpu(mesh, { density: { mode: 'perPatch', factors }, smoothing });
  expect(openEdges(run(smooth()))).toBe(0);
  factors.set([0, 7, 3], 4);
  expect([run(smooth()), run()].map(openEdges)).toEqual([1 + 7 + 3, 1 + 7 + 3]);
});

test('a Tessellator switches to and from a cage at once', async () => {
  const { device } = context;
  const mesh = meshOf(prism(5));
  const tessellator = await Tessellator.create(device, mesh, { density: fixed(3) });
  const versions = new Set();
  for (const smoothing of [
    undefined,
    smooth(),
    smooth({ creaseAngle: 1.4 }),
    { method: 'pn', strength: 1 },
  ]) {
    tessellator.update({ smoothing });
    const { cage } = await runToFullSize(device, tessellator);
    expect(cage?.polygons).toBe(smoothing?.method === 'catmull-clark' ? 2 : undefined);
    const expected = tessellateOnCpu(mesh, { density: fixed(3), smoothing });
    expect(largestDifference((await tessellator.read()).positions, expected.positions)).toBeLessThan(1e-5);
    versions.add(tessellator.output.version);
  }
  expect(versions.size).toBe(4);
  expect(() => tessellator.update({ smoothing: smooth(), maxTriangles: 16 })).toThrow(
    'already has 20 triangles',
  );
  expect(tessellator.settings.smoothing.method).toBe('pn');
  tessellator.dispose();
});

test.each([
  [{ creases: { edges: [0, 99], sharpness: [1] } }, {}, 'mesh.creases.edges[1] is 99'],
  [{ creases: { edges: [0, 1], sharpness: [-1] } }, {}, 'mesh.creases.sharpness[0] is -1'],
  [{ creases: { edges: [0], sharpness: [1] } }, {}, 'mesh.creases.edges has 1 numbers'],
  [{ creases: { edges: [0, 1], sharpness: 2 } }, {}, 'mesh.creases is not two lists'],
  [{ faceSizes: [2000] }, {}, 'mesh.faceSizes[0] is 2000'],
  [{}, { boundary: 'edges' }, 'smoothing.boundary is "edges"'],
  [{}, { creaseAngle: 30 }, 'smoothing.creaseAngle is 30'],
])('bad input is named: %j %j', (changes, more, message) => {
  expect(() =>
    tessellateOnCpu({ ...meshOf(prism(4)), ...changes }, { density: fixed(1), smoothing: smooth(more) }),
  ).toThrow(message);
});

test('a warning counts what is not manifold, and creases that are no edges', () => {
  const { points, faces } = prism(6);
  const cage = {
    points,
    faces: [...faces, faces[0]],
    creases: [8, 9, 10, 1, 2, 3, 4].map((end) => [6, end, 2]),
  };
  tessellateOnCpu(meshOf(cage), { density: fixed(1), smoothing: smooth() });
  expect(warn.mock.calls.flat().join()).toMatch(/7 of the creases are ignored.*not manifold at 6 edges/);
});

describe('an L, whose centre lies on its inner corner,', () => {
  const outline = tuples(Float32Array.of(0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2), 2);
  const cage = { ...prism(6), points: [0, 1].flatMap((y) => outline.map(([x, z]) => [x, y, -z])) };

  test.each(onBoth(context))('has its limit on the %s', async (_, run) => {
    const result = await run(meshOf(cage), { density: fixed(2), smoothing: smooth() });
    const fine = subdivide(cage);
    const limits = limitsOf(fine, [...fine.points.keys()]);
    expect(limits.filter((point) => verticesNear(result, point, 1e-5).length === 0)).toEqual([]);
  });

  test('moves a sharp edge between its two sides', () => {
    const settings = { density: fixed(2), smoothing: smooth({ creaseAngle: 1 }), displacement: raised(0.1) };
    const step = 0.1 * Math.SQRT1_2;
    expect(
      verticesNear(tessellateOnCpu(meshOf(cage), settings), [1.5, 1 + step, -1 - step], 1e-5),
    ).not.toEqual([]);
  });
});

test.each([
  ['has a hole', [0, 0, 3, 0, 3, 3, 0, 3, 1, 1, 1, 2, 2, 2, 2, 1], [0, 1, 2, 3, 0, 4, 5, 6, 7, 4], 8],
  ['touches itself', [0, 0, 1, 0, 1, 1, -1, 0, -1, -1], [0, 1, 2, 0, 3, 4], 6],
])('a face that %s is subdivided as triangles', (_, flat, face, outerEdges) => {
  const points = tuples(Float32Array.from(flat), 2).map((point) => [...point, 0]);
  const result = tessellateOnCpu(meshOf({ points, faces: [face] }), {
    density: fixed(2),
    smoothing: smooth(),
  });
  expect(openEdges(result)).toBe(2 * outerEdges);
});
