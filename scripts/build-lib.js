// Writes the library as one ES module for each source file, so that a bundler takes only what an application uses.
// Shaders and workers become modules of text, and what the CPU's worker needs too is gathered by shared-code.js.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname, sep } from 'node:path';
import { build, transformSync } from 'esbuild';
import { inline } from './inline-script.cjs';
import { licencesOf } from './licences.js';
import { withShortPrivateNames } from './private-names.js';
import { shaderModule } from './shader-module.js';
import { shareWithWorker, specifier } from './shared-code.js';
import { nameShortener } from './short-names.js';

const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) =>
    /^(core|runtime|babylon|inspector|model|io|cli)\/.*(?<!\.d)\.(tsx?|wgsl|glsl)$/.test(path),
  );
/** A test passes `--out=FOLDER`, so as not to replace what another is reading. */
const out = process.argv.find((arg) => arg.startsWith('--out='))?.slice('--out='.length) ?? 'dist/lib';
const read = (path) => readFileSync(`src/${path}`, 'utf8');
const builtName = (path) => `${path.replace(/\.tsx?$/, '')}.js`;

const withoutComments = (path) => read(path).replace(/ *\/\/.*/g, '');
const unindented = (shader) => shader.replace(/^\s+/gm, '');

/** Hooks' own files keep their names, and their lines, from which errors quote. */
const isPass = (path) => /^core\/gpu\/(?!hooks\/).*\.wgsl$/.test(path);
const withShortNames = nameShortener(
  files.filter(isPass).map(withoutComments),
  files.filter((path) => /^core\/gpu\/hooks\/(.*\.wgsl|hook-program\.ts)$/.test(path)).map(withoutComments),
);

/** A compute pass also loses its long names, and all white space but the lines that `link` and `Kernel` read. */
function compact(path) {
  if (!isPass(path)) return unindented(withoutComments(path));
  const text = unindented(withShortNames(withoutComments(path)));
  const tight = (code) =>
    code
      .replace(/(?<=[\w)\]]) ([-+*/%=!<>&|^]+)\s(?=[\w(])/g, '$1')
      .replace(/\s*([(){}[\],;:])\s*/g, '$1')
      .replace(/,(?=[)}])/g, '');
  return text
    .split(/^((?:#include|@group).*\n)/m)
    .map((part, i) => (i % 2 ? `\n${part}` : tight(part)))
    .join('')
    .replaceAll('\n\n', '\n');
}

/** The files that workers hold copies of. */
const copied = [];

function compile(path) {
  if (/\.(wgsl|glsl)$/.test(path)) return shaderModule(`src/${path}`, read(path), compact(path));
  if (path.endsWith('.inline.ts')) {
    const { code, files } = inline(`src/${path}`);
    copied.push(...files);
    return code;
  }
  const options = { loader: extname(path).slice(1), format: 'esm', target: 'es2022', jsx: 'automatic' };
  const { code } = transformSync(read(path), options);
  const isOnEveryPage = /^(core|runtime|babylon)\//.test(path);
  return (isOnEveryPage ? withShortPrivateNames(code, read(path)) : code).replace(
    /(?<=(?:from |import ?\(?)")\.[^"]+\.(?:tsx?|wgsl|glsl)(?=")/g,
    builtName,
  );
}

/** hdrify declares a newer Node than it needs, so it is copied in with its licence, and users do not install it. */
async function withHdrify(code) {
  if (!code.includes('from "hdrify/')) return code;
  const setup = ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ path, importer }) => {
      const isCopied = path.startsWith(importer === '<stdin>' ? 'hdrify/' : '.');
      return isCopied ? undefined : { external: true };
    });
  const { outputFiles } = await build({
    stdin: { contents: code, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
    banner: { js: `/*! Includes parts of hdrify.\n${readFileSync('node_modules/hdrify/LICENSE', 'utf8')}*/` },
    plugins: [{ name: 'only-hdrify', setup }],
  });
  return outputFiles[0].text;
}

/**
 * Modules that load on demand, by one that a page has whenever it needs them. Each gets an empty import of that one.
 * Without it, esbuild cuts the page's code into a chunk for each set of them that shares a part, which compresses badly.
 */
const LOADED_BEFORE = {
  'babylon/index.ts': [
    'babylon/mesh/bake.ts',
    'babylon/mesh/read-joined.ts',
    'babylon/mesh/restore.ts',
    'babylon/mesh/sorting.ts',
    'babylon/textures/scene-textures.ts',
    'babylon/textures/gpu-reader.ts',
    'runtime/cpu/cpu-scheduler.ts',
    'runtime/gpu/gpu-scheduler.ts',
    'runtime/large/prepare-in-worker.ts',
  ],
  'runtime/gpu/gpu-scheduler.ts': [
    'runtime/gpu/upload-in-slices.ts',
    'runtime/gpu/crowds.ts',
    'babylon/textures/gpu-reader.ts',
  ],
  'core/gpu/flags.ts': ['babylon/textures/webgl-reader.ts', 'io/heightfield/load-height-field.ts'],
  'core/gpu/tessellate.ts': [
    'core/gpu/textures/texture-sources.ts',
    'core/gpu/hooks/hook-program.ts',
    'core/gpu/passes/piece-sources.ts',
    'core/gpu/passes/split-sources.ts',
  ],
};

const modules = new Map();
for (const path of files) modules.set(path, await withHdrify(compile(path)));
await shareWithWorker(modules);
for (const [first, later] of Object.entries(LOADED_BEFORE)) {
  for (const path of later) {
    if (!modules.has(first) || !modules.has(path))
      throw new Error(`LOADED_BEFORE names ${first} and ${path}, and one is gone.`);
    modules.set(path, `import {} from ${specifier(path, first)};\n${modules.get(path)}`);
  }
}

rmSync(out, { recursive: true, force: true });
for (const [path, code] of modules) {
  mkdirSync(dirname(`${out}/${path}`), { recursive: true });
  writeFileSync(`${out}/${builtName(path)}`, code);
}
writeFileSync(`${out}/WORKER-LICENSES.txt`, licencesOf(copied));
if (!process.argv.includes('--no-types'))
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.lib.json'], {
    stdio: 'inherit',
  });
