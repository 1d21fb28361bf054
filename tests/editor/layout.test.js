import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { changedShare, useSharedEditor } from '../support/use-editor.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const [PHONE, LAPTOP] = [
  { width: 390, height: 700 },
  { width: 1024, height: 640 },
];

// Twenty triangles, which are quick to draw at any size.
const shared = useSharedEditor('?example=star&mode=normal-map', LAPTOP);
let editor, page, devtools;
beforeAll(async () => {
  ({ page } = editor = shared());
  devtools = await page.context().newCDPSession(page);
  await page.evaluate(AXE);
});

async function resize(size) {
  await page.setViewportSize(size);
  await devtools.send('Emulation.setTouchEmulationEnabled', { enabled: size === PHONE });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  await editor.settled();
}

const box = (selector) => page.locator(selector).first().boundingBox();
const button = (name) => page.getByRole('button', { name, exact: true });
const focused = () =>
  page.evaluate(
    () =>
      document.activeElement.ariaLabel ??
      document.activeElement.closest('label, summary, button')?.textContent,
  );

async function swipe(...fingers) {
  const at = (step) => fingers.map((path, id) => ({ id, x: path[step][0], y: path[step][1] }));
  for (const step of fingers[0].keys())
    await devtools.send('Input.dispatchTouchEvent', {
      type: step ? 'touchMove' : 'touchStart',
      touchPoints: at(step),
    });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

/** The serious and critical findings. Of the Inspector, only our pane counts, and Fluent's focus guards do not. */
async function audit(...include) {
  return page.evaluate(async (include) => {
    // A button that has just been enabled fades to its colours.
    for (const animation of document.getAnimations())
      if (animation instanceof CSSTransition) animation.finish();
    const { violations } = await window.axe.run(
      { include, exclude: ['[data-tabster-dummy]'] },
      { resultTypes: ['violations'] },
    );
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
  }, include);
}
const auditMainScreen = () => audit('#app', '#viewport', '#sheet-handle', '[data-editor-pane]');

test('at 1,024 px the scene has most of the width, every mode is in sight, and a hint says what to try', async () => {
  expect((await box('#scene')).width).toBeGreaterThan(0.6 * LAPTOP.width);
  expect(await page.locator('#caption').innerText()).toMatch(/^Try another mode/);
  expect(await page.locator('details[open]').count()).toBe(0);
  const bottoms = await page
    .locator('[name=mode]')
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().bottom));
  expect(bottoms.filter((bottom) => bottom > 0 && bottom < LAPTOP.height)).toHaveLength(14);

  await editor.choose('Mode', 'Vertices only');
  expect((await box('[type=range]')).width).toBeGreaterThan(300);
  expect(await page.locator('#caption').innerText()).not.toMatch(/^Try/);
  await editor.click('Code');
  await resize(LAPTOP);
  expect((await box('#scene')).width).toBeGreaterThan(0.6 * LAPTOP.width);
  await page.locator('.view-lines').waitFor();
  expect(await audit('#code-pane')).toEqual([]);
  await editor.click('Code');
});

test('an idle scene has no frame rate, in our pane or in the Inspector’s', async () => {
  await editor.unfold(page.getByText('Frame rate'));
  await page.locator('[data-editor-pane]').getByText('Idle').waitFor();
  await page.locator('button[value=Statistics]').click();
  await page.locator('[data-frame-rate]').getByText('Idle').waitFor();
  // The Inspector reads the rate on a timer of its own, so it may follow a moment later.
  await page.locator('#workspace', { hasText: /FPS:?\s*0(?!\d)/ }).waitFor({ timeout: 10_000 });
  const text = await page.locator('#workspace').innerText();
  expect(text).toMatch(/FPS:\s+0\s/);
  expect(text).not.toMatch(/\d fps/);
  await page.locator('button[value=Tessellation]').click();
});

test('a refused number is named as the panel names it, and its field keeps the focus', async () => {
  await editor.choose('Mode', 'Poke');
  await editor.choose('Pokes', 'Tessellation');
  const field = editor.line('Factor', 'input:not([type=range])');
  const before = await field.inputValue();
  for (const [typed, message] of [
    ['0', 'Factor must be from 1 to 65,536.'],
    ['many', 'Factor must be a number.'],
  ]) {
    await field.fill(typed);
    expect(await editor.press('Enter')).toBe('error');
    expect([await editor.message(), await field.inputValue(), await focused()]).toEqual([
      message,
      before,
      'Factor',
    ]);
  }
  await editor.type('Budget, millions', -1);
  expect(await editor.message()).toBe('Budget must be at least 0.000001 million.');
});

test('the keyboard alone renames, switches modes, orbits and moves the divider, whose labels follow', async () => {
  await page.getByLabel('Project name').fill('Spiky <b>');
  await page.keyboard.press('Enter');
  const stops = [];
  while (stops.at(-1) !== 'Compare' && stops.length < 20) {
    await page.keyboard.press('Tab');
    stops.push(await focused());
  }
  expect(stops).toEqual([
    ...['Undo', 'Redo', 'Examples', 'Code', 'File', 'More', expect.stringMatching(/^Scene/)],
    ...['Dismiss the message', 'Dismiss the caption', 'Wireframe', 'Compare'],
  ]);
  expect(await page.getByLabel('Project name').inputValue()).toBe('Spiky <b>');
  await editor.press('Enter');

  const labels = () => Promise.all(['#left-label', '#right-label'].map((id) => page.locator(id).isVisible()));
  for (const [key, shown] of [
    ['End', [true, false]],
    ['Home', [false, true]],
    ['PageUp', [true, true]],
  ]) {
    await page.locator('#divider').press(key);
    expect(await labels()).toEqual(shown);
  }
  const [left, divider] = [await box('#left-label'), await box('#divider')];
  expect(left.x + left.width).toBeLessThan(divider.x + divider.width / 2);
  await page.locator('#divider').press('PageUp');

  await editor.press('1');
  await page.locator('[name=mode]:checked').press('ArrowRight');
  await editor.settled();
  expect([page.url(), await focused()]).toEqual([expect.stringContaining('mode=parallax&'), 'Parallax']);

  await editor.press('1');
  const before = await editor.picture();
  await page.locator('#scene').focus();
  await page.keyboard.down('ArrowLeft');
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 500)));
  await page.keyboard.up('ArrowLeft');
  await editor.settled();
  expect(changedShare(before, await editor.picture())).toBeGreaterThan(0.005);
});

describe.each([
  ['a laptop', LAPTOP],
  ['a phone', PHONE],
])('on %s', (_, size) => {
  beforeAll(() => resize(size));

  test('axe finds nothing serious on the main screen, with every section open', async () => {
    await editor.choose('Mode', 'Poke');
    await page.locator('details').evaluateAll((all) => all.forEach((section) => (section.open = true)));
    expect(await auditMainScreen()).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
  });

  test('nor in the menus and dialogs, which fit the window and give the focus back', async () => {
    const findings = [];
    for (const menu of ['File', 'More']) {
      await button(menu).press('Enter');
      findings.push(...(await audit('[role=menu]')));
      await page.keyboard.press('Escape');
    }
    for (const [opener, item] of [
      ['Examples'],
      ['File', 'Export…'],
      ['File', 'Copy as code'],
      ['More', 'Keyboard shortcuts'],
    ]) {
      await button(opener).press('Enter');
      if (item) await page.getByRole('menuitem', { name: item }).press('Enter');
      if (item === 'Copy as code') await page.getByText('Copied to the clipboard.').waitFor();
      const { x, y, width, height } = await box('[role=dialog]');
      expect([x >= 0, y >= 0, x + width <= size.width, y + height <= size.height]).not.toContain(false);
      findings.push(...(await audit('[role=dialog]')));
      await page.keyboard.press('Escape');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      expect(await focused()).toBe(opener);
    }
    expect(findings).toEqual([]);
  });

  // The phone so has the light theme.
  afterAll(() => editor.pick('More', / theme$/));
});

test('on a phone, fingers reach the controls, move the divider and the sheet, and zoom only the scene', async () => {
  await editor.choose('Mode', 'Vertices only');
  const [scene, sheet] = [await box('#scene'), await box('#sheet-handle')];
  expect([scene.width, sheet.width, sheet.y]).toEqual([PHONE.width, PHONE.width, scene.y + scene.height]);
  expect(scene.height).toBeGreaterThan(PHONE.height / 2);
  const small = await page
    .locator('header button:not([hidden]), #labels [aria-pressed], [name=mode], summary, #divider')
    .evaluateAll((all) =>
      all.filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 40).map((it) => it.outerHTML),
    );
  expect(small).toEqual([]);

  const x = (await box('#divider')).x + 22;
  await swipe([
    [x, 150],
    [x + 40, 150],
    [0.8 * PHONE.width, 150],
  ]);
  await page.locator('#divider[aria-valuenow="80"]').waitFor();
  await editor.toggle('Compare');

  const before = await editor.picture();
  await swipe(
    [
      [170, 200],
      [150, 200],
      [120, 200],
    ],
    [
      [220, 200],
      [240, 200],
      [270, 200],
    ],
  );
  await editor.settled();
  expect(changedShare(before, await editor.picture())).toBeGreaterThan(0.02);
  expect(await page.evaluate(() => visualViewport.scale)).toBe(1);

  await swipe([
    [195, sheet.y + 12],
    [195, sheet.y + 40],
    [195, sheet.y + 80],
  ]);
  await page.locator('#sheet-handle[aria-expanded=false]').waitFor();
  expect((await box('#scene')).height).toBeGreaterThan(0.8 * PHONE.height);
  expect(await page.getByRole('radiogroup').isVisible()).toBe(true);
});

test('a double click starts a thing once, and its second half hits nothing else', async () => {
  await page.locator('#sheet-handle').press('Enter');
  await resize(LAPTOP);
  const address = page.url();
  // The modes lie under this item.
  await button('File').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Save' }).dblclick({ delay: 100 }),
  ]);
  expect(download.suggestedFilename()).toBe('Spiky -b.tessellation');
  await button('More').click();
  await page.getByRole('menuitem', { name: 'Compare all…' }).dblclick({ delay: 100 });
  await button('Cancel').waitFor();
  expect(await page.locator('[role=dialog]').count()).toBe(1);
  await button('Cancel').click();
  expect([await editor.settled(), page.url()]).toEqual(['ready', address]);
});

const PLAIN_SCENE = `const createScene = () => {
  const scene = new BABYLON.Scene(engine);
  BABYLON.MeshBuilder.CreateBox('box', {}, scene);
  scene.createDefaultCameraOrLight(true, true, true);
  return scene;
};`;

test('a new scene keeps the panel as it was left, and one that tessellates nothing says what is off', async () => {
  const sections = () => page.locator('details[open] > summary').allTextContents();
  const pane = page.locator('[data-editor-pane]');
  await page.locator('summary', { hasText: 'Displacement' }).press('Enter');
  await editor.line('View', '[role=combobox]').focus();
  const state = async () => [await sections(), await pane.evaluate((it) => it.scrollTop), await focused()];
  const [before, old] = [await state(), await pane.elementHandle()];
  await editor.press('ControlOrMeta+Enter');
  await pane.waitFor();
  expect(await old.evaluate((it) => it.isConnected)).toBe(false);
  expect(await state()).toEqual(before);

  await page.locator('button[value=Statistics]').click();
  await editor.write('Scene', PLAIN_SCENE);
  expect(await editor.press('ControlOrMeta+Enter')).toBe('ready');
  await page.locator('button[value=Statistics][aria-checked=true]').waitFor();
  await page.locator('button[value=Tessellation]').click();
  expect(await page.locator('[name=mode], #labels [aria-pressed]').count()).toBe(0);
  await button('More').click();
  const item = page.getByRole('menuitem', { name: 'Compare all…' });
  expect([await item.isDisabled(), await item.innerText()]).toEqual([
    true,
    expect.stringContaining('Nothing in this scene'),
  ]);
  await page.keyboard.press('Escape');
  await page.getByTestId('export-stl').dispatchEvent('click');
  expect(await editor.message()).toBe('Nothing in this scene is tessellated.');
  expect(await auditMainScreen()).toEqual([]);
});
