import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { useEditor } from '../support/use-editor.js';

const open = useEditor();
const file = (name, buffer) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(buffer) });

test('a terrain gives way to the other reading, and comes back from undo, a draft, a link and a file', async () => {
  const data = new Uint16Array(64 * 64).map((_, i) => 500 * ((i % 64) + (i >> 6)));
  const hill = file('hill.png', encode({ width: 64, height: 64, data, depth: 16, channels: 1 }));
  const editor = await open('?example=star&code=hidden', { width: 700, height: 420 });
  const { page } = editor;
  await editor.openFiles(hill);
  expect(await editor.message()).toContain('hill.png is shown as a terrain. It does not say how wide');
  const descriptions = page.getByText('hill.png is shown as a terrain');
  expect(await descriptions.count()).toBe(1);
  await editor.click('Lay it on Star instead');
  expect([await editor.message(), await editor.triangles()]).toEqual([
    'hill.png is laid on Star as a height map.',
    60,
  ]);
  await editor.click('Open it as a terrain');
  // Its own 8 by 8 quads, in a mode that it does not open in.
  await editor.press('1');
  expect(await editor.triangles()).toBe(128);

  const [download] = await Promise.all([page.waitForEvent('download'), editor.pick('File', 'Save')]);
  await page.reload();
  expect([await editor.settled(), await editor.triangles()]).toEqual(['ready', 128]);
  expect(await page.locator('#caption').textContent()).toContain('hill.png is shown as a terrain');
  await page.getByTestId('share').dispatchEvent('click');
  await page.waitForFunction(() => location.hash);
  await page.evaluate(() => location.assign(`${location.hash}.`));
  await page.getByText('This link was made with hill.png').waitFor();
  await editor.openFiles(hill);
  expect(await editor.triangles()).toBe(128);
  await editor.press('8');
  await editor.openFiles(file('hill.tessellation', readFileSync(await download.path())));
  expect(await editor.triangles()).toBe(128);
  // Poke triples what a factor of 4 makes.
  await editor.press('ControlOrMeta+Z');
  expect(await editor.triangles()).toBe(3 * 24 * 128);
});
