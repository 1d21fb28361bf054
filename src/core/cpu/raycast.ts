/** Finds where a ray meets the generated surface, by tessellating only the patches that it comes near. */
import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { KIND, kindOf, partnerOf } from '../mesh/quads.ts';
import { LINK, siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { surfacePadding } from '../settings/padding.ts';
import { inPieces } from '../settings/resolve.ts';
import type { Result } from '../types.ts';
import { addScaled, blend, cross, dot, length, scale, subtract, vec3At, type Vec3 } from '../vector.ts';
import { extraReach } from './density.ts';
import { cornersOf, type Job } from './job.ts';
import { planPatches } from './plan.ts';
import { wholePieces } from './requests.ts';
import { distanceToTriangle, type Shape } from './shape.ts';
import type { Excerpt } from './split.ts';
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
function patchesAlong(job: Job, ray: Ray): { patch: number; entry: number }[] {
  const { mesh, settings, view } = job;
  const { controls, patches } = mesh;
  const padding = surfacePadding(mesh, settings, view.space);
  const found: { patch: number; entry: number }[] = [];
  for (let patch = 0; patch < mesh.patchCount; patch++) {
    const bend = extraReach(job, patch);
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

/** A patch, or both halves of its quad. */
function faceOf({ patches }: PreparedMesh, patch: number): number[] {
  const kind = kindOf(patches, patch);
  return kind === KIND.triangle ? [patch] : [patch, partnerOf(patch, kind)].sort((a, b) => a - b);
}

function passesNear({ origin, direction }: Ray, { lifted, radius }: Shape, padding: number): boolean {
  const along = scale(direction, 1 / length(direction));
  const seen = lifted.map((corner) =>
    addScaled(subtract(corner, origin), along, -dot(subtract(corner, origin), along)),
  );
  return distanceToTriangle(seen) <= radius + padding + SLACK * length(subtract(lifted[0], origin));
}

/** The owners of its sites come along as dropped patches, which give their positions and no triangles. */
function tessellateFace(job: Job, face: number[], level: number, ray: Ray, along: number[]): Result {
  const { mesh, settings, view } = job;
  const linksOf = (patch: number): number[] => [
    ...mesh.owners.subarray(SITES_PER_PATCH * patch, SITES_PER_PATCH * (patch + 1)),
  ];
  const patchOf = (link: number): number => Math.floor(siteOf(link) / SITES_PER_PATCH);
  // Where patches are split, both sides of an edge decide how it is cut.
  const sites = face.flatMap(linksOf).map(siteOf);
  const overlaps = (patch: number): boolean => linksOf(patch).some((link) => sites.includes(siteOf(link)));
  const voters = [
    ...face,
    ...(inPieces(settings) ? along.filter(overlaps) : []).flatMap((patch) => faceOf(mesh, patch)),
  ];
  const members = [
    ...new Set([...voters, ...voters.flatMap(linksOf).flatMap((link) => faceOf(mesh, patchOf(link)))]),
  ];
  const owners = Uint32Array.from(members.flatMap(linksOf), (link, site) => {
    const moved = SITES_PER_PATCH * (members.indexOf(patchOf(link)) - patchOf(link));
    return members.includes(patchOf(link)) ? link + (moved << LINK.flagBits) : site << LINK.flagBits;
  });
  const padding = surfacePadding(mesh, settings, view.space) - view.shapePadding + length(view.stampLift);
  const excerpt: Excerpt = {
    patches: {
      count: members.length,
      pieces: wholePieces(members),
      owners,
      sources: owners.map((_, site) => 2 * site),
    },
    level,
    drawn: face,
    matters: (patch, piece) => voters.includes(patch) && (!piece || passesNear(ray, piece, padding)),
  };
  const unculled: Job = {
    ...job,
    mesh: { ...mesh, groupStarts: undefined },
    settings: { ...settings, cull: 'drop' },
    view: { ...view, planes: [] },
  };
  return emit(unculled, planPatches(unculled, excerpt));
}

/** A quad's pattern has no halves, so a point belongs to the one that it is nearer to. */
function patchNearest(mesh: PreparedMesh, face: number[], point: Vec3): number {
  const away = face.map((patch) =>
    distanceToTriangle(cornersOf(mesh, patch).map((corner) => subtract(corner, point))),
  );
  return face[Number(away[1] < away[0])];
}

/** `level` is how far the budget has lowered the factors. Culling plays no part. */
export function raycast(job: Job, level: number, ray: Ray): (Hit & { patch: number }) | undefined {
  let nearest: (Hit & { patch: number }) | undefined;
  const entered = patchesAlong(job, ray);
  const along = entered.map(({ patch }) => patch);
  for (const { patch, entry } of entered) {
    if (nearest && entry > nearest.distance) break;
    const face = faceOf(job.mesh, patch);
    const hit = hitMesh(tessellateFace(job, face, level, ray, along), {
      ...ray,
      length: nearest?.distance ?? ray.length,
    });
    if (hit)
      nearest = {
        ...hit,
        patch: patchNearest(job.mesh, face, addScaled(ray.origin, ray.direction, hit.distance)),
      };
  }
  return nearest;
}
