/** Lists a tile's vertices along its borders, as gpu/borders/gather.wgsl does. */
import { isOnRim, spansBySite, type TileState } from '../../borders/rules.ts';
import type { Side } from '../../borders/tiling.ts';
import {
  addScaled,
  cross,
  dot,
  length,
  subtract,
  transformDirection,
  unitOr,
  vec3At,
  type Vec3,
} from '../../vector.ts';
import type { CpuRun } from '../report.ts';
import { END_SLACK, endAt, keyAt, overhangs, shareAt, type Point } from './keys.ts';

export interface Samples {
  /** Sorted. */
  keys: number[];
  points: Point[];
  ends: (Point | undefined)[];
}

export const mix = (a: Vec3, b: Vec3, share: number): Vec3 => addScaled(a, subtract(b, a), share);

/** For a vector of any length. */
export function unitOrZero(vector: Vec3): Vec3 {
  const size = Math.hypot(...vector) || 1;
  return [vector[0] / size, vector[1] / size, vector[2] / size];
}

/** `normal`, with the slope of `inner` in all directions but that of the border. */
function withSlopeAcross(normal: Vec3, inner: Vec3, along: Vec3): Vec3 {
  const across = unitOrZero(cross(normal, along));
  return unitOr(addScaled(normal, across, dot(inner, across) / Math.max(dot(inner, normal), 0.5)), normal);
}

export function gather({ settings, sides }: TileState, run?: CpuRun): Map<Side, Samples> {
  const bySite = spansBySite(sides.keys());
  const rims = new Set([...bySite.values()].flat().filter((span) => isOnRim(span, settings)));
  const found = new Map(
    [...sides.keys()].map((side) => [side, { listed: [] as [number, Point][], ends: [] as Point[] }]),
  );
  for (const segment of run?.outline?.segments ?? []) {
    const { positions, normals, indices } = run!.result;
    const { site, triangle, edge, places } = segment;
    const [a, b, inner] = [0, 1, 2]
      .map((k) => 3 * indices[3 * triangle + ((edge + k) % 3)])
      .map((at) => ({ position: vec3At(positions, at), normal: vec3At(normals, at) }));
    for (const span of bySite.get(site) ?? []) {
      // A segment that only touches the span leaves its end to the one that lies along it.
      if (places[1] <= span.from + END_SLACK || places[0] + END_SLACK >= span.to) continue;
      const { listed, ends } = found.get(span.side)!;
      const along = subtract(b.position, a.position);
      const weight = 1 / Math.max(length(transformDirection(span.side.tile.world, along)), 1e-18);
      overhangs(segment, span).forEach((passes, k) => {
        const share = shareAt(segment, k === 0 ? span.from : span.to);
        const point: Point = passes
          ? {
              position: mix(a.position, b.position, share),
              normal: mix(a.normal, b.normal, share),
              weight,
            }
          : { ...(k === 0 ? a : b), weight };
        if (rims.has(span)) point.normal = withSlopeAcross(point.normal, inner.normal, along);
        const key = keyAt(span, places[k]);
        const end = endAt(key);
        if (end !== undefined) ends[end] = point;
        // The second vertex is the next segment's first, unless that one is dropped.
        else if (k === 0 || run!.outline!.mayDrop) listed.push([key, point]);
      });
    }
  }
  return new Map(
    [...found].map(([side, { listed, ends }]) => {
      listed.sort(([a], [b]) => a - b);
      return [side, { keys: listed.map(([key]) => key), points: listed.map(([, point]) => point), ends }];
    }),
  );
}
