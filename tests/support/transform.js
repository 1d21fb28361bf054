import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { transformSync, version } from 'esbuild';
import { inline } from '../../scripts/inline-script.cjs';

const self = readFileSync(import.meta.filename, 'utf8');
const loaders = { '.ts': 'ts', '.tsx': 'tsx', '.js': 'js', '.wgsl': 'text', '.glsl': 'text' };

// Looking up a global is slow in jest's sandbox, and its own remedy does not reach ES modules.
const banner = 'const { Math, Number, Array, Float32Array, Infinity, NaN } = globalThis;';

const transform = (source, sourcefile) =>
  sourcefile.endsWith('.inline.ts')
    ? inline(sourcefile)
    : transformSync(source, {
        loader: sourcefile.endsWith('.scene.js') ? 'text' : loaders[extname(sourcefile)],
        format: 'esm',
        jsx: 'automatic',
        sourcemap: 'inline',
        sourcefile,
        banner,
      });

export default {
  process: transform,
  // A worker's bundle changes with the files that it imports, which jest's own key would miss.
  getCacheKey: (source, sourcefile) =>
    createHash('sha1')
      .update(
        [
          self,
          version,
          sourcefile,
          sourcefile.endsWith('.inline.ts') ? inline(sourcefile).code : source,
        ].join(),
      )
      .digest('hex'),
};
