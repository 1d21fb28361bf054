import { readdirSync, readFileSync } from 'node:fs';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { densityOf, settingsFor } from '../../src/io/project/mesh-settings.ts';
import { Side } from '../../src/editor/scene/side.ts';
import { startingSettings } from '../../src/editor/state/example.ts';
import { exampleNamed, examples } from '../../src/editor/state/examples.ts';
import { valuesOf, withValues } from '../../src/editor/state/script-values.ts';
import { totalStatistics } from '../../src/inspector/total-statistics.ts';
import { useScene } from '../support/babylon.js';
import { advance, provideBrowserGlobals, skipShading } from '../support/example-scenes.js';
import { largestDifference, mapOf, tuples } from '../support/meshes.js';
import { drawUntilFinal, openPlainPage } from '../support/plain-page.js';
import { documentOf, runExample } from '../support/scripts.js';

const context = useScene();
const { frame } = context;
const size = { width: context.size, height: context.size };
provideBrowserGlobals();

let plain;
beforeAll(async () => {
  skipShading(context.engine);
  plain = await openPlainPage();
  // The first run makes the page's engine.
  await plain.run(`function createScene() {
    const scene = new BABYLON.Scene(engine);
    scene.createDefaultCamera();
    return scene;
  }`);
  await plain.page.evaluate(skipShading);
});
afterAll(() => plain.close());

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

describe.each(examples)('$name', ({ name, mode, script, hooks, defaults }) => {
  // Painting maps takes seconds, so these tests share one run. The first ones leave it as it is.
  let content;
  beforeEach(async () => {
    content ??= await runExample(context, name);
    if (context.scene !== content.scene) context.scene.dispose();
    Object.assign(context, { scene: content.scene, frame: () => content.run.advance(frame) });
  });
  afterEach(
    () => void Object.assign(context, { scene: new Scene(context.engine, { virtual: true }), frame }),
  );
  afterAll(() => content?.dispose());

  test('its script has the settings that the panel starts from, at either quality', () => {
    const document = documentOf(name);
    expect(withValues(document, {}, valuesOf(content.parts))).toMatchObject(document);
    expect(content.parts[0].scripted.hooks?.program.source).toBe(hooks);

    const high = startingSettings(defaults(true));
    const density = new Function(`return ${/density: (\{[^}]*\})/.exec(script('high'))[1]}`)();
    expect(density).toEqual(high.densities[densityOf(high, mode)].density);
    expect(script('high') + script('low')).not.toContain('low:');
  });

  test("on a plain page, its script makes the editor's triangles", async () => {
    const side = new Side(content);
    side.apply(documentOf(name), mode);
    for (const surface of content.surfaces) surface.hookTime = 0;
    // A texture that is drawn in every frame gets wider bounds, so both sides play a few, of no length.
    const onPage = plain
      .run(script('low'), { ...size, frames: 4 })
      .then(() => plain.page.evaluate(drawUntilFinal, 0));
    const inEditor = context.render().then(() => context.render());
    const [{ triangles, statistics }] = await Promise.all([onPage, inEditor]);
    const lines = statistics.reduce((sum, each) => sum + (each?.lines ?? 0), 0);
    expect({ triangles, lines }).toEqual(side.counts);
    const patches = content.parts.reduce((sum, { mesh }) => sum + mesh.getTotalIndices() / 3, 0);
    expect(triangles + lines).toBeGreaterThan(patches);
    expect(plain.faults.splice(0)).toEqual([]);
  });

  if (script('low').includes('map: maps.heights'))
    test('the normal map is as steep as the displacement, so the baseline is fair', async () => {
      const { parts, displacement: options } = content;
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
    });

  if (hooks)
    test('its hooks move the surface, within their reach', async () => {
      const [surface] = content.surfaces;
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
    });

  if (name === 'mountains')
    test('the flight ends at eye level above the displaced ground of two triangles', async () => {
      const camera = content.scene.activeCamera;
      const [surface] = content.surfaces;
      // A map that is not 0 where the flight lands.
      surface.update({ displacement: { map: mapOf(4, 4, (u, v) => u + 2 * v), scale: 1, wrap: 'clamp' } });
      for (let frame = 0; frame < 64; frame++) advance(content, 0.25);
      camera.getViewMatrix(true);
      const { x, y, z } = camera.position;
      expect(surface.sourceMesh.getTotalIndices()).toBe(6);
      expect(y - (x / 10 + 0.5 + 2 * (z / 10 + 0.5))).toBeCloseTo(0.03, 3);
    });

  if (name === 'boulders')
    test('10,000 copies come to rest, and the totals count those in view', async () => {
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
      expect(totalStatistics(content.surfaces).triangles).toBe(
        instances.triangles + ground.statistics.triangles,
      );
    });

  if (name === 'splat')
    test('the rock only rises, and the road lies where its mask does', async () => {
      const { surfaces, parts } = content;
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
      const shareMoved = (heights) =>
        heights.filter((y, i) => Math.abs(y - turf[i]) > 1e-3).length / turf.length;
      expect(withRock.filter((y, i) => y < turf[i] - 1e-5)).toEqual([]);
      expect(shareMoved(withRock)).toBeGreaterThan(0.2);
      expect(shareMoved(withRoad)).toBeCloseTo(0.11, 1);
    });

  if (name === 'rain')
    test('the surface follows its texture as time passes', async () => {
      const [surface] = content.surfaces;
      surface.update({ density: { mode: 'none' }, cull: 'none', maxFactor: 1 });
      const positionsAfter = async (seconds) => {
        advance(content, seconds);
        await context.render();
        return (await surface.read()).positions;
      };
      const moved = largestDifference(await positionsAfter(0), await positionsAfter(0.3));
      expect([moved > 0.01, moved < 0.16]).toEqual([true, true]);
    });

  if (name === 'fur')
    test('its strands start on the skin, one for each patch at a factor of 1', async () => {
      const { parts, surfaces } = content;
      surfaces[0].update({ density: { mode: 'none' }, cull: 'none' });
      await context.render();
      const { positions, lines } = await surfaces[0].read();
      const radii = tuples(positions).map((point) => Math.hypot(...point));
      expect(lines).toHaveLength((2 * 3 * parts[0].mesh.getTotalIndices()) / 3);
      expect(radii.filter((radius, i) => i % 4 === 0 && Math.abs(radius - 1) > 0.01)).toEqual([]);
      expect(Math.max(...radii)).toBeGreaterThan(1.2);
    });
});

const RELEASED = 'tests/fixtures/released-examples';

test.each(readdirSync(RELEASED))('the script %s of version 0.1.0 still runs', async (file) => {
  const errors = [];
  const code = { script: readFileSync(`${RELEASED}/${file}`, 'utf8') };
  const content = await runExample(
    context,
    file.replace('.js', ''),
    { code },
    { onError: (error) => errors.push(error) },
  );
  content.advance(0.1);
  await context.render();
  const { triangles, lines = 0 } = totalStatistics(content.surfaces);
  expect(triangles + lines).toBeGreaterThan(content.parts[0].mesh.getTotalIndices() / 3);
  expect(errors).toEqual([]);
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
