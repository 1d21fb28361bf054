// A webpack plugin for the scripts that "Download as a page" puts into a page. The editor fetches them only then.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { buildScriptTag } from './script-tag.js';

const { resolve } = createRequire(import.meta.url);

const copied = [
  resolve('babylonjs/babylon.js'),
  resolve('babylonjs-loaders/babylonjs.loaders.min.js'),
  resolve('babylonjs-gui/babylon.gui.min.js'),
  resolve('babylonjs-materials/babylonjs.materials.min.js'),
  resolve('@babylonjs/havok'),
  join(dirname(resolve('@babylonjs/havok')), 'HavokPhysics.wasm'),
  join(dirname(resolve('earcut')), '../dist/earcut.min.js'),
];

export function pageAssets(compiler) {
  const { RawSource } = compiler.webpack.sources;
  const copies = copied.map((path) => [basename(path), new RawSource(readFileSync(path))]);
  let library;
  compiler.hooks.thisCompilation.tap('page', (compilation) => {
    compilation.hooks.additionalAssets.tapPromise('page', async () => {
      if (!library || library.files.some((file) => compiler.modifiedFiles?.has(file)))
        library = await buildScriptTag();
      compilation.fileDependencies.addAll(library.files);
      for (const [name, source] of [...copies, ['babylon-tessellation.js', new RawSource(library.code)]])
        compilation.emitAsset(`page/${name}`, source, { minimized: true });
    });
  });
}
