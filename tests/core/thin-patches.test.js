import { bilinear } from '../../src/core/cpu/height.ts';
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';
import { findEdgeFaults } from '../../src/core/mesh/edge-faults.ts';
import { blend } from '../../src/core/vector.ts';
import { dataPath, testWithData } from '../support/data.js';
import { useDevice } from '../support/gpu.js';
import { largestDifference, lookAt, mapOf, randomMap, triangleCount, tuples } from '../support/meshes.js';
import { countFaults, cup, leastTriangles, measureTriangles, readStl, road } from '../support/thin-shapes.js';

const context = useDevice();
const waves = mapOf(32, 32, (x, y) => 0.5 + 0.5 * Math.sin(2 * Math.PI * x) * Math.sin(2 * Math.PI * y));
const longestEdge = (mesh) =>
  measureTriangles(mesh).reduce((most, { lengths }) => Math.max(most, ...lengths), 0);

function expectEconomy(mesh, length) {
  const result = tessellateOnCpu(mesh, { density: { mode: 'length', length } });
  expect(longestEdge(result)).toBeLessThan(1.0001 * length);
  // Halving leaves a square with 1.7 to 3.5 times the equilateral triangles.
  expect(triangleCount(result) / leastTriangles(mesh, length)).toBeLessThan(3.5);
  return result;
}

test('length cuts a sliver by its area, not by the square of its length', () => {
  const { open, nonManifold } = findEdgeFaults(expectEconomy(road(1000), 0.7));
  // Only its outline is open.
  expect([open.length / 2 <= 2 * (2048 + 4), nonManifold]).toEqual([true, []]);
});

test.each([64, 200])('a thin-walled cup of %i sides, with fans, stays manifold in 32 bits', (sides) => {
  expect(countFaults(expectEconomy(cup(sides, 2), 12))).toBe(0);
});

for (const name of ['plate_holes.STL', '1002_tray_bottom.STL']) {
  testWithData(`${name} takes few triangles, and stays manifold in 32 bits`, () => {
    expect(countFaults(expectEconomy(readStl(dataPath(`meshes/${name}`)), 8))).toBe(0);
  });
}

test('tolerance holds along a sliver, with under twice the triangles of the same ground in squares', () => {
  const settings = { density: { mode: 'tolerance', error: 0.02 }, displacement: { map: waves, scale: 0.2 } };
  const result = tessellateOnCpu(road(100), settings);
  const heightAt = (x, z) => 0.2 * bilinear(waves, ['repeat', 'repeat'], x, z);
  const points = tuples(result.positions);
  let worst = 0;
  for (const corners of tuples(result.indices)) {
    for (const weights of [
      [0.5, 0.5, 0],
      [0, 0.5, 0.5],
      [0.5, 0, 0.5],
      [0.3, 0.3, 0.4],
    ]) {
      const [x, y, z] = blend(
        corners.map((corner) => points[corner]),
        weights,
      );
      worst = Math.max(worst, Math.abs(y - heightAt(x, z)));
    }
  }
  expect([worst <= 0.02, worst > 0.01]).toEqual([true, true]);
  expect(triangleCount(result)).toBeLessThan(2 * 100 * triangleCount(tessellateOnCpu(road(1), settings)));
});

test('the CPU makes the same mesh whether it stops sampling early or, as under culling, never does', () => {
  const displacement = { map: randomMap(8, 8, 3), scale: 2, mapping: 'triplanar', tiling: [0.01, 0.01] };
  const view = lookAt([0, 0, 900], [0, 0, 0], 1, 100);
  for (const density of [
    { mode: 'length', length: 9 },
    { mode: 'tolerance', error: 0.5 },
  ]) {
    const [hasty, thorough] = ['none', 'coarsen'].map((cull) =>
      tessellateOnCpu(cup(12, 5), { density, displacement, cull }, view),
    );
    expect(triangleCount(hasty)).toBeGreaterThan(1000);
    expect(largestDifference(hasty.positions, thorough.positions)).toBe(0);
  }
});

test.each([
  ['length', { density: { mode: 'length', length: 13 } }],
  ['tolerance', { density: { mode: 'tolerance', error: 0.15 } }],
  ['a budget', { density: { mode: 'length', length: 1 }, maxTriangles: 3000 }],
  ['a factor limit', { density: { mode: 'length', length: 0.1 }, maxFactor: 128, maxTriangles: 4000 }],
])('the GPU cuts a displaced cup as the CPU does, under %s', async (_, given) => {
  const mesh = cup(24, 2);
  const displacement = { map: waves, scale: 0.5, mapping: 'triplanar', tiling: [0.02, 0.02] };
  const settings = { ...given, displacement };
  const [gpu, cpu] = [await tessellate(context.device, mesh, settings), tessellateOnCpu(mesh, settings)];
  expect(triangleCount(gpu)).toBeGreaterThan(5 * 192);
  expect(largestDifference(gpu.indices, cpu.indices)).toBe(0);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-3);
  expect(largestDifference(gpu.normals, cpu.normals)).toBeLessThan(2e-2);
  expect([countFaults(gpu), countFaults(cpu)]).toEqual([0, 0]);
});
