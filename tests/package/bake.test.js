// The built command, in processes of its own. tests/cli has its details, and scripts/check-package.js installs it.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { numberSpecs } from '../../src/core/settings/specs.ts';
import { checkBakedParts } from '../support/bake-parts.js';
import { dataPath, testWithData } from '../support/data.js';

// Inside the checkout, where the package finds its dependencies.
mkdirSync('.cache', { recursive: true });
const folder = mkdtempSync(resolve('.cache/package-'));
const command = [join(folder, 'bin/babylon-tessellation.js'), 'bake'];
const bake = (args) => execFileSync(process.execPath, [...command, ...args], { encoding: 'utf8' });

beforeAll(() => {
  execFileSync(process.execPath, ['scripts/build-lib.js', '--no-types', `--out=${folder}/dist/lib`]);
  for (const path of ['bin', 'package.json']) cpSync(path, join(folder, path), { recursive: true });
});
afterAll(() => rmSync(folder, { recursive: true }));

testWithData('it bakes real parts into solids of the right size, and into a valid GLB', () =>
  checkBakedParts(
    bake,
    ['plate_holes.STL', '1002_tray_bottom.STL'].map((name) => dataPath(`meshes/${name}`)),
    folder,
  ),
);

test('its help keeps the words that the build takes from pages', () => {
  expect(bake(['--help']).replace(/\s+/g, ' ')).toContain(`--factor N ${numberSpecs.factor.help}`);
});

test('it imports only packages that are installed with it, and so no Babylon', async () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { metafile } = await build({
    entryPoints: [join(folder, 'dist/lib/cli/main.js')],
    external: Object.keys(dependencies),
    ...{ bundle: true, format: 'esm', platform: 'node', write: false, metafile: true },
  });
  expect(
    Object.keys(metafile.inputs).filter((path) => !/dist\/lib\/(core|model|io|cli)\//.test(path)),
  ).toEqual([]);
});

test('Ctrl+C while it writes leaves the old file, and nothing else', async () => {
  const [input, out] = [join(folder, 'sheet.obj'), mkdtempSync(join(folder, 'out-'))];
  writeFileSync(input, 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1');
  writeFileSync(join(out, 'a.stl'), 'old');
  const watcher = watch(out);
  const child = spawn(process.execPath, [...command, input, '-o', join(out, 'a.stl'), '--factor', '450']);
  const exit = once(child, 'exit');
  await Promise.race([once(watcher, 'change'), exit]);
  child.kill('SIGINT');
  watcher.close();
  const [, signal] = await exit;
  const { length } = readFileSync(join(out, 'a.stl'));
  expect(readdirSync(out)).toEqual(['a.stl']);
  // On a busy machine the signal may come too late, and then the file is whole.
  if (length === 3) expect(signal).toBe('SIGINT');
  else expect(length).toBe(84 + 50 * readFileSync(join(out, 'a.stl')).readUint32LE(80));
});

test('the built library tessellates under a NullEngine, and lets Node exit', () => {
  const script = `import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
    import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
    import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
    import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
    import { Scene } from '@babylonjs/core/scene.js';
    import { TessellatedMesh } from 'babylon-tessellation';
    const scene = new Scene(new NullEngine());
    new FreeCamera('Camera', new Vector3(0, 2, -3), scene);
    const displacement = { map: { width: 1, height: 1, data: Float32Array.of(1) }, scale: 0.5 };
    const mesh = await TessellatedMesh.create(CreateGround('Ground', {}, scene), { density: { mode: 'fixed', factor: 9 }, displacement });
    const baked = await mesh.bake();
    console.log(JSON.stringify([baked.getTotalIndices() / 3, baked.getVerticesData('position')[1], mesh.surfaceAt(0.1, 0.2).height]));`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: folder,
    encoding: 'utf8',
    timeout: 120_000,
  });
  expect([status, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout.trim().split('\n').at(-1))).toEqual([2 * 121, 0.5, expect.closeTo(0.5)]);
});
