import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { decode } from 'fast-png';
import { inline } from '../../scripts/inline-script.cjs';
import { esbuildShaders } from '../../scripts/shader-module.js';
import { pageFor, runApp } from '../support/quick-start.js';
import { heightPng, wallGlb } from '../support/two-materials.js';
import { useEditor } from '../support/use-editor.js';
import { gltfErrors, parseGlb, readers } from './readers.js';

const open = useEditor();
const folder = mkdtempSync(join(tmpdir(), 'for-app-'));
afterAll(() => rmSync(folder, { recursive: true }));

const inlineScripts = {
  name: 'inline',
  setup: ({ onLoad }) => onLoad({ filter: /\.inline\.ts$/ }, ({ path }) => ({ contents: inline(path).code })),
};
const file = (name, bytes) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });
const waves = (across, down) =>
  heightPng((u, v) => 0.5 + 0.5 * Math.sin(across * u) * Math.sin(down * v), 64);

test('a fresh app shows a model with a set for each material as the editor does, pixel for pixel', async () => {
  const editor = await open('?example=star&code=hidden', { width: 700, height: 340 });
  const { page } = editor;
  const state = await editor.openFiles([
    file('wall.glb', await wallGlb()),
    file('Body_Height.png', waves(19, 13)),
    file('Head_Height.1001.png', waves(6.3, 25)),
    file('Head_Height.1002.png', waves(12.6, 6)),
  ]);
  expect([state, await editor.message()]).toEqual(['ready', '']);
  await editor.choose('Material', 'Head');
  await editor.choose('Tile', '1002');
  expect(await page.getByRole('img', { name: 'Head_Height.1002.png, 64 × 64' }).count()).toBe(1);
  const style = 'body * { visibility: hidden !important } body #scene { visibility: visible !important }';
  const png = await page.screenshot({ style, clip: await page.locator('#scene').boundingBox() });
  const expected = decode(png);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    editor.pick('File', 'Export for an app'),
  ]);
  const glb = new Uint8Array(readFileSync(await download.path()));
  expect([download.suggestedFilename(), await gltfErrors(glb)]).toEqual(['wall-app.glb', []]);
  // Other viewers find the flat wall, and need no extension.
  const { positions } = readers.glb(glb);
  expect([positions.length / 9, positions.filter((value, at) => at % 3 === 2 && value !== 0).length]).toEqual(
    [64, 0],
  );
  const { extensionsRequired, nodes } = parseGlb(glb).json;
  expect(extensionsRequired).toBeUndefined();
  const { groups } = nodes[0].extras.babylonTessellation.settings;
  expect(groups.map(({ displacement }) => displacement.map.width)).toEqual([64, 128]);

  writeFileSync(join(folder, 'model.glb'), glb);
  writeFileSync(join(folder, 'index.html'), pageFor('app.js', expected.width, expected.height));
  await build({
    ...{ entryPoints: ['tests/export/app.js'], outdir: folder, bundle: true, format: 'esm', splitting: true },
    plugins: [esbuildShaders, inlineScripts],
    external: ['node:*'],
    logLevel: 'error',
  });
  const viewport = { width: expected.width + 20, height: expected.height + 20 };
  const { picture, faults, shades } = await runApp(page.context().browser(), folder, undefined, viewport);
  expect([faults, picture.width, picture.height]).toEqual([[], expected.width, expected.height]);
  expect(shades).toBeGreaterThan(100);
  expect(picture.data.filter((value, at) => value !== expected.data[at]).length).toBe(0);
});
