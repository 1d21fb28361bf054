// A page as a user writes it: script tags, an engine, and the text of a `createScene` program. No bundler, no editor.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';
import { serveFolder } from '../../bin/serve-folder.js';
import { EditorPage, WEBGPU_FLAGS } from './editor.js';

/** What Babylon's Playground also has. */
const SCRIPTS = [
  'babylonjs/babylon.js',
  'babylonjs-loaders/babylonjs.loaders.min.js',
  'babylonjs-gui/babylon.gui.min.js',
  'babylonjs-materials/babylonjs.materials.min.js',
  '@babylonjs/havok/lib/umd/HavokPhysics_umd.js',
];

let built;

/** The script-tag build of the sources as they are. A process of its own makes it faster than jest's sandbox would. */
export const scriptTag = () =>
  (built ??= execFileSync(process.execPath, ['scripts/build-umd.js', '--print'], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  }));

/** In the page: ends the last program, and runs this one. The engine stays, so that its shaders are compiled once. */
async function start({ code, width, height, isWebGpu }) {
  const { BABYLON } = window;
  window.canvas ??= document.querySelector('canvas');
  window.engine ??= isWebGpu
    ? await BABYLON.WebGPUEngine.CreateAsync(window.canvas)
    : new BABYLON.Engine(window.canvas);
  const { canvas, engine } = window;
  for (const scene of [...engine.scenes]) scene.dispose();
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  engine.setSize(width, height);
  const text = `${code}\nexport const defined = typeof createScene === 'function' && createScene;`;
  const program = await import(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })));
  window.scene = await (program.defined || program.default)(engine, canvas);
}

/** In the page: draws until every surface is final, or `frames` times once all have statistics, for a scene that moves. */
export async function drawUntilFinal(frames) {
  const { scene, BabylonTessellation } = window;
  const engine = scene.getEngine();
  const surfaces = () =>
    scene.meshes.filter(
      (mesh) => mesh instanceof BabylonTessellation.TessellatedMesh && mesh.sourceMesh.isEnabled(),
    );
  const isFinal = () =>
    scene.isReady() && surfaces().every((mesh) => (frames ? mesh.statistics : mesh.isSettled));
  const draw = async () => {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    // A software adapter would otherwise fall ever further behind.
    await engine._device?.queue.onSubmittedWorkDone();
    await new Promise(requestAnimationFrame);
  };
  const deadline = performance.now() + 150_000;
  // A frame that began before its materials were ready has not drawn them.
  for (let steady = 0; steady < 2; steady = isFinal() ? steady + 1 : 0) {
    await draw();
    if (performance.now() > deadline) throw new Error('The scene never came to rest.');
  }
  for (let frame = 0; frame < frames; frame++) await draw();
  const statistics = surfaces().map((mesh) => mesh.statistics);
  const drawn = (each) => each?.instances?.triangles ?? each?.triangles ?? 0;
  return {
    engine: engine.name,
    triangles: statistics.reduce((sum, each) => sum + drawn(each), 0),
    statistics,
  };
}

/** Starts a browser with such a page. Its `faults` are console errors and warnings, and requests to other hosts. */
export async function openPlainPage(args = WEBGPU_FLAGS) {
  const folder = mkdtempSync(join(tmpdir(), 'plain-page-'));
  writeFileSync(join(folder, 'babylon-tessellation.js'), scriptTag());
  for (const path of [...SCRIPTS, '@babylonjs/havok/lib/umd/HavokPhysics.wasm'])
    copyFileSync(`node_modules/${path}`, join(folder, basename(path)));
  const tags = [...SCRIPTS, 'babylon-tessellation.js'].map(
    (path) => `<script src="${basename(path)}"></script>`,
  );
  writeFileSync(
    join(folder, 'index.html'),
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><canvas></canvas>${tags.join('')}`,
  );
  const server = await serveFolder(folder);
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH, args });
  const { page, faults } = new EditorPage(await browser.newPage(), origin);
  await page.goto(origin);
  return {
    /** Playwright's page, where the globals `scene` and `engine` are those of the last run. */
    page,
    faults,
    /**
     * Runs a program, with `files` (bytes by name) beside the page, on a canvas of that many pixels. Resolves to the
     * `engine`'s name, the `triangles` of all enabled tessellated meshes, and the `statistics` of each.
     */
    async run(code, { width = 240, height = 160, files = {}, frames = 0 } = {}) {
      for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
      await page.evaluate(start, { code, width, height, isWebGpu: args.includes('--enable-unsafe-webgpu') });
      return page.evaluate(drawUntilFinal, frames);
    },
    async close() {
      await browser.close();
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}
