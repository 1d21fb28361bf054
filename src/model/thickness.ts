/** Measures walls, by rays that go inward from the surface to the face that lies opposite. */
import { boundsOf } from '../core/mesh/weld.ts';
import { blend, length, scale, subtract, type Vec3 } from '../core/vector.ts';
import { weldAll } from './compact.ts';
import { areaVector, cornersOf, roundingOf, type Triangles } from './geometry.ts';
import type { Model } from './model.ts';
import { applyTransform } from './transform.ts';
import { TriangleTree } from './triangle-tree.ts';

/** Two faces make a wall if they are within 25° of parallel. Otherwise every ridge would be a thin one. */
const PARALLEL_COSINE = 0.9;
/** Off a triangle's centre, where a ray would often run along an edge of the far face. */
const MIDDLE: Vec3 = [0.31, 0.33, 0.36];
const NEAR_CORNERS: Vec3[] = [
  [0.9, 0.04, 0.06],
  [0.06, 0.9, 0.04],
  [0.04, 0.06, 0.9],
];

/** Takes a triangle, the wall's thickness there, and the area that the measurement stands for. */
type OnWall = (triangle: number, thickness: number, area: number) => void;

/** Measures about once for each `spacing` squared of area, and reports the walls that are thinner than `reach`. */
export function measureWalls(
  mesh: Triangles,
  tree: TriangleTree,
  { reach, spacing }: { reach: number; spacing: number },
  onWall: OnWall,
): void {
  const rounding = roundingOf(mesh.positions);
  let passed = 0;
  for (const triangle of tree.order) {
    const corners = cornersOf(mesh, triangle);
    const normal = areaVector(corners);
    const area = length(normal);
    if (area === 0 || (passed += area) < spacing ** 2) continue;
    const points = area > 16 * spacing ** 2 ? [MIDDLE, ...NEAR_CORNERS] : [MIDDLE];
    for (const weights of points) {
      let [nearest, facing] = [reach, 0];
      tree.cast(blend(corners, weights), scale(normal, -1 / area), reach, (other, distance, cosine) => {
        if (other !== triangle && distance > rounding && distance < nearest)
          [nearest, facing] = [distance, cosine];
      });
      if (facing > PARALLEL_COSINE) onWall(triangle, nearest, passed / points.length);
    }
    passed = 0;
  }
}

/** The height on a bulky model, as a share of its diagonal. */
const BULKY_HEIGHT = 0.02;
const RAYS = 4000;
/** A wall is at least so many heights thick, in all but this share of the surface. */
const MARGINS = [
  { heights: 4, share: 0.1 },
  { heights: 2, share: 0.005 },
];

/** The height for the model's size, and a lower one if its walls need it. */
export function heightsFor({ name, meshes }: Pick<Model, 'name' | 'meshes'>): {
  bulky: number;
  thin?: number;
} {
  const solid = weldAll(name, meshes.map(applyTransform));
  const { min, max } = boundsOf(solid.positions, solid.indices);
  const bulky = BULKY_HEIGHT * length(subtract(max, min));
  let total = 0;
  for (let triangle = 0; 3 * triangle < solid.indices.length; triangle++)
    total += length(areaVector(cornersOf(solid, triangle)));

  const walls: { thickness: number; area: number }[] = [];
  const options = { reach: MARGINS[0].heights * bulky, spacing: Math.sqrt(total / RAYS) };
  measureWalls(solid, new TriangleTree(solid), options, (_, thickness, area) =>
    walls.push({ thickness, area }),
  );
  walls.sort((a, b) => a.thickness - b.thickness);
  const limits = MARGINS.map(({ heights, share }) => {
    let passed = 0;
    return (walls.find(({ area }) => (passed += area) > share * total)?.thickness ?? Infinity) / heights;
  });
  const limit = Math.min(...limits);
  return { bulky, thin: limit < bulky ? Number(limit.toPrecision(2)) : undefined };
}

/** A displacement's `scale` that suits the model, in its unit: a fiftieth of its diagonal, or less if its walls are thin. */
export function suggestHeight(model: Model): number {
  const { bulky, thin = bulky } = heightsFor(model);
  return thin;
}
