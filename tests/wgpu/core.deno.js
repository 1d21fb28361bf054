import { randomMap, sphere } from '../../src/bench/shapes.ts';
import { tessellate, tessellateOnCpu } from '../../src/core/index.ts';

/** One surface from each processor. */
export default async function tessellateOnBoth(device) {
  const settings = {
    density: { mode: 'fixed', factor: 5 },
    smoothing: { method: 'pn', strength: 1 },
    displacement: { map: randomMap(8, 8), scale: 0.2 },
  };
  const results = [await tessellate(device, sphere(6, 4), settings), tessellateOnCpu(sphere(6, 4), settings)];
  return results.map(({ positions, indices }) => ({ positions: [...positions], indices: [...indices] }));
}
