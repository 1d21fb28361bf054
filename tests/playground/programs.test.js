// Programs in the idiom of Babylon's Playground, pasted into the editor as they are.
import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();
const programOf = (name) => readFileSync(`tests/fixtures/playground/${name}`, 'utf8');

/** The share of the picture that is not the colour of its corner. */
function coveredShare(png) {
  const { data, channels, width, height } = decode(png);
  const differs = (at) => [0, 1, 2].some((k) => Math.abs(data[channels * at + k] - data[k]) > 12);
  return (
    Array.from({ length: width * height }, (_, at) => differs(at)).filter(Boolean).length / (width * height)
  );
}

test('ten programs run unedited, and what fails in them later is shown at its line', async () => {
  const editor = await open('?example=star&code=scene', { width: 1100, height: 400 }, { completes: true });
  const { page } = editor;
  const run = async (text) => {
    await editor.write('Scene', text);
    return editor.press('ControlOrMeta+Enter');
  };
  const pictures = {};
  const show = async (name, triangles) => {
    const state = await run(programOf(name));
    expect([name, state === 'ready' ? state : await editor.message()]).toEqual([name, 'ready']);
    pictures[name] = await editor.picture();
    expect([name, coveredShare(pictures[name]) > 0.02]).toEqual([name, true]);
    if (triangles)
      await page.getByTestId('triangles').getByText(String(triangles), { exact: true }).waitFor();
  };
  const expectError = async (pattern) => {
    await page.getByTestId('message').filter({ hasText: pattern }).waitFor();
    expect(await editor.settled()).toBe('error');
  };

  // A scene that tessellates nothing: the panel does, and its shadow follows.
  await show('shadows.js');
  await editor.choose('Mesh', 'ball');
  expect(await editor.click('Tessellate')).toBe('ready');
  expect(await editor.triangles()).toBeGreaterThan(200);
  expect(changedShare(pictures['shadows.js'], await editor.picture())).toBeGreaterThan(0.003);
  await editor.click('Stop tessellating ball');

  // The panel starts from the script's settings, and can change them.
  await show('pbr.ts', 12 * 24);
  await editor.type('Factor', 2);
  expect(await editor.triangles()).toBe(12 * 6);

  await show('model.js', 13);
  for (const name of ['particles.js', 'post-processes.js', 'physics.js']) await show(name);
  await show('animation.ts', 2 * 12 * 6);

  await show('glsl.js');
  await run(programOf('glsl.js').replace('0.2, 0.8', '0.9, 0.1'));
  expect(changedShare(pictures['glsl.js'], await editor.picture())).toBeGreaterThan(0.02);

  await show('whole-page.js');
  expect(await page.locator('#own-label').textContent()).toBe('drawn');
  await show('gui.js');
  expect(
    await page.evaluate(() => [document.querySelector('#own-label'), window.onkeydown, 'camera' in window]),
  ).toEqual([null, null, false]);
  await page.locator('#scene').click();
  await expectError('Scene, line 12, column 16: button.explode is not a function');
  expect(changedShare(pictures['gui.js'], await editor.picture())).toBeGreaterThan(0.2);

  const withLine = (line) => programOf('particles.js').replace('sparks.start();', line);
  await run(withLine('Promise.resolve().then(() => nothing);'));
  await expectError('Scene, line 15, column 34: nothing is not defined');
  await run(withLine('new BABYLON.Texture("textures/none.png");'));
  await expectError(/^Scene, line 15, column 5: The texture textures\/none.png did not load/);
  editor.faults = editor.faults.filter((fault) => !/404|none\.png/.test(fault));

  // Completion knows the globals.
  await editor.write('Scene', '');
  await page.keyboard.type('BABYLON.GUI.AdvancedDyn');
  await page.locator('.suggest-widget').getByText('AdvancedDynamicTexture', { exact: true }).waitFor();
  await page.keyboard.press('Escape');
  await page.keyboard.type('; engine.getDelta');
  await page.locator('.suggest-widget').getByText('getDeltaTime').waitFor();
}, 900_000);
