/** A patch is evaluated as if the whole mesh had the displacement of its part: see settings/groups.ts. */
import { siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { partViews } from '../settings/view.ts';
import type { Job } from './job.ts';
import { inputOf, type Patches } from './requests.ts';

const known = new WeakMap<Job, Job[]>();

export function partJob(job: Job, patch: number): Job {
  const { mesh, settings, view } = job;
  if (!mesh.patchParts) return job;
  if (!known.has(job)) {
    const jobs = partViews(settings, view).map(({ displacement, ...own }) => ({
      ...job,
      settings: { ...settings, displacement, groups: undefined },
      view: { ...view, ...own },
    }));
    known.set(job, jobs);
  }
  return known.get(job)![mesh.patchParts[patch]];
}

/** Whether another part places one of a piece's corners or edges. */
export function isHeld({ mesh: { patchParts } }: Job, patches: Patches, index: number): boolean {
  if (!patchParts) return false;
  const partOf = (piece: number): number => patchParts[inputOf(patches, piece)];
  return patches.owners
    .subarray(SITES_PER_PATCH * index, SITES_PER_PATCH * (index + 1))
    .some((link) => partOf(Math.floor(siteOf(link) / SITES_PER_PATCH)) !== partOf(index));
}
