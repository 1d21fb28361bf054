import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { modes } from '../../src/io/project/modes.ts';
import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();
const ERRORS = ['Silhouette (pixels)', 'Depth error (world units)', 'Image error (%)'];

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const rowOf = (page, name) => page.getByRole('row').filter({ has: page.getByText(name, { exact: true }) });

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return readFileSync(await file.path());
}

/** Rows by technique, with their cells by heading. */
function parseCsv(bytes) {
  const [headings, ...rows] = String(bytes)
    .trim()
    .split('\r\n')
    .map((line) => JSON.parse(`[${line.replace(/,(?=,|$)/g, ',null')}]`));
  const named = (cells) => Object.fromEntries(cells.map((cell, at) => [headings[at], cell]));
  return Object.fromEntries(rows.map((cells) => [cells[0], named(cells)]));
}

test('the reference scores 0, error falls as the factor rises, and Cancel changes nothing', async () => {
  const editor = await open('?example=rock&mode=fixed&view=factors', { width: 640, height: 300 });
  const { page } = editor;
  // A software adapter takes over a minute for all the rows.
  page.setDefaultTimeout(300_000);
  await editor.type('Budget, millions', 0.04);
  await editor.type('Factor', 2);

  const state = async () => [page.url(), await editor.triangles(), await editor.message()];
  const [picture, before] = [await editor.picture(), await state()];
  await editor.pick('More', 'Compare all…');
  const cells = rowOf(page, 'Fixed').locator('td:nth-last-child(-n+3)');
  await cells.first().waitFor();
  const coarse = (await cells.allTextContents()).map((text) => Number(text.replaceAll(',', '')));
  await page.keyboard.press('1');
  await press(page, 'Cancel');
  expect(await editor.settled()).toBe('ready');
  expect(await state()).toEqual(before);
  expect(changedShare(picture, await editor.picture())).toBe(0);

  await editor.type('Factor', 5);
  await editor.pick('More', 'Compare all…');
  const rows = parseCsv(await download(page, 'Save CSV'));
  expect(Object.keys(rows)).toEqual([...Object.values(modes).map(({ label }) => label), 'Reference']);
  expect(rows.Fixed.Triangles).toBe(768 * 37);
  expect(rows.Reference.Triangles).toBeGreaterThan(rows.Fixed.Triangles);
  ERRORS.forEach((error, at) => {
    expect(rows.Reference[error]).toBe(0);
    expect(rows.Fixed[error]).toBeGreaterThan(0);
    expect(rows.Fixed[error]).toBeLessThan(0.8 * coarse[at]);
    expect(coarse[at]).toBeLessThan(rows['Normal map only'][error]);
  });
  for (const cost of ['Memory (MB)', 'Generate (ms)', 'Draw (ms)'])
    expect(rows.Fixed[cost]).toBeGreaterThan(0);
  const megabytes = (name) => rows[name]['Memory (MB)'];
  // The rock's heights, at four bytes a texel.
  const heights = megabytes('Parallax') - megabytes('Normal map only');
  expect(heights).toBeCloseTo((4 * 1152 * 768) / 1e6, 6);
  expect(megabytes('Vertices only')).toBeCloseTo(megabytes('Parallax'), 2);
  expect(rows.Fixed.Note).toMatch(/software adapter/);

  const first = await download(page, 'Save PNG');
  expect(decode(first).width).toBeGreaterThan(1000);
  await rowOf(page, 'Reference').click();
  expect(changedShare(first, await download(page, 'Save PNG'))).toBeGreaterThan(0.02);
});
