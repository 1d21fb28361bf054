/** Opens page.ts in Chromium. */
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import type { SceneResults } from './measurement.ts';

const SOFTWARE_FLAGS =
  '--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader';
const GPU_FLAGS = '--enable-unsafe-webgpu --enable-gpu --ignore-gpu-blocklist';
// Nothing listens here: the page is served from memory. A loopback address makes it a secure context.
const ADDRESS = 'http://127.0.0.1/';
// Isolation gives `performance.now` its full precision.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** `script` is the bundle of page.ts. `CHROME_PATH` names the browser, and `CHROME_FLAGS` may replace its flags. */
export async function measureScenesInBrowser(
  script: URL,
  software: boolean,
  scale: number,
): Promise<SceneResults> {
  const { CHROME_PATH: executablePath, CHROME_FLAGS: flags = software ? SOFTWARE_FLAGS : GPU_FLAGS } =
    process.env;
  const browser = await chromium.launch({ executablePath, args: flags.split(' ') });
  try {
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    const problems: string[] = [];
    page.on(
      'console',
      (message) => ['warning', 'error'].includes(message.type()) && problems.push(message.text()),
    );
    await page.route(`${ADDRESS}**`, (route) =>
      route.fulfill({ headers, contentType: 'text/html', body: '<body></body>' }),
    );
    await page.goto(ADDRESS);
    await page.addScriptTag({ content: readFileSync(script, 'utf8') });
    const results = await page.evaluate<SceneResults>(`measureScenes(${scale})`);
    if (problems.length > 0) throw new Error(`The scenes did not draw cleanly: ${problems[0]}`);
    return results;
  } finally {
    await browser.close();
  }
}
