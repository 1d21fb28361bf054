import { BUCKET_COUNT } from '../../core/gpu/flags.ts';
import { centerOf, factorOf } from '../../core/settings/density-modes.ts';
import type { ResolvedCamera } from '../../core/settings/view.ts';
import { MAIN_BUCKET } from './buckets.ts';
import { dependsOnPosition, type Ladder } from './ladder.ts';
import type { Spheres } from './spheres.ts';

// Within this many radii, one side of a copy needs over a third more segments than the other.
const NEAR_RADII = 6;

/** A copy that gets a surface of its own. */
export interface Near {
  index: number;
  /** In proportion to its pixels across, and 0 where no copy is in view. */
  size: number;
  camera?: ResolvedCamera;
  level: number;
}

/**
 * Writes each copy's bucket, which is its level unless it is one of the `mostNear` that this returns, largest first.
 * Where the density is the same everywhere, all copies go to the main bucket.
 */
export function sortCopies(
  buckets: Uint8Array,
  spheres: Spheres,
  ladder: Ladder,
  cameras: ResolvedCamera[],
  mostNear = BUCKET_COUNT - MAIN_BUCKET,
): Near[] {
  const { values, local } = spheres;
  const { density } = ladder.settings;
  const hasLevels = dependsOnPosition(density) && values.length > 4;
  const center = centerOf(density);
  const hasFactor = factorOf(density) !== undefined;
  const height = center ? 0 : 1;
  const near = new Map<number, Near>();
  let largest: Near = { index: 0, size: 0, camera: cameras[0], level: 0 };
  buckets.fill(hasLevels ? 0 : MAIN_BUCKET);

  for (const camera of cameras.length > 0 ? cameras : [undefined]) {
    const [x, y, z] = center ?? camera?.position ?? values;
    const rule = hasLevels ? ladder.ruleFor(camera) : undefined;
    const isFlat = Boolean(camera?.orthographic) && !hasFactor;
    const lens = camera ? camera.viewportHeight * Math.abs(camera.projection[5]) : 1;
    // Most copies are too far to be cut, near or the largest. They are known by this reach, with no root taken.
    const { perScale, beyond } = ladder.reachFor(camera, local[3]);
    const leastReach = Math.max(perScale, NEAR_RADII * local[3]);
    let reach = isFlat ? Infinity : Math.max(leastReach, (lens * local[3]) / largest.size);

    for (let at = 0; at < values.length; at += 4) {
      const dx = values[at] - x;
      const dy = values[at + 1] - y;
      const dz = values[at + 2] - z;
      const scale = values[at + 3];
      const squared = dx * dx + height * dy * dy + dz * dz;
      const farthest = reach * scale + beyond;
      if (squared > farthest * farthest) continue;

      const index = at / 4;
      const radius = local[3] * scale;
      let distance = Math.sqrt(squared);
      const size = (lens * radius) / (isFlat ? 1 : Math.max(distance, 1e-3 * radius));
      const isNear = !isFlat && distance < NEAR_RADII * radius;
      const isSeen = (isNear || size > largest.size) && spheres.isInView(index);
      // Out of view, a near copy shows only in shadows and mirrors, which do not need its finest detail.
      if (isNear) distance = Math.max(distance, isSeen || hasFactor ? radius : NEAR_RADII * radius);
      const level = rule ? ladder.levelOf(rule(distance, scale, radius)) : 0;
      if (level > buckets[index]) buckets[index] = level;
      if (!isSeen) continue;
      const found = { index, size, camera, level };
      if (isNear && rule && size > (near.get(index)?.size ?? 0)) near.set(index, found);
      if (size <= largest.size) continue;
      largest = found;
      if (!isFlat) reach = Math.max(leastReach, (lens * local[3]) / size);
    }
  }
  near.delete(largest.index);
  const chosen = [largest, ...[...near.values()].sort((a, b) => b.size - a.size)].slice(0, mostNear);
  // With no copy in view, the main surface is all culled, and would cast the shadow of the input.
  if (largest.size > 0) chosen.forEach(({ index }, slot) => (buckets[index] = MAIN_BUCKET + slot));
  return chosen;
}
