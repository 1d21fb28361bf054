/** Where a tessellation meets the open edges of its input. gpu/borders/segments.wgsl does the same on the GPU. */
import { EDGE_STEPS, openEdgesOf } from '../../borders/open-edges.ts';
import { siteOf } from '../../mesh/seams.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import { triangleCount } from '../../pattern/factors.ts';
import { linePoint } from '../../pattern/points.ts';
import { splits } from '../../settings/resolve.ts';
import { add, type Vec3 } from '../../vector.ts';
import type { VertexLayout } from '../emit-vertices.ts';
import type { Job } from '../job.ts';
import { siteAt, weightsOfPiece } from '../pieces.ts';
import type { Plan } from '../planned.ts';
import { inputOf } from '../requests.ts';
import { INSIDE } from '../surface.ts';

/** An edge of a triangle, from its corner `edge` to the next, and where those two lie on the input's edge. */
export interface Segment {
  site: number;
  triangle: number;
  edge: number;
  places: [number, number];
}

export interface Outline {
  /** In the order of the triangles and their edges. */
  segments: Segment[];
  /** The vertices at the input's corners on open edges. */
  corners: { site: number; vertex: number }[];
  mayDrop: boolean;
}

const WHOLE: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function outlineOf(
  { mesh, settings }: Job,
  plan: Plan,
  { starts }: VertexLayout,
  indices: Uint32Array,
): Outline {
  const open = openEdgesOf(mesh);
  const outline: Outline = { segments: [], corners: [], mayDrop: settings.cull === 'drop' };
  const { count, sources, pieces } = plan.patches;
  for (let piece = 0, end = 0; piece < count && open.sites.size > 0; piece++) {
    if (plan.dropped[piece]) continue;
    const [cuts, first] = [plan.cuts(piece), end];
    end += triangleCount(cuts, plan.kinds[piece]);
    const firstSite = SITES_PER_PATCH * inputOf(plan.patches, piece);
    const weights = splits(settings) ? weightsOfPiece(pieces!, piece) : WHOLE;
    const cornerVertex = (k: number): number => starts[sources[SITES_PER_PATCH * piece + (k % 3)] >>> 1];
    const byVertex = new Map<number, Pick<Segment, 'site' | 'places'> & { next: number }>();
    for (let side = 0; side < 3; side++) {
      const corner = siteAt(weights[side]);
      if (corner < 3 && open.corners.has(siteOf(mesh.owners[firstSite + corner])))
        outline.corners.push({ site: firstSite + corner, vertex: cornerVertex(side) });

      const ends = [weights[(side + 1) % 3], weights[(side + 2) % 3]];
      const own = siteAt(add(ends[0], ends[1]));
      if (own === INSIDE || !open.sites.has(firstSite + own)) continue;
      const [from, to] = ends.map((weight) => EDGE_STEPS * weight[(own + 2) % 3]);
      const { segments } = cuts[side];
      const placeAt = (step: number): number => from + Math.round(linePoint(cuts[side], step) * (to - from));
      const vertexAt = (step: number): number =>
        step % segments === 0
          ? cornerVertex(side + (step === 0 ? 1 : 2))
          : starts[SITES_PER_PATCH * piece + 3 + side] + step - 1;
      for (let step = 0; step < segments; step++) {
        const places: Segment['places'] = [placeAt(step), placeAt(step + 1)];
        byVertex.set(vertexAt(step), { site: firstSite + own, places, next: vertexAt(step + 1) });
      }
    }
    for (let triangle = first; triangle < end && byVertex.size > 0; triangle++) {
      for (let edge = 0; edge < 3; edge++) {
        const found = byVertex.get(indices[3 * triangle + edge]);
        if (found?.next === indices[3 * triangle + ((edge + 1) % 3)])
          outline.segments.push({ site: found.site, triangle, edge, places: found.places });
      }
    }
  }
  return outline;
}
