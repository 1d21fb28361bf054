import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { settingsFor } from '../../src/io/project/mesh-settings.ts';
import { startingSettings } from '../../src/editor/state/example.ts';
import { exampleNamed, examples } from '../../src/editor/state/examples.ts';
import { totalStatistics } from '../../src/inspector/total-statistics.ts';
import { useScene } from '../support/babylon.js';
import { largestDifference, mapOf, tuples } from '../support/meshes.js';
import { runExample } from '../support/scripts.js';

const context = useScene();
// The snow listens for keys.
globalThis.addEventListener = () => {};

/** The length on the mesh that one unit of UV covers, on average. */
function lengthPerUv(mesh) {
  const [positions, uvs, indices] = [
    mesh.getVerticesData('position'),
    mesh.getVerticesData('uv'),
    mesh.getIndices(),
  ];
  const area = ([a, b, c]) => b.subtract(a).cross(c.subtract(a)).length();
  let [inSpace, inUv] = [0, 0];
  for (let first = 0; first < indices.length; first += 3) {
    const corners = Array.from(indices.slice(first, first + 3));
    inSpace += area(corners.map((index) => Vector3.FromArray(positions, 3 * index)));
    inUv += area(corners.map((index) => new Vector3(uvs[2 * index], uvs[2 * index + 1], 0)));
  }
  return Math.sqrt(inSpace / inUv);
}

test.each(examples.filter(({ script }) => script.includes('maps.heights')))(
  '$name: the normal map is as steep as the displacement, so the baseline is fair',
  async (example) => {
    const { parts, displacement: options } = await runExample(context, example.name);
    const [meshes, displacement] = [parts.map(({ mesh }) => mesh), { ...options, map: parts[0].map }];
    const { width, height, data } = displacement.map;
    const pixels = await meshes[0].material.bumpTexture.readPixels();
    const texelLength = lengthPerUv(meshes[0]) / Math.sqrt(width * height);

    // A least-squares fit of the shaded slopes to the displaced ones, along u and along v.
    for (const [channel, stride] of [
      [0, 1],
      [1, width],
    ]) {
      let [product, square] = [0, 0];
      for (let index = width; index < data.length - width; index += 37) {
        const displaced =
          ((data[index + stride] - data[index - stride]) * displacement.scale) / (2 * texelLength);
        // Left-handed, Babylon's derived tangent frame points along -u and -v.
        const shaded = (pixels[4 * index + channel] - 127.5) / (pixels[4 * index + 2] - 127.5);
        product += shaded * displaced;
        square += displaced * displaced;
      }
      expect(product / square).toBeGreaterThan(0.85);
      expect(product / square).toBeLessThan(1.15);
    }
  },
);

test.each(examples.filter(({ hooks }) => hooks))(
  '$name: its hooks move the surface, within their reach',
  async ({ name }) => {
    const [surface] = (await runExample(context, name)).surfaces;
    const positionsWith = async (settings) => {
      surface.update(settings);
      await context.render();
      return (await surface.read()).positions;
    };
    const { hooks } = surface.settings;
    const moved = await positionsWith({ density: { mode: 'none' }, cull: 'none', maxFactor: 1 });
    const plain = await positionsWith({ hooks: undefined });
    const reach = plain.reduce((most, value, i) => Math.max(most, Math.abs(value - moved[i])), 0);
    expect(reach).toBeGreaterThan(0.1 * hooks.parameters.maxDisplacement);
    expect(reach).toBeLessThan(0.9 * hooks.parameters.maxDisplacement);
  },
);

test('mountains: the flight ends at eye level above the displaced ground of two triangles', async () => {
  const content = await runExample(context, 'mountains');
  const { camera } = context;
  const [surface] = content.surfaces;
  // A map that is not 0 where the flight lands.
  surface.update({ displacement: { map: mapOf(4, 4, (u, v) => u + 2 * v), scale: 1, wrap: 'clamp' } });
  content.advance(16);
  camera.getViewMatrix(true);
  const { x, y, z } = camera.position;
  expect(surface.sourceMesh.getTotalIndices()).toBe(6);
  expect(y - (x / 10 + 0.5 + 2 * (z / 10 + 0.5))).toBeCloseTo(0.03, 3);
});

test('boulders: 10,000 copies come to rest, and the totals count those in view', async () => {
  const content = await runExample(context, 'boulders');
  // Their shaders are not what is tested, and take long to compile.
  for (const { mesh } of content.parts) mesh.material = null;
  const [ground, boulder] = content.surfaces;
  boulder.update({ density: { mode: 'edge', pixels: 2 } });
  await context.render();
  const { instances } = boulder.statistics;
  expect([instances.count, content.sharesBudget, content.moves()]).toEqual([10_000, true, false]);
  expect(instances.visible).toBeGreaterThan(2000);
  expect(instances.visible).toBeLessThan(9000);
  // The input has 12.
  expect(instances.triangles / instances.visible).toBeGreaterThan(20);
  expect(instances.triangles / instances.visible).toBeLessThan(100);
  expect(totalStatistics(content.surfaces).triangles).toBe(instances.triangles + ground.statistics.triangles);
});

test('splat: the rock only rises, and the road lies where its mask does', async () => {
  const { surfaces, parts } = await runExample(context, 'splat');
  const heightsWith = async (layers) => {
    const displacement = { ...surfaces[0].settings.displacement, layers };
    surfaces[0].update({ density: { mode: 'none' }, cull: 'none', smoothing: undefined, displacement });
    return tuples((await surfaces[0].runWith({}).read()).positions).map(([, y]) => y);
  };
  const [rock, road] = parts[0].scripted.displacement.layers;
  const [turf, withRock, withRoad] = [
    await heightsWith([]),
    await heightsWith([rock]),
    await heightsWith([road]),
  ];
  const shareMoved = (heights) => heights.filter((y, i) => Math.abs(y - turf[i]) > 1e-3).length / turf.length;
  expect(withRock.filter((y, i) => y < turf[i] - 1e-5)).toEqual([]);
  expect(shareMoved(withRock)).toBeGreaterThan(0.2);
  expect(shareMoved(withRoad)).toBeCloseTo(0.11, 1);
});

test('rain: the surface follows its texture as time passes', async () => {
  const content = await runExample(context, 'rain');
  const [surface] = content.surfaces;
  surface.update({ density: { mode: 'none' }, cull: 'none', maxFactor: 1 });
  surface.sourceMesh.material = context.whiteMaterial();
  const positionsAfter = async (seconds) => {
    content.advance(seconds);
    await context.render();
    return (await surface.read()).positions;
  };
  const moved = largestDifference(await positionsAfter(0), await positionsAfter(0.5));
  expect([moved > 0.01, moved < 0.16]).toEqual([true, true]);
});

test('fur: its strands start on the skin, one for each patch at a factor of 1', async () => {
  const { parts, surfaces } = await runExample(context, 'fur');
  surfaces[0].update({ density: { mode: 'none' }, cull: 'none' });
  await context.render();
  const { positions, lines } = await surfaces[0].read();
  const radii = tuples(positions).map((point) => Math.hypot(...point));
  expect(lines).toHaveLength((2 * 3 * parts[0].mesh.getTotalIndices()) / 3);
  expect(radii.filter((radius, i) => i % 4 === 0 && Math.abs(radius - 1) > 0.01)).toEqual([]);
  expect(Math.max(...radii)).toBeGreaterThan(1.2);
});

test('the Adaptive mode prefilters until the user chooses, and thins strands by their size on screen', () => {
  const { displacement, defaults } = exampleNamed('rock');
  const settingsIn = (mode, choice, scripted) => {
    const document = { ...startingSettings(defaults(false)), mode, relief: { ...displacement, ...choice } };
    return settingsFor(document, mode, { map: mapOf(1, 1, () => 0), unit: 1, scripted });
  };
  expect(settingsIn('adaptive').displacement.prefilter).toBe(true);
  expect(settingsIn('adaptive', { prefilter: false }).displacement.prefilter).toBe(false);
  expect(settingsIn('edge').displacement.prefilter).toBeUndefined();
  const fur = { isolines: { detail: 2, length: 1 } };
  expect(settingsIn('adaptive', {}, fur).density).toEqual(settingsIn('edge').density);
});
