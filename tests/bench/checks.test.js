import { checkClosed } from '../../src/bench/checks.ts';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { torus } from '../support/meshes.js';

const result = tessellateOnCpu(torus(6, 4), { density: { mode: 'fixed', factor: 3 } });

test.each([
  ['3 edges are open', { indices: result.indices.slice(3) }],
  ['out of range', { indices: result.indices.with(0, 1e6) }],
  ['not finite', { positions: result.positions.with(0, NaN) }],
  ['not unit', { normals: result.normals.with(0, 2) }],
])('the benchmark refuses to time a wrong result: %s', (message, damage) => {
  expect(() => checkClosed(result)).not.toThrow();
  expect(() => checkClosed({ ...result, ...damage })).toThrow(message);
});
