// Writes the script-tag build. Tests pass `--print`, so as not to replace what another is reading.
import { mkdirSync, writeFileSync } from 'node:fs';
import { buildScriptTag } from './script-tag.js';

const { code } = await buildScriptTag();
if (process.argv.includes('--print')) process.stdout.write(code);
else {
  mkdirSync('dist/umd', { recursive: true });
  writeFileSync('dist/umd/babylon-tessellation.js', code);
}
