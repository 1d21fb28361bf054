// Takes the pictures in docs/images from the built editor. Arguments pick some by name.
import { buildEditor } from '../tests/support/build-editor.js';
import { launchEditor } from '../tests/support/editor.js';
import { ensureChromium } from './chromium.js';

const pictures = {
  editor: { query: 'compare=normal-map', size: { width: 1920, height: 960 }, wholePage: true },
  parallax: { query: 'mode=parallax-occlusion&compare=parallax' },
  outline: { query: 'example=rock&mode=fixed&compare=parallax-occlusion' },
  'vertex-only': { query: 'example=terrain&mode=distance&compare=vertex-only' },
  pn: { query: 'example=star&mode=pn&compare=fixed' },
  local: { query: 'mode=local&view=wireframe' },
  snow: { query: 'example=snow', size: { width: 1250, height: 600 } },
  mountains: { query: 'example=mountains', paused: true },
  poke: { query: 'example=star&mode=poke' },
};

process.env.CHROME_PATH = ensureChromium();
buildEditor();
const app = await launchEditor();
const chosen = process.argv.slice(2);
for (const [name, { query, size = { width: 1070, height: 520 }, wholePage, paused }] of Object.entries(
  pictures,
)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const editor = await app.open(`?quality=high&${query}${wholePage ? '' : '&code=hidden'}`, size);
  const { page } = editor;
  if (paused) await page.keyboard.press('p').then(() => editor.settled());
  // Monaco loads after the scene, and colours its text later still.
  if (wholePage) await page.locator('.view-line span[class^=mtk]:not(.mtk1)').first().waitFor();
  const style = wholePage ? '' : '#labels > :has(button) { visibility: hidden !important }';
  await (wholePage ? page : page.locator('#scene')).screenshot({
    path: `docs/images/${name}.jpg`,
    quality: 85,
    style,
  });
  await page.close();
}
if (chosen.length === 0 || chosen.includes('comparison')) {
  const editor = await app.open('?code=hidden', { width: 900, height: 420 });
  const { page } = editor;
  await editor.type('Budget, millions', 0.3);
  await editor.pick('More', 'Compare all…');
  await page.getByRole('button', { name: 'Save CSV' }).waitFor({ timeout: 900_000 });
  await page.setViewportSize({ width: 1200, height: 1000 });
  await page.getByRole('cell', { name: 'Adaptive' }).click();
  await page.getByRole('dialog').screenshot({ path: 'docs/images/comparison.jpg', quality: 85 });
}
await app.close();
