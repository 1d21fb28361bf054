// Runs jest with a browser and a WebGPU adapter in place. Arguments go to jest.
import { spawnSync } from 'node:child_process';
import { buildEditor } from '../tests/support/build-editor.js';
import { ensureChromium, softwareAdapterEnvironment } from './chromium.js';

const browser = ensureChromium();
const flags = [
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  // The CPU's tessellator makes many short-lived vectors, and a larger nursery is swept less often.
  '--max-semi-space-size=64',
];
// The whole suite runs two files at a time, which must not both build the editor.
const isWhole = process.argv.length === 2;
if (isWhole) buildEditor();
const jest = spawnSync(
  process.execPath,
  [...flags, 'node_modules/jest/bin/jest.js', ...(isWhole ? ['--maxWorkers=2'] : process.argv.slice(2))],
  {
    stdio: 'inherit',
    env: { ...process.env, CHROME_PATH: browser, ...softwareAdapterEnvironment(browser) },
  },
);
process.exit(jest.status ?? 1);
