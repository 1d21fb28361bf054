// A webpack plugin for what the code pane loads: Monaco, its workers, and the declarations behind completion.
// esbuild bundles Monaco many times faster than webpack would.
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import ts from 'typescript';

const root = fileURLToPath(new URL('..', import.meta.url));

const GLOBALS = `declare const engine: import('@babylonjs/core/index.js').Engine;
declare const canvas: HTMLCanvasElement;
declare function HavokPhysics(): Promise<unknown>;`;
const PACKAGES = ['core', 'loaders', 'materials', 'serializers'];

/** The modules that a script can import, and the globals that it sees. */
const modules = {
  'globals.d.ts': GLOBALS,
  'node_modules/babylonjs/index.d.ts': [
    ...PACKAGES.map((name) => `export * from '@babylonjs/${name}/index.js';`),
    "import * as GUI from '@babylonjs/gui/index.js';",
    'export { GUI };',
    'export as namespace BABYLON;',
  ].join('\n'),
  'node_modules/babylon-tessellation/index.d.ts':
    "export * from '../../src/babylon/index.ts';\nexport as namespace BabylonTessellation;",
  'node_modules/@babylonjs/havok/index.d.ts': 'export default function HavokPhysics(): Promise<unknown>;',
  'node_modules/playground/index.d.ts':
    "import type { Playground } from '../../src/editor/scripting/playground.ts';\n" +
    'declare const playground: Playground;\nexport = playground;',
};

function declarationAt(path) {
  const source = path.startsWith('src/') ? path.replace(/\.d\.ts$/, '.ts') : path;
  if (!existsSync(root + source)) return undefined;
  const text = readFileSync(root + source, 'utf8');
  if (source === path) return text;
  return ts.transpileDeclaration(text, { fileName: source, compilerOptions: { stripInternal: true } })
    .outputText;
}

/** The declarations of those modules and of all that they import, by path. */
export function collectDeclarations() {
  const files = new Map(Object.entries(modules));
  for (const [path, text] of files) {
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      const target = fileName.startsWith('.')
        ? posix.join(posix.dirname(path), fileName)
        : `node_modules/${fileName}`;
      const declared = target.replace(/(\.[jt]s)?$/, '.d.ts');
      const declaration = files.has(declared) ? undefined : declarationAt(declared);
      if (declaration) files.set(declared, declaration);
    }
  }
  return Object.fromEntries(files);
}

async function bundleMonaco() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: {
      monaco: './src/editor/ui/code/monaco.ts',
      'editor.worker': 'monaco-editor/editor/editor.worker.js',
      'ts.worker': 'monaco-editor/languages/features/typescript/ts.worker.js',
    },
    outdir: 'code',
    write: false,
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    loader: { '.ttf': 'file' },
    logLevel: 'error',
  });
  return outputFiles.map(({ path, contents }) => [path.split(/[/\\]/).at(-1), Buffer.from(contents)]);
}

export function codePaneAssets(compiler) {
  let assets;
  compiler.hooks.thisCompilation.tap('code pane', (compilation) => {
    assets ??= bundleMonaco().then((files) => [
      ...files,
      ['declarations.json', JSON.stringify(collectDeclarations())],
    ]);
    compilation.hooks.additionalAssets.tapPromise('code pane', async () => {
      for (const [name, contents] of await assets)
        compilation.emitAsset(`code/${name}`, new compiler.webpack.sources.RawSource(contents), {
          minimized: true,
        });
    });
  });
}
