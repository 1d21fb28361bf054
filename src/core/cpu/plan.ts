/** Decides every patch's cuts, as the count, budget and scan-offsets passes do. */
import { rootsOf } from '../bisection/roots.ts';
import { isHalf, KIND, kindOf, partnerOf } from '../mesh/quads.ts';
import { siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { cutPatch, INPUT_LEVEL, ONE, toFixedPoint, triangleCount, type Cuts } from '../pattern/factors.ts';
import { inPieces, pokeFactor } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Partitioning } from '../types.ts';
import { planByBisection } from './bisect/plan.ts';
import type { Job } from './job.ts';
import type { Plan } from './planned.ts';
import { inputOf, requestOfPatch, type Patches, type Request } from './requests.ts';
import { splitPatches, type Excerpt } from './split.ts';

interface ResolvedFactors extends Pick<Plan, 'kinds' | 'dropped' | 'emits' | 'culled'> {
  /** Four for each patch. */
  factors: Uint32Array;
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
  const { factors } = resolved;
  const takesGreatest = inPieces(settings);
  requests.forEach((own, patch) => {
    const partner = isHalf(own.kind) ? requests[partnerOf(patch, own.kind)] : own;
    for (let k = 0; k < 4; k++) {
      let factor = Math.max(own.factors[k], partner.factors[k]);
      if (k < 3 && (k > 0 || partner === own)) {
        const owner = siteOf(owners[SITES_PER_PATCH * patch + 3 + k]);
        if (inUse[owner] === 0) factor = ONE;
        else
          factor = takesGreatest
            ? inUse[owner]
            : requests[Math.floor(owner / SITES_PER_PATCH)].factors[owner % 3];
      }
      factors[4 * patch + k] = factor;
    }
    if (partner !== own) resolved.emits[SITES_PER_PATCH * patch + 3] = 0;
    const hasNoLines = isolines && (own.kind === KIND.other_half || isolines.detail === 0);
    if (isolines) {
      factors.fill(factors[4 * patch + 3], 4 * patch, 4 * patch + 3);
      factors[4 * patch] = toFixedPoint(isolines.detail, MAX_FACTOR);
    }
    resolved.kinds[patch] = isolines ? KIND.isolines : own.kind;
    resolved.dropped[patch] = Number(hasNoLines || (own.dropped && partner.dropped));
    resolved.culled += Number(own.culled && partner.culled);
  });
  if (isolines) resolved.emits.fill(0);
  return resolved;
}

/** Gives each patch's cuts. Neighbours are mostly cut alike, and then they get the same object. */
export function cutsOf(
  { factors, kinds, level }: Pick<Plan, 'factors' | 'kinds' | 'level'>,
  partitioning: Partitioning,
): Plan['cuts'] {
  const partnerAt = (patch: number): number =>
    isHalf(kinds[patch]) ? partnerOf(patch, kinds[patch]) : patch;
  const factorsAt = (patch: number): Uint32Array => factors!.subarray(4 * patch, 4 * patch + 4);
  const areAlike = (one: number, other: number): boolean => {
    for (let k = 0; k < 4; k++) if (factors![4 * one + k] !== factors![4 * other + k]) return false;
    return true;
  };
  let [last, cuts]: [number, Cuts?] = [-1];
  return (patch) => {
    const kind = kinds[patch];
    if (kind === kinds[last] && areAlike(patch, last) && areAlike(partnerAt(patch), partnerAt(last)))
      return cuts!;
    last = patch;
    return (cuts = cutPatch(factorsAt(patch), partitioning, level, kind, factorsAt(partnerAt(patch))));
  };
}

export function planPatches(job: Job, excerpt?: Excerpt): Plan {
  const { mesh, settings } = job;
  const roots = rootsOf(job.rest, settings);
  if (roots) return planByBisection(job, roots, excerpt);
  const input = excerpt?.patches ?? { count: mesh.patchCount, owners: mesh.owners, sources: mesh.sources };
  // A fixed factor asks the same of all patches of a kind.
  const byKind: Request[] | undefined =
    settings.density.mode === 'fixed' && settings.cull === 'none' ? [] : undefined;
  const requestOfWhole = (patch: number): Request => {
    const request = byKind
      ? (byKind[kindOf(mesh.patches, patch)] ??= requestOfPatch(job, patch))
      : requestOfPatch(job, patch);
    return excerpt?.matters(patch) === false ? { ...request, culled: true, dropped: true } : request;
  };
  const { patches, requests, exhausted } = inPieces(settings)
    ? splitPatches(job, input, excerpt?.matters)
    : {
        patches: input,
        requests: Array.from({ length: input.count }, (_, index) => requestOfWhole(inputOf(input, index))),
        exhausted: false,
      };
  const { factors, kinds, dropped, emits, culled } = resolveFactors(job, patches, requests);
  for (let index = 0; excerpt && index < patches.count; index++) {
    if (!excerpt.drawn.includes(inputOf(patches, index))) dropped[index] = 1;
  }

  const limit = excerpt ? Infinity : settings.maxTriangles / pokeFactor(settings);
  for (let level = excerpt?.level ?? 0, demand = 0; ; level++) {
    const cuts = cutsOf({ factors, kinds, level }, settings.partitioning);
    let triangles = 0;
    for (let patch = 0; patch < patches.count && (level === 0 || triangles <= limit); patch++) {
      if (!dropped[patch]) triangles += triangleCount(cuts(patch), kinds[patch]);
    }
    demand ||= triangles * pokeFactor(settings);
    if (triangles <= limit || level === INPUT_LEVEL)
      return { patches, factors, kinds, dropped, emits, culled, cuts, triangles, level, demand, exhausted };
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
