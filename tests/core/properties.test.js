import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { dataPath, testWithData } from '../support/data.js';
import { onBoth, useDevice } from '../support/gpu.js';
import * as meshes from '../support/meshes.js';

const {
  cube,
  cylinder,
  largestDifference,
  lookAt,
  openEdges,
  plane,
  randomMap,
  sphere,
  torus,
  triangleCount,
} = meshes;
const context = useDevice();

const real = (min, max) => fc.integer({ min: 0, max: 9973 }).map((step) => min + ((max - min) * step) / 9973);
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const rare = (arbitrary) => fc.oneof(fc.constant(undefined), fc.constant(undefined), arbitrary);
const count = (min, max) => fc.integer({ min, max });

/** Gives every triangle its own UVs and normals, so that every edge is a seam and a crease. */
function shattered(mesh, seed) {
  const random = meshes.seededRandom(seed);
  const { positions, normals, uvs } = meshes.unindexed(mesh);
  return {
    positions,
    normals: normals.map((value) => value + random() - 0.5),
    uvs: uvs.map(() => 3 * random() - 1),
  };
}

/** Splits one triangle's edge at its middle, and closes the T-junction with a triangle of no area. */
function withSliver(mesh) {
  const [a, b, c] = mesh.indices.slice(-6);
  const middle = mesh.positions.length / 3;
  const extended = (values, width) =>
    Float32Array.of(
      ...values,
      ...values.slice(width * a, width * (a + 1)).map((value, k) => (value + values[width * b + k]) / 2),
    );
  const indices = Uint32Array.of(
    ...mesh.indices.slice(0, -6),
    ...mesh.indices.slice(-3),
    a,
    middle,
    c,
    middle,
    b,
    c,
    a,
    b,
    middle,
  );
  return {
    positions: extended(mesh.positions, 3),
    normals: extended(mesh.normals, 3),
    uvs: extended(mesh.uvs, 2),
    indices,
  };
}

const solids = fc.oneof(
  fc.constant(cube()),
  count(3, 9).map(cylinder),
  fc.tuple(count(3, 9), count(2, 6)).map((size) => sphere(...size)),
  fc.tuple(count(3, 9), count(3, 6)).map((size) => torus(...size)),
);
const mixedMeshes = fc.tuple(solids, fc.nat(), real(0.3, 1.2)).map(([mesh, seed, share]) => {
  const random = meshes.seededRandom(seed);
  return meshes.withQuads(mesh, () => random() < share);
});

const closedMeshes = fc
  .tuple(
    solids,
    fc.constantFrom(
      (mesh) => mesh,
      meshes.unindexed,
      withSliver,
      shattered,
      ({ positions, indices }) => ({ positions, indices }),
    ),
    fc.nat(),
  )
  .map(([mesh, change, seed]) => change(mesh, seed));

/** Damages some triangles as exporters do: a repeated corner, or UVs on one line or at one point. */
function withDegenerates(source, seed) {
  const random = meshes.seededRandom(seed);
  const mesh = meshes.unindexed(source);
  for (let first = 0; 3 * first < mesh.positions.length; first += 3) {
    const [kind, turn] = [Math.floor(12 * random()), Math.floor(3 * random())];
    const repeat = (values, width, to) => {
      const from = width * (first + turn);
      values.copyWithin(width * (first + ((turn + to) % 3)), from, from + width);
    };
    if (kind < 2) repeat(mesh.positions, 3, 1);
    if (kind === 1) repeat(mesh.positions, 3, 2);
    if (kind === 2 || kind === 3) repeat(mesh.uvs, 2, 1);
    if (kind === 3) repeat(mesh.uvs, 2, 2);
  }
  return mesh;
}

const damagedMeshes = fc
  .tuple(fc.oneof(solids, count(1, 4).map(plane)), fc.nat())
  .map(([mesh, seed]) => withDegenerates(mesh, seed));

const mapInputs = fc.tuple(count(1, 20), count(1, 20), fc.nat());
// About half of a mask's texels are exactly 0, so that some seams are held still.
const masks = mapInputs.map((input) => {
  const map = randomMap(...input);
  return { ...map, data: map.data.map((value) => Math.max(2 * value - 1, 0)) };
});
const heightMaps = fc.record({
  map: mapInputs.map((input) => randomMap(...input)),
  mapping: rare(fc.constant('triplanar')),
});
const vectorMaps = fc.record({
  map: mapInputs.map(([width, height, seed]) => ({ ...randomMap(4 * width, height, seed), width })),
  vectors: fc.constantFrom('tangent', 'object'),
});
const displacements = fc
  .tuple(
    fc.oneof(heightMaps, heightMaps, vectorMaps),
    fc.record({
      scale: real(-0.3, 0.3),
      midLevel: real(0, 1),
      wrap: fc.constantFrom('repeat', 'clamp', 'mirror', ['repeat', 'clamp'], undefined),
      normals: fc.constantFrom('displaced', 'base'),
      rotation: rare(real(-3, 3)),
      tiling: rare(fc.tuple(real(-3, 3), real(-3, 3))),
      offset: rare(fc.tuple(real(-1, 1), real(-1, 1))),
      prefilter: rare(fc.constant(true)),
      mask: rare(masks),
      units: rare(fc.constant('world')),
      flatBelow: rare(real(-1, 0)),
    }),
  )
  .map(([map, rest]) => ({ ...map, ...rest }));

const densities = fc.oneof(
  fc.constant({ mode: 'none' }),
  fc.record({ mode: fc.constant('fixed'), factor: real(1, 24), inside: optional(real(1, 24)) }),
  fc.record({
    mode: fc.constant('distance'),
    factor: real(1, 40),
    minDistance: real(0, 2),
    maxDistance: real(2.1, 6),
  }),
  fc.record({ mode: fc.constant('edge'), pixels: real(25, 300), ignoreLens: fc.boolean() }),
  fc.record({
    mode: fc.constant('local'),
    factor: real(1, 40),
    center: fc.tuple(real(-1, 1), real(-1, 1), real(-1, 1)),
    innerRadius: real(0, 0.4),
    outerRadius: real(0.5, 2),
    keepTracks: fc.boolean(),
  }),
);
const partitionings = fc.constantFrom('integer', 'pow2', 'fractional_odd', 'fractional_even');

const settingsWith = (cull) =>
  fc.record({
    density: densities,
    partitioning: optional(partitionings),
    smoothing: optional(fc.record({ method: fc.constantFrom('phong', 'pn'), strength: real(0, 1) })),
    displacement: optional(displacements),
    stamp: rare(
      fc.record({
        map: fc.nat().map((seed) => ({ ...randomMap(4 * 5, 3, seed), width: 5 })),
        min: fc.constant([-3.1, -3.2]),
        max: fc.constant([3.3, 3.4]),
        height: real(-0.3, 0.3),
      }),
    ),
    poke: rare(fc.record({ length: real(-0.2, 0.2) })),
    cull,
    maxTriangles: optional(count(400, 8000)),
  });

const splitting = fc.record({
  maxFactor: count(65, 5000),
  density: fc.record({ mode: fc.constant('edge'), pixels: real(2, 40) }),
});
const adaptive = fc.record({
  maxFactor: fc.constantFrom(64, 1024),
  density: fc.record({ mode: fc.constant('adaptive'), errorPixels: real(0.3, 6) }),
});
const withBudget = (changes, maxTriangles) =>
  fc
    .tuple(settingsWith(fc.constantFrom('none', 'coarsen')), changes, maxTriangles, fc.boolean())
    .map(([settings, changes, maxTriangles, prefilter]) => ({
      ...settings,
      ...changes,
      maxTriangles,
      displacement: settings.displacement && { ...settings.displacement, prefilter },
    }));

const point = (reach) => fc.tuple(real(-reach, reach), real(-reach, reach), real(-reach, reach));
const views = fc
  .tuple(point(3), point(1.1), real(0.2, 1.4), real(-1.5, 1.4))
  .map(([eye, target, fov, stretch]) => ({
    ...lookAt(eye, target, fov, 600),
    world: [stretch, 0, 0, 0, 0.2, 1, 0, 0, 0, 0, 1, 0, 0.1, 0, 0, 1],
  }));

const scalarMaps = mapInputs.map((input) => randomMap(...input));
const tileSets = fc.record(
  { 1001: scalarMaps, 1002: scalarMaps, 1011: scalarMaps },
  { requiredKeys: ['1001'], noNullPrototype: true },
);
const placedMaps = fc.oneof(heightMaps, heightMaps, fc.record({ map: tileSets }));
const layers = fc
  .tuple(
    placedMaps,
    fc.record({
      scale: real(-0.2, 0.2),
      midLevel: real(0, 1),
      tiling: rare(fc.tuple(real(0.3, 3), real(0.3, 3))),
      blend: fc.constantFrom('add', 'mix', 'max'),
      mask: rare(masks),
      vertexColor: rare(fc.constantFrom('r', 'g', 'b', 'a')),
      byHeight: rare(fc.tuple(real(-0.1, 0), real(0.03, 0.1))),
    }),
  )
  .map(([map, rest]) => ({ ...map, ...rest }));
const layered = fc
  .tuple(displacements, placedMaps, fc.array(layers, { maxLength: 3 }))
  .map(([own, map, layers]) => ({
    ...own,
    vectors: undefined,
    wrap: undefined,
    mapping: undefined,
    ...map,
    layers,
  }));
const groups = fc.array(
  fc.oneof(
    fc.constantFrom(undefined, {}),
    fc.record({ displacement: fc.oneof(displacements, layered, layered) }),
  ),
  { minLength: 1, maxLength: 4 },
);

/** Cuts a mesh into groups at random faces, so that they meet across hard edges, seams and smooth edges alike. */
const withGroups = (shapes, allSettings) =>
  fc.tuple(shapes, allSettings, groups, fc.nat()).map(([mesh, settings, groups, seed]) => {
    const random = meshes.seededRandom(seed);
    const faces = mesh.faceSizes?.length ?? (mesh.indices?.length ?? mesh.positions.length / 3) / 3;
    const ends = groups.map((_, i) => (i === 0 ? faces : Math.floor(faces * random()))).sort((a, b) => a - b);
    const groupSizes = ends.map((end, i) => end - (ends[i - 1] ?? 0));
    const colors = new Float32Array((4 * mesh.positions.length) / 3).map(random);
    return [
      { ...mesh, groupSizes, colors },
      { ...settings, groups },
    ];
  });

const check = (seed, numRuns, ...parts) =>
  fc.assert(fc.asyncProperty(...parts), { seed, numRuns, endOnFailure: true });

test('the crack finder sees a point that is one bit off, and a flipped triangle', () => {
  const mesh = cube();
  expect(openEdges(mesh)).toBe(0);
  expect(openEdges({ ...mesh, positions: mesh.positions.with(0, -1 + 2 ** -24) })).toBe(4);
  expect(
    openEdges({ ...mesh, indices: mesh.indices.with(0, mesh.indices[1]).with(1, mesh.indices[0]) }),
  ).toBe(3);
});

describe.each(onBoth(context))('on the %s', (_, run) => {
  test('a closed mesh stays closed to the bit, within its budget', () =>
    check(
      1,
      200,
      closedMeshes,
      settingsWith(fc.constantFrom('none', 'coarsen')),
      views,
      async (mesh, settings, view) => {
        const result = await run(mesh, settings, view);
        expect(openEdges(result)).toBe(0);
        expect(triangleCount(result)).toBeGreaterThanOrEqual(
          (mesh.indices?.length ?? mesh.positions.length / 3) / 3,
        );
        expect(triangleCount(result)).toBeLessThanOrEqual(settings.maxTriangles ?? 4e6);
        expect([result.positions, result.normals].every((values) => values.every(Number.isFinite))).toBe(
          true,
        );
      },
    ));

  test.each([
    ['split', splitting, fc.oneof(closedMeshes, mixedMeshes)],
    ['with adaptive density', adaptive, fc.oneof(closedMeshes, mixedMeshes)],
    ['of quads and triangles', fc.constant({}), mixedMeshes],
  ])('a closed mesh, %s, stays closed to the bit, within its budget', (_, changes, shapes) =>
    check(4, 40, shapes, withBudget(changes, count(400, 20_000)), views, async (mesh, settings, view) => {
      const result = await run(mesh, settings, view);
      expect(openEdges(result)).toBe(0);
      expect(triangleCount(result)).toBeGreaterThanOrEqual(12);
      expect(triangleCount(result)).toBeLessThanOrEqual(settings.maxTriangles);
      expect([result.positions, result.normals].every((values) => values.every(Number.isFinite))).toBe(true);
    }),
  );

  test.each([
    ['in plain modes', fc.constant({})],
    ['split', splitting],
    ['with adaptive density', adaptive],
  ])('a closed mesh with groups and layers, %s, stays closed to the bit', (_, changes) =>
    check(
      5,
      6,
      withGroups(fc.oneof(closedMeshes, mixedMeshes), withBudget(changes, count(400, 2500))),
      views,
      async ([mesh, settings], view) => {
        const result = await run(mesh, settings, view);
        expect(openEdges(result)).toBe(0);
        expect(triangleCount(result)).toBeLessThanOrEqual(settings.maxTriangles);
        expect([result.positions, result.normals].every((values) => values.every(Number.isFinite))).toBe(
          true,
        );
      },
    ),
  );

  testWithData('Spot stays closed in every mode', async () => {
    const spot = meshes.parseObj(readFileSync(dataPath('meshes/spot/spot_triangulated.obj'), 'utf8'));
    const displacement = { map: randomMap(64, 64), scale: 0.05 };
    for (const settings of [
      { density: { mode: 'fixed', factor: 4 } },
      {
        density: { mode: 'distance', factor: 9, minDistance: 1, maxDistance: 2.5 },
        partitioning: 'fractional_even',
      },
      {
        density: { mode: 'edge', pixels: 8 },
        smoothing: { method: 'phong', strength: 0.75 },
        cull: 'coarsen',
      },
      { density: { mode: 'edge', pixels: 1 }, partitioning: 'pow2', maxTriangles: 150_000 },
    ]) {
      const result = await run(spot, { ...settings, displacement }, lookAt([1, 0.5, -1.2], [0, 0, 0]));
      expect(triangleCount(result)).toBeGreaterThan(5 * 5856);
      expect(openEdges(result)).toBe(0);
    }
  });

  test('three sheets on one edge, and a doubled triangle, all share its points', async () => {
    const positions = new Float32Array([0, 0, 0, 0, 0, 1, 1, 0, 0, -1, 0, 0, 0, 1, 0]);
    const indices = new Uint16Array([0, 1, 2, 1, 0, 3, 0, 1, 4, 0, 1, 4, 2, 2, 2]);
    const result = await run(
      { positions, indices },
      { density: { mode: 'fixed', factor: 4 }, displacement: { map: randomMap(4, 4), scale: 0.1 } },
    );
    expect(triangleCount(result)).toBe(5 * 24);
    expect(result.positions.every(Number.isFinite)).toBe(true);
    // The three outlines, and the common edge, on which one direction is in the majority.
    expect(openEdges(result)).toBe((6 + 1) * 4);
  });

  test('where even the smallest pattern is over the budget, the input triangles come out', async () => {
    const result = await run(cube(), {
      density: { mode: 'fixed', factor: 9 },
      partitioning: 'fractional_even',
      maxTriangles: 71,
    });
    expect([triangleCount(result), openEdges(result)]).toEqual([12, 0]);
  });
});

test.each([
  ['triangles', 160, closedMeshes],
  ['degenerate triangles', 60, damagedMeshes],
  ['quads and triangles', 40, mixedMeshes],
])('from %s, the GPU makes the same mesh as the CPU', (_, runs, shapes) =>
  check(
    2,
    runs,
    shapes,
    settingsWith(fc.constantFrom('none', 'coarsen', 'drop')),
    views,
    async (...input) => {
      const [gpu, cpu] = [await tessellate(context.device, ...input), tessellateOnCpu(...input)];
      expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
      expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(2e-4);
      expect(largestDifference(gpu.uvs, cpu.uvs)).toBeLessThan(5e-5);
      expect(largestDifference(gpu.normals, cpu.normals)).toBeLessThan(2e-2);
    },
  ),
);

test('with groups and layers, the GPU makes the same mesh as the CPU, within the bounds', () =>
  check(
    6,
    20,
    withGroups(
      fc.oneof(closedMeshes, mixedMeshes, damagedMeshes),
      settingsWith(fc.constantFrom('none', 'coarsen', 'drop')),
    ),
    views,
    async ([mesh, settings], view) => {
      const tessellator = await Tessellator.create(context.device, mesh, settings);
      await runToFullSize(context.device, tessellator, view);
      const [gpu, cpu] = [await tessellator.read(), tessellateOnCpu(mesh, settings, view)];
      const { min, max } = tessellator.bounds(view);
      tessellator.dispose();
      expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
      expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(2e-4);
      expect(largestDifference(gpu.normals, cpu.normals)).toBeLessThan(2e-2);
      expect(
        cpu.positions.every((value, i) => value >= min[i % 3] - 1e-5 && value <= max[i % 3] + 1e-5),
      ).toBe(true);
    },
  ));

test('the GPU matches the CPU across several groups of patches, with a budget that binds', async () => {
  const input = [
    torus(300, 240),
    { density: { mode: 'edge', pixels: 1.5 }, maxTriangles: 900_000 },
    lookAt([0, 1, 2], [0, 0, 0]),
  ];
  const [gpu, cpu] = [await tessellate(context.device, ...input), tessellateOnCpu(...input)];
  expect(Math.abs(triangleCount(gpu) - triangleCount(cpu))).toBeLessThan(200);
  expect(triangleCount(gpu)).toBeGreaterThan(450_000);
  expect(openEdges(gpu)).toBe(0);
});

test('a budget that binds is at least half used while the lowered factors are above 4', async () => {
  let bound = 0;
  const fine = fc.oneof(
    real(20, 64).map((factor) => ({ mode: 'fixed', factor })),
    real(2, 10).map((pixels) => ({ mode: 'edge', pixels })),
  );
  await check(
    3,
    80,
    closedMeshes,
    fine,
    partitionings,
    count(4000, 60_000),
    views,
    async (mesh, density, partitioning, maxTriangles, view) => {
      const tessellator = await Tessellator.create(context.device, mesh, {
        density,
        partitioning,
        maxTriangles,
      });
      const { triangles, budget, factors } = await runToFullSize(context.device, tessellator, view);
      tessellator.dispose();
      expect(triangles).toBeLessThanOrEqual(maxTriangles);
      if (budget.factorScale === 1 || factors.max <= 4) return;
      bound++;
      expect(triangles).toBeGreaterThanOrEqual(maxTriangles / 2);
    },
  );
  expect(bound).toBeGreaterThan(40);
});

describe('a slow dolly', () => {
  /** The height of the triangle mesh above each of a few points of the plane. */
  function probeHeights({ positions, indices }) {
    return Array.from({ length: 25 }, (_, i) => {
      const [x, z] = [(i % 5) * 0.19 - 0.41, Math.floor(i / 5) * 0.18 - 0.37];
      const area = (a, b) =>
        (positions[a + 2] - z) * (positions[b] - x) - (positions[a] - x) * (positions[b + 2] - z);
      for (let first = 0; first < indices.length; first += 3) {
        const a = 3 * indices[first];
        const b = 3 * indices[first + 1];
        const c = 3 * indices[first + 2];
        if (area(b, c) < 0 || area(c, a) < 0 || area(a, b) < 0) continue;
        const sum = area(b, c) + area(c, a) + area(a, b);
        if (sum > 1e-12)
          return (
            (area(b, c) * positions[a + 1] + area(c, a) * positions[b + 1] + area(a, b) * positions[c + 1]) /
            sum
          );
      }
      return NaN;
    });
  }

  async function largestJump(partitioning) {
    const map = meshes.mapOf(128, 128, (u, v) => Math.sin(4 * Math.PI * u) * Math.cos(2 * Math.PI * v));
    const settings = {
      density: { mode: 'edge', pixels: 100 },
      partitioning,
      displacement: { map, scale: 0.1 },
    };
    let [largest, before] = [0, undefined];
    const counts = new Set();
    const tessellator = await Tessellator.create(context.device, plane(1), settings);
    for (let step = 0; step <= 400; step++) {
      await runToFullSize(context.device, tessellator, lookAt([0.1, 0.5, 1.3 * 1.006 ** step], [0, 0, 0]));
      const result = await tessellator.read();
      const heights = probeHeights(result);
      largest = Math.max(largest, largestDifference(heights, before ?? heights));
      before = heights;
      counts.add(triangleCount(result));
    }
    tessellator.dispose();
    expect(counts.size).toBeGreaterThan(8);
    return largest;
  }

  test.each(['fractional_odd', 'fractional_even'])(
    'moves the surface continuously under %s',
    async (partitioning) => {
      expect(await largestJump(partitioning)).toBeLessThan(0.005);
    },
  );

  test('pops under integer partitioning, which shows that the probe can see it', async () => {
    expect(await largestJump('integer')).toBeGreaterThan(0.03);
  });
});
