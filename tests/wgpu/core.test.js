import { callInDeno } from '../support/deno.js';
import { largestDifference, openEdges } from '../support/meshes.js';

test('on wgpu, the core makes the closed surface that the CPU makes', async () => {
  const [gpu, cpu] = await callInDeno('tests/wgpu/core.deno.js', null);
  expect(gpu.indices.length).toBeGreaterThan(3000);
  expect(gpu.indices).toEqual(cpu.indices);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-5);
  const mesh = { positions: Float32Array.from(gpu.positions), indices: Uint32Array.from(gpu.indices) };
  expect(openEdges(mesh)).toBe(0);
});
