import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

// Real meshes and maps are too large, and too variously licensed, to keep in the repository.
const folder = resolve(process.env.TEST_DATA ?? '../shared/data');
const present = existsSync(folder);

export const dataPath = (path) => resolve(folder, path);

/** `test`, or where the folder is absent, a skipped test that says why. */
export function testWithData(name, ...rest) {
  if (present) return test(name, ...rest);
  process.stderr.write(`Skipped "${name}": set TEST_DATA to a folder of test meshes and maps.\n`);
  test.skip(name, ...rest);
}
