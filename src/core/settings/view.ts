import { checkFiniteArray, checkNumber, refuse, warnOfUnknownKeys } from '../checks.ts';
import { posedBounds, resolvePose } from '../mesh/pose.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { Bounds, Density, Stamp, View } from '../types.ts';
import { add, cross, dot, identity, multiply, scale, subtract, vec3At, type Vec3 } from '../vector.ts';
import { centerOf, densityModes, isInPixels } from './density-modes.ts';
import { displacementSpace, type DisplacementSpace } from './displacement-space.ts';
import { reliefOf } from './facing.ts';
import { partsOf } from './groups.ts';
import { bendShare, displacementBounds, displacementPadding, reachOf, surfacePadding } from './padding.ts';
import { inWorldUnits, needsCamera, type ResolvedDisplacement, type ResolvedSettings } from './resolve.ts';

/** A view's camera, with what every mesh that it sees needs of it. */
export interface ResolvedCamera extends Required<Pick<View, 'view' | 'projection' | 'viewportHeight'>> {
  position: Vec3;
  clipFromWorld: number[];
  orthographic: boolean;
}

/** A view whose values are known to be valid. Many meshes can share its camera. */
export interface MeshView extends Pick<View, 'shared' | 'time' | 'pose'> {
  world: ArrayLike<number>;
  camera?: ResolvedCamera;
}

export const plainView = ({ world, camera, shared, time, pose }: MeshView): View => ({
  world,
  view: camera?.view,
  projection: camera?.projection,
  viewportHeight: camera?.viewportHeight,
  shared,
  time,
  pose,
});

/** What densities and culling need of a view. */
export interface ResolvedView {
  /**
   * World space, moved so that the point density is measured from (the camera, or the local centre) is the
   * origin. Subtracting in doubles keeps a scene far from its own origin exact.
   */
  focusFromObject: number[];
  /** The four side planes in object space, padded. A point is outside where dot(xyz, point) + w < 0. */
  planes: number[];
  /** Where the back is coarsened, the camera in object space, and then `relief`. Otherwise zeros. */
  eyeAndRelief: number[];
  /** Under `coarsenBack`, the height from the surface's lowest offset to its highest. */
  relief: number;
  /** How many times the density's length in pixels goes into a length of 1 at distance 1. */
  edgeScale: number;
  orthographic: boolean;
  /** The stamp's U and V at an object point are dot(xyz, point) + w. */
  stampU: number[];
  stampV: number[];
  /** How a stamp of 1 moves a point, in object space. */
  stampLift: Vec3;
  space: DisplacementSpace;
  /** This and the next two are only read by hooks. */
  worldFromObject: ArrayLike<number>;
  cameraPosition: Vec3;
  time: number;
  /** Over this height above `flatBelow`, the displacement fades in. */
  baseFade: number;
  /** Deformed, a patch can bend by any share of its longest edge up to this, which pads it further for culling. */
  bendShare: number;
  /** The part of the planes' padding that is for smoothing and the map, and the map's alone. */
  shapePadding: number;
  displacementPadding: number;
  /** All of the planes' padding, but for the stamp's. */
  planePadding: number;
  /** In the view of one part: how far the parts that hold its borders move them. */
  borderReach?: number;
  instances: number;
  pose?: Float32Array<ArrayBuffer>;
}

/** The direction that a matrix turns into `direction`, unless the matrix flattens space. */
function untransformed(matrix: ArrayLike<number>, direction: Vec3): Vec3 | undefined {
  const [x, y, z] = [0, 4, 8].map((offset) => vec3At(matrix, offset));
  const determinant = dot(x, cross(y, z));
  const rows = [cross(y, z), cross(z, x), cross(x, y)];
  return determinant === 0 ? undefined : (rows.map((row) => dot(row, direction) / determinant) as Vec3);
}

export function resolveCamera(
  view: ArrayLike<number>,
  projection: ArrayLike<number>,
  viewportHeight: number,
): ResolvedCamera {
  const position =
    untransformed(view, scale(vec3At(view, 12), -1)) ??
    refuse('view.view', 'cannot be inverted', "Pass the camera's view matrix");
  const clipFromWorld = multiply(projection, view);
  return { view, projection, viewportHeight, position, clipFromWorld, orthographic: projection[11] === 0 };
}

/** How many times a density's length in pixels goes into a length of 1 at distance 1. */
export function edgeScaleOf(density: Density, { projection, viewportHeight }: ResolvedCamera): number {
  const pixels = densityModes[density.mode].pixels?.(density);
  if (pixels === undefined) return 0;
  const lens = density.mode === 'edge' && density.ignoreLens ? 1 : Math.abs(projection[5]) / 2;
  return (viewportHeight * lens) / pixels;
}

const stampLift = (world: ArrayLike<number>, stamp?: Stamp): Vec3 =>
  (stamp && untransformed(world, [0, stamp.height, 0])) ?? [0, 0, 0];

function stampCoordinate(world: ArrayLike<number>, stamp: Stamp | undefined, axis: 0 | 1): number[] {
  if (!stamp) return [0, 0, 0, 0];
  const row = [0, 4, 8, 12].map((column) => world[column + 2 * axis]);
  return row.with(3, row[3] - stamp.min[axis]).map((value) => value / (stamp.max[axis] - stamp.min[axis]));
}

/** A box in object space that holds the surface, from any camera. */
export function surfaceBounds(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  { world = identity, pose }: View = {},
): Bounds {
  const space = displacementSpace(world, inWorldUnits(settings));
  const padding = surfacePadding(mesh, settings, space, mesh.deformation ? mesh.longestEdge : mesh.maxBend);
  const { min, max } = posedBounds(mesh, pose);
  const moved = displacementBounds(mesh, settings, space);
  const rest = padding - displacementPadding(settings, space);
  const reach = stampLift(world, settings.stamp).map((lift) => rest + Math.abs(lift)) as Vec3;
  return { min: subtract(add(min, moved.min), reach), max: add(add(max, moved.max), reach) };
}

/** Writes the view's four side planes in object space, with normals of length 1 that point inward. */
export function writeSidePlanes(
  planes: number[],
  { clipFromWorld: clip }: ResolvedCamera,
  world: ArrayLike<number>,
): void {
  for (let at = 0; at < 16; at += 4) {
    const row = at >> 3;
    const sign = at & 4 ? -1 : 1;
    const x = clip[3] + sign * clip[row];
    const y = clip[7] + sign * clip[4 + row];
    const z = clip[11] + sign * clip[8 + row];
    const w = clip[15] + sign * clip[12 + row];
    for (let k = 0; k < 4; k++)
      planes[at + k] = x * world[4 * k] + y * world[4 * k + 1] + z * world[4 * k + 2] + w * world[4 * k + 3];
    const size = Math.sqrt(planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2) || 1;
    for (let k = 0; k < 4; k++) planes[at + k] /= size;
  }
}

const origin: Vec3 = [0, 0, 0];

/** Whether a new world matrix takes a whole `resolveView`, and not only `moveView`. */
export const isShapedByWorld = (settings: ResolvedSettings): boolean =>
  settings.stamp !== undefined || inWorldUnits(settings) !== undefined;

/** Follows a moved mesh or camera. It runs for every mesh of a scene in every frame, so only `coarsenBack` allocates. */
export function moveView(
  into: ResolvedView,
  { density, cull }: ResolvedSettings,
  { world, camera, shared }: MeshView,
): void {
  const { focusFromObject, planes, eyeAndRelief, stampLift: lift } = into;
  const focus = centerOf(density) ?? camera?.position ?? origin;
  for (let k = 0; k < 16; k++) focusFromObject[k] = world[k];
  for (let axis = 0; axis < 3; axis++) focusFromObject[12 + axis] -= focus[axis];
  into.worldFromObject = world;
  const { inUnits } = densityModes[density.mode];
  if (inUnits) {
    // As an orthographic camera in object space would see it, with pixels of that length.
    for (let k = 0; k < 16; k++) focusFromObject[k] = identity[k];
    into.orthographic = true;
    into.edgeScale = 1 / inUnits.length(density);
  } else if (camera) {
    into.orthographic = camera.orthographic;
    into.edgeScale = edgeScaleOf(density, camera);
  }
  if (!camera) return;
  into.cameraPosition = camera.position;
  eyeAndRelief.fill(0);
  if (cull === 'none' || shared) return void planes.fill(0);
  if (into.relief > 0 && !camera.orthographic) {
    const eye = untransformed(world, subtract(camera.position, vec3At(world, 12)));
    if (eye) eyeAndRelief.splice(0, 4, ...eye, into.relief);
  }
  writeSidePlanes(planes, camera, world);
  for (let at = 0; at < 16; at += 4) {
    const lifted = planes[at] * lift[0] + planes[at + 1] * lift[1] + planes[at + 2] * lift[2];
    planes[at + 3] += into.planePadding + Math.abs(lifted);
  }
}

function cameraMatrix(
  view: View,
  name: 'view' | 'projection',
  settings: ResolvedSettings,
): ArrayLike<number> {
  const matrix = view[name];
  if (!matrix) {
    const user = settings.hooks?.program.usesCamera
      ? 'a hook'
      : settings.cull === 'none'
        ? `${settings.density.mode} density`
        : 'culling';
    refuse(
      `view.${name}`,
      `is missing, and ${user} needs it`,
      'Pass a view: { view, projection, viewportHeight }',
    );
  }
  checkFiniteArray(`view.${name}`, matrix, 16);
  return matrix;
}

function checkedCamera(view: View, settings: ResolvedSettings): ResolvedCamera {
  const matrices = [
    cameraMatrix(view, 'view', settings),
    cameraMatrix(view, 'projection', settings),
  ] as const;
  const height = isInPixels(settings.density)
    ? checkNumber('view.viewportHeight', view.viewportHeight, { min: 1, max: 1e18 })
    : 1;
  return resolveCamera(...matrices, height);
}

const baseFadeOf = (padding: number): number => Math.max(2 * padding, 1e-18);

type PartView = Pick<ResolvedView, 'space' | 'displacementPadding' | 'baseFade' | 'borderReach'> & {
  displacement?: ResolvedDisplacement;
};

/** What each part of the mesh has in place of the view's own. */
export function partViews(settings: ResolvedSettings, view: ResolvedView): PartView[] {
  let lower = 0;
  return partsOf(settings).map((displacement) => {
    const [borderReach, padding] = [lower, reachOf(displacement, view.space)];
    lower = Math.max(lower, padding);
    const space = displacementSpace(view.worldFromObject, displacement);
    return { displacement, space, displacementPadding: padding, baseFade: baseFadeOf(padding), borderReach };
  });
}

const viewKeys = ['world', 'view', 'projection', 'viewportHeight', 'time', 'pose', 'instances', 'shared'];

export function resolveView(
  view: View | undefined,
  settings: ResolvedSettings,
  mesh: PreparedMesh,
): ResolvedView {
  const { stamp } = settings;
  warnOfUnknownKeys('view.', view, viewKeys);
  warnOfUnknownKeys('view.pose.', view?.pose, ['joints', 'morphWeights']);
  const worldFromObject = view?.world ?? identity;
  checkFiniteArray('view.world', worldFromObject, 16);
  const space = displacementSpace(worldFromObject, inWorldUnits(settings));
  const resolved: ResolvedView = {
    space,
    bendShare: mesh.deformation ? bendShare(mesh, settings) : 0,
    shapePadding: bendShare(mesh, settings) * mesh.maxBend + displacementPadding(settings, space),
    displacementPadding: displacementPadding(settings, space),
    planePadding: surfacePadding(mesh, settings, space),
    instances: checkNumber('view.instances', view?.instances ?? 1, { min: 0, max: 2 ** 32 - 1 }),
    pose: mesh.deformation && resolvePose(mesh.deformation, view?.pose),
    worldFromObject,
    cameraPosition: [0, 0, 0],
    time: checkNumber('view.time', view?.time ?? 0, { min: -1e18, max: 1e18 }),
    baseFade: baseFadeOf(displacementPadding(settings, space)),
    focusFromObject: Array.from(worldFromObject),
    planes: new Array<number>(16).fill(0),
    eyeAndRelief: [0, 0, 0, 0],
    relief: 0,
    edgeScale: 0,
    orthographic: false,
    stampU: stampCoordinate(worldFromObject, stamp, 0),
    stampV: stampCoordinate(worldFromObject, stamp, 1),
    stampLift: stampLift(worldFromObject, stamp),
  };
  if (settings.coarsenBack) {
    const { displacementPadding: mapReach, planePadding, stampLift: lift } = resolved;
    resolved.relief = reliefOf(settings, mapReach, planePadding - mapReach + Math.hypot(...lift));
  }
  const camera = needsCamera(settings) ? checkedCamera(view ?? {}, settings) : undefined;
  moveView(resolved, settings, { world: worldFromObject, camera, shared: view?.shared });
  return resolved;
}
