// Runs tests on the oldest and the newest Babylon in the peer range, in a copy of the checkout. It needs a registry.
// Usage: npm run check:peers [-- jest's arguments]. By default it runs tests/babylon.
import { execSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const BABYLON = '@babylonjs/core';
const readPackage = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const run = (command, cwd) => execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

const range = readPackage('.').peerDependencies[BABYLON];
const versions = [JSON.parse(run(`npm view "${BABYLON}@${range}" version --json`))]
  .flat()
  .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
const tests = process.argv.length > 2 ? process.argv.slice(2) : ['tests/babylon'];
console.log(`${BABYLON} ${range} runs from ${versions[0]} to ${versions.at(-1)}.`);

const copy = mkdtempSync(join(tmpdir(), 'babylon-peers-'));
try {
  for (const path of run('git ls-files -z --cached --others --exclude-standard').split('\0'))
    if (existsSync(path)) cpSync(path, join(copy, path));

  for (const version of new Set([versions[0], versions.at(-1)])) {
    // Forced, as the editor's other Babylon packages may ask for a different version.
    const flags = '--no-save --force --ignore-scripts --no-audit --no-fund --prefer-offline';
    run(`npm install --prefix . ${flags} ${BABYLON}@${version}`, copy);
    const installed = readPackage(join(copy, 'node_modules', BABYLON)).version;
    const { status } = spawnSync(process.execPath, ['scripts/test.js', ...tests], {
      cwd: copy,
      stdio: 'inherit',
    });
    console.log(`${BABYLON} ${installed}: ${status === 0 ? 'passed' : 'failed'}.`);
    if (status !== 0) process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true, force: true });
}
