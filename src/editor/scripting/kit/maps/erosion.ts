import type { HeightMap } from '../../../../core/types.ts';

const STEP_X = [1, 1, 0, -1, -1, -1, 0, 1];
const STEP_Y = [0, 1, 1, 1, 0, -1, -1, -1];
const NEARNESS = STEP_X.map((x, step) => 1 / Math.hypot(x, STEP_Y[step]));

/** For each texel, the neighbour that its water runs to, or itself in a pit. */
function findOutlets({ width, height, data }: HeightMap, random: () => number): Int32Array {
  const outlets = new Int32Array(data.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const here = y * width + x;
      let steepest = 0;
      outlets[here] = here;
      for (let step = 0; step < 8; step++) {
        const there = ((y + STEP_Y[step] + height) % height) * width + ((x + STEP_X[step] + width) % width);
        const drop = data[here] - data[there];
        if (drop <= 0) continue;
        // Without the chance, streams would run dead straight in eight directions.
        const slope = drop * NEARNESS[step] * (0.4 + random());
        if (slope > steepest) {
          steepest = slope;
          outlets[here] = there;
        }
      }
    }
  }
  return outlets;
}

/** Every texel, each before its outlet. */
function orderDownstream(outlets: Int32Array): Int32Array {
  const inlets = new Uint8Array(outlets.length);
  for (let here = 0; here < outlets.length; here++) if (outlets[here] !== here) inlets[outlets[here]]++;
  const order = new Int32Array(outlets.length);
  let count = 0;
  for (let here = 0; here < outlets.length; here++) if (inlets[here] === 0) order[count++] = here;
  for (let next = 0; next < count; next++) {
    const outlet = outlets[order[next]];
    if (outlet !== order[next] && --inlets[outlet] === 0) order[count++] = outlet;
  }
  return order;
}

/**
 * One step of river erosion on a repeating map, in place. Each texel sinks towards its outlet, the faster
 * the more land drains through it, and never below it.
 */
export function erode(map: HeightMap, rate: number, random: () => number): void {
  const outlets = findOutlets(map, random);
  const order = orderDownstream(outlets);
  const drained = new Float32Array(order.length).fill(1);
  for (const here of order) if (outlets[here] !== here) drained[outlets[here]] += drained[here];
  for (const here of order.reverse()) {
    const power = rate * Math.sqrt(Math.min(drained[here], 400));
    map.data[here] = (map.data[here] + power * map.data[outlets[here]]) / (1 + power);
  }
}
