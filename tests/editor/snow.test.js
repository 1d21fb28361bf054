import { useEditor } from '../support/use-editor.js';

const open = useEditor();

// The Inspector offers its selection, at first the scene, as `debugNode`.
const ballPlace = (page) =>
  page.evaluate(() => globalThis.debugNode.getMeshByName('Ball').position.asArray());

/** The height of the generated vertex nearest to each place. */
const heightsAt = (page, places) =>
  page.evaluate(async (places) => {
    const { positions } = await globalThis.debugNode.meshes.find((mesh) => mesh.trail).read();
    return places.map(([x, z]) => {
      const away = (i) => Math.hypot(positions[i] - x, positions[i + 2] - z);
      let nearest = 0;
      for (let i = 0; i < positions.length; i += 3) if (away(i) < away(nearest)) nearest = i;
      return positions[nearest + 1];
    });
  }, places);

test('the ball rolls, by itself and by keys, and the surface is lower along its path and raised beside it', async () => {
  const editor = await open('?example=snow', { width: 640, height: 300 });
  const { page } = editor;
  const rolledFrom = (place, length) =>
    page.waitForFunction(
      ([[x, , z], length]) => {
        const { position } = globalThis.debugNode.getMeshByName('Ball');
        return Math.hypot(position.x - x, position.z - z) > length;
      },
      [place, length],
    );
  await rolledFrom(await ballPlace(page), 0.3);

  // In a field, the arrows are the field's.
  await editor.type('Height', 0);
  const field = editor.line('Height', 'input:not([type=range])');
  await field.press('End');
  await field.press('ArrowLeft');
  expect(await field.evaluate((input) => input.value.length - input.selectionStart)).toBe(1);

  // Choosing an example leaves the focus on this button.
  await page.getByRole('button', { name: 'Examples' }).focus();
  await page.keyboard.down('ArrowRight');
  // It comes to rest at the edge of the field, from where it rolls straight.
  await rolledFrom([0, 0, 0], 3.9);
  await page.keyboard.up('ArrowRight');
  await page.keyboard.down('ArrowLeft');
  await rolledFrom(await ballPlace(page), 0.6);
  await page.keyboard.press('p');
  await page.getByRole('button', { name: 'Clear tracks' }).click();
  await editor.settled();
  const start = await ballPlace(page);
  await page.keyboard.press('p');
  await rolledFrom(start, 1);
  await page.keyboard.press('p');
  await editor.settled();

  const end = await ballPlace(page);
  const [dx, dz] = [end[0] - start[0], end[2] - start[2]];
  // The camera looks along +Z, so left is -X.
  expect(-dx).toBeGreaterThan(2 * Math.abs(dz));
  const beside = (by) => [
    start[0] + dx / 2 - (by * dz) / Math.hypot(dx, dz),
    start[2] + dz / 2 + (by * dx) / Math.hypot(dx, dz),
  ];
  const [path, left, right] = await heightsAt(page, [0, 0.41, -0.41].map(beside));
  expect(path).toBeLessThan(-0.15);
  expect(Math.min(left, right)).toBeGreaterThan(0.03);
});
