import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { writeModel } from '../../src/io/index.ts';
import { SMALL } from '../support/editor.js';
import { largestDifference, openEdges, plane, triangleCount, tuples } from '../support/meshes.js';
import { plate, rectangle, stlOf } from '../support/solids.js';
import { useEditor } from '../support/use-editor.js';
import { gltfErrors, parseGlb, readers } from './readers.js';

const open = useEditor();
const file = (name, bytes) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });

/** Ribs with flat tops and flat floors. */
const ribs = encode({
  width: 32,
  height: 32,
  channels: 1,
  data: new Uint8Array(32 * 32).map(
    (_, i) => 255 * Math.min(Math.max(0.5 + Math.sin((Math.PI * i) / 16), 0), 1),
  ),
});

/** A GLB of a sheet that has `ribs` for its colour. */
async function texturedSheet() {
  const { positions, normals, uvs, indices } = plane(2);
  const mesh = {
    name: 'sheet',
    positions,
    normals,
    uvs,
    indices,
    groupSizes: [indices.length / 3],
    materials: [0],
  };
  const materials = [{ pbrMetallicRoughness: { baseColorTexture: { image: 0, sampler: {} } } }];
  const images = [{ mimeType: 'image/png', bytes: ribs }];
  const { file } = await writeModel({ name: 'sheet', meshes: [mesh], materials, images }, 'glb');
  return new Uint8Array(await file.arrayBuffer());
}

test('a part is masked, given a depth in millimetres, exported and checked', async () => {
  const editor = await open('?example=star&mode=normal-map', SMALL);
  const { page } = editor;
  const downloads = [];
  page.on('download', (file) => downloads.push(file.suggestedFilename()));
  const download = async (button) => {
    const [file] = await Promise.all([page.waitForEvent('download'), button.dispatchEvent('click')]);
    return new Uint8Array(readFileSync(await file.path()));
  };
  const inDialog = (name) => page.getByRole('dialog').getByRole('button', { name, exact: true });

  const part = await stlOf(plate(rectangle(60, 40), 5)).arrayBuffer();
  expect(await editor.openFiles([file('part.stl', part), file('ribs.png', ribs)])).toBe('ready');
  await editor.type('Height, mm', 0.8);
  await editor.type('Mid level', 0.5);
  await editor.choose('Mapping', 'Planar');
  expect(await editor.line('Tile size, mm', 'input:not([type=range])').inputValue()).toBe('60');
  await editor.choose('Mapping', 'Triplanar');
  await editor.type('Tile size, mm', 20);
  await editor.choose('Mask tool', 'Fill a face');
  // The middle of the view is on the top face.
  await page.locator('#scene').click();
  expect(await editor.settled()).toBe('ready');

  // Cancel is pressed as soon as it appears, so the export cannot finish first.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const cancel = document.querySelector('.fui-DialogActions button');
      if (!cancel) return;
      cancel.click();
      observer.disconnect();
      document.body.dataset.cancelled = true;
    });
    observer.observe(document.body, { childList: true, subtree: true });
    document.querySelector('[data-testid=export-glb]').click();
  });
  await page.locator('[data-cancelled]').waitFor();
  expect(await editor.settled()).toBe('ready');

  const shown = await editor.triangles();
  const solid = readers.stl(await download(page.getByTestId('export-stl')));
  expect(openEdges(solid)).toBe(0);
  const inner = tuples(solid.positions).filter(([x, y]) => x > 1 && x < 59 && y > 1 && y < 39);
  const underside = inner.filter(([, , z]) => z < 2.5);
  const depths = underside.map(([, , z]) => z).sort((a, b) => a - b);
  expect([depths[0], depths.at(-1)]).toEqual([expect.closeTo(-0.4, 4), expect.closeTo(0.4, 4)]);
  const crests = underside.filter(([, , z]) => z < -0.399).map(([x]) => Math.floor(x / 10));
  expect([...new Set(crests)].sort()).toEqual([0, 2, 4]);
  const top = tuples(solid.positions, 9).filter((corners) => [2, 5, 8].every((at) => corners[at] === 5));
  const area = top.reduce(
    (sum, [ax, ay, , bx, by, , cx, cy]) => sum + ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2,
    0,
  );
  expect(area).toBeCloseTo(60 * 40, 2);
  expect([await editor.settled(), await editor.triangles()]).toEqual(['ready', shown]);
  expect(await page.getByText('The script sets').count()).toBe(0);

  await editor.pick('File', 'Export…');
  await page.getByRole('dialog').getByLabel('Format').selectOption('glb');
  await page.getByRole('dialog').getByLabel('Detail').selectOption('length');
  await page.getByRole('dialog').getByLabel('Longest edge, mm').fill('2');
  const glb = await download(inDialog('Export'));
  expect(await gltfErrors(glb)).toEqual([]);
  const inMetres = readers.glb(glb);
  expect(tuples(inMetres.positions).reduce((top, [, y]) => Math.max(top, y), 0)).toBeCloseTo(0.005, 4);
  expect(downloads).toEqual([
    expect.stringMatching(/^part-.*\.stl$/),
    expect.stringMatching(/^part-.*\.glb$/),
  ]);

  const check = async () => {
    await editor.pick('File', 'Export…');
    await inDialog('Check').click();
    return page.locator('#check-report').innerText();
  };
  expect(await check()).toContain(
    `Ready to print, with ${triangleCount(inMetres).toLocaleString('en')} triangles`,
  );
  await editor.type('Height, mm', 12);
  expect(await check()).toMatch(/^Not printable.*\s[1-9][\d,]* self-intersections\s+Walls under 0.4 mm/s);

  // Only a browser decodes a glTF's images, so this shares the page.
  const sheet = await texturedSheet();
  await editor.openFiles(file('sheet.glb', sheet));
  await editor.choose('Mode', 'Normal map only');
  const again = await download(page.getByTestId('export-glb'));
  const { json, view } = parseGlb(again);
  expect(json.images.map(({ bufferView }) => Buffer.compare(view(bufferView), ribs))).toEqual([0]);
  expect(largestDifference(readers.glb(again).positions, readers.glb(sheet).positions)).toBeLessThan(1e-6);
});
