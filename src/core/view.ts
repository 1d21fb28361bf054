import { checkFiniteArray, checkNumber, refuse } from './checks.ts';
import { needsCamera, type ResolvedSettings } from './settings.ts';
import type { View } from './types.ts';
import { cross, dot, length, multiply, scale, vec3At, type Vec3 } from './vector.ts';

/** What densities and culling need of a view. */
export interface ResolvedView {
  /**
   * World space, moved so that the point density is measured from (the camera, or the local centre) is the
   * origin. Subtracting in doubles keeps a scene far from its own origin exact.
   */
  focusFromObject: number[];
  /** The four side planes in object space, padded. A point is outside where dot(xyz, point) + w < 0. */
  planes: number[];
  /** Edge density: the factor of an edge of length 1 at distance 1. */
  edgeScale: number;
  orthographic: boolean;
}

const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function cameraPosition(viewFromWorld: ArrayLike<number>): Vec3 {
  const [x, y, z, translation] = [0, 4, 8, 12].map((offset) => vec3At(viewFromWorld, offset));
  const determinant = dot(x, cross(y, z));
  if (determinant === 0) refuse('view.view', 'cannot be inverted', "Pass the camera's view matrix");
  const rows = [cross(y, z), cross(z, x), cross(x, y)];
  return scale(rows.map((row) => dot(row, translation)) as Vec3, -1 / determinant);
}

function sidePlanes(clipFromObject: number[], padding: number): number[] {
  return [0, 1].flatMap((row) =>
    [1, -1].flatMap((sign) => {
      const plane = [0, 4, 8, 12].map(
        (column) => clipFromObject[column + 3] + sign * clipFromObject[column + row],
      );
      const size = length(vec3At(plane, 0)) || 1;
      return [plane[0] / size, plane[1] / size, plane[2] / size, plane[3] / size + padding];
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
    const user = settings.cull === 'none' ? `${settings.density.mode} density` : 'culling';
    refuse(
      `view.${name}`,
      `is missing, and ${user} needs it`,
      'Pass a view: { view, projection, viewportHeight }',
    );
  }
  checkFiniteArray(`view.${name}`, matrix, 16);
  return matrix;
}

export function resolveView(
  view: View | undefined,
  settings: ResolvedSettings,
  padding: number,
): ResolvedView {
  const { density } = settings;
  const worldFromObject = view?.world ?? identity;
  checkFiniteArray('view.world', worldFromObject, 16);
  const resolved: ResolvedView = {
    focusFromObject: Array.from(worldFromObject),
    planes: new Array<number>(16).fill(0),
    edgeScale: 0,
    orthographic: false,
  };
  let focus: Vec3 = [0, 0, 0];

  if (needsCamera(settings)) {
    const viewFromWorld = cameraMatrix(view ?? {}, 'view', settings);
    const clipFromView = cameraMatrix(view ?? {}, 'projection', settings);
    focus = cameraPosition(viewFromWorld);
    resolved.orthographic = clipFromView[11] === 0;
    if (settings.cull !== 'none') {
      resolved.planes = sidePlanes(multiply(clipFromView, multiply(viewFromWorld, worldFromObject)), padding);
    }
    if (density.mode === 'edge') {
      const height = checkNumber('view.viewportHeight', view?.viewportHeight, { min: 1, max: 1e18 });
      resolved.edgeScale =
        (height * (density.ignoreLens ? 1 : Math.abs(clipFromView[5]) / 2)) / density.pixels;
    }
  }
  if (density.mode === 'local') focus = density.center;
  focus.forEach((coordinate, axis) => (resolved.focusFromObject[12 + axis] -= coordinate));
  return resolved;
}
