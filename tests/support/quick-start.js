import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { decode, encode } from 'fast-png';
import { serveFolder } from '../../bin/serve-folder.js';
import { blocksIn } from './manual.js';

/** What the library may add, gzipped, to the download of a page that tessellates and picks. */
export const MAX_ADDED_BYTES = 90_000;

const [code] = blocksIn(readFileSync('docs/quick-start.md', 'utf8'));

/** The docs' application as it stands, and without its marked lines. Both let a test see their scene. */
export const apps = {
  tessellated: `${code}window.scene = scene;\n`,
  plain: `${code.replace(/.*\/\/ tessellation\n/g, '')}window.scene = scene;\n`,
};

/** Stands for the reader's own height map. */
export const hillsPng = encode({
  width: 64,
  height: 64,
  depth: 16,
  channels: 1,
  data: new Uint16Array(64 * 64).map(
    (_, i) => 32_767 * (1 + Math.sin((i % 64) / 2) * Math.cos((i >> 6) / 2)),
  ),
});

export const pageFor = (script, width = 240, height = 160) =>
  `<!doctype html><link rel="icon" href="data:,"><canvas width="${width}" height="${height}"></canvas><script type="module" src="${script}"></script>`;

export const gzippedSize = (bytes) => gzipSync(bytes, { level: 9 }).length;

/** Opens a built application until its picture is final. `use` may go on with the page. */
export async function runApp(browser, folder, use, viewport = { width: 300, height: 200 }) {
  if (!existsSync(join(folder, 'rock_height.png'))) writeFileSync(join(folder, 'rock_height.png'), hillsPng);
  const server = await serveFolder(folder);
  const page = await browser.newPage({ viewport });
  const [faults, downloads] = [[], []];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  const noteDownload = (response) => response.url().endsWith('.js') && downloads.push(response.body());
  page.on('response', noteDownload);
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const isFinal = () =>
      window.scene?.isReady() &&
      window.scene.getFrameId() > 2 &&
      window.scene.meshes.every((mesh) => mesh.isSettled ?? true);
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    await Promise.race([failure, page.waitForFunction(isFinal, undefined, { timeout: 120_000 })]);
    const picture = decode(await page.locator('canvas').screenshot());
    const drawn = await page.evaluate(() => ({
      engine: window.scene.getEngine().name,
      triangles: window.scene.getActiveIndices() / 3,
    }));
    page.off('response', noteDownload);
    const bytes = (await Promise.all(downloads)).reduce((sum, body) => sum + gzippedSize(body), 0);
    // A flat ground has few shades; a hilly one has many.
    const shades = new Set(picture.data.filter((_, i) => i % picture.channels === 0)).size;
    return { ...drawn, shades, bytes, picture, used: await use?.(page), faults };
  } finally {
    await page.close();
    server.close();
  }
}
