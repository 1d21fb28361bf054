/**
 * Over a flat patch with one normal, the surface is a height field, and a ray is a line in its weights and its height.
 * Halving that line takes far fewer steps than dividing the patch does.
 */
import { addScaled, cross, dot, scale, subtract, type Vec3 } from '../../vector.ts';
import type { Ray } from './boxes.ts';
import type { Range } from './map-range.ts';
import type { TruePatch } from './true-patch.ts';

/** How often a span of one texel is halved: at least, as two borders of texels may hide each other's bend, and at most. */
const [LEAST_HALVINGS, MOST_HALVINGS] = [1, 10];

/** The part of a span in which `start + t * rate` lies between two values. */
function clip([from, to]: Range, start: number, rate: number, low: number, high: number): Range {
  const a = (low - start) / (rate || 1e-200);
  const b = (high - start) / (rate || 1e-200);
  return [Math.max(from, Math.min(a, b)), Math.min(to, Math.max(a, b))];
}

/** The first crossing within a span of the ray. `margin` widens the patch, in weights, and `slack` the heights. */
export function march(
  patch: TruePatch,
  ray: Ray,
  span: Range,
  margin: number,
  slack: number,
): { distance: number; weights: Vec3 } | undefined {
  const { position: corner, lift } = patch.corners[0];
  const first = subtract(patch.corners[1].position, corner);
  const second = subtract(patch.corners[2].position, corner);
  const rows = [cross(second, lift), cross(lift, first), cross(first, second)];
  const toPatch = (vector: Vec3): Vec3 =>
    scale([dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)], 1 / dot(rows[2], lift));
  const [u, v, height] = toPatch(subtract(ray.origin, corner));
  const [du, dv, climb] = toPatch(ray.direction);
  const weightsAt = (t: number): Vec3 => addScaled([1 - u - v, u, v], [-du - dv, du, dv], t);
  /** How far the ray is above the surface. */
  const gapAt = (t: number): number =>
    height + t * climb - patch.part.heightAt(patch.index, patch.base(weightsAt(t)));

  const withinTexel = (
    from: number,
    to: number,
    a: number,
    b: number,
    halvings: number,
  ): number | undefined => {
    if (halvings === MOST_HALVINGS) return a * b > 0 ? undefined : from + ((to - from) * a) / (a - b || 1);
    const middle = (from + to) / 2;
    const gap = gapAt(middle);
    const sag = Math.abs(gap - (a + b) / 2);
    const isClear = a * b > 0 && Math.min(Math.abs(a), Math.abs(b)) > 2 * sag;
    if (isClear && halvings >= LEAST_HALVINGS) return undefined;
    return withinTexel(from, middle, a, gap, halvings + 1) ?? withinTexel(middle, to, gap, b, halvings + 1);
  };
  const within = (whole: Range): number | undefined => {
    if (!(whole[0] <= whole[1])) return undefined;
    const size = (whole[1] - whole[0]) * (Math.abs(du) + Math.abs(dv));
    const { range, texels } = patch.heightsOver(
      [patch.base(weightsAt(whole[0])), patch.base(weightsAt(whole[1]))],
      size,
    );
    const [from, to] = clip(whole, height, climb, range[0] - slack, range[1] + slack);
    if (!(from <= to)) return undefined;
    const middle = (from + to) / 2;
    if (texels * (to - from) <= whole[1] - whole[0] || middle === from || middle === to)
      return withinTexel(from, to, gapAt(from), gapAt(to), 0);
    return within([from, middle]) ?? within([middle, to]);
  };

  span = clip(span, u, du, -margin, 1 + margin);
  span = clip(span, v, dv, -margin, 1 + margin);
  const distance = within(clip(span, u + v, du + dv, -2 * margin, 1 + margin));
  return distance === undefined ? undefined : { distance, weights: weightsAt(distance) };
}
