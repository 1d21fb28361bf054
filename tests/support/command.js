import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { jest } from '@jest/globals';
import { main } from '../../src/cli/main.ts';
import { readers } from '../export/readers.js';

/** Runs `bake` in this process. Each test has an empty folder, which a word that begins with @ lies in. */
export function useCommand() {
  let folder;
  beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'bake-'))));
  afterEach(() => rmSync(folder, { recursive: true }));
  const at = (name) => join(folder, name);
  const bytes = (name) => new Uint8Array(readFileSync(at(name)));
  return {
    at,
    bytes,
    mesh: (name) => readers[extname(name).slice(1)](bytes(name)),
    list: () => readdirSync(folder, { recursive: true }).sort(),
    async put(name, contents) {
      mkdirSync(dirname(at(name)), { recursive: true });
      writeFileSync(
        at(name),
        contents instanceof Blob ? Buffer.from(await contents.arrayBuffer()) : contents,
      );
    },
    async bake(line, ...more) {
      const printed = { stdout: '', stderr: '' };
      const spies = Object.keys(printed).map((name) =>
        jest
          .spyOn(process[name], 'write')
          .mockImplementation((text) => (printed[name] += text.replaceAll(`${folder}/`, ''))),
      );
      const args = line.split(' ').map((word) => (word[0] === '@' ? at(word.slice(1)) : word));
      const status = await main([...args, ...more]).finally(() => spies.forEach((spy) => spy.mockRestore()));
      return { status, ...printed };
    },
  };
}
