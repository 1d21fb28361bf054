import { CLAMPED } from '../heightfield/wrap.ts';
import { isSeam, LINK, MASKED_OUT, siteOf, type Links } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { insideCount } from '../pattern/factors.ts';
import { partsOf } from '../settings/groups.ts';
import { hasGeneralDisplacement } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Result } from '../types.ts';
import { blend } from '../vector.ts';
import { domainPointsOf, type DomainPoint } from './domain-points.ts';
import { blendExtras, createExtras, squareTangents } from './extras.ts';
import { GeneralDisplacement } from './general-displacement.ts';
import { growHair } from './hair.ts';
import { bilinear, Heights } from './height.ts';
import type { Job } from './job.ts';
import { Layers } from './layers.ts';
import { chooseMipLevel } from './mip-level.ts';
import { partJob } from './parts.ts';
import type { Plan } from './plan.ts';
import { surfaceOf } from './quad.ts';
import { inputOf, type Patches } from './requests.ts';
import type { PatchSurface, SurfacePoint } from './surface.ts';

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

/** Calls `visit` with each vertex on a seam, the owner's vertex at that place, the link to it, and its own site. */
function alongSeams(
  links: Links,
  { starts, counts }: VertexLayout,
  visit: (vertex: number, owner: number, link: number, site: number) => void,
): void {
  links.owners.forEach((link, site) => {
    if (!isSeam(links, site)) return;
    const corner = site - (site % SITES_PER_PATCH) + ((site + 1) % 3);
    const first = starts[siteOf(link & LINK.collapsed ? links.owners[corner] : link)];
    for (let point = 0; point < counts[site]; point++) {
      const step = link & LINK.collapsed ? 0 : link & LINK.reversed ? counts[site] - 1 - point : point;
      visit(starts[site] + point, first + step, link, site);
    }
  });
}

function closeSeams(
  job: Job,
  links: Patches,
  layout: VertexLayout,
  { positions, normals, uvs }: Vertices,
): void {
  const copy = (values: Float32Array, to: number, from: number): void =>
    void values.copyWithin(3 * to, 3 * from, 3 * from + 3);
  if (partsOf(job.settings).some((displacement) => displacement?.mask)) {
    alongSeams(links, layout, (vertex, owner, link, site) => {
      const { mask } =
        partJob(job, inputOf(links, Math.floor(site / SITES_PER_PATCH))).settings.displacement ?? {};
      const masked = mask && bilinear(mask, CLAMPED, uvs[2 * vertex], uvs[2 * vertex + 1]) < MASKED_OUT;
      if (masked && !(link & LINK.collapsed)) copy(positions, owner, vertex);
    });
  }
  alongSeams(links, layout, (vertex, owner, link) => {
    copy(positions, vertex, owner);
    if (link & LINK.smooth) copy(normals, vertex, owner);
  });
}

/** Gives the displaced point at a domain point of a patch. `level` is how far the budget has lowered the factors. */
type Evaluate = (patch: number, surface: PatchSurface, domain: DomainPoint) => SurfacePoint;

function evaluatorFor(job: Job, level: number): Evaluate {
  const { mesh, settings, view } = job;
  const { displacement } = settings;
  const heights = displacement && new Heights(displacement);
  const layers = displacement?.layers && new Layers(mesh, displacement.layers);
  const general =
    layers || hasGeneralDisplacement(settings)
      ? new GeneralDisplacement(heights!, view, mesh.winding, layers)
      : undefined;
  return (patch, surface, domain) => {
    const { weights, site, factor, span } = domain;
    const prefilter = displacement?.prefilter
      ? (map: Heights, below?: number) => chooseMipLevel(job, map, surface.corners, domain, level, below)
      : undefined;
    if (layers) layers.moveTo(patch, blend(surface.corners.uvs, weights), prefilter);
    else prefilter?.(heights!);
    return general?.at(surface, weights, site, factor / span) ?? surface.at(weights, site, heights);
  };
}

/** `details` takes two numbers a vertex, as the GPU's vertices have them. */
export function emitVertices(job: Job, plan: Plan, layout: VertexLayout, details?: Float32Array): Vertices {
  const { mesh, settings, stamp } = job;
  const { isolines } = settings;
  const positions = new Float32Array(3 * layout.total);
  const normals = new Float32Array(3 * layout.total);
  const uvs = new Float32Array(2 * layout.total);
  const vertices = { positions, normals, uvs, ...createExtras(mesh, layout.total) };
  const evaluators: Evaluate[] = [];
  let next = 0;

  for (let index = 0; index < plan.patches.count; index++) {
    const patch = inputOf(plan.patches, index);
    const evaluate = (evaluators[mesh.patchParts?.[patch] ?? 0] ??= evaluatorFor(
      partJob(job, patch),
      plan.level,
    ));
    const surfaceAt = surfaceOf(mesh, patch, settings);
    for (const domain of domainPointsOf(job, plan, index, layout.counts)) {
      const { weights, factor, line = 0, along = 0 } = domain;
      let point = evaluate(patch, surfaceAt(weights), domain);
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
  closeSeams(job, plan.patches, layout, vertices);
  squareTangents(vertices);
  return vertices;
}
