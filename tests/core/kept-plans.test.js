import { studdedCage } from '../../src/bench/cage.ts';
import { runToFullSize } from '../../src/core/gpu/tessellate.ts';
import { compileHooks, HeightField, tessellate, Tessellator } from '../../src/core/index.ts';
import { identity } from '../../src/core/vector.ts';
import { passesDuring, submit, textureOf, useDevice } from '../support/gpu.js';
import { fixed, largestDifference, lookAt, randomMap, seededRandom, torus } from '../support/meshes.js';

const context = useDevice();

/** With seams, two groups, colours and a skin. */
function riggedTorus() {
  const mesh = torus(4, 3);
  const influences = new Float32Array((4 * mesh.positions.length) / 3);
  const shareAt = (vertex) => (mesh.positions[3 * vertex] + 3) / 6;
  return {
    ...mesh,
    groupSizes: [10, 14],
    colors: influences.map(seededRandom(1)),
    skin: {
      joints: influences.map((_, i) => i % 2),
      weights: influences.map((_, i) => [shareAt(i >> 2), 1 - shareAt(i >> 2), 0, 0][i % 4]),
    },
  };
}

const stampOf = (map) => ({ map, min: [-3, -3], max: [3, 3], height: 0.3 });
const stampMap = (seed) => ({ ...randomMap(4 * 5, 5, seed), width: 5 });

/** Each alters the settings or the view of a state, or the contents of its maps. */
const changes = {
  heights({ field }, random) {
    for (let k = 0; k < 20; k++) field.data[Math.floor(random() * field.data.length)] = 1.2 * random();
    field.changed();
  },
  scale: ({ settings }, random) =>
    (settings.displacement = { ...settings.displacement, scale: 0.4 * random() }),
  pose: ({ view }, random) => (view.pose = { joints: [...identity, ...identity.with(13, 2 * random())] }),
  time: ({ view }, random) => (view.time = 5 * random()),
  parameter: ({ settings }, random) =>
    (settings.hooks &&= { ...settings.hooks, parameters: { speed: 1 + random() } }),
  trail({ settings, trail }, random) {
    const { data } = stampMap(1000 * random());
    data.fill(0, 0, 4 * Math.floor(25 * random()));
    context.device.queue.writeTexture({ texture: trail }, data, { bytesPerRow: 80 }, [5, 5]);
    settings.stamp &&= stampOf(trail);
  },
  camera: ({ view }, random) =>
    Object.assign(view, lookAt([random(), 1 + random(), 2 + 2 * random()], [2 * random(), 0, 0], 0.6, 200)),
  budget: ({ settings }, random) => (settings.maxTriangles = 400 + Math.floor(9000 * random())),
};

const edge = { mode: 'edge', pixels: 12 };
const adaptive = { mode: 'adaptive', errorPixels: 3 };
const tracked = {
  mode: 'local',
  factor: 9,
  center: [9, 0, 0],
  innerRadius: 0,
  outerRadius: 1,
  keepTracks: true,
};
const WAVES = `override maxDisplacement = 0.2;
override speed = 1;
fn displace(point: Point) -> vec3f { return point.normal * 0.1 * sin(speed * time + 5 * point.position.x); }`;
const PULSE =
  'override speed = 1;\nfn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return 2 + speed * time; }';

// The last column has the changes that must keep the plan.
test.each([
  ['a fixed density', { density: fixed(5), stamp: true }, 'heights scale pose trail camera'],
  ['poke', { density: fixed(3), poke: { length: 0.1 } }, 'heights scale pose'],
  [
    'a density that outgrows its first buffers',
    { density: fixed(66), maxFactor: 128, maxTriangles: 1e6 },
    'heights scale camera',
  ],
  ['edge length', { density: edge, stamp: true }, 'heights scale trail'],
  ['edge length at rest', { density: edge, restDensity: true }, 'heights scale pose'],
  ['culling', { density: edge, restDensity: true, cull: 'drop' }, ''],
  ['adaptive density at rest', { density: adaptive, restDensity: true }, 'pose'],
  ['bisection at rest', { density: adaptive, restDensity: true, maxFactor: 256 }, 'pose'],
  ['kept tracks', { density: tracked, stamp: true }, ''],
  ['groups with layers', { density: fixed(4), groups: true }, 'heights pose camera'],
  ['a cage', { density: fixed(4), smoothing: { method: 'catmull-clark' } }, 'heights scale pose'],
  ['a hook that displaces', { density: edge, hooks: WAVES }, 'time parameter'],
  ['a hook that sets factors', { density: fixed(2), hooks: PULSE }, ''],
])('with %s, any changes give the bits of a fresh run', async (name, given, keeping) => {
  const { device } = context;
  const random = seededRandom(name.length);
  const mesh = given.smoothing ? studdedCage(20) : riggedTorus();
  const [field, trail] = [new HeightField(randomMap(8, 8)), textureOf(device, stampMap(1))];
  const layered = { map: field, scale: 0.5, layers: [{ map: randomMap(4, 4), scale: 0.1 }] };
  const settings = {
    ...given,
    displacement: { map: field, scale: 0.2 },
    stamp: given.stamp && stampOf(trail),
    groups: given.groups && [undefined, { displacement: layered }],
    hooks: given.hooks && { program: await compileHooks(device, given.hooks) },
  };
  const state = { field, trail, settings, view: {} };
  for (const first of ['camera', 'pose']) changes[first](state, random);
  const tessellator = await Tessellator.create(device, mesh, settings);
  await runToFullSize(device, tessellator, state.view);

  const names = Object.keys(changes).filter(
    (change) => (given.hooks || !/time|parameter/.test(change)) && (given.stamp || change !== 'trail'),
  );
  const shuffled = names.map((change) => [random(), change]).sort(([a], [b]) => a - b);
  for (const [, change] of shuffled) {
    changes[change](state, random);
    tessellator.update(settings);
    const passes = await passesDuring(() => runToFullSize(device, tessellator, state.view));
    if (keeping.includes(change))
      expect([
        change,
        passes.filter((pass) => !/vertices|seams|deform|refine|extras|poke|^layer/.test(pass)),
      ]).toEqual([change, []]);
    if (change === 'budget') expect(passes).toEqual(expect.arrayContaining(['count', 'indices']));

    const [kept, fresh] = [await tessellator.read(), await tessellate(device, mesh, settings, state.view)];
    expect(kept.groupSizes).toEqual(fresh.groupSizes);
    for (const key of ['indices', 'positions', 'normals', 'uvs', 'colors'].filter((key) => fresh[key]))
      expect([change, key, largestDifference(kept[key], fresh[key])]).toEqual([change, key, 0]);
  }
  tessellator.dispose();
});

test('a plan whose run was never submitted is not kept', async () => {
  const { device } = context;
  const tessellator = await Tessellator.create(device, torus(6, 4), { density: fixed(4) });
  await submit(device, tessellator);
  tessellator.update({ density: fixed(2) });
  tessellator.encode(device.createCommandEncoder());
  await tessellator.stats();
  expect((await submit(device, tessellator)).triangles).toBe(48 * 6);
  expect(await passesDuring(() => submit(device, tessellator))).toEqual(['vertices', 'seams']);
  tessellator.dispose();
});
