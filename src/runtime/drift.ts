/**
 * Bisection takes many passes however small the mesh, and a world of tiles has many meshes. Most are far away, where a step
 * of the camera changes next to nothing, so those keep their triangles until the steps add up.
 */
import { bisectionOf } from '../core/bisection/choice.ts';
import type { PreparedMesh } from '../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../core/settings/resolve.ts';
import { surfaceBounds, writeSidePlanes, type MeshView, type ResolvedCamera } from '../core/settings/view.ts';
import type { Bounds } from '../core/types.ts';
import { length, subtract, transformPoint, vec3At, type Vec3 } from '../core/vector.ts';

/** How far the camera may move, as a share of its distance. The error grows by as much, and a new vertex lags by 2%. */
const DRIFT = 0.005;

const planes = new Array<number>(16).fill(0);

/** 1 where a box in object space is all in view, -1 where it is all beyond one side, and otherwise 0. */
function placeInView({ min, max }: Bounds, camera: ResolvedCamera, world: ArrayLike<number>): number {
  writeSidePlanes(planes, camera, world);
  let place = 1;
  for (let at = 0; at < 16; at += 4) {
    let [nearest, farthest] = [planes[at + 3], planes[at + 3]];
    for (let axis = 0; axis < 3; axis++) {
      nearest += Math.min(planes[at + axis] * min[axis], planes[at + axis] * max[axis]);
      farthest += Math.max(planes[at + axis] * min[axis], planes[at + axis] * max[axis]);
    }
    if (farthest < 0) return -1;
    if (nearest < 0) place = 0;
  }
  return place;
}

/** For a surface made for `view`: whether another camera would make much the same. Nothing, where none would. */
export function driftTestFor(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  { world, camera: from, pose }: MeshView,
): ((to: ResolvedCamera) => boolean) | undefined {
  if (!from || !bisectionOf(settings, mesh.patchCount) || settings.hooks?.program.usesCamera)
    return undefined;
  const box = surfaceBounds(mesh, settings, { world, pose });
  const center = transformPoint(world, box.min.map((low, axis) => (low + box.max[axis]) / 2) as Vec3);
  const gaps = center.map((middle, axis) => {
    const row = [0, 4, 8].map((column) => world[column + axis]);
    const half = row.reduce((sum, value, k) => sum + (Math.abs(value) * (box.max[k] - box.min[k])) / 2, 0);
    return Math.max(Math.abs(from.position[axis] - middle) - half, 0);
  });
  const reach = DRIFT * length(vec3At(gaps, 0));
  const place = settings.cull === 'none' ? undefined : placeInView(box, from, world);
  // At the side of the view, a coarsened mesh may lag as far as elsewhere. A dropped one would leave a gap.
  const looksAlike = ({ view }: ResolvedCamera): boolean =>
    settings.cull === 'coarsen' &&
    [0, 2, 4, 6, 8, 10].every((k) => Math.abs(view[k] - from.view[k]) <= DRIFT);
  return (to) =>
    (place !== 0 || looksAlike(to)) &&
    to.viewportHeight === from.viewportHeight &&
    [0, 5, 8, 9, 11, 12, 13].every((k) => to.projection[k] === from.projection[k]) &&
    length(subtract(to.position, from.position)) <= reach &&
    (place === undefined || place === placeInView(box, to, world));
}
