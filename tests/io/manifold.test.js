import { findEdgeFaults } from '../../src/core/mesh/edge-faults.ts';
import { boundsOf } from '../../src/core/mesh/weld.ts';
import { bakeModel, tessellateModel } from '../../src/io/index.ts';
import { readers } from '../export/readers.js';
import { fixed, randomMap, seededRandom, triangleCount } from '../support/meshes.js';
import { asModel, cup, open, randomPart, rod, shifted, turned } from '../support/solids.js';

const NO_FAULTS = { open: [], nonManifold: [] };
const FORMATS = ['stl', 'glb', '3mf', 'obj'];

/** As a slicer finds them: in the file, with equal positions welded. */
async function faultsInFile(model, settings, format) {
  const { file } = await bakeModel(model, settings, format, { workers: 1 });
  return findEdgeFaults(readers[format](new Uint8Array(await file.arrayBuffer())));
}

function diagonalOf({ meshes: [{ positions, indices }] }) {
  const { min, max } = boundsOf(positions, indices);
  return Math.hypot(...max.map((high, axis) => high - min[axis]));
}

const reliefFor = (size, seed) => ({
  map: randomMap(8, 8, seed),
  scale: size / 200,
  midLevel: 0.5,
  mapping: 'triplanar',
  tiling: [1.5 / size, 1.5 / size],
});

test.each([3, 4, 5, 6, 7, 8, 9])('generated part %d is manifold in its file', async (seed) => {
  const part = randomPart(seededRandom(seed), seed);
  // Opening cuts long triangles. A model with UVs keeps them, and so does one that a program has made.
  for (const model of [(await open(part)).model, asModel(part)]) {
    const size = diagonalOf(model);
    const displacement = reliefFor(size, seed);
    const bakes = [
      {},
      { density: { mode: 'length', length: size / 40 } },
      { displacement, density: { mode: 'tolerance', error: size / 1000 } },
    ];
    for (const [index, settings] of bakes.entries())
      expect(await faultsInFile(model, settings, FORMATS[index === 2 ? seed % 4 : 0])).toEqual(NO_FAULTS);
  }
});

test.each([
  ['a cup', cup(30, 80), 55_000],
  ['a rod', rod(3, 200, 96), 15_000],
])('opening %s makes no slivers', async (_, part, most) => {
  const { model } = await open(part);
  expect(triangleCount(model.meshes[0])).toBeLessThan(most);
  expect(findEdgeFaults(model.meshes[0])).toEqual(NO_FAULTS);
});

test.each(FORMATS)('slivers that rounding would pinch stay apart in a .%s', async (format) => {
  const model = asModel(shifted(turned(cup(40, 90, 2, 12), 1, 1), [9000, 7000, 8000]));
  // Just past an odd factor, two segments of each edge are a thousandth as long as the others.
  const settings = { density: fixed(7.001), partitioning: 'fractional_odd', displacement: reliefFor(150, 1) };
  expect(findEdgeFaults(tessellateModel(model, settings).meshes[0]).nonManifold).not.toEqual([]);
  expect(await faultsInFile(model, settings, format)).toEqual(NO_FAULTS);
});
