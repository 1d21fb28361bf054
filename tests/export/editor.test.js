import { readFileSync } from 'node:fs';
import { largestDifference, openEdges, triangleCount } from '../support/meshes.js';
import { useEditor } from '../support/use-editor.js';
import { gltfErrors, parseGlb, readers, volumeOf } from './readers.js';

const open = useEditor();

test('exports, cancels, checks, and opens its own file again', async () => {
  const editor = await open('?example=rock&mode=edge');
  const { page } = editor;
  const downloads = [];
  page.on('download', (file) => downloads.push(file.suggestedFilename()));
  const download = async (button) => {
    const [file] = await Promise.all([page.waitForEvent('download'), button.dispatchEvent('click')]);
    return new Uint8Array(readFileSync(await file.path()));
  };
  const inDialog = (name) => page.getByRole('dialog').getByRole('button', { name, exact: true });
  await editor.type('Edge length', 24);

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

  const solid = readers.stl(await download(page.getByTestId('export-stl')));
  expect(triangleCount(solid)).toBe(await editor.triangles());
  expect(openEdges(solid)).toBe(0);
  expect(volumeOf(solid)).toBeGreaterThan(1);
  expect(await page.getByText('The script sets').count()).toBe(0);

  await editor.pick('File', 'Export…');
  await page.getByLabel('Simplify').selectOption('triangles');
  await page.getByRole('dialog').getByRole('spinbutton').fill('2000');
  const glb = await download(inDialog('Export'));
  expect(await gltfErrors(glb)).toEqual([]);
  expect(parseGlb(glb).json.images).toHaveLength(3);
  expect(triangleCount(readers.glb(glb))).toBe(2000);
  expect(downloads).toEqual(['rock-edge.stl', 'rock-edge.glb']);

  await editor.openFiles({ name: 'rock.glb', mimeType: 'model/gltf-binary', buffer: Buffer.from(glb) });
  await editor.choose('Mode', 'Normal map only');
  const again = await download(page.getByTestId('export-glb'));
  const imagesIn = ({ json, view }) =>
    json.images.map(({ bufferView }) => Buffer.from(view(bufferView)).toString('hex'));
  expect(imagesIn(parseGlb(again)).sort()).toEqual(imagesIn(parseGlb(glb)).sort());
  expect(largestDifference(readers.glb(again).positions, readers.glb(glb).positions)).toBeLessThan(1e-6);

  await editor.pick('File', 'Export…');
  await inDialog('Check').click();
  expect(await page.locator('#check-report').innerText()).toMatch(
    /^Closed, with 2,000 triangles\s+0 open edges/,
  );
});
