// Takes the gallery's pictures from the built editor: those that are missing, or with --all every one.
import { existsSync, writeFileSync } from 'node:fs';
import { buildEditor } from '../tests/support/build-editor.js';
import { launchEditor } from '../tests/support/editor.js';
import { ensureChromium } from './chromium.js';

const [WIDTH, HEIGHT] = [400, 225];
// Less the header and the Inspector, this leaves the scene their shape.
const size = { width: 1030, height: 424 };

process.env.CHROME_PATH = ensureChromium();
buildEditor();
const app = await launchEditor();
const index = await app.open('?example=star', size);
await index.page.getByRole('button', { name: 'Examples' }).click();
await index.page.locator('#gallery').waitFor();
const entries = await index.page
  .locator('#gallery a')
  .evaluateAll((links) => links.map((link) => [link.search, link.querySelector('img').getAttribute('src')]));
await index.page.close();

for (const [query, thumbnail] of entries) {
  const path = `assets/${thumbnail}`;
  if (existsSync(path) && !process.argv.includes('--all')) continue;
  const { page } = await app.open(`${query}&quality=high&code=hidden`, size);
  const style = 'body * { visibility: hidden !important } body #scene { visibility: visible !important }';
  const png = await page.screenshot({ style, clip: await page.locator('#scene').boundingBox() });
  const jpeg = await page.evaluate(
    async ([png, width, height]) => {
      const picture = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
      await picture.decode();
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      const context = Object.assign(canvas.getContext('2d'), { imageSmoothingQuality: 'high' });
      const scaledHeight = (picture.height * width) / picture.width;
      context.drawImage(picture, 0, (height - scaledHeight) / 2, width, scaledHeight);
      return canvas.toDataURL('image/jpeg', 0.75).split(',')[1];
    },
    [png.toString('base64'), WIDTH, HEIGHT],
  );
  writeFileSync(path, jpeg, 'base64');
  console.log(path);
  await page.close();
}
await app.close();
