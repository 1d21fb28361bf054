// The code that the editor copies, on a plain page with the script-tag build, pasted back, and as a downloaded page.
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { encode } from 'fast-png';
import { buildEditor } from '../support/build-editor.js';
import { canvasSize, copyAsCode, openProject, shapeOn, showEngine } from '../support/copied-code.js';
import { EditorPage, launchEditor } from '../support/editor.js';
import { largestDifference } from '../support/meshes.js';
import { openPlainPage } from '../support/plain-page.js';
import { heightPng, wallGlb } from '../support/two-materials.js';

const folder = mkdtempSync(join(tmpdir(), 'as-page-'));
let app, editor, plain;
beforeAll(async () => {
  buildEditor();
  [app, plain] = await Promise.all([launchEditor(), openPlainPage()]);
  editor = await app.open('?example=star&mode=normal-map&code=scene', { width: 1280, height: 300 });
  await showEngine(editor);
});
afterEach(() => expect([...editor.faults.splice(0), ...plain.faults.splice(0)]).toEqual([]));
afterAll(async () => {
  await Promise.all([app?.close(), plain?.close()]);
  rmSync(folder, { recursive: true });
});

function expectSame(shape, wanted) {
  expect([shape.triangles, shape.positions.length]).toEqual([wanted.triangles, wanted.positions.length]);
  expect(largestDifference(shape.positions, wanted.positions)).toBeLessThan(1e-5);
}

/** Leaves the code running in the editor. */
async function expectRoundTrip(code, shape, options) {
  const { triangles } = await plain.run(code, { ...(await canvasSize(editor.page)), ...options });
  expect(triangles).toBe(await editor.triangles());
  expectSame(await shapeOn(plain.page), shape);
  await editor.page.keyboard.press('Escape');
  await editor.write('Scene', code);
  expect(await editor.press('ControlOrMeta+Enter')).toBe('ready');
  expectSame(await shapeOn(editor.page), shape);
}

/** Green rises towards one corner, within a narrow range. The others are noise, which no PNG can make smaller. */
function slopePng(side) {
  const noise = createHash('shake128', { outputLength: 3 * side * side }).digest();
  const green = (at) => 60 + (30 * Math.floor(at / side) + 80 * (at % side)) / side;
  const data = Uint8Array.from(noise, (value, i) => (i % 3 === 1 ? green((i - 1) / 3) : value));
  return encode({ width: side, height: side, channels: 3, data });
}
const slope = slopePng(16);

const SETTINGS = {
  mode: 'pn',
  smoothingStrength: 0.6,
  densities: {
    edge: {
      density: { mode: 'edge', pixels: 9 },
      partitioning: 'fractional_even',
      cull: 'drop',
      restDensity: true,
    },
  },
  maxFactor: 11,
  maxTriangles: 9000,
  relief: {
    ...{ scale: 0.15, midLevel: 0.3, wrap: 'mirror', prefilter: true, normals: 'displaced' },
    ...{ tiling: [2, 1.5], offset: [0.1, 0.2], rotation: 0.3 },
  },
  camera: { target: [0.1, 0.05, 0], alpha: -1.2, beta: 1.1, radius: 4.2 },
};
const LEVELS = { channel: 'green', normalise: true, invert: true };

test('an example with every setting changed', async () => {
  const maps = {
    ...LEVELS,
    slots: { height: 'slope.png' },
    mapping: 'cylindrical',
    axis: 'x',
    keepProportions: false,
    flatBase: true,
  };
  const document = { ...SETTINGS, example: 'star', maps, debugView: 'factors' };
  expect(await openProject(editor, document, { 'slope.png': slope })).toBe('ready');
  const shape = await shapeOn(editor.page);
  expect(shape.triangles).toBeGreaterThan(300);
  await expectRoundTrip(await copyAsCode(editor), shape);
  expect(await plain.page.evaluate(() => window.scene.meshes.find((mesh) => mesh.statistics).debugView)).toBe(
    'factors',
  );
});

test('an opened model with maps and Invert, which also runs as a downloaded page', async () => {
  const name = '</title><script>window.ran = 1</script>';
  // It is too large to be written into the code.
  const large = slopePng(370);
  const files = {
    'wall.glb': await wallGlb(),
    'slope.png': large,
    '<b>&.png': slope,
    'mask.png': heightPng((u) => u),
  };
  const maps = {
    ...LEVELS,
    slots: { height: 'slope.png', color: '<b>&.png', mask: 'mask.png' },
    sets: [1001, 1002].map((tile) => ({ material: 'Head', tile, slots: { height: '<b>&.png' } })),
  };
  const document = { ...SETTINGS, name, model: 'wall.glb', maps };
  expect(await openProject(editor, document, files)).toBe('ready');
  const shape = await shapeOn(editor.page);
  const code = await copyAsCode(editor);
  expect(code).toContain('// Put these files beside your page: slope.png.');

  const [download] = await Promise.all([
    editor.page.waitForEvent('download'),
    editor.page.getByRole('button', { name: 'Download as a page' }).click(),
  ]);
  const path = join(folder, 'page.html');
  await download.saveAs(path);
  const viewport = await canvasSize(editor.page);
  const context = await plain.page.context().browser().newContext({ viewport, offline: true });
  const { page, faults } = new EditorPage(await context.newPage(), pathToFileURL(path).href);
  await page.goto(pathToFileURL(path).href);
  await page.waitForFunction(
    () =>
      document.querySelector('[role=alert]').textContent ||
      window.scene?.meshes.some((mesh) => mesh.isSettled),
  );
  expect([faults, await page.title(), await page.evaluate('window.ran')]).toEqual([[], name, undefined]);
  expectSame(await shapeOn(page), shape);
  await context.close();

  // The comparison sees Invert.
  const withoutInvert = code.replace(/\/\/ Invert\.\n.*/, '');
  await plain.run(withoutInvert, { ...viewport, files: { 'slope.png': large } });
  expect(largestDifference((await shapeOn(plain.page)).positions, shape.positions)).toBeGreaterThan(0.01);
  await expectRoundTrip(code, shape);
});
