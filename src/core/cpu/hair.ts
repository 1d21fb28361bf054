/** Isolines that grow from the surface, as grass or hair. */
import type { Isolines } from '../types.ts';
import { add, addScaled, scale, unitOr, type Vec3 } from '../vector.ts';
import type { SurfacePoint } from './surface.ts';

/** Four numbers from 0 to 1 for each hair. They do not depend on how many there are, so a hair stays as others come. */
export const hairRandom = (patch: number, line: number, draw: number): number[] =>
  [1, 2, 3, 4].map((k) => {
    let bits = patch * 512 + line * 8 + draw * 4 + k;
    for (let turn = 0; turn < 2; turn++) bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    return (bits >>> 8) / 0x1000000;
  });

export function growHair(
  root: SurfacePoint,
  { length, lean, variation }: Required<Isolines>,
  patch: number,
  line: number,
  along: number,
): SurfacePoint {
  const random = hairRandom(patch, line, 1);
  const direction = add(
    root.normal,
    scale(lean.map((value, axis) => value + variation * (2 * random[axis] - 1)) as Vec3, along),
  );
  const position = addScaled(root.position, direction, length * (1 - variation * random[3]) * along);
  return { ...root, position, normal: unitOr(direction, root.normal) };
}
