import type { Displacement } from '../types.ts';

/** The bilinear offset along the normal at a UV, in object units. */
export function offsetAt(
  { map, wrap, scale, midLevel }: Required<Displacement>,
  u: number,
  v: number,
): number {
  const wrapped = (index: number, size: number): number =>
    wrap === 'clamp' ? Math.min(Math.max(index, 0), size - 1) : ((index % size) + size) % size;
  const x = u * map.width - 0.5;
  const y = v * map.height - 0.5;
  const column = Math.floor(x);
  const row = Math.floor(y);
  const alongRow = (index: number): number => {
    const first = wrapped(index, map.height) * map.width;
    const left = map.data[first + wrapped(column, map.width)];
    return left + (map.data[first + wrapped(column + 1, map.width)] - left) * (x - column);
  };
  const lower = alongRow(row);
  return (lower + (alongRow(row + 1) - lower) * (y - row) - midLevel) * scale;
}

/** Half a texel, in UV. A small map gets less, so that its ramps stay exact. */
export const slopeReach = (side: number): number => 0.5 / Math.max(side, 256);

/** The offset's change per unit of U and of V. Central differences stay continuous where the bilinear slope jumps. */
export function slopeAt(displacement: Required<Displacement>, u: number, v: number): [number, number] {
  const du = slopeReach(displacement.map.width);
  const dv = slopeReach(displacement.map.height);
  return [
    (offsetAt(displacement, u + du, v) - offsetAt(displacement, u - du, v)) / (2 * du),
    (offsetAt(displacement, u, v + dv) - offsetAt(displacement, u, v - dv)) / (2 * dv),
  ];
}
