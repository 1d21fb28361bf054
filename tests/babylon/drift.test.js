import { jest } from '@jest/globals';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { useScene } from '../support/babylon.js';
import { mapOf } from '../support/meshes.js';

const context = useScene();
const settings = {
  density: { mode: 'adaptive', errorPixels: 0.25 },
  maxFactor: 128,
  displacement: { map: mapOf(16, 16, (x, y) => ((x * y) % 5) / 4), scale: 0.5 },
};

function dispatchesFrom(eye, target = [0, 0, 0]) {
  const dispatch = jest.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  context.lookAt(eye, target);
  context.frame();
  const count = dispatch.mock.calls.length;
  dispatch.mockRestore();
  return count;
}

test('a far bisected mesh keeps its triangles until the steps of the camera add up', async () => {
  await TessellatedMesh.create(context.ground(), settings);
  context.lookAt([0, 6, -20], [0, 0, 0]);
  await context.render();
  expect(dispatchesFrom([0, 6, -19.96])).toBe(0);
  expect(dispatchesFrom([0, 6, -19.92])).toBe(0);
  expect(dispatchesFrom([0, 6, -19.88])).toBeGreaterThan(0);
});

test('a culled mesh comes back as soon as the camera turns to it', async () => {
  await TessellatedMesh.create(context.ground(), { ...settings, cull: 'drop' });
  context.lookAt([0, 6, -20], [30, 0, 0]);
  expect((await context.render()).covered).toBe(0);
  expect(dispatchesFrom([0, 6, -20])).toBeGreaterThan(0);
  expect((await context.render()).covered).toBeGreaterThan(50);
});

test('far copies of a mesh that splits are no finer than those of one that does not', async () => {
  const counts = [];
  for (const maxFactor of [64, 1024]) {
    context.newScene();
    const ground = context.ground();
    const surface = await TessellatedMesh.create(ground, { density: { mode: 'edge', pixels: 8 }, maxFactor });
    for (let i = 1; i < 9; i++) ground.createInstance('copy').position.x = 3 * i;
    context.lookAt([12, 20, -60], [12, 0, 0]);
    await context.render();
    // The nearest copy has a surface of its own.
    counts.push(surface.statistics.instances.triangles - surface.statistics.triangles);
  }
  expect(counts).toEqual([8 * 8, 8 * 8]);
});

test.each([
  ['coarsen', false],
  ['drop', true],
])('at the side of the view under %s, a slight turn runs it again: %s', async (cull, runs) => {
  await TessellatedMesh.create(context.ground(), { ...settings, cull });
  context.lookAt([0, 6, -20], [8.8, 0, 0]);
  await context.render();
  expect(dispatchesFrom([0, 6, -20], [8.75, 0, 0]) > 0).toBe(runs);
  expect(dispatchesFrom([0, 6, -20], [8.5, 0, 0])).toBeGreaterThan(0);
});
