// A page needs the CPU tessellator for its rays, and so does its worker. To download it once, the built library holds
// it in functions that name nothing outside themselves: the page calls them, and the worker is made of their text.
import { readFileSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { build, transformSync } from 'esbuild';
import { inline } from './inline-script.cjs';
import { withShortPrivateNames } from './private-names.js';

const WORKER = 'runtime/cpu/worker.inline.ts';
const WORKER_SCRIPT = 'runtime/cpu/worker-script.ts';

/**
 * Each may import from those before it. They are apart so that a page with only the GPU's `Tessellator` takes one.
 * Reports and borders are left out, since no page on WebGPU needs them.
 */
const LAYERS = [
  { file: 'core/shared.ts', holds: /^core\/(?!cpu\/)/ },
  { file: 'core/cpu/shared.ts', holds: /^core\/cpu\/(?!report|borders\/)/ },
];

/** Tables that also hold the panels' words. The layers leave those out, and the Inspector and the command keep whole copies. */
const TABLES = ['core/settings/specs.ts', 'core/settings/density-modes.ts'];
const PANEL_FIELDS = /\b(?:(?:label|help):\s*(?:'[^'\n]*'|"[^"\n]*")|slider: \{ min: [-\dM][^}]*\}),?/g;

const inSource = (path) => relative('src', path).replaceAll(sep, '/');
/** How one built module names another, given their sources' paths. */
export const specifier = (from, to) =>
  JSON.stringify(`./${posix.relative(posix.dirname(from), to)}`.replace(/\.ts$/, '.js'));

/** An import or a re-export. It has no list where a module is taken whole. */
const IMPORT = /(?:\b(im|ex)port \{([^}]*)\} from |from |import ?\(?)"(\.[^"]+)\.js"/g;
const isScript = (path) => /(?<!\.inline)\.tsx?$/.test(path);
const sourceOf = (importer, path) => `${posix.join(posix.dirname(importer), path)}.ts`;
/** Pairs of a name in the module, and the importer's name for it. */
const namesIn = (list) =>
  [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, name, local = name]) => [name, local]);

/** The code of a bundle that takes the `given` exports from an array named `shared`, in their order. */
async function bundle(contents, given, minify) {
  const setup = ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, (file) => {
      const lines = given.flatMap(({ path, name }, index) =>
        path === inSource(file.path) ? `export const ${name} = /* @__PURE__ */ shared.at(${index});` : [],
      );
      if (lines.length > 0) return { contents: lines.join('\n') };
      const source = readFileSync(file.path, 'utf8');
      if (TABLES.includes(inSource(file.path)))
        return { contents: source.replace(PANEL_FIELDS, ''), loader: 'ts' };
      const { code } = transformSync(source, { loader: 'ts', target: 'es2022' });
      return { contents: withShortPrivateNames(code, source) };
    });
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: 'src' },
    plugins: [{ name: 'given', setup }],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    minify,
  });
  return outputFiles[0].text;
}

/** Rewrites `modules`, which maps the sources' paths to their built code. The layers replace the shared ones. */
export async function shareWithWorker(modules) {
  const needed = new Set(inline(`src/${WORKER}`).files.map(inSource));
  const importsOf = (path) =>
    [...(modules.get(path) ?? '').matchAll(IMPORT)].map(([, , , from]) => sourceOf(path, from));
  const forGpu = new Set(['core/gpu/tessellator.ts']);
  for (const path of forGpu) for (const each of importsOf(path)) forGpu.add(each);

  // A module that imports from a later layer moves there. Beyond the last, it is in none.
  const ranks = new Map();
  const rankOf = (path) => {
    if (!ranks.has(path)) {
      const own = forGpu.has(path) ? 0 : LAYERS.findIndex(({ holds }) => holds.test(path));
      const imported = importsOf(path).filter((each) => needed.has(each));
      ranks.set(path, own < 0 ? Infinity : Math.max(own, ...imported.map(rankOf)));
    }
    return ranks.get(path);
  };
  for (const path of needed) if (modules.has(path)) rankOf(path);
  const layerOf = (path) => LAYERS[ranks.get(path)];

  // What is imported across the edge of a layer. Two modules may export the same name, so each export has an alias.
  const exports = new Map();
  const aliasOf = (path, name) => {
    const key = `${path} ${name}`;
    if (!exports.has(key)) exports.set(key, { path, name, alias: `${name}$${exports.size}` });
    return exports.get(key).alias;
  };
  for (const [importer, code] of [...modules].filter(([path]) => isScript(path))) {
    const redirected = code.replace(IMPORT, (text, kind, list, from) => {
      const path = sourceOf(importer, from);
      const layer = layerOf(path);
      const isForPanels = /^(inspector|cli)\//.test(importer) || TABLES.includes(importer);
      if (!layer || (isForPanels ? TABLES.includes(path) : layer === layerOf(importer))) return text;
      if (!kind) throw new Error(`${importer} must import by name from ${path}, which the worker shares.`);
      const names = namesIn(list).map(([name, local]) => `${aliasOf(path, name)} as ${local}`);
      return `${kind}port { ${names.join(', ')} } from ${specifier(importer, layer.file)}`;
    });
    if (layerOf(importer) && !TABLES.includes(importer)) modules.delete(importer);
    else modules.set(importer, redirected);
  }

  const given = [];
  for (const [index, layer] of LAYERS.entries()) {
    const own = [...exports.values()]
      .filter(({ path }) => layerOf(path) === layer)
      .sort((a, b) => a.path.localeCompare(b.path, 'en'));
    const aliases = own.map(({ alias }) => alias).join(', ');
    const imports = own.map(({ path, name, alias }) => `import { ${name} as ${alias} } from './${path}';`);
    const body = await bundle(`${imports.join('')} shared.push(${aliases});`, given, false);
    const earlier = index > 0 && specifier(layer.file, LAYERS[index - 1].file);
    modules.set(
      layer.file,
      `${earlier ? `import { values } from ${earlier};\nexport { values };` : 'export const values = [];'}
export function define(shared) {\n${body}}
define(values);
export const [${aliases}] = values.slice(${given.length});\n`,
    );
    given.push(...own);
  }

  const rest = await bundle(`import './${WORKER}';`, given, true);
  const imports = LAYERS.map(
    ({ file }, k) => `import { define as layer${k} } from ${specifier(WORKER_SCRIPT, file)};\n`,
  );
  const calls = LAYERS.map((_, k) => `(\${layer${k}})(shared);`).join('');
  modules.set(
    WORKER_SCRIPT,
    `${imports.join('')}export default \`"use strict";const shared=[];${calls}\` + ${JSON.stringify(`{${rest}}`)};\n`,
  );
}
