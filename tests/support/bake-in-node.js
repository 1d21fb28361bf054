// Usage: node bake-in-node.js IN OUT. Tessellates a model with the built package, and prints every module it loads.
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire, register } from 'node:module';
import { basename } from 'node:path';

const hooks = `import { writeSync } from 'node:fs';
export function load(url, context, next) {
  writeSync(1, url + '\\n');
  return next(url, context);
}`;
register(`data:text/javascript,${encodeURIComponent(hooks)}`);
const { readModel, tessellateModel, writeModel } = await import('babylon-tessellation/io');

const [input, output] = process.argv.slice(2);
const { model } = await readModel(new File([await readFile(input)], basename(input)));
const map = { width: 1, height: 1, data: Float32Array.of(1) };
const fine = tessellateModel(model, {
  density: { mode: 'fixed', factor: 3 },
  displacement: { map, scale: 0.5 },
});
await writeFile(output, (await writeModel(fine, 'glb')).file.stream());

// The hook does not see what CommonJS modules require.
console.log(Object.keys(createRequire(import.meta.url).cache).join('\n'));
