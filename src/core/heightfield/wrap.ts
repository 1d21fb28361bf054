export type Wrap = 'repeat' | 'clamp';

/** The texel that stands for `index`, which may lie outside an axis of this size. */
export const wrapTexel = (index: number, size: number, wrap: Wrap): number =>
  wrap === 'clamp' ? Math.min(Math.max(index, 0), size - 1) : ((index % size) + size) % size;
