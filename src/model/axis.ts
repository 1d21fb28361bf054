/**
 * Finds the axis of a round part. Every normal of a surface of revolution meets its axis (Pottmann and Randrup 1998),
 * so the best of a few likely directions is the one that the normals miss least.
 */
import { add, addScaled, cross, dot, length, scale, subtract, type Vec3 } from '../core/vector.ts';
import { areaVector, cornersOf, type Triangles } from './geometry.ts';

/** A line, and the part's radius around it. */
export interface Axis {
  origin: Vec3;
  /** Of unit length. */
  direction: Vec3;
  radius: number;
}

export const namedAxes = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] } satisfies Record<string, Vec3>;

interface Sample {
  point: Vec3;
  normal: Vec3;
  area: number;
}

const SAMPLED_TRIANGLES = 4000;
/** A later candidate must fit this much better, so that a ball or a cube keeps the vertical. */
const MARGIN = 0.8;
/** A normal that misses the axis by this sine counts half. So a handle does not pull the axis aside. */
const OUTLIER = 0.15;
const AXES: Vec3[] = [namedAxes.y, namedAxes.x, namedAxes.z];

/** The middles of triangles' edges, at which sums of squares are exact. Large triangles are never passed over. */
function samplesOf(meshes: Triangles[]): Sample[] {
  const eachTriangle = (visit: (corners: Vec3[], normal: Vec3, area: number) => void): void => {
    for (const mesh of meshes) {
      for (let triangle = 0; 3 * triangle < mesh.indices.length; triangle++) {
        const corners = cornersOf(mesh, triangle);
        const normal = areaVector(corners);
        visit(corners, normal, length(normal));
      }
    }
  };
  let [total, count, passed] = [0, 0, 0];
  eachTriangle((_corners, _normal, area) => ([total, count] = [total + area, count + 1]));
  const step = count > SAMPLED_TRIANGLES ? total / SAMPLED_TRIANGLES : 0;
  const samples: Sample[] = [];
  eachTriangle((corners, normal, area) => {
    if (area === 0 || (passed += area) < step) return;
    for (let k = 0; k < 3; k++) {
      const point = scale(add(corners[k], corners[(k + 1) % 3]), 0.5);
      samples.push({ point, normal: scale(normal, 1 / area), area: passed / total / 3 });
    }
    passed = 0;
  });
  return samples;
}

/** The eigenvectors of the vectors' covariance, by Jacobi's rotations. */
function principalAxes(samples: Sample[], vectorOf: (sample: Sample) => Vec3): Vec3[] {
  const rows = [0, 1, 2].map((k) =>
    samples.reduce<Vec3>(
      (sum, sample) => addScaled(sum, vectorOf(sample), sample.area * vectorOf(sample)[k]),
      [0, 0, 0],
    ),
  );
  const form = (a: Vec3, b: Vec3): number => dot(a, rows.map((row) => dot(row, b)) as Vec3);
  const axes = [...AXES];
  for (let turn = 0; turn < 24; turn++) {
    const [a, b] = [axes[turn % 3], axes[(turn + 1) % 3]];
    const angle = Math.atan2(2 * form(a, b), form(a, a) - form(b, b)) / 2;
    axes[turn % 3] = addScaled(scale(a, Math.cos(angle)), b, Math.sin(angle));
    axes[(turn + 1) % 3] = addScaled(scale(b, Math.cos(angle)), a, -Math.sin(angle));
  }
  // Each points along the axis that it is nearest to, so that a picture's top does not depend on rounding.
  return axes.map((axis) => scale(axis, Math.max(...axis) < -Math.min(...axis) - 1e-3 ? -1 : 1));
}

/** X and Z for a frame whose Y is `direction`. They are the world's own if that is Y. */
export function axesAcross(direction: Vec3): [Vec3, Vec3] {
  const towards: Vec3 = Math.abs(direction[2]) < 0.9 ? [0, 0, 1] : [0, -1, 0];
  const z = addScaled(towards, direction, -dot(towards, direction));
  return [scale(cross(direction, z), 1 / length(z)), scale(z, 1 / length(z))];
}

/** The line of this direction that the normals miss least, by reweighted least squares. */
function fit(samples: Sample[], centre: Vec3, direction: Vec3): Axis & { misfit: number } {
  const [across, along] = axesAcross(direction);
  const flat = samples.map(({ point, normal, area }) => {
    const offset = subtract(point, centre);
    return [dot(offset, across), dot(offset, along), dot(normal, across), dot(normal, along), area];
  });
  let [s, t, misfit] = [0, 0, 0];
  for (let round = 0; round < 6; round++) {
    // The small start holds the line at the centre where the normals leave it free.
    let [aa, ab, bb, ar, br] = [1e-9, 0, 1e-9, 0, 0];
    misfit = 0;
    for (const [x, y, a, b, area] of flat) {
      const miss = (((x - s) * b - (y - t) * a) / (OUTLIER * Math.hypot(x - s, y - t) || 1)) ** 2;
      const [weight, moment] = [round === 0 ? area : area / (1 + miss) ** 2, x * b - y * a];
      misfit += (area * miss) / (1 + miss);
      [aa, ab, bb] = [aa + weight * a * a, ab + weight * a * b, bb + weight * b * b];
      [ar, br] = [ar + weight * a * moment, br + weight * b * moment];
    }
    const determinant = aa * bb - ab * ab;
    [s, t] = [(aa * br - ab * ar) / determinant, (ab * br - bb * ar) / determinant];
  }

  // The radius is the outer wall's: not a bore's, and hardly a handle's. Either way round, that is the wider of two.
  const walls = [1, -1].map((side) => {
    let [sum, total] = [0, 0];
    for (const [x, y, a, b, area] of flat) {
      const radius = Math.hypot(x - s, y - t);
      if (side * ((x - s) * a + (y - t) * b) > 0.7 * radius)
        [sum, total] = [sum + area * radius, total + area];
    }
    return { radius: sum / total || 0, total };
  });
  const isWall = ({ total }: { total: number }): boolean => total > 0.25 * (walls[0].total + walls[1].total);
  const radius = Math.max(0, ...walls.filter(isWall).map((wall) => wall.radius));
  const origin = addScaled(addScaled(centre, across, s), along, t);
  // A flat sheet's normals meet any axis that is square to it, but nothing lies around that.
  const isRound = flat.some(([, , a, b]) => a * a + b * b > 0.01);
  return { origin, direction, radius, misfit: isRound ? misfit : 1 };
}

/** The axis that the meshes lie around. Given a direction, it finds only where the axis lies. */
export function findAxis(meshes: Triangles[], direction?: Vec3): Axis {
  const samples = samplesOf(meshes);
  const share = samples.reduce((sum, { area }) => sum + area, 0);
  const centre = samples.reduce<Vec3>(
    (sum, { point, area }) => addScaled(sum, point, area / share),
    [0, 0, 0],
  );
  const candidates = direction
    ? [scale(direction, 1 / length(direction))]
    : [
        ...AXES,
        ...principalAxes(samples, ({ normal }) => normal),
        ...principalAxes(samples, ({ point }) => subtract(point, centre)),
      ];
  const best = candidates
    .map((candidate) => fit(samples, centre, candidate))
    .reduce((best, axis) => (axis.misfit < MARGIN * best.misfit - 1e-4 ? axis : best));
  return { origin: best.origin, direction: best.direction, radius: best.radius || 1 };
}
