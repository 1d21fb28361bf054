// Runs `npm ci` when node_modules is absent or lacks something the lockfile names.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});

const installed = packagesIn('node_modules/.package-lock.json');
const complete = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);

if (!complete) {
  console.log('Installing dependencies...');
  const install = spawnSync('npm ci --include=dev --no-audit --no-fund', { stdio: 'inherit', shell: true });
  process.exit(install.status ?? 1);
}
