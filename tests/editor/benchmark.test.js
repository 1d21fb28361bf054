import { SMALL } from '../support/editor.js';
import { useEditor } from '../support/use-editor.js';

const open = useEditor();

test('the Benchmark button checks and times the passes, and says that the adapter is no GPU', async () => {
  const editor = await open('?example=low-poly&mode=normal-map', SMALL);
  const { page } = editor;
  await editor.pick('More', 'Benchmark');
  const dialog = page.getByRole('dialog');
  const cells = dialog.getByRole('row').nth(1).getByRole('cell');
  await cells.first().waitFor();
  const [name, patches, triangles, time] = await cells.allTextContents();
  expect(name).toBe('Fixed, factor 16');
  expect(Number(triangles.replaceAll(',', ''))).toBe(384 * Number(patches));
  expect(parseFloat(time)).toBeGreaterThan(0);
  expect(await dialog.getByRole('status').textContent()).toContain('software adapter');

  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'detached' });
});
