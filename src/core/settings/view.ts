import { checkFiniteArray, checkNumber, refuse, warnOfUnknownKeys } from '../checks.ts';
import { posedBounds, resolvePose } from '../mesh/pose.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { Bounds, Stamp, View } from '../types.ts';
import {
  add,
  cross,
  dot,
  identity,
  length,
  multiply,
  scale,
  subtract,
  vec3At,
  type Vec3,
} from '../vector.ts';
import { displacementSpace, type DisplacementSpace } from './displacement-space.ts';
import { bendShare, displacementPadding, surfacePadding } from './padding.ts';
import { needsCamera, type ResolvedSettings } from './resolve.ts';

/** What densities and culling need of a view. */
export interface ResolvedView {
  /**
   * World space, moved so that the point density is measured from (the camera, or the local centre) is the
   * origin. Subtracting in doubles keeps a scene far from its own origin exact.
   */
  focusFromObject: number[];
  /** The four side planes in object space, padded. A point is outside where dot(xyz, point) + w < 0. */
  planes: number[];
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

function cameraPosition(viewFromWorld: ArrayLike<number>): Vec3 {
  return (
    untransformed(viewFromWorld, scale(vec3At(viewFromWorld, 12), -1)) ??
    refuse('view.view', 'cannot be inverted', "Pass the camera's view matrix")
  );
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
  const padding = surfacePadding(
    mesh,
    settings,
    displacementSpace(world, settings.displacement),
    mesh.deformation?.longestEdge ?? mesh.maxBend,
  );
  const { min, max } = posedBounds(mesh, pose);
  const reach = stampLift(world, settings.stamp).map((lift) => padding + Math.abs(lift)) as Vec3;
  return { min: subtract(min, reach), max: add(max, reach) };
}

function sidePlanes(clipFromObject: number[], padding: number, lift: Vec3): number[] {
  return [0, 1].flatMap((row) =>
    [1, -1].flatMap((sign) => {
      const plane = [0, 4, 8, 12].map(
        (column) => clipFromObject[column + 3] + sign * clipFromObject[column + row],
      );
      const size = length(vec3At(plane, 0)) || 1;
      const normal = scale(vec3At(plane, 0), 1 / size);
      return [...normal, plane[3] / size + padding + Math.abs(dot(normal, lift))];
    }),
  );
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

const viewKeys = ['world', 'view', 'projection', 'viewportHeight', 'time', 'pose', 'instances', 'shared'];

export function resolveView(
  view: View | undefined,
  settings: ResolvedSettings,
  mesh: PreparedMesh,
): ResolvedView {
  const { density, stamp } = settings;
  warnOfUnknownKeys('view.', view, viewKeys);
  warnOfUnknownKeys('view.pose.', view?.pose, ['joints', 'morphWeights']);
  const worldFromObject = view?.world ?? identity;
  checkFiniteArray('view.world', worldFromObject, 16);
  const space = displacementSpace(worldFromObject, settings.displacement);
  const resolved: ResolvedView = {
    space,
    bendShare: mesh.deformation ? bendShare(mesh, settings) : 0,
    shapePadding: bendShare(mesh, settings) * mesh.maxBend + displacementPadding(settings, space),
    displacementPadding: displacementPadding(settings, space),
    instances: checkNumber('view.instances', view?.instances ?? 1, { min: 0, max: 2 ** 32 - 1 }),
    pose: mesh.deformation && resolvePose(mesh.deformation, view?.pose),
    worldFromObject,
    cameraPosition: [0, 0, 0],
    time: checkNumber('view.time', view?.time ?? 0, { min: -1e18, max: 1e18 }),
    baseFade: Math.max(2 * displacementPadding(settings, space), 1e-18),
    focusFromObject: Array.from(worldFromObject),
    planes: new Array<number>(16).fill(0),
    edgeScale: 0,
    orthographic: false,
    stampU: stampCoordinate(worldFromObject, stamp, 0),
    stampV: stampCoordinate(worldFromObject, stamp, 1),
    stampLift: stampLift(worldFromObject, stamp),
  };
  let focus: Vec3 = [0, 0, 0];

  if (needsCamera(settings)) {
    const viewFromWorld = cameraMatrix(view ?? {}, 'view', settings);
    const clipFromView = cameraMatrix(view ?? {}, 'projection', settings);
    focus = resolved.cameraPosition = cameraPosition(viewFromWorld);
    resolved.orthographic = clipFromView[11] === 0;
    if (settings.cull !== 'none' && !view?.shared) {
      const clipFromObject = multiply(clipFromView, multiply(viewFromWorld, worldFromObject));
      resolved.planes = sidePlanes(clipFromObject, surfacePadding(mesh, settings, space), resolved.stampLift);
    }
    if (density.mode === 'edge' || density.mode === 'adaptive') {
      const height = checkNumber('view.viewportHeight', view?.viewportHeight, { min: 1, max: 1e18 });
      const lens = density.mode === 'edge' && density.ignoreLens ? 1 : Math.abs(clipFromView[5]) / 2;
      resolved.edgeScale = (height * lens) / (density.mode === 'edge' ? density.pixels : density.errorPixels);
    }
  }
  if (density.mode === 'local') focus = density.center;
  focus.forEach((coordinate, axis) => (resolved.focusFromObject[12 + axis] -= coordinate));
  return resolved;
}
