/** Finds where a ray meets the surface as it is drawn, by tessellating only the patches that it comes near. */
import type { PreparedMesh } from '../mesh/prepare.ts';
import { KIND, kindOf, partnerOf } from '../mesh/quads.ts';
import { LINK, siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { partsOf } from '../settings/groups.ts';
import { surfacePadding } from '../settings/padding.ts';
import { inPieces } from '../settings/resolve.ts';
import type { Result } from '../types.ts';
import { add, addScaled, blend, cross, dot, length, scale, subtract, vec3At, type Vec3 } from '../vector.ts';
import { cornersOf, hullOf, type Job } from './job.ts';
import { planPatches } from './plan.ts';
import { emptyBox, enclose, RaySearch, type Ray } from './query/boxes.ts';
import { PatchTree } from './query/patch-tree.ts';
import { movesOf, type TrueSurface } from './query/true-surface.ts';
import { wholePieces } from './requests.ts';
import { distanceToTriangle, type Shape } from './shape.ts';
import type { Excerpt } from './split.ts';
import { emit } from './emit.ts';

export interface Hit {
  distance: number;
  normal: Vec3;
  /** The triangle's own, by its winding, and of any length. */
  faceNormal: Vec3;
  uv: [number, number];
}

// A ray through a shared edge must not slip between two triangles.
const SLACK = 1e-6;
/** The most triangles that are kept for later rays, and how many the arrays of one face count as. */
const [KEPT_TRIANGLES, FACE_OVERHEAD] = [300_000, 30];

/** For each vertex, four bits that say which sides of two planes through the ray it is clearly on. */
function sidesOf(positions: Float32Array, { origin, direction }: Ray): Uint8Array {
  const unit = (vector: Vec3): Vec3 => scale(vector, 1 / length(vector));
  const right = unit(
    cross(direction, Math.abs(direction[0]) > Math.abs(direction[1]) ? [0, 1, 0] : [1, 0, 0]),
  );
  const up = unit(cross(direction, right));
  const sides = new Uint8Array(positions.length / 3);
  for (let vertex = 0; vertex < sides.length; vertex++) {
    const x = positions[3 * vertex] - origin[0];
    const y = positions[3 * vertex + 1] - origin[1];
    const z = positions[3 * vertex + 2] - origin[2];
    const slack = 10 * SLACK * (Math.abs(x) + Math.abs(y) + Math.abs(z));
    const s = x * right[0] + y * right[1] + z * right[2];
    const t = x * up[0] + y * up[1] + z * up[2];
    sides[vertex] = (s > slack ? 1 : s < -slack ? 2 : 0) | (t > slack ? 4 : t < -slack ? 8 : 0);
  }
  return sides;
}

/** Möller and Trumbore's test, against every triangle that does not lie to one side of the ray. */
export function hitMesh({ positions, normals, uvs, indices }: Result, ray: Ray): Hit | undefined {
  let nearest: Hit | undefined;
  const sides = sidesOf(positions, ray);
  for (let slot = 0; slot < indices.length; slot += 3) {
    if (sides[indices[slot]] & sides[indices[slot + 1]] & sides[indices[slot + 2]]) continue;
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

/** A patch, or both halves of its quad. */
function faceOf({ patches }: PreparedMesh, patch: number): number[] {
  const kind = kindOf(patches, patch);
  return kind === KIND.triangle ? [patch] : [patch, partnerOf(patch, kind)].sort((a, b) => a - b);
}

function passesNear(
  { origin, direction }: Ray,
  { lifted, radius }: Pick<Shape, 'lifted' | 'radius'>,
  padding: number,
): boolean {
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

/** Where rays meet the triangles of one job. `level` is how far the budget has lowered the factors. Culling plays no part. */
export class DrawnSurface {
  private readonly tree: PatchTree;
  /** The faces that rays have come near, by their first patch. A face that is split is cut only along one ray. */
  private readonly faces = new Map<number, Result>();
  private triangles = 0;

  constructor(
    private readonly job: Job,
    readonly level: number,
    private readonly surface: TrueSurface,
  ) {
    this.tree = new PatchTree(job.mesh, movesOf(job, Math.abs(job.settings.poke?.length ?? 0)));
  }

  raycast(ray: Ray): (Hit & { patch: number }) | undefined {
    const { mesh } = this.job;
    const search = new RaySearch(ray);
    const along: number[] = [];
    this.tree.search(search, (patch) => along.push(patch));
    let nearest: (Hit & { patch: number }) | undefined;
    for (const first of new Set(along.map((patch) => faceOf(mesh, patch)[0]))) {
      const face = faceOf(mesh, first);
      if (!this.mayMeet(face, search)) continue;
      const hit = hitMesh(this.trianglesOf(face, ray, along), { ...ray, length: search.limit });
      if (!hit) continue;
      search.limit = hit.distance;
      nearest = {
        ...hit,
        patch: patchNearest(mesh, face, addScaled(ray.origin, ray.direction, hit.distance)),
      };
    }
    return nearest;
  }

  /** Triangles stay in any box around the true surface, unless they are poked or read a blurred map. */
  private mayMeet(face: number[], search: RaySearch): boolean {
    const { mesh, settings } = this.job;
    const box = emptyBox();
    const isBlurred = partsOf(settings).some((displacement) => displacement?.prefilter);
    for (const patch of face) {
      const own = isBlurred || settings.poke ? undefined : this.surface.boxOf(patch);
      const points = own
        ? [vec3At(own, 0), vec3At(own, 3)]
        : hullOf(mesh, patch).flatMap((corner) =>
            [0, 3].map((at) => add(corner, vec3At(this.tree.moves, at))),
          );
      for (const point of points) enclose(box, point, 0);
    }
    return search.rank(box) <= search.limit;
  }

  private trianglesOf(face: number[], ray: Ray, along: number[]): Result {
    const { job, faces } = this;
    const known = faces.get(face[0]);
    if (known) return known;
    const result = tessellateFace(job, face, this.level, ray, along);
    if (inPieces(job.settings)) return result;
    this.triangles += result.indices.length / 3 + FACE_OVERHEAD;
    if (this.triangles > KEPT_TRIANGLES) {
      faces.clear();
      this.triangles = 0;
    }
    faces.set(face[0], result);
    return result;
  }
}
