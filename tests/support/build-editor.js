import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

/** Builds dist/editor, unless it is newer than everything it is made from. */
export function buildEditor() {
  const page = 'dist/editor/index.html';
  const sources = [...['src', 'assets', 'public'].flatMap(filesIn), 'webpack.config.js', 'package-lock.json'];
  if (existsSync(page) && sources.every((file) => statSync(file).mtimeMs < statSync(page).mtimeMs)) return;
  execSync('npm run build:editor', { stdio: 'pipe' });
}
