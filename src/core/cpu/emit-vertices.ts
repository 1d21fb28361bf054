import type { PreparedMesh } from '../mesh/prepare.ts';
import { SEAM } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { ONE, pointsInside } from '../pattern/factors.ts';
import { insidePoints, ringPoint } from '../pattern/points.ts';
import { hasRichRelief } from '../settings.ts';
import type { Result } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import { blendExtras, createExtras, squareTangents } from './extras.ts';
import { Heights } from './height.ts';
import type { Job } from './job.ts';
import type { Plan } from './plan.ts';
import { RichRelief } from './rich-relief.ts';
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

/** Calls `visit` with each vertex on a seam, the owner's vertex at that place, and the seam's flags. */
function alongSeams(
  { seams }: PreparedMesh,
  { starts, counts }: VertexLayout,
  visit: (vertex: number, owner: number, flags: number) => void,
): void {
  for (let at = 0; at < seams.length; at += SEAM.stride) {
    const site = seams[at];
    const flags = seams[at + 1];
    for (let point = 0; point < counts[site]; point++) {
      const step = flags & SEAM.collapsed ? 0 : flags & SEAM.reversed ? counts[site] - 1 - point : point;
      visit(starts[site] + point, starts[flags >>> SEAM.flagBits] + step, flags);
    }
  }
}

function closeSeams(
  mesh: PreparedMesh,
  layout: VertexLayout,
  { positions, normals, uvs }: Vertices,
  heights?: Heights,
): void {
  const copy = (values: Float32Array, to: number, from: number): void =>
    void values.copyWithin(3 * to, 3 * from, 3 * from + 3);
  if (heights?.displacement.mask) {
    alongSeams(mesh, layout, (vertex, owner, flags) => {
      const masked = heights.maskAt(uvs[2 * vertex], uvs[2 * vertex + 1]) === 0;
      if (masked && !(flags & SEAM.collapsed)) copy(positions, owner, vertex);
    });
  }
  alongSeams(mesh, layout, (vertex, owner, flags) => {
    copy(positions, vertex, owner);
    if (flags & SEAM.smooth) copy(normals, vertex, owner);
  });
}

export function emitVertices(
  { mesh, settings, view, stamp }: Job,
  plan: Plan,
  layout: VertexLayout,
): Vertices {
  const positions = new Float32Array(3 * layout.total);
  const normals = new Float32Array(3 * layout.total);
  const uvs = new Float32Array(2 * layout.total);
  const vertices = { positions, normals, uvs, ...createExtras(mesh, layout.total) };
  const heights = settings.displacement && new Heights(settings.displacement);
  const relief = hasRichRelief(settings) ? new RichRelief(heights!, view) : undefined;
  let next = 0;

  for (let patch = 0; patch < mesh.patchCount; patch++) {
    const cuts = plan.cuts(patch);
    const surface = new PatchSurface(mesh, patch, settings);
    const emit = (weights: Vec3, site: number): void => {
      const { factor } = cuts[site >= 3 && site !== INSIDE ? site - 3 : 3];
      const point = relief?.at(surface, weights, site, factor / ONE) ?? surface.at(weights, site, heights);
      const { position, normal, u, v } = stamp?.press(point) ?? point;
      positions.set(position, 3 * next);
      normals.set(normal, 3 * next);
      if (mesh.extras.keys.length > 0) blendExtras(mesh, patch, weights, vertices, next);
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
  closeSeams(mesh, layout, vertices, heights);
  squareTangents(vertices);
  return vertices;
}
