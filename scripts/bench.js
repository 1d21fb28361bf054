// Bundles the benchmark and runs it: on a GPU, or else on the browser's software adapter.
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { ensureChromium, softwareAdapterEnvironment } from './chromium.js';
import { inline } from './inline-script.cjs';
import { esbuildPrograms } from './example-programs.js';
import { esbuildShaders } from './shader-module.js';

const workers = {
  name: 'workers',
  setup: (bundle) =>
    bundle.onLoad({ filter: /\.inline\.ts$/ }, ({ path }) => ({ contents: inline(path).code })),
};

const outfile = '.cache/bench.mjs';
await build({
  entryPoints: { bench: 'src/bench/main.ts', 'bake-process': 'src/bench/bake-process.ts' },
  outdir: '.cache',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['webgpu', 'playwright-core'],
  plugins: [esbuildShaders, workers],
});
await build({
  entryPoints: {
    scenes: 'src/bench/scenes/page.ts',
    stall: 'src/bench/scenes/stall-page.ts',
    techniques: 'src/bench/scenes/techniques.ts',
    world: 'src/editor/world-walk.ts',
    images: 'src/editor/equal-images.ts',
  },
  outdir: '.cache',
  bundle: true,
  format: 'esm',
  loader: { '.scene.js': 'text' },
  // These pages need no readers of models, and of Babylon only what the examples use.
  external: ['*/load-gltf.ts', '*/load-mesh-file.ts', '*/all-babylon.ts'],
  plugins: [esbuildShaders, esbuildPrograms, workers],
});
const havok = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
copyFileSync(havok, '.cache/HavokPhysics.wasm');

const probe = `import('webgpu').then(async ({ create }) => process.exit(await create([]).requestAdapter() ? 0 : 1))`;
const hasAdapter = spawnSync(process.execPath, ['-e', probe]).status === 0;
const browser = ensureChromium();
const env = { ...process.env, CHROME_PATH: browser, ...(!hasAdapter && softwareAdapterEnvironment(browser)) };
process.exit(
  spawnSync(process.execPath, [outfile, ...process.argv.slice(2)], { stdio: 'inherit', env }).status ?? 1,
);
