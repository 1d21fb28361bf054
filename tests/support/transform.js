import { extname } from 'node:path';
import { transformSync } from 'esbuild';

const loaders = { '.ts': 'ts', '.tsx': 'tsx', '.wgsl': 'text' };

export default {
  process: (source, sourcefile) =>
    transformSync(source, {
      loader: loaders[extname(sourcefile)],
      format: 'esm',
      jsx: 'automatic',
      sourcemap: 'inline',
      sourcefile,
    }),
};
