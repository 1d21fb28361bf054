import { isSeam, LINK, MASKED_OUT, siteOf, type Links } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { insideCount } from '../pattern/factors.ts';
import { hasGeneralDisplacement } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Result } from '../types.ts';
import { domainPointsOf } from './domain-points.ts';
import { blendExtras, createExtras, squareTangents } from './extras.ts';
import { GeneralDisplacement } from './general-displacement.ts';
import { growHair } from './hair.ts';
import { Heights } from './height.ts';
import type { Job } from './job.ts';
import { chooseMipLevel } from './mip-level.ts';
import type { Plan } from './plan.ts';
import { surfaceOf } from './quad.ts';
import { inputOf } from './requests.ts';

/** Where each site's vertices start and how many they are, and where each patch's inside points start. */
export interface VertexLayout {
  starts: Uint32Array;
  counts: Uint8Array;
  insideStarts: Uint32Array;
  total: number;
}

export type Vertices = Omit<Result, 'indices'>;

/** A patch's vertices are the corners it emits, then the edges it emits, then its inside. */
export function layOutVertices(plan: Plan): VertexLayout {
  const patchCount = plan.patches.count;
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
    if (!plan.dropped[patch]) total += insideCount(cuts, plan.kinds[patch]);
  }
  return { starts, counts, insideStarts, total };
}

/** Calls `visit` with each vertex on a seam, the owner's vertex at that place, and the link to it. */
function alongSeams(
  links: Links,
  { starts, counts }: VertexLayout,
  visit: (vertex: number, owner: number, link: number) => void,
): void {
  links.owners.forEach((link, site) => {
    if (!isSeam(links, site)) return;
    const corner = site - (site % SITES_PER_PATCH) + ((site + 1) % 3);
    const first = starts[siteOf(link & LINK.collapsed ? links.owners[corner] : link)];
    for (let point = 0; point < counts[site]; point++) {
      const step = link & LINK.collapsed ? 0 : link & LINK.reversed ? counts[site] - 1 - point : point;
      visit(starts[site] + point, first + step, link);
    }
  });
}

function closeSeams(
  links: Links,
  layout: VertexLayout,
  { positions, normals, uvs }: Vertices,
  heights?: Heights,
): void {
  const copy = (values: Float32Array, to: number, from: number): void =>
    void values.copyWithin(3 * to, 3 * from, 3 * from + 3);
  if (heights?.displacement.mask) {
    alongSeams(links, layout, (vertex, owner, link) => {
      const masked = heights.maskAt(uvs[2 * vertex], uvs[2 * vertex + 1]) < MASKED_OUT;
      if (masked && !(link & LINK.collapsed)) copy(positions, owner, vertex);
    });
  }
  alongSeams(links, layout, (vertex, owner, link) => {
    copy(positions, vertex, owner);
    if (link & LINK.smooth) copy(normals, vertex, owner);
  });
}

/** `details` takes two numbers a vertex, as the GPU's vertices have them. */
export function emitVertices(job: Job, plan: Plan, layout: VertexLayout, details?: Float32Array): Vertices {
  const { mesh, settings, view, stamp } = job;
  const { displacement, isolines } = settings;
  const positions = new Float32Array(3 * layout.total);
  const normals = new Float32Array(3 * layout.total);
  const uvs = new Float32Array(2 * layout.total);
  const vertices = { positions, normals, uvs, ...createExtras(mesh, layout.total) };
  const heights = displacement && new Heights(displacement);
  const general = hasGeneralDisplacement(settings)
    ? new GeneralDisplacement(heights!, view, mesh.winding)
    : undefined;
  let next = 0;

  for (let index = 0; index < plan.patches.count; index++) {
    const patch = inputOf(plan.patches, index);
    const surfaceAt = surfaceOf(mesh, patch, settings);
    for (const domain of domainPointsOf(job, plan, index, layout.counts)) {
      const { weights, site, factor, span, line = 0, along = 0 } = domain;
      const surface = surfaceAt(weights);
      if (displacement?.prefilter) chooseMipLevel(job, heights!, surface.corners, domain, plan.level);
      let point = general?.at(surface, weights, site, factor / span) ?? surface.at(weights, site, heights);
      if (stamp) point = stamp.press(point);
      if (isolines?.length) point = growHair(point, isolines, patch, line, along);
      positions.set(point.position, 3 * next);
      normals.set(point.normal, 3 * next);
      if (mesh.extras.keys.length + mesh.extras.custom.size > 0)
        blendExtras(mesh, patch, weights, vertices, next);
      details?.set([factor / MAX_FACTOR, along], 2 * next);
      uvs.set([point.u, point.v], 2 * next++);
    }
  }
  closeSeams(plan.patches, layout, vertices, heights);
  squareTangents(vertices);
  return vertices;
}
