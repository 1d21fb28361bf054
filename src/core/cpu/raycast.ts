/** Finds where a ray meets the generated surface, by tessellating only the patches that it comes near. */
import { SEAM } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { surfacePadding } from '../padding.ts';
import { cutPatch, toFixedPoint, triangleCount, type Cuts } from '../pattern/factors.ts';
import { CONTROL } from '../mesh/controls.ts';
import type { Result } from '../types.ts';
import { blend, cross, dot, subtract, vec3At, type Vec3 } from '../vector.ts';
import { longestEdge } from './density.ts';
import { cornersOf, type Job } from './job.ts';
import { requestOf } from './plan.ts';
import { emit } from './tessellate-on-cpu.ts';

/** In object space. Distances are in lengths of `direction`. */
export interface Ray {
  origin: Vec3;
  direction: Vec3;
  length: number;
}

export interface Hit {
  distance: number;
  normal: Vec3;
  /** The triangle's own, by its winding, and of any length. */
  faceNormal: Vec3;
  uv: [number, number];
}

// A ray through a shared edge must not slip between two triangles.
const SLACK = 1e-6;

/** Möller and Trumbore's test, against every triangle. */
export function hitMesh({ positions, normals, uvs, indices }: Result, ray: Ray): Hit | undefined {
  let nearest: Hit | undefined;
  for (let slot = 0; slot < indices.length; slot += 3) {
    const a = vec3At(positions, 3 * indices[slot]);
    const first = subtract(vec3At(positions, 3 * indices[slot + 1]), a);
    const second = subtract(vec3At(positions, 3 * indices[slot + 2]), a);
    const across = cross(ray.direction, second);
    const offset = subtract(ray.origin, a);
    const u = dot(offset, across) / dot(first, across);
    if (!(u >= -SLACK && u <= 1 + SLACK)) continue;
    const turned = cross(offset, first);
    const v = dot(ray.direction, turned) / dot(first, across);
    const distance = dot(second, turned) / dot(first, across);
    if (!(
      v >= -SLACK &&
      u + v <= 1 + SLACK &&
      distance >= 0 &&
      distance <= (nearest?.distance ?? ray.length)
    ))
      continue;
    const [corners, weights]: Vec3[] = [vec3At(indices, slot), [1 - u - v, u, v]];
    const [s, t] = blend(
      corners.map((corner): Vec3 => [uvs[2 * corner], uvs[2 * corner + 1], 0]),
      weights,
    );
    const normal = blend(
      corners.map((corner) => vec3At(normals, 3 * corner)),
      weights,
    );
    nearest = { distance, normal, faceNormal: cross(first, second), uv: [s, t] };
  }
  return nearest;
}

/** The patches whose padded boxes the ray enters, nearest first. */
function patchesAlong({ mesh, settings, view }: Job, ray: Ray): { patch: number; entry: number }[] {
  const { controls, patches } = mesh;
  const padding = surfacePadding(settings, view.space, mesh.maxBend);
  const found: { patch: number; entry: number }[] = [];
  for (let patch = 0; patch < mesh.patchCount; patch++) {
    const bend = view.bendShare && view.bendShare * longestEdge(cornersOf(mesh, patch));
    let entry = 0;
    let exit = ray.length;
    for (let axis = 0; axis < 3 && entry <= exit; axis++) {
      const a = controls[CONTROL.stride * patches[4 * patch] + axis];
      const b = controls[CONTROL.stride * patches[4 * patch + 1] + axis];
      const c = controls[CONTROL.stride * patches[4 * patch + 2] + axis];
      const reach =
        padding +
        bend +
        Math.abs(view.stampLift[axis]) +
        SLACK * (Math.abs(a) + Math.abs(b) + Math.abs(c)) +
        1e-30;
      const near = (Math.min(a, b, c) - reach - ray.origin[axis]) / ray.direction[axis];
      const far = (Math.max(a, b, c) + reach - ray.origin[axis]) / ray.direction[axis];
      entry = Math.max(entry, Math.min(near, far));
      exit = Math.min(exit, Math.max(near, far));
    }
    if (entry <= exit) found.push({ patch, entry });
  }
  return found.sort((a, b) => a.entry - b.entry);
}

function cutsOf(job: Job, patch: number, level: number): Cuts {
  const { mesh, settings } = job;
  const factors = requestOf(job, patch).map((own, k) => {
    const owner = mesh.owners[SITES_PER_PATCH * patch + 3 + k];
    return toFixedPoint(
      k === 3 ? own : requestOf(job, Math.floor(owner / SITES_PER_PATCH))[owner % 3],
      settings.maxFactor,
    );
  });
  return cutPatch(factors, settings.partitioning, level);
}

/** The owners of its seams come along as dropped patches, which give their positions and no triangles. */
function tessellatePatch(job: Job, patch: number, level: number): Result {
  const { owners, sources, patches } = job.mesh;
  const [members, seams, emitted] = [[patch], [] as number[], [0, 1, 2, 3, 4, 5]];
  const startOf = (edge: number): number => owners[edge - (edge % SITES_PER_PATCH) + ((edge + 1) % 3)];
  for (let k = 0; k < SITES_PER_PATCH; k++) {
    const site = SITES_PER_PATCH * patch + k;
    if (owners[site] === sources[site] >> 1) continue;
    const owner = SITES_PER_PATCH * members.length + (owners[site] % SITES_PER_PATCH);
    members.push(Math.floor(owners[site] / SITES_PER_PATCH));
    emitted.push(owner);
    seams.push(
      k,
      (owner << SEAM.flagBits) | (k >= 3 && startOf(site) !== startOf(owners[site]) ? SEAM.reversed : 0),
    );
  }
  const cuts = members.map((member) => cutsOf(job, member, level));
  const sites = new Uint32Array(SITES_PER_PATCH * members.length);
  const mesh = {
    ...job.mesh,
    patchCount: members.length,
    patches: Uint32Array.from(members.flatMap((member) => [...patches.subarray(4 * member, 4 * member + 4)])),
    sources: sites.map((_, site) => 2 * site),
    seams: Uint32Array.from(seams),
    groupStarts: undefined,
  };
  return emit(
    { ...job, mesh },
    {
      cuts: (member) => cuts[member],
      dropped: Uint8Array.from(members, (_, member) => Number(member > 0)),
      emits: Uint8Array.from(sites, (_, site) => Number(emitted.includes(site))),
      triangles: triangleCount(cuts[0]),
    },
  );
}

/** `level` is how far the budget has lowered the factors. Culling plays no part. */
export function raycast(job: Job, level: number, ray: Ray): (Hit & { patch: number }) | undefined {
  let nearest: (Hit & { patch: number }) | undefined;
  for (const { patch, entry } of patchesAlong(job, ray)) {
    if (nearest && entry > nearest.distance) break;
    const hit = hitMesh(tessellatePatch(job, patch, level), {
      ...ray,
      length: nearest?.distance ?? ray.length,
    });
    if (hit) nearest = { ...hit, patch };
  }
  return nearest;
}
