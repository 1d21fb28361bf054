import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { esbuildShaders } from '../../scripts/shader-module.js';

// This finds the binary itself, so it works where npm ran no install scripts.
const DENO = 'node_modules/deno/bin.cjs';

/**
 * Calls a module's default export with a device and `input`, in Deno. Its WebGPU is wgpu, as Firefox's is, where Node's
 * and Chrome's is Dawn. The input and the result travel as JSON.
 */
export async function callInDeno(module, input) {
  const folder = mkdtempSync(join(tmpdir(), 'deno-'));
  const outfile = join(folder, 'main.js');
  const contents = `import run from './${module}';
    const adapter = await navigator.gpu.requestAdapter();
    if (!adapter) throw new Error('Deno has no WebGPU adapter. Run the tests with npm test, which provides one.');
    const input = await new Response(Deno.stdin.readable).json();
    console.log(JSON.stringify(await run(await adapter.requestDevice(), input)));`;
  try {
    const plugins = [esbuildShaders];
    await build({ stdin: { contents, resolveDir: '.' }, outfile, bundle: true, format: 'esm', plugins });
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [DENO, 'run', '--no-config', '--unstable-webgpu', outfile],
      {
        input: JSON.stringify(input),
        encoding: 'utf8',
        maxBuffer: Infinity,
        env: { ...process.env, DENO_DIR: folder, DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' },
      },
    );
    if (status !== 0) throw new Error(`Deno failed:\n${stderr}`);
    return JSON.parse(stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
