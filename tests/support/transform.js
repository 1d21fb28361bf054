import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { transformSync, version } from 'esbuild';
import { inline } from '../../scripts/inline-script.cjs';
import { shaderModule } from '../../scripts/shader-module.js';

const self = readFileSync(import.meta.filename, 'utf8');
const loaders = { '.ts': 'ts', '.tsx': 'tsx', '.js': 'js' };

// Globals are slow in jest's sandbox. environment.js hides the others behind constants, but these two only a module can.
const banner = 'const { Infinity, NaN } = globalThis;';

/** The code of the modules that the build generates. */
function generated(source, sourcefile) {
  if (sourcefile.endsWith('.inline.ts')) return inline(sourcefile).code;
  if (/\.(wgsl|glsl)$/.test(sourcefile)) return shaderModule(sourcefile, source);
}

function transform(source, sourcefile) {
  const code = generated(source, sourcefile);
  return code
    ? { code }
    : transformSync(source, {
        loader: sourcefile.endsWith('.scene.js') ? 'text' : loaders[extname(sourcefile)],
        format: 'esm',
        jsx: 'automatic',
        sourcemap: 'inline',
        sourcefile,
        banner,
      });
}

export default {
  process: transform,
  // Generated code changes with other files too, which jest's own key would miss.
  getCacheKey: (source, sourcefile) =>
    createHash('sha1')
      .update([self, version, sourcefile, generated(source, sourcefile) ?? source].join())
      .digest('hex'),
};
