import type { PreparedMesh } from '../mesh/prepare.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { ringIndex } from '../pattern/points.ts';
import { innerTriangles, outerStrip } from '../pattern/strips.ts';
import type { VertexLayout } from './emit-vertices.ts';
import type { Plan } from './plan.ts';

export function emitIndices(
  mesh: PreparedMesh,
  plan: Plan,
  { starts, insideStarts }: VertexLayout,
): Uint32Array {
  const indices = new Uint32Array(3 * plan.triangles);
  const innerByRing: number[][] = [];
  let next = 0;

  for (let patch = 0; patch < mesh.patchCount; patch++) {
    if (plan.dropped[patch]) continue;
    const cuts = plan.cuts(patch);
    const corner = (k: number): number => starts[mesh.sources[SITES_PER_PATCH * patch + (k % 3)] >>> 1];
    if (cuts[3].segments === 1) {
      for (let k = 0; k < 3; k++) indices[next++] = corner(k);
      continue;
    }

    const ring = cuts[3].segments - 2;
    for (let side = 0; side < 3; side++) {
      const { segments } = cuts[side];
      const source = mesh.sources[SITES_PER_PATCH * patch + 3 + side];
      const onEdge = (step: number): number => {
        if (step === 0 || step === segments) return corner(side + (step === 0 ? 1 : 2));
        return starts[source >>> 1] + (source & 1 ? segments - step : step) - 1;
      };
      const onRing = (step: number): number => insideStarts[patch] + ringIndex(ring, side, step);
      let edgeStep = 0;
      let ringStep = 0;
      for (const alongEdge of outerStrip(segments, ring)) {
        const apex = onRing(ringStep);
        indices[next++] = onEdge(edgeStep);
        indices[next++] = alongEdge ? onEdge(++edgeStep) : onRing(++ringStep);
        indices[next++] = apex;
      }
    }
    for (const point of (innerByRing[ring] ??= innerTriangles(ring)))
      indices[next++] = insideStarts[patch] + point;
  }
  return indices;
}
