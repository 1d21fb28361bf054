// Shared by the tests, which run the built files, and by scripts/check-package.js, which installs the tarball.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { gltfErrors, readers } from '../export/readers.js';
import { boxOf, pngOf, solidOf, waves } from './baked.js';

const bytesOf = (path) => new Uint8Array(readFileSync(path));
const HEIGHT = 0.4;

/** Bakes STL parts with a triplanar map, and judges the results. `bake` runs the command with these arguments. */
export async function checkBakedParts(bake, parts, folder) {
  const map = join(folder, 'waves.png');
  writeFileSync(map, pngOf(32, 32, waves));
  const relief = ['--height', map, '--mapping', 'triplanar', '--tile-size', '40', '--scale', `${HEIGHT}`];
  bake([...parts, '-o', join(folder, 'baked'), ...relief, '--error', '0.05']);

  for (const part of parts) {
    const before = readers.stl(bytesOf(part));
    const after = readers.stl(bytesOf(join(folder, 'baked', `${parse(part).name}.stl`)));
    const [plain, baked] = [await solidOf(before), await solidOf(after)];
    assert.deepEqual([baked.status, baked.genus], ['NoError', plain.genus]);
    // The map's mean is a half.
    const added = (baked.volume - plain.volume) / (plain.area * HEIGHT);
    assert.ok(added > 0.4 && added < 0.6, `${part} gained ${added} of the height`);
    const grown = boxOf(after).size.map((side, axis) => side - boxOf(before).size[axis]);
    assert.ok(
      grown.every((by) => by > 0.5 * HEIGHT && by < 2.01 * HEIGHT),
      `${part} grew by ${grown}`,
    );
  }

  const glb = join(folder, 'baked', 'part.glb');
  bake([parts[0], '-o', glb, ...relief, '--error', '0.05']);
  assert.deepEqual(await gltfErrors(bytesOf(glb)), []);
  const [x, y, z] = boxOf(readers.stl(bytesOf(join(folder, 'baked', `${parse(parts[0]).name}.stl`)))).size;
  const inMetres = boxOf(readers.glb(bytesOf(glb))).size;
  assert.ok(
    [x, z, y].every((side, axis) => Math.abs(1000 * inMetres[axis] - side) < 1e-3),
    `The GLB is ${inMetres}`,
  );
}
