// Bundles the benchmark and runs it: on a GPU, or else on the browser's software adapter.
import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';
import { ensureChromium, softwareAdapterEnvironment } from './chromium.js';
import { esbuildShaders } from './shader-module.js';

const outfile = '.cache/bench.mjs';
await build({
  entryPoints: ['src/bench/main.ts'],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['webgpu', 'playwright-core'],
  plugins: [esbuildShaders],
});
await build({
  entryPoints: ['src/bench/scenes/page.ts'],
  outfile: '.cache/scenes.js',
  bundle: true,
  // Only WebGL needs the worker.
  external: ['*/cpu-scheduler.ts'],
  plugins: [esbuildShaders],
});

const probe = `import('webgpu').then(async ({ create }) => process.exit(await create([]).requestAdapter() ? 0 : 1))`;
const hasAdapter = spawnSync(process.execPath, ['-e', probe]).status === 0;
const browser = ensureChromium();
const env = { ...process.env, CHROME_PATH: browser, ...(!hasAdapter && softwareAdapterEnvironment(browser)) };
process.exit(
  spawnSync(process.execPath, [outfile, ...process.argv.slice(2)], { stdio: 'inherit', env }).status ?? 1,
);
