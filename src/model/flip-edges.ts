import { cross, dot, length, subtract, vec3At, type Vec3 } from '../core/vector.ts';
import { findTwins, nextSlot, type Geometry } from './geometry.ts';

const FLAT_COSINE = 1 - 1e-8;

/** Whether the flat quad a, d, b, c is better cut from c to d than from a to b, by Delaunay's criterion. */
function isWorthFlipping([a, b, c, d]: Vec3[]): boolean {
  const [ca, cb, da, db] = [subtract(a, c), subtract(b, c), subtract(a, d), subtract(b, d)];
  const [left, right] = [cross(ca, cb), cross(db, da)];
  const [leftArea, rightArea] = [length(left), length(right)];
  if (!(dot(left, right) > FLAT_COSINE * leftArea * rightArea)) return false;
  // The margin keeps a rectangle's diagonal from flipping for ever.
  return dot(ca, cb) / leftArea + dot(da, db) / rightArea < -1e-3;
}

/** Reshapes thin triangles inside flat faces, in place, by Lawson's flips. The surface stays where it is. */
export function flipEdges(geometry: Geometry): void {
  const { attributes, indices, groupSizes } = geometry;
  const twins = findTwins(geometry);
  const groups = groupSizes.flatMap((size, group) => new Array<number>(size).fill(group));
  const colorOf = (vertex: number): string => {
    const { width, values } = attributes.color;
    return values.subarray(width * vertex, width * (vertex + 1)).join();
  };
  const link = (slot: number, twin: number): void => {
    twins[slot] = twin;
    if (twin >= 0) twins[twin] = slot;
  };

  const waiting = [...indices.keys()].filter((slot) => twins[slot] > slot);
  // Nearly flat faces need not settle as flat ones do.
  for (let steps = 50 * indices.length; waiting.length > 0 && steps > 0; steps--) {
    const slot = waiting.pop()!;
    const twin = twins[slot];
    if (twin < 0 || groups[Math.floor(slot / 3)] !== groups[Math.floor(twin / 3)]) continue;
    const [far, twinFar] = [nextSlot(nextSlot(slot)), nextSlot(nextSlot(twin))];
    const quad = [indices[slot], indices[twin], indices[far], indices[twinFar]];
    const isSeam = indices[nextSlot(slot)] !== quad[1] || indices[nextSlot(twin)] !== quad[0];
    if (isSeam || (attributes.color && new Set(quad.map(colorOf)).size > 1)) continue;
    if (!isWorthFlipping(quad.map((vertex) => vec3At(attributes.position.values, 3 * vertex)))) continue;

    [indices[slot], indices[twin]] = [quad[3], quad[2]];
    link(slot, twins[twinFar]);
    link(twin, twins[far]);
    link(far, twinFar);
    waiting.push(slot, nextSlot(slot), twin, nextSlot(twin));
  }
}
