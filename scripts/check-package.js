// Installs the package outside the checkout, as a user does, and tries all of it. It needs a registry, and minutes.
// Usage: npm run check:package [-- tarball | git]. The git URL has the last commit, and no uncommitted change.
import assert from 'node:assert/strict';
import { execFileSync, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { BoxGeometry, Mesh } from 'three';
import { STLExporter } from 'three/examples/jsm/exporters/STLExporter.js';
import { checkBakedParts } from '../tests/support/bake-parts.js';
import { dataPath } from '../tests/support/data.js';
import { EditorPage, WEBGPU_FLAGS, WEBGL_FLAGS } from '../tests/support/editor.js';
import { apps, gzippedSize, MAX_ADDED_BYTES, pageFor, runApp } from '../tests/support/quick-start.js';
import { ensureChromium } from './chromium.js';

const versions = JSON.parse(readFileSync('package.json', 'utf8')).devDependencies;
const root = mkdtempSync(join(tmpdir(), 'babylon-tessellation-'));
// Without the variables of the npm that runs this, which would point others at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_local_prefix|package_|command|lifecycle_)/.test(name),
  ),
);
const run = (command, cwd = '.') =>
  execSync(command, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

const sources = {
  tarball: () => join(root, JSON.parse(run(`npm pack --json --pack-destination "${root}"`))[0].filename),
  git: () => `git+${pathToFileURL('.').href}#${run('git rev-parse HEAD').trim()}`,
};

/** Neither has a configuration file. */
const bundlers = {
  webpack(folder) {
    run('npx webpack ./main.js --mode production --output-path webpack', folder);
    writeFileSync(join(folder, 'webpack/index.html'), pageFor('main.js'));
  },
  vite: (folder) => run('npx vite build --outDir vite --assetsDir .', folder),
};

async function inBrowser(args, action) {
  const browser = await chromium.launch({ executablePath: ensureChromium(), args });
  try {
    await action(browser);
  } finally {
    await browser.close();
  }
}

async function checkEditor(project) {
  assert.match(run('npx babylon-tessellation --help', project), /--port/);
  const command = join(project, 'node_modules/.bin/babylon-tessellation');
  const server = spawn(command, ['--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [origin] = /http:\S+/.exec((await once(server.stdout, 'data'))[0]);
    await inBrowser(WEBGPU_FLAGS, async (browser) => {
      const editor = new EditorPage(await browser.newPage({ viewport: { width: 900, height: 640 } }), origin);
      await editor.page.goto(`${origin}?mode=fixed`);
      assert.equal(await editor.settled(), 'ready');
      assert.deepEqual(editor.faults, []);
      assert.ok((await editor.triangles()) > 1000);
      console.log(`  the editor draws ${await editor.triangles()} triangles`);
    });
  } finally {
    server.kill();
  }
}

/** It bakes the real parts too, where `TEST_DATA` has them. */
async function checkBake(project) {
  writeFileSync(join(project, 'box.stl'), new STLExporter().parse(new Mesh(new BoxGeometry(80, 60, 40))));
  const real = ['plate_holes.STL', '1002_tray_bottom.STL'].map((name) => dataPath(`meshes/${name}`));
  const parts = [...real.filter(existsSync), join(project, 'box.stl')];
  const command = join(project, 'node_modules/.bin/babylon-tessellation');
  await checkBakedParts((args) => execFileSync(command, ['bake', ...args], { env }), parts, project);
  console.log(`  the command bakes ${parts.length} parts into solids`);
}

function checkTypes(project) {
  writeFileSync(
    join(project, 'typed.ts'),
    apps.tessellated.replace("querySelector('canvas')", '$&!').replace(/window.*/, ''),
  );
  run('npx tsc typed.ts --noEmit --strict --skipLibCheck --target es2022 --module preserve', project);
  console.log('  the quick start passes strict type checks');
}

async function checkBundler(project, name) {
  const built = (app) => join(project, app, name);
  for (const app of Object.keys(apps)) bundlers[name](join(project, app));
  const everyChunk = (app) =>
    readdirSync(built(app)).reduce((sum, file) => sum + gzippedSize(readFileSync(join(built(app), file))), 0);

  for (const [engine, flags] of Object.entries({ WebGPU: WEBGPU_FLAGS, WebGL: WEBGL_FLAGS })) {
    await inBrowser(flags, async (browser) => {
      const [plain, ours] = [
        await runApp(browser, built('plain')),
        await runApp(browser, built('tessellated')),
      ];
      const added = ours.bytes - plain.bytes;
      console.log(
        `  ${name}, ${engine}: ${ours.triangles} triangles; the page downloads ${added} more bytes, gzipped`,
      );
      assert.deepEqual([ours.engine, ours.faults], [engine, []]);
      assert.ok(ours.triangles > 10 * plain.triangles && ours.shades > 2 * plain.shades);
      if (added <= MAX_ADDED_BYTES) return;
      // The other checks still run.
      console.error(`  FAILED: that is over the limit of ${MAX_ADDED_BYTES}`);
      process.exitCode = 1;
    });
  }
  console.log(
    `  ${name}: all chunks, used or not, grow by ${everyChunk('tessellated') - everyChunk('plain')} bytes`,
  );
}

try {
  for (const source of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sources)) {
    console.log(`Installing from the ${source} source...`);
    const project = join(root, source);
    for (const [app, code] of Object.entries(apps)) {
      mkdirSync(join(project, app), { recursive: true });
      writeFileSync(join(project, app, 'main.js'), code);
      writeFileSync(join(project, app, 'index.html'), pageFor('./main.js'));
    }
    writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
    const tools = ['@babylonjs/core', 'typescript', 'webpack', 'webpack-cli'].map(
      (name) => `"${name}@${versions[name]}"`,
    );
    run(`npm install --no-audit --no-fund "${sources[source]()}" ${tools.join(' ')} vite@8`, project);
    assert.deepEqual(readdirSync(join(project, 'node_modules/@babylonjs')), ['core']);

    await checkBake(project);
    await checkEditor(project);
    checkTypes(project);
    for (const name of Object.keys(bundlers)) await checkBundler(project, name);
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
