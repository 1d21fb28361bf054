import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { encode } from 'fast-png';
import { chromium } from 'playwright-core';
import { serveFolder } from '../../bin/serve-folder.js';
import { loadHeightField, writeModel } from '../../src/io/index.ts';
import { gltfErrors, parseGlb, readers } from '../export/readers.js';
import { WEBGL_FLAGS, WEBGPU_FLAGS } from '../support/editor.js';
import { dataPath, testWithData } from '../support/data.js';
import { useDevice } from '../support/gpu.js';
import { fixed, largestDifference, openEdges, randomMap, sphere, triangleCount } from '../support/meshes.js';
import { apps, gzippedSize, MAX_ADDED_BYTES, pageFor, runApp } from '../support/quick-start.js';
import * as source from '../../src/core/index.ts';

const context = useDevice();
const folder = mkdtempSync(join(tmpdir(), 'quick-start-'));
beforeAll(() => execFileSync(process.execPath, ['scripts/build-lib.js', '--no-types']));
afterAll(() => rmSync(folder, { recursive: true }));

const bundle = (contents, options) =>
  build({
    stdin: { contents, resolveDir: '.' },
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    ...options,
  });

test('outside ./io, the library needs nothing at run time but its peers and comlink', async () => {
  const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const importsOf = async (entry) => {
    const external = Object.keys(peerDependencies);
    const { metafile } = await bundle(`export * from '${entry}'`, { external, write: false, metafile: true });
    expect(
      Object.keys(metafile.inputs).filter(
        (path) => !/^((\(disabled\):)?dist\/lib\/|<stdin>|node_modules\/comlink\/)/.test(path),
      ),
    ).toEqual([]);
    const imports = Object.values(metafile.outputs).flatMap(({ imports }) =>
      imports.filter((it) => it.external),
    );
    return external.filter((name) => imports.some(({ path }) => path.startsWith(name)));
  };
  expect(await importsOf('babylon-tessellation/core')).toEqual([]);
  expect(await importsOf('babylon-tessellation')).toEqual(['@babylonjs/core']);
  expect(await importsOf('babylon-tessellation/inspector')).toContain('@babylonjs/inspector');
});

test('plain Node opens a GLB, tessellates it and writes a valid one, with no Babylon module loaded', async () => {
  const [input, output] = ['in.glb', 'out.glb'].map((name) => join(folder, name));
  const octahedron = Float32Array.of(1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1);
  const indices = Uint32Array.of(0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5);
  const mesh = {
    name: 'ball',
    positions: octahedron,
    normals: octahedron,
    indices,
    groupSizes: [8],
    materials: [0],
  };
  const { file } = await writeModel(
    { name: 'ball', meshes: [mesh], materials: [{ name: 'clay' }], images: [] },
    'glb',
  );
  writeFileSync(input, Buffer.from(await file.arrayBuffer()));

  const loaded = execFileSync(process.execPath, ['tests/support/bake-in-node.js', input, output], {
    encoding: 'utf8',
  });
  expect(loaded).toContain('@gltf-transform/core');
  expect(loaded).not.toMatch(/@babylonjs|lib\/babylon\//);

  const bytes = new Uint8Array(readFileSync(output));
  expect(await gltfErrors(bytes)).toEqual([]);
  const baked = readers.glb(bytes);
  expect([triangleCount(baked), openEdges(baked)]).toEqual([8 * 13, 0]);
  expect(Math.max(...baked.positions)).toBeCloseTo(1.5, 4);
  expect(parseGlb(bytes).json.materials).toEqual([{ name: 'clay' }]);
});

test('./io imports only packages that are installed with it', async () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const external = Object.keys(dependencies);
  const { metafile } = await bundle("export * from 'babylon-tessellation/io'", {
    external,
    platform: 'node',
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((path) => !/^(dist\/lib\/|<stdin>)/.test(path))).toEqual([]);
});

// Vite also cuts Babylon into more chunks, which compress less well.
const BUNDLER_OVERHEAD = 4000;

/** What a page that tessellates and picks fetches. Debug views load when an application uses them. */
async function downloadWith(scheduler) {
  const { outputFiles, metafile } = await bundle("export { TessellatedMesh } from 'babylon-tessellation'", {
    external: ['@babylonjs/core'],
    minify: true,
    write: false,
    metafile: true,
  });
  const { outputs } = metafile;
  const chunks = new Set(
    ['stdin', scheduler].map((name) => Object.keys(outputs).find((path) => basename(path).startsWith(name))),
  );
  for (const chunk of chunks) {
    for (const { path, kind, external } of outputs[chunk].imports)
      if (kind === 'import-statement' && !external) chunks.add(path);
  }
  const sizeOf = (chunk) => gzippedSize(outputFiles.find(({ path }) => path === resolve(chunk)).contents);
  return {
    modules: [...chunks].flatMap((chunk) => Object.keys(outputs[chunk].inputs)),
    bytes: [...chunks].reduce((sum, chunk) => sum + sizeOf(chunk), 0),
  };
}

test.each([
  ['gpu-scheduler', /runtime\/cpu\/|inline|\/io\/|\/(split|bisect)\/.*wgsl|(adaptive|layer)\.wgsl/, 130_000],
  ['cpu-scheduler', /\.wgsl|\/io\//, 108_000],
])(
  'with its %s, a page downloads no other engine’s code, and does not grow',
  async (scheduler, unneeded, most) => {
    const { modules, bytes } = await downloadWith(scheduler);
    expect(modules.filter((path) => unneeded.test(path))).toEqual([]);
    expect(modules.filter((path) => /catmull-clark|subdivision\/(?!scheme|slot)/.test(path))).toEqual([]);
    expect(bytes).toBeLessThan(most);
  },
);

// The limit is missed: see "Download size" in docs/performance.md. Jest reports these as soon as it is met.
test.failing.each(['gpu-scheduler', 'cpu-scheduler'])(
  'KNOWN MISS: with its %s, a page that tessellates and picks downloads at most 90 KB',
  async (scheduler) => {
    expect((await downloadWith(scheduler)).bytes).toBeLessThan(MAX_ADDED_BYTES - BUNDLER_OVERHEAD);
  },
);

test('the build changes only a shader’s comments, layout and names, and each name keeps its meaning', async () => {
  // A member is marked with a dot where it is declared too.
  const tokensOf = (code) =>
    code
      .replace(/\bstruct [^}]*/g, (struct) => struct.replace(/\w+:/g, '.$&'))
      .replace(/,(?=\s*[)}])/g, '')
      .match(/#include.*|\d[\w.]*|[.@]?\w+|[-+*/%=!<>&|^]+|\S/g);
  const unnamed = (token) => token.replace(/^(\.?)[a-z]\w*$/i, '$1name');
  const paths = readdirSync('src/core', { recursive: true }).filter((path) => path.endsWith('.wgsl'));
  expect(paths.length).toBeGreaterThan(50);
  const members = new Map();
  for (const path of paths) {
    const built = tokensOf((await import(resolve('dist/lib/core', `${path}.js`))).default);
    const written = tokensOf(readFileSync(join('src/core', path), 'utf8').replace(/\/\/.*/g, ''));
    expect([path, built.map(unnamed)]).toEqual([path, written.map(unnamed)]);

    // In each declaration, the same names are equal as before.
    let [start, depth] = [0, 0];
    const firstUses = (tokens, end) =>
      tokens
        .slice(start, end)
        .filter((token) => token[0] !== '.')
        .map((token, _, all) => all.indexOf(token));
    for (const [i, token] of written.entries()) {
      if (token[0] === '.') members.set(token, (members.get(token) ?? new Set()).add(built[i]));
      depth += { '{': 1, '}': -1 }[token] ?? 0;
      if (depth > 0 || !/^[;}]$/.test(token)) continue;
      expect([path, start, firstUses(built, i)]).toEqual([path, start, firstUses(written, i)]);
      start = i + 1;
    }
  }
  // Members of different structs may share a name, but none has two.
  expect([...members].filter(([, names]) => names.size > 1)).toEqual([]);
});

test('every built pass compiles', async () => {
  const built = (path) => import(resolve('dist/lib/core/gpu', `${path}.js`));
  const codes = new Set();
  const device = {
    adapterInfo: {},
    createBindGroupLayout() {},
    createPipelineLayout() {},
    createComputePipeline() {},
    createComputePipelineAsync() {},
    createShaderModule: ({ code }) => codes.add(code),
  };
  await (await built('passes/downloads')).loadAllPasses();
  await (await built('pipeline')).compilePasses(device);
  await (await built('batch/passes')).compileBatchPasses(device);
  await (await built('instances/instance-sorter')).compileInstancePasses(device);
  await (await built('passes/lines')).compileLines(device);
  const { link } = await built('shaders/link');
  for (const name of ['advance', 'print']) codes.add(link((await built(`trail/${name}.wgsl`)).default));
  const run = (kernel) => kernel.dispatch({ setPipeline() {}, setBindGroup() {} }, null, 1, 0);
  const { kernelFor } = await built('textures/kernels');
  for (const name of ['borders', 'copy', 'errors', 'halve']) run(kernelFor(device, name));
  Object.values((await built('borders/pool-records')).borderKernels(device)).forEach(run);
  expect(codes.size).toBeGreaterThan(50);
  for (const code of codes) {
    const { messages } = await context.device.createShaderModule({ code }).getCompilationInfo();
    expect([...messages].filter(({ type }) => type === 'error').map(({ message }) => message)).toEqual([]);
  }
});

test('the built shaders make the same surface as their sources, and hooks’ errors keep their place', async () => {
  const built = await import('../../dist/lib/core/index.js');
  const hooks =
    'override maxDisplacement = 1;\nfn displace(point: Point) -> vec3f { return point.normal * heightAt(point.uv); }';
  const surfaceFrom = async ({ compileHooks, tessellate }) =>
    tessellate(context.device, sphere(6, 4), {
      density: fixed(5),
      smoothing: { method: 'pn', strength: 1 },
      displacement: { map: randomMap(8, 8), scale: 0.2, mapping: 'triplanar' },
      hooks: { program: await compileHooks(context.device, hooks) },
      poke: { length: 0.1 },
    });
  const [ours, theirs] = [await surfaceFrom(built), await surfaceFrom(source)];
  expect(largestDifference(ours.indices, theirs.indices)).toBe(0);
  expect(largestDifference(ours.positions, theirs.positions)).toBe(0);
  await expect(
    built.compileHooks(context.device, hooks.replace('heightAt', 'nothing')),
  ).rejects.toMatchObject({
    problems: [{ line: 2, column: 60 }],
  });
});

test('the quick start draws hills with and without WebGPU, and fixed density the same triangles', async () => {
  await bundle(apps.tessellated);
  writeFileSync(join(folder, 'index.html'), pageFor('stdin.js'));
  const inFixedMode = async () => {
    const { scene } = window;
    const mesh = scene.meshes.find(({ statistics }) => statistics);
    // A camera that never rests is followed too.
    const near = mesh.statistics.triangles;
    const retreat = scene.onBeforeRenderObservable.add(() => (scene.activeCamera.radius += 0.01));
    while (mesh.statistics.triangles >= near) await new Promise(requestAnimationFrame);
    retreat.remove();
    mesh.update({ density: { mode: 'fixed', factor: 9 } });
    mesh.debugView = 'wireframe';
    while (!mesh.isSettled || !scene.isReady()) await new Promise(requestAnimationFrame);
    return [mesh.statistics.triangles, mesh.getTotalIndices() / 3, (await mesh.bake()).getTotalIndices() / 3];
  };

  const runs = [];
  for (const [engine, args] of Object.entries({ WebGPU: WEBGPU_FLAGS, WebGL: WEBGL_FLAGS })) {
    const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args });
    const run = await runApp(browser, folder, (page) => page.evaluate(inFixedMode)).finally(() =>
      browser.close(),
    );
    expect([run.engine, run.faults, run.used]).toEqual([engine, [], new Array(3).fill(32 * 121)]);
    expect(run.triangles).toBeGreaterThan(3000);
    expect(run.shades).toBeGreaterThan(100);
    runs.push(run.picture.data);
  }
  // Only one of the engines smooths edges.
  const differing = runs[0].filter((value, i) => Math.abs(value - runs[1][i]) > 16);
  expect(differing.length / runs[0].length).toBeLessThan(0.03);
});

test.each([
  ['is made of the page’s own code', {}, []],
  ['is downloaded where a transpiler’s helper runs at its start', { keepNames: true }, ['worker']],
  [
    'is downloaded where a transpiler’s helper runs later',
    { supported: { 'object-rest-spread': false } },
    ['worker'],
  ],
])('the worker %s', async (_, options, expected) => {
  await bundle(
    `import { CpuScheduler } from './dist/lib/runtime/cpu/cpu-scheduler.js';
    window.count = async (data) => {
      const scheduler = new CpuScheduler();
      const arrays = { positions: Float32Array.from(data.positions), indices: Uint32Array.from(data.indices) };
      const { mesh, resolved } = scheduler.prepare(arrays, { density: { mode: 'fixed', factor: 9 } });
      const world = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
      const run = async () => (await scheduler.countOnce(mesh, resolved, { world })).triangles;
      return [...(await Promise.all([run(), run()])), await run()];
    };`,
    { minify: true, ...options },
  );
  writeFileSync(join(folder, 'index.html'), pageFor('stdin.js'));
  const server = await serveFolder(folder);
  const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH });
  try {
    const page = await browser.newPage();
    const downloads = [];
    page.on('request', (request) => downloads.push(...(/(\w+)\.inline/.exec(request.url())?.slice(1) ?? [])));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
    expect(await page.evaluate((data) => window.count(data), triangle)).toEqual([121, 121, 121]);
    expect(downloads).toEqual(expected);
  } finally {
    await browser.close();
    server.close();
  }
});

testWithData(
  'the quick start keeps every level of Mont Blanc, and its page reads each format in a worker',
  async () => {
    const exposed = `import * as library from 'babylon-tessellation';
    import '@babylonjs/core/Culling/ray.js';
    import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
    Object.assign(window, { library, Texture });`;
    await bundle(apps.tessellated + exposed);
    writeFileSync(join(folder, 'index.html'), pageFor('stdin.js'));
    copyFileSync(dataPath('maps/alps-montblanc.png'), join(folder, 'rock_height.png'));
    const corner = new Uint8Array(64).map((_, i) => (i % 8 < 4 && i < 32 ? 255 : 0));
    writeFileSync(join(folder, 'corner.png'), encode({ width: 8, height: 8, channels: 1, data: corner }));
    const names = ['tiled-lzw.tif', 'tiled-mipmaps.exr', 'rgba-rle.tga', 'orientation-6.jpg'];
    for (const name of names) copyFileSync(`tests/fixtures/images/${name}`, join(folder, name));

    const inPage = async (names) => {
      const { scene, library, Texture } = window;
      const mesh = scene.meshes.find(({ statistics }) => statistics);
      const settle = async () => {
        while (!mesh.isSettled || !scene.isReady()) await new Promise(requestAnimationFrame);
      };
      const levels = new Set(mesh.settings.displacement.map.data).size;
      const downloads = performance.getEntriesByType('resource').map(({ name }) => name);
      const files = await Promise.all(
        names.map(async (name) => [...(await library.loadHeightField(name)).data]),
      );

      await mesh.update({
        density: { mode: 'fixed', factor: 4 },
        displacement: { map: 'corner.png', scale: 0.01 },
      });
      Object.assign(mesh.sourceMesh.material, {
        disableLighting: true,
        emissiveTexture: new Texture('corner.png', scene),
      });
      Object.assign(scene.activeCamera, { alpha: -Math.PI / 2, beta: 0.01 });
      await settle();
      const quarters = [
        [95, 55],
        [145, 55],
        [95, 105],
        [145, 105],
      ];
      const heights = quarters.map(([x, y]) => Math.abs(Math.round(100 * scene.pick(x, y).pickedPoint.y)));
      scene.render();
      const shades = [];
      for (const [x, y] of quarters) shades.push((await scene.getEngine().readPixels(x, 160 - y, 1, 1))[0]);

      // The worker has a copy of the map.
      const { map } = mesh.settings.displacement;
      map.data.fill(50, 0, 16);
      map.changed({ x: 0, y: 0, width: 8, height: 2 });
      await settle();
      const top = Math.max(...(await mesh.read()).positions.filter((_, i) => i % 3 === 1));
      return {
        levels,
        decoders: downloads.flatMap((name) => /(\w+)\.inline/.exec(name)?.[1] ?? []),
        files,
        heights,
        shades,
        top,
      };
    };
    const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args: WEBGL_FLAGS });
    const { used, faults } = await runApp(browser, folder, (page) => page.evaluate(inPage, names)).finally(
      () => browser.close(),
    );
    expect(faults).toEqual([]);
    expect(used).toMatchObject({
      levels: 48_412,
      decoders: ['plain'],
      heights: [1, 0, 0, 0],
      shades: [255, 0, 0, 0],
      top: 0.5,
    });
    for (const [i, name] of names.entries()) {
      const { data } = await loadHeightField(join(folder, name));
      expect(largestDifference(used.files[i], data)).toBeLessThanOrEqual(name.endsWith('.jpg') ? 0.02 : 0);
    }
  },
);

test.each([
  ['WebGPU', WEBGPU_FLAGS],
  ['WebGL', WEBGL_FLAGS],
])('under %s, each kind of texture is a map the right way up, and is followed', async (engine, args) => {
  await bundle(readFileSync('tests/support/texture-page.js', 'utf8'));
  writeFileSync(join(folder, 'index.html'), pageFor('stdin.js', 32, 32));
  const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args });
  const run = await runApp(browser, folder, (page) => page.evaluate('tryTextures()')).finally(() =>
    browser.close(),
  );
  expect([run.engine, run.faults]).toEqual([engine, []]);
  expect(run.used).toEqual({
    image: [0.6, 0],
    unflippedSrgb: [0, 0.6],
    failure: expect.stringContaining('the texture "index.html", could not be loaded'),
    kept: [0, 0.6],
    undrawn: [0, 0],
    dynamic: [0.4, 0],
    integers: [7, -3],
    updated: [2, 1],
    target: [2.5, 2.5],
    video: [0.8, 0],
    nextFrame: [0.2, 0],
  });
});
