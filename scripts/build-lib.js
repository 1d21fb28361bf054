// Bundles the library's entry points, with their WGSL inlined, and writes their declarations.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { inline } from './inline-script.cjs';

rmSync('dist/lib', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'src/babylon/index.ts',
    core: 'src/core/index.ts',
    inspector: 'src/inspector/index.ts',
  },
  outdir: 'dist/lib',
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2022',
  packages: 'external',
  loader: { '.wgsl': 'text', '.glsl': 'text' },
  plugins: [
    {
      name: 'inline',
      setup: ({ onLoad }) =>
        onLoad({ filter: /\.inline\.ts$/ }, ({ path }) => ({ contents: inline(path).code })),
    },
  ],
});
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.lib.json'], {
  stdio: 'inherit',
});
