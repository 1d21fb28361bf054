// Writes the library as one ES module for each source file, so that a bundler takes only what an application uses.
// Shaders and the worker become modules of text.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname, sep } from 'node:path';
import { transformSync } from 'esbuild';
import { inline } from './inline-script.cjs';
import { minifyModules, trimShader } from './minify-shaders.js';
import { shaderModule } from './shader-module.js';

const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => /^(core|babylon|inspector)\/.*(?<!\.d)\.(tsx?|wgsl|glsl)$/.test(path));
const read = (path) => readFileSync(`src/${path}`, 'utf8');
const builtName = (path) => `${path.replace(/\.tsx?$/, '')}.js`;

function compile(path) {
  if (path.endsWith('.inline.ts')) return inline(`src/${path}`).code;
  const options = { loader: extname(path).slice(1), format: 'esm', target: 'es2022', jsx: 'automatic' };
  return transformSync(read(path), options).code.replace(
    /(?<=(?:from |import ?\(?)")\.[^"]+\.(?:tsx?|wgsl|glsl)(?=")/g,
    builtName,
  );
}

const isShader = (path) => /\.(wgsl|glsl)$/.test(path);
const modules = new Map(files.filter((path) => !isShader(path)).map((path) => [path, compile(path)]));

// Hooks' own modules are rewritten by name, and Babylon's preprocessor reads its shaders line by line.
const shaders = new Map(files.filter(isShader).map((path) => [path, trimShader(read(path))]));
const linked = [...shaders.keys()].filter((path) => /^core\/(?!gpu\/hooks\/)/.test(path));
const outside = [
  ...[...shaders].flatMap(([path, code]) => (path.startsWith('core/gpu/hooks/') ? code : [])),
  ...[...modules].flatMap(
    ([path, code]) => (path.startsWith('core/') && code.match(/"[^"\n]*"|`[^`]*`/g)) || [],
  ),
];
minifyModules(linked.map(read), outside.join('\n')).forEach((code, i) => shaders.set(linked[i], code));
for (const [path, code] of shaders) modules.set(path, shaderModule(`src/${path}`, read(path), code));

rmSync('dist/lib', { recursive: true, force: true });
for (const [path, code] of modules) {
  mkdirSync(dirname(`dist/lib/${path}`), { recursive: true });
  writeFileSync(`dist/lib/${builtName(path)}`, code);
}
if (!process.argv.includes('--no-types'))
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.lib.json'], {
    stdio: 'inherit',
  });
