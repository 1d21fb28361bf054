export const mix = (from: number, to: number, amount: number): number => from + (to - from) * amount;

export const saturate = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);

/** Rises from 0 at `from` to 1 at `to`, which may be the smaller of the two. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = saturate((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/** The lesser value, with the corner rounded off where the two are within `width` of each other. */
export function smoothMin(a: number, b: number, width: number): number {
  const least = a < b ? a : b;
  const overlap = width - (a + b - 2 * least);
  return overlap > 0 ? least - (overlap * overlap) / (4 * width) : least;
}
