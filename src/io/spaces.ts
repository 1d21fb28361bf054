import { MILLIMETRE, type Space } from '../model/units.ts';

/** Each format's unit and up axis: glTF and 3MF define theirs, and the others' are by custom. A 3MF may name another unit. */
export const spaces = {
  glb: { unit: 1, up: 'y' },
  obj: { unit: MILLIMETRE, up: 'y' },
  ply: { unit: MILLIMETRE, up: 'y' },
  stl: { unit: MILLIMETRE, up: 'z' },
  '3mf': { unit: MILLIMETRE, up: 'z' },
} satisfies Record<string, Space>;
