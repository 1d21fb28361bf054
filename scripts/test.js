// Runs jest with a browser and a WebGPU adapter in place. Arguments go to jest.
import { spawnSync } from 'node:child_process';
import { ensureChromium, softwareAdapterEnvironment } from './chromium.js';

const browser = ensureChromium();
const flags = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
const jest = spawnSync(
  process.execPath,
  [...flags, 'node_modules/jest/bin/jest.js', ...process.argv.slice(2)],
  {
    stdio: 'inherit',
    env: { ...process.env, CHROME_PATH: browser, ...softwareAdapterEnvironment(browser) },
  },
);
process.exit(jest.status ?? 1);
