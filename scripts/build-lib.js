// Writes the library as one ES module for each source file, so that a bundler takes only what an application uses.
// Shaders and workers become modules of text.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname, sep } from 'node:path';
import { build, transformSync } from 'esbuild';
import { inline } from './inline-script.cjs';
import { shaderModule } from './shader-module.js';

const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => /^(core|runtime|babylon|inspector|model|io)\/.*(?<!\.d)\.(tsx?|wgsl|glsl)$/.test(path));
const read = (path) => readFileSync(`src/${path}`, 'utf8');
const builtName = (path) => `${path.replace(/\.tsx?$/, '')}.js`;

const withoutComments = (shader) => shader.replace(/ *\/\/.*/g, '').replace(/^\s+/gm, '');

/** The folders of the packages that workers hold copies of. */
const copied = new Set();

function compile(path) {
  if (/\.(wgsl|glsl)$/.test(path))
    return shaderModule(`src/${path}`, read(path), withoutComments(read(path)));
  if (path.endsWith('.inline.ts')) {
    const { code, files } = inline(`src/${path}`);
    for (const file of files) copied.add(/.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0]);
    return code;
  }
  const options = { loader: extname(path).slice(1), format: 'esm', target: 'es2022', jsx: 'automatic' };
  return transformSync(read(path), options).code.replace(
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

rmSync('dist/lib', { recursive: true, force: true });
for (const path of files) {
  mkdirSync(dirname(`dist/lib/${path}`), { recursive: true });
  writeFileSync(`dist/lib/${builtName(path)}`, await withHdrify(compile(path)));
}
const licences = [...copied].filter(Boolean).map((folder) => {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
});
writeFileSync('dist/lib/WORKER-LICENSES.txt', licences.join('\n\n'));
if (!process.argv.includes('--no-types'))
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.lib.json'], {
    stdio: 'inherit',
  });
