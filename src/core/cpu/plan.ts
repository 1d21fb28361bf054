/** Decides every patch's cuts, as the factor, count, budget and place passes do. */
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { cutPatch, INPUT_LEVEL, ONE, toFixedPoint, triangleCount, type Cuts } from '../pattern/factors.ts';
import { pokeFactor } from '../settings.ts';
import { outsideView, requestFactors } from './density.ts';
import { cornersOf, type Job } from './job.ts';

export interface Plan {
  cuts: (patch: number) => Cuts;
  dropped: Uint8Array;
  /** For each site, whether it emits vertices. */
  emits: Uint8Array;
  triangles: number;
}

export interface WholePlan extends Plan {
  level: number;
  culled: number;
  /** The triangles at level 0. */
  demand: number;
}

export const requestOf = ({ settings, view, measured, stamp }: Job, patch: number): number[] =>
  requestFactors(settings.density, view, patch, cornersOf(measured, patch), stamp);

export function planPatches(job: Job): WholePlan {
  const { mesh, settings, view } = job;
  const { patchCount, owners, sources } = mesh;
  const { density, cull } = settings;
  const requested = new Uint32Array(4 * patchCount);
  const dropped = new Uint8Array(patchCount);
  const touched = new Uint8Array(owners.length);
  let culledCount = 0;

  for (let patch = 0; patch < patchCount; patch++) {
    const factors = requestOf(job, patch);
    const discarded = density.mode === 'perPatch' && !factors.slice(0, 3).every((factor) => factor > 0);
    const culled = outsideView(view, cornersOf(mesh, patch));
    culledCount += Number(culled || discarded);
    dropped[patch] = Number(discarded || (culled && cull === 'drop'));
    factors.forEach((factor, k) => (requested[4 * patch + k] = toFixedPoint(factor, settings.maxFactor)));
    if (culled || discarded) requested[4 * patch + 3] = ONE;
    else for (let k = 0; k < SITES_PER_PATCH; k++) touched[owners[SITES_PER_PATCH * patch + k]] = 1;
  }

  const shared = requested.map((own, i) => {
    if (i % 4 === 3) return own;
    const owner = owners[SITES_PER_PATCH * (i >> 2) + 3 + (i % 4)];
    return touched[owner] ? requested[4 * Math.floor(owner / SITES_PER_PATCH) + (owner % 3)] : ONE;
  });
  const emits = touched.map((_, site) =>
    Number(sources[site] === 2 * site && (cull === 'coarsen' || touched[owners[site]])),
  );

  const room = settings.maxTriangles / pokeFactor(settings);
  for (let level = 0, demand = 0; ; level++) {
    const cuts = (patch: number): Cuts => cutPatch(shared.subarray(4 * patch), settings.partitioning, level);
    let triangles = 0;
    for (let patch = 0; patch < patchCount && (level === 0 || triangles <= room); patch++) {
      if (!dropped[patch]) triangles += triangleCount(cuts(patch));
    }
    demand ||= triangles * pokeFactor(settings);
    if (triangles <= room || level === INPUT_LEVEL)
      return { cuts, dropped, emits, triangles, level, demand, culled: culledCount };
  }
}

export function countGroups(starts: Uint32Array, { cuts, dropped }: Plan): number[] {
  return Array.from(starts.subarray(1), (end, group) => {
    let triangles = 0;
    for (let patch = starts[group]; patch < end; patch++)
      if (!dropped[patch]) triangles += triangleCount(cuts(patch));
    return triangles;
  });
}
