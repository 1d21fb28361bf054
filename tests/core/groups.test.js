import { compileHooks, tessellate, tessellateOnCpu, Tessellator } from '../../src/core/index.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { onBoth, useDevice } from '../support/gpu.js';
import {
  colorMapOf,
  cube,
  fixed,
  largestDifference,
  lookAt,
  mapOf,
  openEdges,
  plane,
  raised,
  randomMap,
  torus,
  triangleCount,
  tuples,
  withQuads,
} from '../support/meshes.js';
import { cracksIn, heightFrom, heightsAt, measuredError, probeGrid } from '../support/terrain.js';

const context = useDevice();
const eye = [1, 5, 9];
const view = lookAt(eye, [0, 0, 0], 0.8, 240);
const adaptive = { density: { mode: 'adaptive', errorPixels: 1 }, maxFactor: 4096 };
const level = (height) => mapOf(1, 1, () => height);
const own = (scale) => ({ displacement: raised(scale) });
const reach = ({ positions }, axis) => Math.max(...positions.filter((_, i) => i % 3 === axis).map(Math.abs));

/** A ground of side 10 whose red is U, and whose green is U times V. */
function painted(cells = 1) {
  const mesh = plane(cells, cells, 10);
  return { ...mesh, colors: Float32Array.from(tuples(mesh.uvs, 2).flatMap(([u, v]) => [u, u * v, 0, 1])) };
}

/** The most that a vertex of the ground is off the height that its UV should have. */
const missed = ({ positions, uvs }, heightAt) =>
  Math.max(...tuples(uvs, 2).map(([u, v], i) => Math.abs(positions[3 * i + 1] - heightAt(u, v))));

describe.each(onBoth(context))('on the %s', (_, run) => {
  test.each([
    ['fixed density', { density: fixed(5) }],
    ['splitting', { density: { mode: 'edge', pixels: 1 }, maxFactor: 256, maxTriangles: 20_000 }],
    ['adaptive density', { density: { mode: 'adaptive', errorPixels: 4 } }],
  ])('with %s, a cube with 0.1, 0.3 and none reaches each, and is closed', async (_, settings) => {
    const groups = [undefined, own(0.3), {}];
    const result = await run(
      { ...cube(), groupSizes: [4, 4, 4] },
      { ...settings, displacement: raised(0.1), groups },
      view,
    );
    // The pairs of faces look along Y, X and Z.
    expect(
      largestDifference(
        [1, 0, 2].map((axis) => reach(result, axis)),
        [1.1, 1.3, 1],
      ),
    ).toBeLessThan(1e-6);
    expect(openEdges(result)).toBe(0);
    const plain = result.indices.slice(-3 * result.groupSizes[2]);
    expect(plain.every((vertex) => Math.abs(Math.abs(result.positions[3 * vertex + 2]) - 1) < 1e-6)).toBe(
      true,
    );
  });

  test.each([
    [[own(0.3), own(0.1)], 0.1],
    [[own(0.1), own(-0.3)], 0.1],
    [[own(0.3), {}], 0],
  ])('across a smooth, shared edge, the smaller scale holds the border: %#', async (groups, border) => {
    const result = await run({ ...plane(2, 2, 10), groupSizes: [4, 4] }, { density: fixed(4), groups });
    const [near, far] = groups.map(({ displacement }) => displacement?.scale ?? 0);
    expect(missed(result, (_, v) => (v < 0.499 ? near : v > 0.501 ? far : border))).toBeLessThan(1e-6);
    expect(cracksIn(result, 10)).toBe(0);
  });

  const ramp = mapOf(256, 1, (u) => u);
  const inner = (u) => Math.min(Math.max(u, 0.5 / 256), 1 - 0.5 / 256);
  test.each([
    ['added', { map: level(1), scale: 2, midLevel: 0.25 }, (u) => inner(u) + 1.5],
    ['by a mask', { map: level(1), scale: 2, mask: ramp }, (u) => 3 * inner(u)],
    [
      'mixed by a colour',
      { map: level(1), scale: 2, blend: 'mix', vertexColor: 'r' },
      (u) => inner(u) * (1 - u) + 2 * u,
    ],
    ['where it is higher', { map: level(1), scale: 0.4, blend: 'max' }, (u) => Math.max(inner(u), 0.4)],
    [
      'by height',
      { map: level(1), scale: 1, byHeight: [0.75, 0.25] },
      (u) => inner(u) + Math.min(Math.max(1.5 - 2 * u, 0), 1),
    ],
  ])('a layer, %s', async (_, layer, heightAt) => {
    const result = await run(painted(), {
      density: fixed(9),
      displacement: { map: ramp, scale: 1, layers: [layer] },
    });
    expect(missed(result, heightAt)).toBeLessThan(1e-5);
  });

  test('normals follow the layers together', async () => {
    const displacement = {
      map: level(0),
      scale: 1,
      layers: [{ map: level(1), scale: 10, vertexColor: 'r' }],
    };
    const { normals, uvs } = await run(painted(), { density: fixed(4), displacement });
    const inside = tuples(normals).filter((_, i) => uvs[2 * i] > 0.1 && uvs[2 * i] < 0.9);
    expect(
      largestDifference(
        inside.flat(),
        inside.flatMap(() => [-Math.SQRT1_2, Math.SQRT1_2, 0]),
      ),
    ).toBeLessThan(1e-3);
  });

  test('UDIM tiles go to their own UVs, right up to their borders, and a missing one stays flat', async () => {
    const square = plane(1, 1, 1);
    const places = [
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ];
    const mesh = {
      positions: Float32Array.from(
        places.flatMap((_, k) => [...square.positions.map((value, i) => value + (i % 3 ? 0 : 2 * k))]),
      ),
      uvs: Float32Array.from(
        places.flatMap((place) => [...square.uvs.map((value, i) => value + place[i % 2])]),
      ),
      normals: Float32Array.from(places.flatMap(() => [...square.normals])),
      indices: Uint32Array.from(places.flatMap((_, k) => [...square.indices].map((index) => index + 4 * k))),
    };
    const map = { 1001: level(1), 1002: ramp, 1011: level(3) };
    const { positions } = await run(mesh, { density: fixed(6), displacement: { map, scale: 1 } });
    const wanted = (x) => [1, inner(x - 1.5), 3, 0][Math.round(x / 2)];
    expect(Math.max(...tuples(positions).map(([x, y]) => Math.abs(y - wanted(x))))).toBeLessThan(1e-5);
  });

  const waves = {
    map: mapOf(128, 128, (u, v) => Math.sin(14 * u) * Math.sin(17 * v)),
    scale: 0.3,
    wrap: 'clamp',
  };
  const slope = { map: mapOf(128, 128, (_, v) => v), scale: 3, wrap: 'clamp' };
  const [wave, rise] = [waves, slope].map((displacement) => heightFrom(displacement, 10));
  const mask = mapOf(128, 128, (u) => u);
  const share = heightFrom({ map: mask, scale: 1 }, 10);
  test.each([
    ['two maps', { ...slope, layers: [waves] }, (x, z) => rise(x, z) + wave(x, z)],
    [
      'a ramp under a linear mask',
      { map: level(0), scale: 1, layers: [{ ...slope, mask }] },
      (x, z) => share(x, z) * rise(x, z),
    ],
    [
      'a mix by colour',
      { ...waves, layers: [{ ...slope, blend: 'mix', vertexColor: 'r' }] },
      (x, z) => wave(x, z) * (0.5 - x / 10) + rise(x, z) * (0.5 + x / 10),
    ],
    [
      'the colours of a quad',
      { map: level(0), scale: 1, layers: [{ ...raised(3), vertexColor: 'g' }] },
      (x, z) => 3 * (0.5 + x / 10) * (0.5 + z / 10),
      withQuads(painted()),
    ],
    [
      'the higher of two planes',
      { ...slope, layers: [{ ...raised(1.3), blend: 'max' }] },
      (x, z) => Math.max(rise(x, z), 1.3),
    ],
    [
      'a layer by height',
      { ...slope, layers: [{ ...raised(0.5), byHeight: [1, 1.5] }] },
      (x, z) => rise(x, z) + Math.min(Math.max(rise(x, z) - 1, 0), 0.5),
    ],
  ])('adaptive density keeps its error on %s', async (_, displacement, heightAt, mesh = painted()) => {
    const result = await run(mesh, { ...adaptive, displacement }, view);
    const error = measuredError(result, probeGrid(100, 10), heightAt, view, eye);
    expect([error <= 1, error > 0.03, cracksIn(result, 10)]).toEqual([true, true, 0]);
  });

  test('adaptive density spends nothing on a layer that has no weight, or lies beneath', async () => {
    const layers = [
      { ...waves, mask: level(0) },
      { ...waves, vertexColor: 'b' },
      { ...waves, blend: 'max' },
      { ...waves, byHeight: [2, 3] },
    ];
    expect(
      triangleCount(await run(painted(), { ...adaptive, displacement: { ...raised(1), layers } }, view)),
    ).toBe(2);
  });

  test.each([
    ['groups', { groups: [{}, own(1)] }, { ...plane(2, 2, 10), groupSizes: [4, 4] }],
    ['tiles', { displacement: { map: { 1011: level(1) }, scale: 1, tiling: [1, 2] } }, plane(1, 1, 10)],
  ])('adaptive density keeps a step between %s within a few pixels', async (_, settings, mesh) => {
    const result = await run(
      mesh,
      { ...adaptive, ...settings, density: { mode: 'adaptive', errorPixels: 3 } },
      view,
    );
    const grid = probeGrid(100, 9.9);
    const sloping = [...heightsAt(result, grid)].flatMap((y, i) =>
      y > 1e-4 && y < 1 - 1e-4 ? Math.abs(grid.at(i)[1]) : [],
    );
    // A pixel is 0.04 wide there.
    expect(Math.max(0, ...sloping)).toBeLessThan(0.2);
    expect([reach(result, 1), cracksIn(result, 10)]).toEqual([expect.closeTo(1), 0]);
  });

  test('culling keeps what a group or a layer lifts into view', async () => {
    const above = lookAt([0, 20, 12], [0, 20, 0], 0.3, 100);
    const mesh = { ...plane(2, 2, 10), groupSizes: [4, 4] };
    const layered = { displacement: { ...raised(0), layers: [raised(20)] } };
    for (const settings of [
      { density: fixed(2) },
      { density: { mode: 'edge', pixels: 50 }, maxFactor: 128 },
    ]) {
      const counts = [];
      for (const group of [own(1), own(20), layered])
        counts.push(
          triangleCount(await run(mesh, { ...settings, cull: 'drop', groups: [{}, group] }, above)),
        );
      expect(counts.map(Math.sign)).toEqual([0, 1, 1]);
    }
  });
});

test('with adaptive density and splitting, the GPU cuts groups and layers as the CPU does', async () => {
  const layers = [
    { map: randomMap(5, 7, 2), scale: 0.1, blend: 'max', mask: randomMap(3, 3, 3), byHeight: [0, 0.05] },
  ];
  const groups = [
    { displacement: { map: { 1001: randomMap(6, 6) }, scale: 0.1, prefilter: true, layers } },
    own(0.05),
  ];
  const input = [
    { ...torus(6, 4), groupSizes: [30, 18] },
    { ...adaptive, groups },
    lookAt([1, 2, 3], [0, 0, 0], 0.8, 100),
  ];
  const [gpu, cpu] = [await tessellate(context.device, ...input), tessellateOnCpu(...input)];
  expect(triangleCount(gpu)).toBeGreaterThan(2000);
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(2e-4);
});

test('one tessellator follows its groups as they come, change places and go', async () => {
  const mesh = { ...cube(), groupSizes: [4, 4, 4] };
  const tessellator = await Tessellator.create(context.device, mesh, { density: fixed(3) });
  const layered = { ...raised(0.1), layers: [{ map: randomMap(4, 4), scale: 0.2 }] };
  for (const changes of [
    { groups: [own(0.1), own(0.3), {}] },
    { groups: [{}, own(0.1), own(0.3)] },
    { groups: [undefined, {}, undefined], displacement: layered },
    { density: { mode: 'perPatch', factors: new Float32Array(48).fill(3) }, maxFactor: 128 },
    { density: fixed(3), groups: undefined },
    { displacement: raised(0.1) },
  ]) {
    tessellator.update(changes);
    await runToFullSize(context.device, tessellator);
    const { positions } = tessellateOnCpu(mesh, tessellator.settings);
    expect(largestDifference((await tessellator.read()).positions, positions)).toBeLessThan(1e-5);
  }
  tessellator.dispose();
});

test('a map that several groups and layers read counts once', async () => {
  const map = randomMap(64, 64);
  const displacement = { map, scale: 0.1, layers: [{ map, scale: 0.1, tiling: [4, 4] }] };
  const tessellator = await Tessellator.create(context.device, cube(), { density: fixed(2), displacement });
  expect((await runToFullSize(context.device, tessellator)).memory.mapBytes).toBe(4 * 64 * 64);
  tessellator.dispose();
});

const withLayer = (layer) => ({ displacement: { ...raised(1), layers: [raised(1), layer] } });
const manyTiles = Object.fromEntries(Array.from({ length: 257 }, (_, i) => [1001 + i, level(1)]));
test.each([
  [{ groups: {} }, 'groups is not a list'],
  [{ groups: [{}] }, 'groups has 1 entries. Pass one for each material group, 2 in all'],
  [{ groups: [{}, 3] }, 'groups[1] is 3'],
  [{ groups: [{}, raised(1)] }, 'groups[1].map is not a setting'],
  [{ groups: [{}, own(NaN)] }, 'groups[1].displacement.scale is NaN'],
  [{ groups: [withLayer({ scale: 1 }), {}] }, 'groups[0].displacement.layers[1].map is undefined'],
  [{ displacement: { ...raised(1), layers: raised(1) } }, 'displacement.layers is not a list'],
  [
    { displacement: { ...raised(1), layers: Array(9).fill(raised(1)) } },
    'displacement.layers has 9 layers. Pass at most 8',
  ],
  [withLayer(null), 'displacement.layers[1] is null'],
  [withLayer({ ...raised(1), blend: 'over' }), 'displacement.layers[1].blend is "over"'],
  [withLayer({ ...raised(1), prefilter: true }), 'displacement.layers[1].prefilter is not a setting'],
  [
    withLayer({ ...raised(1), vertexColor: 'r' }),
    'displacement.layers[1].vertexColor needs a mesh with colours',
  ],
  [withLayer({ ...raised(1), byHeight: [1, 1] }), 'displacement.layers[1].byHeight is 1,1'],
  [withLayer({ map: { 1002: level(NaN) }, scale: 1 }), 'displacement.layers[1].map[1002].data[0] is NaN'],
  [withLayer({ ...raised(1), mask: { 1001: level(1) } }), 'displacement.layers[1].mask is a set of tiles'],
  [{ displacement: { ...raised(1), mask: '' } }, 'displacement.mask is an empty string'],
  [{ displacement: { map: { 1: level(1) }, scale: 1 } }, 'displacement.map[1] is no UDIM tile'],
  [{ displacement: { map: { 1001: level(1) }, scale: 1, mapping: 'triplanar' } }, 'UDIM tiles need UVs'],
  [
    { displacement: { map: manyTiles, scale: 1 } },
    'displacement has too many maps and tiles. Use at most 256',
  ],
  [
    {
      displacement: {
        map: colorMapOf(1, 1, () => [0, 0, 0, 0]),
        scale: 1,
        vectors: 'object',
        layers: [raised(1)],
      },
    },
    'displacement.vectors cannot have layers',
  ],
])('bad input is refused by its field: %#', (settings, message) => {
  expect(() =>
    tessellateOnCpu({ ...cube(), groupSizes: [6, 6] }, { density: fixed(2), ...settings }),
  ).toThrow(message);
});

test('a hook displaces on top of groups and layers, and reads each group’s own map', async () => {
  const source =
    'override maxDisplacement = 2;\nfn displace(point: Point) -> vec3f { return point.normal * (0.5 + heightAt(point.uv)); }';
  const hooks = { program: await compileHooks(context.device, source) };
  const groups = [
    { displacement: { ...raised(0.1), layers: [raised(0.2)] } },
    { displacement: { map: level(0.75), scale: 0.4 } },
    {},
  ];
  const result = await tessellate(
    context.device,
    { ...cube(), groupSizes: [4, 4, 4] },
    { density: fixed(4), groups, hooks },
  );
  expect([[1, 0, 2].map((axis) => reach(result, axis)), openEdges(result)]).toEqual([
    [2.8, 2.55, 1.5].map((top) => expect.closeTo(top, 5)),
    0,
  ]);
});
