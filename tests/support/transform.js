import { extname } from 'node:path';
import { transformSync } from 'esbuild';
import { inline } from '../../scripts/inline-script.cjs';

const loaders = { '.ts': 'ts', '.tsx': 'tsx', '.js': 'js', '.wgsl': 'text', '.glsl': 'text' };

// Looking up a global is slow in jest's sandbox, and its own remedy does not reach ES modules.
const banner = 'const { Math, Number, Array, Float32Array, Infinity, NaN } = globalThis;';

export default {
  process: (source, sourcefile) =>
    sourcefile.endsWith('.inline.ts')
      ? inline(sourcefile)
      : transformSync(source, {
          loader: sourcefile.endsWith('.scene.js') ? 'text' : loaders[extname(sourcefile)],
          format: 'esm',
          jsx: 'automatic',
          sourcemap: 'inline',
          sourcefile,
          banner,
        }),
};
