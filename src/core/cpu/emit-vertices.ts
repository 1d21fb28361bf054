import { CLAMPED } from '../heightfield/wrap.ts';
import { isSeam, LINK, MASKED_OUT, siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { insideCount } from '../pattern/factors.ts';
import { partsOf } from '../settings/groups.ts';
import { morpher } from './bisect/morph.ts';
import { DomainPoints } from './domain-points.ts';
import { squareTangents } from './extras.ts';
import { growHair } from './hair.ts';
import { bilinear } from './height.ts';
import type { Job } from './job.ts';
import { partJob } from './parts.ts';
import type { Plan } from './planned.ts';
import { inputOf, type Patches } from './requests.ts';
import { createVertices, VertexWriter, type Vertices } from './vertex-writer.ts';

/** Where each site's vertices start and how many they are, and where each patch's inside points start. */
export interface VertexLayout {
  starts: Uint32Array;
  counts: Uint8Array;
  insideStarts: Uint32Array;
  total: number;
}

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

/** Calls `visit` with each vertex on a seam, the owner's vertex at that place, the link to it, and its input patch. */
export type Seams = (visit: (vertex: number, owner: number, link: number, patch: number) => void) => void;

export function seamsOf(links: Patches, { starts, counts }: VertexLayout): Seams {
  return (visit) => {
    for (let site = 0; site < counts.length; site++) {
      if (counts[site] === 0 || !isSeam(links, site)) continue;
      const link = links.owners[site];
      const corner = site - (site % SITES_PER_PATCH) + ((site + 1) % 3);
      const first = starts[siteOf(link & LINK.collapsed ? links.owners[corner] : link)];
      const patch = inputOf(links, Math.floor(site / SITES_PER_PATCH));
      for (let point = 0; point < counts[site]; point++) {
        const step = link & LINK.collapsed ? 0 : link & LINK.reversed ? counts[site] - 1 - point : point;
        visit(starts[site] + point, first + step, link, patch);
      }
    }
  };
}

/** Closes the seams, and squares the tangents. */
export function finishVertices(job: Job, alongSeams: Seams, vertices: Vertices): void {
  const { positions, normals, uvs } = vertices;
  const copy = (values: Float32Array, to: number, from: number): void => {
    for (let axis = 0; axis < 3; axis++) values[3 * to + axis] = values[3 * from + axis];
  };
  if (partsOf(job.settings).some((displacement) => displacement?.mask)) {
    alongSeams((vertex, owner, link, patch) => {
      const { mask } = partJob(job, patch).settings.displacement ?? {};
      const masked = mask && bilinear(mask, CLAMPED, uvs[2 * vertex], uvs[2 * vertex + 1]) < MASKED_OUT;
      if (masked && !(link & LINK.collapsed)) copy(positions, owner, vertex);
    });
  }
  alongSeams((vertex, owner, link) => {
    copy(positions, vertex, owner);
    if (link & LINK.smooth) copy(normals, vertex, owner);
  });
  squareTangents(vertices);
}

export const firstVertexOf = ({ starts, total }: VertexLayout, index: number): number =>
  SITES_PER_PATCH * index < starts.length ? starts[SITES_PER_PATCH * index] : total;

/** The vertices of a range of the plan's patches, before their seams are closed. */
export function evaluateVertices(
  job: Job,
  plan: Plan,
  layout: VertexLayout,
  [from, to]: number[],
  details?: Float32Array,
): Vertices {
  const [{ isolines }, { bisected }] = [job.settings, plan];
  const vertices = createVertices(job, firstVertexOf(layout, to) - firstVertexOf(layout, from));
  const writer = new VertexWriter(job, vertices, plan.level, bisected !== undefined, details);
  if (bisected && bisected.morphRanks > 1) writer.vertexAt = morpher(bisected, writer);
  if (isolines?.length)
    writer.vertexAt = (domain, patch) =>
      growHair(writer.evaluate(domain), isolines, inputOf(plan.patches, patch), domain.line, domain.along);
  const points = new DomainPoints(job, plan, layout.counts, writer);
  for (let index = from; index < to; index++) {
    if (firstVertexOf(layout, index) === firstVertexOf(layout, index + 1)) continue;
    writer.moveTo(inputOf(plan.patches, index));
    points.walk(index);
  }
  return vertices;
}

export function emitVertices(job: Job, plan: Plan, layout: VertexLayout, details?: Float32Array): Vertices {
  const vertices = evaluateVertices(job, plan, layout, [0, plan.patches.count], details);
  finishVertices(job, seamsOf(plan.patches, layout), vertices);
  return vertices;
}
