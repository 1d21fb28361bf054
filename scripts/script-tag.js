// The library as one script for a page that has a global BABYLON. Workers and modules on demand are all inside.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'acorn';
import { build } from 'esbuild';
import { inline } from './inline-script.cjs';
import { licencesOf } from './licences.js';
import { shaderModule } from './shader-module.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const { name, version, peerDependencies } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
const OPTIONS = { absWorkingDir: root, bundle: true, target: 'es2022', write: false, logLevel: 'error' };

/** One ES module that still imports Babylon, and the files that it is made of. */
async function bundleLibrary() {
  const inWorkers = [];
  const setup = ({ onLoad }) => {
    onLoad({ filter: /\.inline\.ts$/ }, ({ path }) => {
      const { code, files } = inline(path);
      inWorkers.push(...files);
      return { contents: code };
    });
    onLoad({ filter: /\.(wgsl|glsl)$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      return { contents: shaderModule(path, source, source.replace(/ *\/\/.*/g, '')) };
    });
  };
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    entryPoints: ['src/babylon/index.ts'],
    external: ['@babylonjs/core'],
    plugins: [{ name: 'as-text', setup }],
    format: 'esm',
    metafile: true,
  });
  const own = Object.keys(metafile.inputs).filter((path) => !path.startsWith('(disabled):'));
  return { code: outputFiles[0].text, files: [...own.map((path) => resolve(root, path)), ...inWorkers] };
}

/** It runs in the page, ahead of the library, and so may name nothing outside itself. */
function checkedBabylon(members, oldest) {
  const { BABYLON } = globalThis;
  const remedy = `Load babylon.js ${oldest} or later before babylon-tessellation.js.`;
  if (!BABYLON) throw new Error(`babylon-tessellation found no global BABYLON. ${remedy}`);
  const found = BABYLON.Engine?.Version ?? 'of an unknown version';
  const missing = members.filter((member) => BABYLON[member] === undefined);
  const isOld = found.localeCompare(oldest, 'en', { numeric: true }) < 0;
  if (!isOld && missing.length === 0) return BABYLON;
  const reason = isOld ? 'is too old' : `lacks ${missing.join(', ')}`;
  throw new Error(`babylon-tessellation cannot work with Babylon.js ${found}, which ${reason}. ${remedy}`);
}

/** Resolves to the script's `code`, and the `files` that it is made of. */
export async function buildScriptTag() {
  const { code, files } = await bundleLibrary();
  // An import for its side effects has no specifiers, and the global has had them all.
  const imported = parse(code, { ecmaVersion: 'latest', sourceType: 'module' })
    .body.filter(({ type }) => type === 'ImportDeclaration')
    .flatMap(({ specifiers }) => specifiers.map((specifier) => specifier.imported.name));
  const members = [...new Set(imported)].sort();
  const oldest = /[\d.]+/.exec(peerDependencies['@babylonjs/core'])[0];
  const modules = {
    library: code,
    babylon: `export const { ${members} } = (${checkedBabylon})(${JSON.stringify(members)}, "${oldest}");`,
  };
  const setup = ({ onResolve, onLoad }) => {
    onResolve({ filter: /./ }, ({ path }) => ({
      path: path.startsWith('@babylonjs/') ? 'babylon' : path,
      namespace: 'text',
    }));
    onLoad({ filter: /./, namespace: 'text' }, ({ path }) => ({ contents: modules[path] }));
  };
  const { outputFiles } = await build({
    ...OPTIONS,
    // No AMD wrapper: Babylon's Playground has a `define`, which would take the library in place of the global.
    stdin: { contents: "import * as library from 'library'; globalThis.BabylonTessellation = library;" },
    plugins: [{ name: 'on-the-global', setup }],
    format: 'iife',
    minify: true,
    banner: { js: `/*! ${name} ${version}. Licences are at the end. */\n"use strict";` },
    footer: {
      js: `/*!\n${readFileSync(`${root}LICENSE`, 'utf8')}\n${licencesOf(files).replaceAll('*/', '* /')}*/`,
    },
  });
  return { code: outputFiles[0].text, files };
}
