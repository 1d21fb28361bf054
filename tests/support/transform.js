import { extname } from 'node:path';
import { transformSync } from 'esbuild';
import { inline } from '../../scripts/inline-script.cjs';

const loaders = { '.ts': 'ts', '.tsx': 'tsx', '.wgsl': 'text', '.glsl': 'text' };

export default {
  process: (source, sourcefile) =>
    sourcefile.endsWith('.inline.ts')
      ? inline(sourcefile)
      : transformSync(source, {
          loader: loaders[extname(sourcefile)],
          format: 'esm',
          jsx: 'automatic',
          sourcemap: 'inline',
          sourcefile,
        }),
};
