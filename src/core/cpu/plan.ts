/** Decides every patch's cuts, as the count, budget and scan-offsets passes do. */
import { isHalf, KIND, partnerOf } from '../mesh/quads.ts';
import { siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { cutPatch, INPUT_LEVEL, ONE, toFixedPoint, triangleCount, type Cuts } from '../pattern/factors.ts';
import { inPieces, pokeFactor } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Job } from './job.ts';
import { inputOf, requestOfPatch, type Patches, type Request } from './requests.ts';
import { splitPatches, type Excerpt } from './split.ts';

interface ResolvedFactors {
  /** Four for each patch. */
  factors: Uint32Array;
  kinds: Uint8Array;
  dropped: Uint8Array;
  /** For each site, whether it emits vertices. */
  emits: Uint8Array;
  culled: number;
}

/** The rounded factors of every patch, within the budget. */
export interface Plan extends ResolvedFactors {
  patches: Patches;
  cuts: (patch: number) => Cuts;
  /** Before poke. Under isolines, the segments. */
  triangles: number;
  level: number;
  /** The triangles at level 0. */
  demand: number;
  /** The budget ended the splitting early. */
  exhausted: boolean;
}

/** For each owner of a visible patch's corner or edge, the greatest factor asked of it. Otherwise 0. */
function markOwners({ owners }: Patches, requests: Request[]): Uint32Array {
  const inUse = new Uint32Array(owners.length);
  requests.forEach(({ kind, culled, factors }, patch) => {
    if (culled && !(isHalf(kind) && !requests[partnerOf(patch, kind)].culled)) return;
    for (let k = 0; k < SITES_PER_PATCH; k++) {
      const owner = siteOf(owners[SITES_PER_PATCH * patch + k]);
      inUse[owner] = Math.max(inUse[owner], factors[k % 3]);
    }
  });
  return inUse;
}

function resolveFactors({ settings }: Job, patches: Patches, requests: Request[]): ResolvedFactors {
  const { count, owners, sources } = patches;
  const inUse = markOwners(patches, requests);
  const resolved: ResolvedFactors = {
    factors: new Uint32Array(4 * count),
    kinds: new Uint8Array(count),
    dropped: new Uint8Array(count),
    emits: new Uint8Array(owners.length).map((_, site) =>
      Number(sources[site] === 2 * site && (settings.cull === 'coarsen' || inUse[siteOf(owners[site])] > 0)),
    ),
    culled: 0,
  };
  const { isolines } = settings;
  const takesGreatest = inPieces(settings);
  requests.forEach((own, patch) => {
    const partner = isHalf(own.kind) ? requests[partnerOf(patch, own.kind)] : own;
    const factors = own.factors.map((factor, k) => {
      if (k === 3 || (k === 0 && partner !== own)) return Math.max(factor, partner.factors[k]);
      const owner = siteOf(owners[SITES_PER_PATCH * patch + 3 + k]);
      if (inUse[owner] === 0) return ONE;
      return takesGreatest ? inUse[owner] : requests[Math.floor(owner / SITES_PER_PATCH)].factors[owner % 3];
    });
    if (partner !== own) resolved.emits[SITES_PER_PATCH * patch + 3] = 0;
    const hasNoLines = isolines && (own.kind === KIND.other_half || isolines.detail === 0);
    resolved.factors.set(
      isolines ? factors.fill(factors[3]).with(0, toFixedPoint(isolines.detail, MAX_FACTOR)) : factors,
      4 * patch,
    );
    resolved.kinds[patch] = isolines ? KIND.isolines : own.kind;
    resolved.dropped[patch] = Number(hasNoLines || (own.dropped && partner.dropped));
    resolved.culled += Number(own.culled && partner.culled);
  });
  if (isolines) resolved.emits.fill(0);
  return resolved;
}

export function planPatches(job: Job, excerpt?: Excerpt): Plan {
  const { mesh, settings } = job;
  const input = excerpt?.patches ?? { count: mesh.patchCount, owners: mesh.owners, sources: mesh.sources };
  const requestOfWhole = (patch: number): Request => ({
    ...requestOfPatch(job, patch),
    ...(excerpt?.matters(patch) === false && { culled: true, dropped: true }),
  });
  const { patches, requests, exhausted } = inPieces(settings)
    ? splitPatches(job, input, excerpt?.matters)
    : {
        patches: input,
        requests: Array.from({ length: input.count }, (_, index) => requestOfWhole(inputOf(input, index))),
        exhausted: false,
      };
  const resolved = resolveFactors(job, patches, requests);
  const { factors, kinds, dropped } = resolved;
  for (let index = 0; excerpt && index < patches.count; index++) {
    if (!excerpt.drawn.includes(inputOf(patches, index))) dropped[index] = 1;
  }

  const limit = excerpt ? Infinity : settings.maxTriangles / pokeFactor(settings);
  for (let level = excerpt?.level ?? 0, demand = 0; ; level++) {
    const cuts = (patch: number): Cuts => {
      const partner = isHalf(kinds[patch]) ? factors.subarray(4 * partnerOf(patch, kinds[patch])) : undefined;
      return cutPatch(factors.subarray(4 * patch), settings.partitioning, level, kinds[patch], partner);
    };
    let triangles = 0;
    for (let patch = 0; patch < patches.count && (level === 0 || triangles <= limit); patch++) {
      if (!dropped[patch]) triangles += triangleCount(cuts(patch), kinds[patch]);
    }
    demand ||= triangles * pokeFactor(settings);
    if (triangles <= limit || level === INPUT_LEVEL)
      return { ...resolved, patches, cuts, triangles, level, demand, exhausted };
  }
}

export function countGroups(starts: Uint32Array, { patches, cuts, kinds, dropped }: Plan): number[] {
  const sizes = new Array<number>(starts.length - 1).fill(0);
  for (let patch = 0, group = 0; patch < patches.count; patch++) {
    while (inputOf(patches, patch) >= starts[group + 1]) group++;
    if (!dropped[patch]) sizes[group] += triangleCount(cuts(patch), kinds[patch]);
  }
  return sizes;
}
