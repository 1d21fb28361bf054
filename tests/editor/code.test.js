import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();
const size = { width: 1024, height: 440 };

const HOOKS = `override maxDisplacement = 1;
override swell = 0.5; // 0 to 1
fn displace(point: Point) -> vec3f {
  return point.normal * swell;
}
`;

const scriptWith = (settings) => `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
const box = MeshBuilder.CreateBox('Box', {}, scene);
await TessellatedMesh.create(box, settings(${settings}));
`;

/** Notes when the first picture is ready, and keeps the times of all requests. */
function instrument() {
  performance.setResourceTimingBufferSize(10_000);
  new MutationObserver(() => {
    if (document.body.dataset.state === 'ready') globalThis.firstPicture ??= performance.now();
  }).observe(document, { subtree: true, attributeFilter: ['data-state'] });
}

/** The text that the error's marker lies under. */
async function markedText(page) {
  const { x, y, width, height } = await page.locator('.squiggly-error').first().boundingBox();
  return page.evaluate(
    ([left, right, y]) => {
      const [start, end] = [left, right].map((x) => document.caretRangeFromPoint(x, y));
      start.setEnd(end.endContainer, end.endOffset);
      return start.toString();
    },
    [x + 1, x + width - 1, y + height / 2],
  );
}

test('code runs, fails at its own line, and is undone', async () => {
  const editor = await open('?example=rock&code=scene', size, { before: instrument, completes: true });
  const { page } = editor;
  const field = (label) => editor.line(label, 'input:not([type=range])');
  await editor.type('Factor', 3);
  const plain = await editor.picture();

  // A hook changes the surface.
  await editor.write('Shader', HOOKS);
  expect(await editor.press('ControlOrMeta+Enter')).toBe('ready');
  const swollen = await editor.picture();
  expect(changedShare(plain, swollen)).toBeGreaterThan(0.1);

  // The first picture did not wait for Monaco.
  const [firstPicture, monaco] = await page.evaluate(() => [
    globalThis.firstPicture,
    performance.getEntriesByType('resource').find(({ name }) => name.endsWith('/monaco.js')).startTime,
  ]);
  expect(monaco).toBeGreaterThan(firstPicture);

  // Its parameter is a slider, which the text follows.
  await editor.type('swell', 0.1);
  const slid = await editor.picture();
  expect(changedShare(swollen, slid)).toBeGreaterThan(0.1);
  expect(await editor.read('Shader')).toBe(HOOKS.replace('0.5', '0.1'));

  // Broken, it is marked, and the old surface stays.
  await editor.write('Shader', HOOKS.replace('* swell', '* smell'));
  expect(await editor.click('Run')).toBe('error');
  expect(await editor.message()).toMatch(/^Shader, line 4, column 25: .*smell/);
  expect(await markedText(page)).toBe('smell');
  expect(changedShare(slid, await editor.picture())).toBe(0);

  // Undo goes back over the broken text, the slider and the hook.
  for (const picture of [slid, swollen, plain]) {
    expect(await editor.press('ControlOrMeta+Z')).toBe('ready');
    expect(changedShare(picture, await editor.picture())).toBe(0);
  }
  expect(await page.locator('.squiggly-error').count()).toBe(0);
  await editor.click('Redo');
  expect(changedShare(swollen, await editor.picture())).toBe(0);
  expect(await editor.read('Shader')).toBe(HOOKS);

  // A script that fails half way is marked too, and its box is not left in the scene.
  await editor.write('Scene', scriptWith('{ density: nothing }'));
  expect(await editor.press('ControlOrMeta+Enter')).toBe('error');
  expect(await editor.message()).toBe('Scene, line 5, column 55: nothing is not defined');
  expect(await markedText(page)).toBe('nothing');
  expect(changedShare(swollen, await editor.picture())).toBe(0);

  // The panel shows what the script sets, and does not overrule it.
  await editor.write('Scene', scriptWith("{ density: { mode: 'fixed', factor: 4 } }"));
  expect(await editor.press('ControlOrMeta+Enter')).toBe('ready');
  expect([await editor.triangles(), await field('Factor').inputValue()]).toEqual([12 * 24, '4']);
  expect(await editor.type('Factor', 2)).toBe('error');
  expect(await editor.message()).toContain('The script sets density');
  expect([await editor.triangles(), await field('Factor').inputValue()]).toEqual([12 * 24, '4']);

  await editor.pick('File', 'Copy as code');
  await page.getByText('Copied to the clipboard').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
    "density: { mode: 'fixed', factor: 4 }",
  );
  await page.keyboard.press('Escape');

  // Completion knows the library.
  await editor.write('Scene', "import { TessellatedMesh } from 'babylon-tessellation';\n");
  await page.keyboard.type('TessellatedMesh.cre');
  await page.locator('.suggest-widget').getByText('createAll').waitFor();
}, 400_000);

test('the page works by keyboard, in either theme, and its controls have names', async () => {
  const editor = await open('?example=star&code=scene', { width: 1024, height: 600 });
  const { page } = editor;
  const pane = page.getByRole('region', { name: 'Code' });
  const focused = () => page.evaluate(() => document.activeElement.id);
  await page.locator('.view-lines').waitFor();

  for (const part of [page.getByRole('banner'), pane])
    expect(await part.ariaSnapshot()).not.toMatch(/- (button|tab|textbox|separator)( \[.*)?:?$/m);

  // Keys that are typed into the code are no shortcuts, and Escape leaves it.
  await page.getByRole('button', { name: 'Run' }).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.type('// 2 c ');
  await editor.press('Escape');
  expect([await focused(), await editor.triangles()]).toEqual(['tab-script', 60]);
  await page.keyboard.press('ArrowRight');
  await pane.getByText('Hooks do what').waitFor();

  const { width } = await pane.boundingBox();
  await page.getByRole('separator', { name: 'Width of the code' }).press('ArrowRight');
  expect((await pane.boundingBox()).width).toBeCloseTo(width + 24, 0);
  await page.keyboard.press('ControlOrMeta+B');
  expect([await pane.isVisible(), await focused()]).toEqual([false, 'code-toggle']);
  await page.keyboard.press('ControlOrMeta+B');

  await page.keyboard.press('?');
  expect(await page.getByRole('row', { name: 'Run the code' }).textContent()).toMatch(/(Ctrl|⌘)\+Enter$/);
  await page.keyboard.press('Escape');

  const lightness = (selector, property) =>
    page
      .locator(selector)
      .first()
      .evaluate((element, property) => Number(/\d+/.exec(getComputedStyle(element)[property])), property);
  const areLight = async () => [
    (await lightness('.monaco-editor', 'backgroundColor')) > 128,
    (await lightness('#code-pane', 'backgroundColor')) > 128,
    (await lightness('[data-editor-pane] [role=combobox]', 'color')) < 128,
  ];
  expect(await areLight()).toEqual([false, false, false]);
  await page.getByRole('button', { name: 'More', exact: true }).press('Enter');
  await page.getByRole('menuitem', { name: 'Light theme' }).press('Enter');
  await editor.settled();
  expect(await areLight()).toEqual([true, true, true]);

  await page.keyboard.press('e');
  const card = page.getByRole('link', { name: /^PN triangles/ });
  await card.locator('img').evaluate((image) => image.decode());
  await card.press('Enter');
  expect(await editor.settled()).toBe('ready');
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toMatchObject({ example: 'star', mode: 'pn' });
  // The project that the gallery replaced is among the drafts.
  await page.keyboard.press('e');
  await page.getByRole('button', { name: /^Star, / }).press('Enter');
  await editor.settled();
  expect(await editor.read('Scene')).toMatch(/^\/\/ 2 c const createScene/);
});
