// Finds the browser that tests drive. Its SwiftShader also gives Node a WebGPU adapter.
import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';

const names = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
];

function findChromium() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH is ${chosen}, which does not exist.`);
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  return chosen || [...onPath, onMac, chromium.executablePath()].find((path) => existsSync(path));
}

/** The path of Chrome or Chromium, installing one where there is none. */
export function ensureChromium() {
  if (!findChromium()) {
    const command =
      process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')
        ? 'apt-get update && apt-get install -y --no-install-recommends chromium fonts-dejavu-core'
        : 'npx playwright-core install --no-shell chromium';
    console.log(`No Chrome or Chromium on PATH or in CHROME_PATH. Installing one: ${command}`);
    execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  }
  return findChromium();
}

/** Environment variables that give Dawn the browser's software adapter, unless a driver is already chosen. */
export function softwareAdapterEnvironment(browser) {
  const driver = 'vk_swiftshader_icd.json';
  const folder = [dirname(realpathSync(browser)), '/usr/lib/chromium', '/usr/lib64/chromium-browser'].find(
    (path) => existsSync(join(path, driver)),
  );
  if (!folder || process.env.VK_ICD_FILENAMES) return {};
  return {
    VK_ICD_FILENAMES: join(folder, driver),
    // The browser also brings the Vulkan loader, which the system may lack.
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
  };
}
