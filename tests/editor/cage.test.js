import { objOf, prism } from '../support/cage-files.js';
import { SMALL } from '../support/editor.js';
import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();

test('a refined OBJ is subdivided from its polygons, and a picked edge takes a sharpness', async () => {
  const editor = await open('?example=star&code=hidden', SMALL);
  const { page } = editor;
  await editor.openFiles({ name: 'prism.obj', mimeType: 'text/plain', buffer: Buffer.from(objOf(prism(9))) });
  await editor.press('u');
  await page.getByText('As modelled: 5 quads, 0 triangles and 2 larger faces.').waitFor();
  const before = await editor.picture();

  await editor.toggle('Show cage');
  const position = await page.locator('#cage').evaluate((canvas) => {
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const column = Math.round(width / 2);
    const y = Array.from({ length: canvas.height }).findIndex(
      (_, y) => data[4 * (y * width + column) + 3] > 128,
    );
    return { x: column, y };
  });
  await page.locator('#scene').click({ position });
  await editor.type('Sharpness', 10);
  await editor.toggle('Show cage');
  expect(changedShare(before, await editor.picture())).toBeGreaterThan(0.0005);
});
