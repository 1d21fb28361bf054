/** Opens the benchmark's pages in Chromium. */
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import type { EqualImages, SceneResults, Stall, TechniqueRow, WorldWalk } from './measurement.ts';

const SOFTWARE_FLAGS =
  '--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader';
const GPU_FLAGS = '--enable-unsafe-webgpu --enable-gpu --ignore-gpu-blocklist';
// Nothing listens here: the pages are served through Playwright. A loopback address makes it a secure context.
const ADDRESS = 'http://127.0.0.1/';
// Isolation gives `performance.now` its full precision.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const MEMORY_FLAGS = ['--enable-precise-memory-info', '--js-flags=--expose-gc'];

/** Chromium may offer no adapter while its GPU process starts. */
async function waitForAdapter(page: Page): Promise<void> {
  for (let tries = 0; tries < 20; tries++) {
    if (await page.evaluate('navigator.gpu?.requestAdapter().then(Boolean, () => false)')) return;
    await page.waitForTimeout(250);
  }
  throw new Error('Chromium found no WebGPU adapter. CHROME_FLAGS replaces its flags.');
}

/** Loads a bundle, and evaluates `call`. `CHROME_PATH` names the browser, and `CHROME_FLAGS` may replace its flags. */
async function inBrowser<Result>(script: URL, software: boolean, call: string): Promise<Result> {
  const { CHROME_PATH: executablePath, CHROME_FLAGS: flags = software ? SOFTWARE_FLAGS : GPU_FLAGS } =
    process.env;
  const browser = await chromium.launch({ executablePath, args: [...flags.split(' '), ...MEMORY_FLAGS] });
  try {
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    await page.route(`${ADDRESS}**`, (route) => {
      const name = route.request().url().slice(ADDRESS.length);
      return /\.(js|wasm)$/.test(name)
        ? route.fulfill({ headers, path: fileURLToPath(new URL(name, script)) })
        : route.fulfill({ headers, contentType: 'text/html', body: '<body></body>' });
    });
    await page.goto(ADDRESS);
    await waitForAdapter(page);
    const problems: string[] = [];
    page.on('console', (message) => {
      const isDriverHint = message.text().includes('GL Driver Message (OpenGL, Performance');
      if (['warning', 'error'].includes(message.type()) && !isDriverHint) problems.push(message.text());
    });
    await page.evaluate(`import('./${basename(script.pathname)}').then(() => {})`);
    const results = await page.evaluate<Result>(call);
    if (problems.length > 0) throw new Error(`The scenes did not draw cleanly: ${problems[0]}`);
    return results;
  } finally {
    await browser.close();
  }
}

/** `script` is the bundle of page.ts. */
export const measureScenesInBrowser = (
  script: URL,
  software: boolean,
  scale: number,
): Promise<SceneResults> => inBrowser(script, software, `measureScenes(${scale})`);

/** `script` is the bundle of stall-page.ts. Each engine gets a new browser, so that no code is compiled yet. */
export async function measureStallsInBrowser(script: URL, software: boolean): Promise<Stall[]> {
  const stalls: Stall[] = [];
  for (const backend of ['WebGPU', 'WebGL 2'])
    stalls.push(await inBrowser(script, software, `measureStall('${backend}', 1_000_000)`));
  return stalls;
}

/** `script` is the bundle of techniques.ts. */
export const compareTechniquesInBrowser = (
  script: URL,
  software: boolean,
  scale: number,
): Promise<TechniqueRow[]> => inBrowser(script, software, `measureTechniques(${scale})`);

/** `script` is the bundle of the editor's world-walk.ts, with Havok's module beside it. */
export const walkWorldInBrowser = (script: URL, software: boolean, scale: number): Promise<WorldWalk> =>
  inBrowser(script, software, `walkWorld(${scale})`);

/** `script` is the bundle of the editor's equal-images.ts, with Havok's module beside it. */
export const compareExamplesInBrowser = (script: URL, scale: number): Promise<EqualImages[]> =>
  inBrowser(script, false, `compareExamples(${scale})`);
