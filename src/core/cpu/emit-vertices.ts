import type { PreparedMesh } from '../mesh/prepare.ts';
import { SEAM } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { pointsInside } from '../pattern/factors.ts';
import { insidePoints, ringPoint } from '../pattern/points.ts';
import type { ResolvedSettings } from '../settings.ts';
import type { Result } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import type { Plan } from './plan.ts';
import type { StampField } from './stamp.ts';
import { INSIDE, PatchSurface } from './surface.ts';

/** Where each site's vertices start and how many they are, and where each patch's inside points start. */
export interface VertexLayout {
  starts: Uint32Array;
  counts: Uint8Array;
  insideStarts: Uint32Array;
  total: number;
}

export type Vertices = Omit<Result, 'indices'>;

/** A patch's vertices are the corners it emits, then the edges it emits, then its inside. */
export function layOutVertices({ patchCount }: PreparedMesh, plan: Plan): VertexLayout {
  const starts = new Uint32Array(SITES_PER_PATCH * patchCount);
  const counts = new Uint8Array(starts.length);
  const insideStarts = new Uint32Array(patchCount);
  let total = 0;
  for (let patch = 0; patch < patchCount; patch++) {
    const cuts = plan.cuts(patch);
    for (let k = 0; k < SITES_PER_PATCH; k++) {
      const site = SITES_PER_PATCH * patch + k;
      starts[site] = total;
      counts[site] = plan.emits[site] * (k < 3 ? 1 : cuts[k - 3].segments - 1);
      total += counts[site];
    }
    insideStarts[patch] = total;
    if (!plan.dropped[patch]) total += pointsInside(cuts[3].segments);
  }
  return { starts, counts, insideStarts, total };
}

function closeSeams({ seams }: PreparedMesh, { starts, counts }: VertexLayout, vertices: Vertices): void {
  for (let at = 0; at < seams.length; at += SEAM.stride) {
    const site = seams[at];
    const flags = seams[at + 1];
    for (let point = 0; point < counts[site]; point++) {
      const step = flags & SEAM.collapsed ? 0 : flags & SEAM.reversed ? counts[site] - 1 - point : point;
      const from = 3 * (starts[flags >>> SEAM.flagBits] + step);
      const to = 3 * (starts[site] + point);
      vertices.positions.copyWithin(to, from, from + 3);
      if (flags & SEAM.smooth) vertices.normals.copyWithin(to, from, from + 3);
    }
  }
}

export function emitVertices(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  plan: Plan,
  layout: VertexLayout,
  stamp?: StampField,
): Vertices {
  const positions = new Float32Array(3 * layout.total);
  const normals = new Float32Array(3 * layout.total);
  const uvs = new Float32Array(2 * layout.total);
  let next = 0;

  for (let patch = 0; patch < mesh.patchCount; patch++) {
    const cuts = plan.cuts(patch);
    const surface = new PatchSurface(mesh, patch, settings);
    const emit = (weights: Vec3, site: number): void => {
      const point = surface.at(weights, site);
      const { position, normal, u, v } = stamp?.press(point) ?? point;
      positions.set(position, 3 * next);
      normals.set(normal, 3 * next);
      uvs.set([u, v], 2 * next++);
    };
    for (let k = 0; k < SITES_PER_PATCH; k++) {
      for (let step = 1; step <= layout.counts[SITES_PER_PATCH * patch + k]; step++) {
        emit(
          k < 3
            ? [Number(k === 0), Number(k === 1), Number(k === 2)]
            : ringPoint(cuts[k - 3], 0, k - 3, step),
          k,
        );
      }
    }
    if (!plan.dropped[patch]) for (const weights of insidePoints(cuts[3])) emit(weights, INSIDE);
  }
  closeSeams(mesh, layout, { positions, normals, uvs });
  return { positions, normals, uvs };
}
