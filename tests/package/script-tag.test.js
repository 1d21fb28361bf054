import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import * as library from '../../src/babylon/index.ts';
import { loadHeightField } from '../../src/io/index.ts';
import { WEBGL_FLAGS, WEBGPU_FLAGS } from '../support/editor.js';
import { blocksIn } from '../support/manual.js';
import { openPlainPage, scriptTag } from '../support/plain-page.js';
import { hillsPng } from '../support/quick-start.js';

const manual = readFileSync('docs/quick-start.md', 'utf8');

describe.each([
  ['WebGPU', WEBGPU_FLAGS],
  ['WebGL', WEBGL_FLAGS],
])('on a plain page under %s', (engine, flags) => {
  let plain;
  beforeAll(async () => (plain = await openPlainPage(flags)));
  afterEach(() => expect(plain.faults.splice(0)).toEqual([]));
  afterAll(() => plain?.close());

  test('the manual’s program for the Playground loads the library itself, past an AMD loader', async () => {
    await plain.page.evaluate(() => {
      delete window.BabylonTessellation;
      window.define = Object.assign(() => {}, { amd: {} });
    });
    const code = blocksIn(manual)[1].replace('https://your.host/', '');
    expect(await plain.run(code)).toMatchObject({ engine, triangles: 20 * 96 });
    const names = await plain.page.evaluate(() => Object.keys(window.BabylonTessellation));
    expect(names.sort()).toEqual(Object.keys(library).sort());
  });

  test('the manual’s page displaces by a file', async () => {
    const [code] = /async function createScene[^]*(?=<\/script>)/.exec(blocksIn(manual, 'html')[0]);
    const { triangles } = await plain.run(code, { files: { 'rock_height.png': hillsPng } });
    expect(triangles).toBeGreaterThan(1000);
    const top = await plain.page.evaluate(async () => {
      const { positions } = await window.scene.meshes.at(-1).read();
      return Math.max(...positions.filter((_, i) => i % 3 === 1));
    });
    expect(top).toBeCloseTo(0.1, 1);
  });

  test('what the package loads on demand is inside: decoders, Catmull-Clark, textures, bake and debug views', async () => {
    const names = ['tiled-lzw.tif', 'tiled-mipmaps.exr', 'orientation-6.jpg'];
    const files = Object.fromEntries(
      names.map((name) => [name, readFileSync(`tests/fixtures/images/${name}`)]),
    );
    const scripts = [];
    plain.page.on('request', (request) => /^http.*\.js$/.test(request.url()) && scripts.push(request.url()));
    const code = `async function createScene() {
      const scene = new BABYLON.Scene(engine);
      const box = BABYLON.MeshBuilder.CreateBox('box', { size: 2 });
      scene.createDefaultCameraOrLight(true);
      const map = BABYLON.RawTexture.CreateRGBATexture(Uint8Array.of(255, 255, 255, 255), 1, 1, scene);
      window.surface = await BabylonTessellation.TessellatedMesh.create(box, {
        density: { mode: 'fixed', factor: 4 },
        cull: 'none',
        smoothing: { method: 'catmull-clark' },
        displacement: { map, scale: 0.5 },
      }, { quads: true });
      surface.debugView = 'normals';
      return scene;
    }`;
    expect((await plain.run(code, { files })).triangles).toBe(6 * 32);
    const { reach, heights } = await plain.page.evaluate(async (names) => {
      const { surface, BabylonTessellation } = window;
      const fields = await Promise.all(names.map((name) => BabylonTessellation.loadHeightField(name)));
      const reach = Math.max(...(await surface.bake()).getVerticesData('position'));
      return { reach, heights: fields.map(({ data }) => data[5]) };
    }, names);
    // The limit surface of a cube passes 68/81 of the way to the middle of each face.
    expect(reach).toBeCloseTo(68 / 81 + 0.5, 3);
    for (const [i, name] of names.entries())
      expect(heights[i]).toBeCloseTo((await loadHeightField(`tests/fixtures/images/${name}`)).data[5], 1);
    expect(scripts).toEqual([]);
  });
});

describe('the global', () => {
  test.each([
    [undefined, /found no global BABYLON\. Load babylon\.js 9\.37\.1 or later before/],
    [{ Engine: { Version: '9.4.0' } }, /Babylon\.js 9\.4\.0, which is too old/],
    [{ Engine: { Version: '10.0.0' } }, /Babylon\.js 10\.0\.0, which lacks AbstractEngine, /],
  ])('is refused in words where it is %j', (BABYLON, message) => {
    expect(() => runInNewContext(scriptTag(), { BABYLON })).toThrow(message);
  });

  // The script checks the names that it imports as it loads, which the pages above show.
  test('has every private member that the library names', () => {
    const babylon = new Set(readFileSync('node_modules/babylonjs/babylon.js', 'utf8').match(/\b_\w+/g));
    const used = readdirSync('src/babylon/compat').flatMap(
      (name) => readFileSync(`src/babylon/compat/${name}`, 'utf8').match(/\b_+[a-z]\w+/gi) ?? [],
    );
    expect(used.length).toBeGreaterThan(50);
    expect(used.filter((name) => !babylon.has(name))).toEqual([]);
  });
});
