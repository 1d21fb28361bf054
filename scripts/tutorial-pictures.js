// Takes each picture of docs/tutorial.md by running the code above it, in the quick start's application.
// Arguments pick some by name.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { WEBGPU_FLAGS } from '../tests/support/editor.js';
import { blocksIn } from '../tests/support/manual.js';
import { apps, pageFor, runApp } from '../tests/support/quick-start.js';
import { ensureChromium } from './chromium.js';

const FOLDER = '.cache/tutorial';
const chosen = process.argv.slice(2);
const tutorial = readFileSync('docs/tutorial.md', 'utf8');

execFileSync(process.execPath, ['scripts/build-lib.js', '--no-types']);
const browser = await chromium.launch({ executablePath: ensureChromium(), args: WEBGPU_FLAGS });
for (const { 0: picture, index } of tutorial.matchAll(/images\/[\w-]+\.jpg/g)) {
  if (chosen.length > 0 && !chosen.some((name) => picture.includes(name))) continue;
  const steps = blocksIn(tutorial.slice(0, index)).join('');
  const contents = apps.tessellated.replace(/^const displacement(.*\n){2}/m, () => steps);
  const outfile = `${FOLDER}/main.js`;
  await build({ stdin: { contents, resolveDir: '.' }, outfile, bundle: true, format: 'esm' });
  writeFileSync(`${FOLDER}/index.html`, pageFor('main.js', 900, 500));
  const { faults, triangles } = await runApp(
    browser,
    FOLDER,
    (page) => page.locator('canvas').screenshot({ path: `docs/${picture}`, quality: 85 }),
    { width: 1000, height: 600 },
  );
  assert.deepEqual(faults, []);
  console.log(`${picture}: ${triangles} triangles drawn`);
}
await browser.close();
