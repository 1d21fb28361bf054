import { mix } from './math.ts';

/** Seeded numbers from 0 up to 1: a counter passed through an integer hash. */
export function createRandom(seed: number): () => number {
  let counter = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

const { floor } = Math;
const TABLE_MASK = 0xffff;
const ROW_STEP = 1619;
const LAYER_STEP = 31337;
const table = Float32Array.from(
  Array.from({ length: TABLE_MASK + 1 }, createRandom(1)),
  (value) => 2 * value - 1,
);

const fade = (t: number): number => t * t * (3 - 2 * t);

function ramp(cell: number, x: number, y: number): number {
  return table[(2 * cell) & TABLE_MASK] * x + table[(2 * cell + 1) & TABLE_MASK] * y;
}

/** Gradient noise, about -1 to 1, that repeats with u and v. `cells` must be whole; u and v at least -1. */
export function tilingNoise(u: number, v: number, cells: number, seed = 0): number {
  const x = (u + 1) * cells;
  const y = (v + 1) * cells;
  const column = x | 0;
  const row = y | 0;
  const fx = x - column;
  const fy = y - row;
  const left = column % cells;
  const right = left + 1 === cells ? 0 : left + 1;
  const line = row % cells;
  const start = (seed + cells) * LAYER_STEP;
  const near = start + line * ROW_STEP;
  const far = line + 1 === cells ? start : near + ROW_STEP;
  const across = fade(fx);
  const nearValue = mix(ramp(near + left, fx, fy), ramp(near + right, fx - 1, fy), across);
  const farValue = mix(ramp(far + left, fx, fy - 1), ramp(far + right, fx - 1, fy - 1), across);
  return 2 * mix(nearValue, farValue, fade(fy));
}

function layer(cell: number, alongX: number, alongY: number): number {
  const next = cell + ROW_STEP;
  const near = mix(table[cell & TABLE_MASK], table[(cell + 1) & TABLE_MASK], alongX);
  const far = mix(table[next & TABLE_MASK], table[(next + 1) & TABLE_MASK], alongX);
  return mix(near, far, alongY);
}

/** Value noise in space, -1 to 1, with `frequency` cells to the unit. */
export function solidNoise(x: number, y: number, z: number, frequency: number): number {
  // A rotation, so that the lattice does not line up with the axes.
  const a = (0.8 * y + 0.6 * z) * frequency;
  const b = (-0.8 * x + 0.36 * y - 0.48 * z) * frequency;
  const c = (-0.6 * x - 0.48 * y + 0.64 * z) * frequency;
  const column = floor(a);
  const row = floor(b);
  const level = floor(c);
  const cell = column + row * ROW_STEP + level * LAYER_STEP;
  const alongX = fade(a - column);
  const alongY = fade(b - row);
  return mix(layer(cell, alongX, alongY), layer(cell + LAYER_STEP, alongX, alongY), fade(c - level));
}
