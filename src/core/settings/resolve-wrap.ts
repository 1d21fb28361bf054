import { checkChoice, refuse } from '../checks.ts';
import { tilesOf, type Wraps } from '../heightfield/wrap.ts';
import type { UvBounds } from '../mesh/validate.ts';
import type { Displacement, Wrap } from '../types.ts';
import { mapFromUv } from './displacement-space.ts';
import { choiceSpecs } from './specs.ts';

export const wrapModes = Object.keys(choiceSpecs.wrap.options) as Wrap[];

// Exporters round UVs, and some leave them a little outside the square.
const SLACK = 1e-3;

type Placement = Required<Pick<Displacement, 'map' | 'mapping' | 'tiling' | 'rotation' | 'offset'>>;

/**
 * Left out, an axis repeats where the map is laid more than once, or was made to tile. Otherwise it is clamped, so that
 * a ground's border and a planet's pole take nothing from the opposite side. Without `uvs`, any point may be read.
 */
export function resolveWrap(wrap: Displacement['wrap'], placement: Placement, uvs?: UvBounds): Wraps {
  if (wrap !== undefined && wrap !== null) {
    const pair = Array.isArray(wrap) ? wrap : [wrap, wrap];
    if (pair.length !== 2)
      refuse('displacement.wrap', `has ${pair.length} values`, 'Pass one, or two for U and V');
    return pair.map((mode) => checkChoice('displacement.wrap', mode, wrapModes)) as Wraps;
  }
  const { map, mapping, offset } = placement;
  if (!uvs || mapping !== 'uv') return ['repeat', 'repeat'];
  const matrix = mapFromUv(placement);
  return [0, 1].map((axis) => {
    const corners = uvs.u.flatMap((u) =>
      uvs.v.map((v) => matrix[axis] * u + matrix[2 + axis] * v + offset[axis]),
    );
    const isLaidOnce = corners.every((value) => value >= -SLACK && value <= 1 + SLACK);
    return isLaidOnce && !('data' in map && tilesOf(map)[axis]) ? 'clamp' : 'repeat';
  }) as Wraps;
}
