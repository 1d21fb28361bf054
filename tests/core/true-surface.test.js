import { createJob } from '../../src/core/cpu/job.ts';
import { mapRangeOver } from '../../src/core/cpu/query/map-range.ts';
import { faceNormalOf, TrueSurface } from '../../src/core/cpu/query/true-surface.ts';
import { bilinear } from '../../src/core/cpu/height.ts';
import { hitMesh } from '../../src/core/cpu/raycast.ts';
import { HeightField, tessellateOnCpu } from '../../src/core/index.ts';
import { prepareMesh } from '../../src/core/mesh/prepare.ts';
import { resolveSettings } from '../../src/core/settings/resolve.ts';
import { addScaled, dot, length, scale, subtract, vec3At } from '../../src/core/vector.ts';
import {
  colorMapOf,
  cube,
  fixed,
  mapOf,
  plane,
  randomMap,
  seededRandom,
  sphere,
  torus,
  withQuads,
} from '../support/meshes.js';

function surfaceOf(mesh, settings, view) {
  const prepared = prepareMesh(mesh);
  return new TrueSurface(
    createJob(prepared, resolveSettings({ ...settings, density: fixed(1) }, prepared), view),
  );
}

const waves = (side, turns = 2) =>
  mapOf(
    side,
    side,
    (u, v) => 0.5 + 0.5 * Math.sin(2 * Math.PI * turns * u) * Math.cos(2 * Math.PI * turns * v),
  );
const hills = { map: waves(32), scale: 0.2 };
const vectors = colorMapOf(16, 16, (u, v) => [Math.sin(7 * v), Math.cos(5 * u), u * v, 1]);
const pn = { method: 'pn', strength: 1 };
const ground = plane(2, 2, 2);
const colors = Float32Array.from({ length: 36 }, seededRandom(3));
const bulge = ground.positions.map((_, i) => (i === 13 ? 0.5 : 0));
const stretched = [2, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1];

const cases = {
  'a ground': [ground, { displacement: hills }],
  'a small, rough map': [ground, { displacement: { map: randomMap(5, 4), scale: 0.3 } }],
  'a turned, mirrored map': [
    ground,
    { displacement: { ...hills, map: randomMap(4, 4), tiling: [1.5, 2], rotation: 0.4, wrap: 'mirror' } },
  ],
  'a smoothed sphere': [sphere(5, 3), { smoothing: pn }],
  'a displaced torus of quads': [withQuads(torus(4, 3)), { smoothing: pn, displacement: hills }],
  'a cube with creases': [cube(), { displacement: hills }],
  'triplanar mapping in world units': [
    sphere(4, 3),
    { displacement: { ...hills, mapping: 'triplanar', units: 'world', tiling: [0.3, 0.3], scale: 0.1 } },
    { world: stretched },
  ],
  'tangent vectors': [ground, { displacement: { map: vectors, scale: 0.2, vectors: 'tangent' } }],
  'layers under a mask': [
    { ...ground, colors },
    {
      displacement: {
        ...hills,
        mask: mapOf(4, 4, (u) => u),
        layers: [
          { map: waves(16, 1), scale: 0.3, blend: 'mix', vertexColor: 'g' },
          { map: waves(8), scale: -0.05, byHeight: [0.05, 0.2] },
        ],
      },
    },
  ],
  'UDIM tiles': [
    { ...ground, uvs: ground.uvs.map((value, i) => (i % 2 ? value : 2 * value)) },
    { displacement: { map: { 1001: waves(16), 1002: waves(16, 1) }, scale: 0.2 } },
  ],
  'a flat base': [sphere(6, 4), { displacement: { ...hills, flatBelow: -0.2 } }],
  'groups with a step between them': [
    { ...ground, groupSizes: [4, 4] },
    { groups: [{}, { displacement: { ...hills, midLevel: -1 } }] },
  ],
  'a stamp': [
    ground,
    {
      displacement: hills,
      stamp: {
        map: colorMapOf(8, 8, (u, v) => [u, 0, 0, Math.sin(Math.PI * v)]),
        min: [-1, -1],
        max: [1, 1],
        height: 0.2,
      },
    },
  ],
  'a pose': [
    { ...ground, morphs: [{ positions: bulge }] },
    { displacement: hills },
    { pose: { morphWeights: [1] } },
  ],
};

test.each(Object.keys(cases))('on %s, rays hit where they hit a very fine tessellation', (name) => {
  const [mesh, settings, view] = cases[name];
  const fine = tessellateOnCpu(
    mesh,
    { ...settings, density: fixed(mesh.indices.length > 30 ? 32 : 64) },
    view,
  );
  const surface = surfaceOf(mesh, settings, view);
  const random = seededRandom(7);
  const misses = [];
  for (let count = 0; count < 60; count++) {
    // Towards the middle of a triangle, from outside the mesh.
    const slot = 3 * Math.floor((random() * fine.indices.length) / 3);
    const corners = [0, 1, 2].map((k) => fine.indices[slot + k]);
    const target = corners.reduce(
      (sum, at) => addScaled(sum, vec3At(fine.positions, 3 * at), 1 / 3),
      [0, 0, 0],
    );
    const away = vec3At(fine.normals, 3 * corners[0]).map((value) => value + 0.6 * (random() - 0.5));
    const direction =
      count % 4 === 0 && mesh.indices.length < 30 ? [0, -1, 0] : scale(away, -1 / length(away));
    const ray = { origin: addScaled(target, direction, -4), direction, length: Infinity };
    const [ours, theirs] = [surface.raycast(ray), hitMesh(fine, ray)];
    const facing = scale(theirs.faceNormal, 1 / length(theirs.faceNormal));
    const gap = Math.abs((ours?.distance - theirs.distance) * dot(direction, facing));
    if (!(gap < 0.02)) misses.push({ ray, gap });
    else
      expect(length(subtract(ours.position, addScaled(ray.origin, direction, ours.distance)))).toBeLessThan(
        1e-5,
      );
  }
  expect(misses).toEqual([]);
});

/** Settings that change nothing of a ground's shape, but how it is searched: a stamp rules marching out. */
const searches = [
  ['marching', {}],
  ['dividing', { stamp: { map: colorMapOf(1, 1, () => [0, 0, 0, 0]), min: [5, 5], max: [6, 6], height: 0 } }],
];

test.each(searches)('by %s, no ray slips through a rough ground, and each hit lies on it', (_, settings) => {
  const map = randomMap(40, 40, 2);
  const surface = surfaceOf(plane(3), { ...settings, displacement: { map, scale: 0.05, wrap: 'clamp' } });
  const random = seededRandom(1);
  let worst = 0;
  for (let count = 0; count < 1000; count++) {
    const direction = [2 * random() - 1, -1, 2 * random() - 1];
    const origin = addScaled([0.8 * random() - 0.4, 0, 0.8 * random() - 0.4], direction, -1);
    const { distance } = surface.raycast({ origin, direction, length: Infinity });
    const [x, y, z] = addScaled(origin, direction, distance);
    worst = Math.max(worst, Math.abs(y / 0.05 - bilinear(map, ['clamp', 'clamp'], x + 0.5, z + 0.5)));
  }
  expect(worst).toBeLessThan(0.01);
  expect(surface.count).toBeLessThan(25_000);
});

test.each(searches)(
  'by %s, a grazing ray goes no deeper than 1%% of the relief before its hit',
  (_, settings) => {
    const map = randomMap(24, 24, 6);
    const surface = surfaceOf(plane(2), { ...settings, displacement: { map, scale: 0.05, wrap: 'clamp' } });
    const random = seededRandom(2);
    let [deepest, hits] = [0, 0];
    for (let count = 0; count < 300; count++) {
      const ray = { origin: [-0.5, 0.051, random() - 0.5], direction: [1, -0.03 * random(), 0], length: 1 };
      ray.direction[2] = random() - 0.5 - ray.origin[2];
      const hit = surface.raycast(ray);
      hits += Boolean(hit);
      for (let distance = 0; distance < (hit?.distance ?? 1); distance += 0.002) {
        const [x, y, z] = addScaled(ray.origin, ray.direction, distance);
        deepest = Math.max(deepest, bilinear(map, ['clamp', 'clamp'], x + 0.5, z + 0.5) - y / 0.05);
      }
    }
    expect(hits).toBeGreaterThan(150);
    expect(deepest).toBeLessThan(0.01);
  },
);

test('the normal is that of the displaced surface, on the side of the mesh’s own', () => {
  const displacement = { map: mapOf(16, 16, (u) => u), scale: 1, wrap: 'clamp' };
  for (const indices of [plane(1).indices, plane(1).indices.toReversed()]) {
    const hit = surfaceOf({ ...plane(1), indices }, { displacement }).raycast({
      origin: [0.1, -3, 0.2],
      direction: [0, 1, 0],
      length: Infinity,
    });
    const normal = faceNormalOf(hit);
    expect(hit.distance).toBeCloseTo(3.6, 6);
    expect(dot(normal, [-Math.SQRT1_2, Math.SQRT1_2, 0]) / length(normal)).toBeCloseTo(1, 6);
  }
});

test.each(['clamp', 'repeat', 'mirror'])(
  'the range of a rectangle holds all of it under %s, after edits too',
  (wrap) => {
    const random = seededRandom(4);
    const map = new HeightField(mapOf(83, 50, (u, v) => u + Math.sin(9 * v)));
    let [outside, narrow] = [0, 0];
    for (let count = 0; count < 300; count++) {
      const [x, y] = [Math.floor(83 * random()), Math.floor(50 * random())];
      map.data[83 * y + x] += random() - 0.5;
      map.changed({ x, y, width: 1, height: 1 });
      const [us, vs] = [0, 1].map(() => 4 * random() - 2).map((low) => [low, low + 1.3 * random() ** 3]);
      const [low, high] = mapRangeOver(map, [wrap, wrap], us, vs);
      narrow += high - low < 1;
      for (let probe = 0; probe < 100; probe++) {
        const value = bilinear(map, [wrap, wrap], ...[us, vs].map(([a, b]) => a + (b - a) * random()));
        outside += !(value >= low - 1e-6 && value <= high + 1e-6);
      }
    }
    expect(outside).toBe(0);
    expect(narrow).toBeGreaterThan(50);
  },
);
