import { checkNumber } from '../core/checks.ts';
import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import { dropCollapsed, weldAll } from './compact.ts';
import { findCrossings } from './crossings.ts';
import { cornersOf, pickVertices, type Triangles } from './geometry.ts';
import { countTriangles, type Model } from './model.ts';
import { findWrongFaces } from './orient.ts';
import { measureWalls } from './thickness.ts';
import { applyTransform } from './transform.ts';
import { TriangleTree } from './triangle-tree.ts';
import { MILLIMETRE } from './units.ts';

export interface CheckOptions {
  /** The thinnest wall that prints, in the model's unit. By default 0.4 mm, one line of a common nozzle. */
  minWall?: number;
}

/** An edge is six numbers: its ends, in the file's space. The last three lists stop at about 100,000 edges. */
export interface ModelCheck {
  triangles: number;
  /** The edges that more triangles run along one way than the other. */
  open: Float32Array;
  /** The edges that more than two triangles share. */
  nonManifold: Float32Array;
  /** For each two triangles that pass through each other, the line where they do. */
  selfIntersections: Float32Array;
  /** The edges of triangles where a wall is thinner than `minWall`. */
  thinWalls: Float32Array;
  /** The edges of triangles that face into their body. */
  insideOut: Float32Array;
  /** In the model's unit, as is the thinnest of the thin walls. */
  minWall: number;
  thinnestWall?: number;
  /** Whether it has triangles, and every list is empty. */
  isPrintable: boolean;
}

const NOZZLE = 0.4 * MILLIMETRE;
const MOST_EDGES = 100_000;

/** Of a long list, it takes triangles from all over. */
function edgesOf(mesh: Triangles, triangles: ArrayLike<number>): Float32Array {
  const count = Math.min(triangles.length, Math.ceil(MOST_EDGES / 3));
  const edges = new Float32Array(18 * count);
  for (let i = 0; i < count; i++) {
    const [a, b, c] = cornersOf(mesh, triangles[Math.floor((i * triangles.length) / count)]);
    edges.set([...a, ...b, ...b, ...c, ...c, ...a], 18 * i);
  }
  return edges;
}

/** Checks all of a model's meshes together. Only exactly equal positions count as one. Without a unit, it is in millimetres. */
export function checkModel(
  { name, meshes, unit = MILLIMETRE }: Model,
  options: CheckOptions = {},
): ModelCheck {
  const minWall = checkNumber('minWall', options.minWall ?? NOZZLE / unit, { min: 0, max: Infinity });
  const solid = dropCollapsed(weldAll(name, meshes.map(applyTransform)));
  const { open, nonManifold } = findEdgeFaults(solid);
  const tree = new TriangleTree(solid);

  const crossings: number[] = [];
  findCrossings(solid, tree, (_a, _b, line) => crossings.push(...line) >= 6 * MOST_EDGES);

  const thin: number[] = [];
  let thinnestWall: number | undefined;
  // A wall that was drawn at just the limit passes, however it is rounded.
  measureWalls(solid, tree, { reach: 0.999 * minWall, spacing: minWall / 2 }, (triangle, thickness) => {
    if (thin.at(-1) !== triangle) thin.push(triangle);
    thinnestWall = Math.min(thinnestWall ?? thickness, thickness);
  });

  const inward: number[] = [];
  findWrongFaces(solid, false, tree).forEach((isWrong, triangle) => isWrong && inward.push(triangle));

  const positions = { width: 3, values: solid.positions };
  const faults = {
    open: pickVertices(positions, open),
    nonManifold: pickVertices(positions, nonManifold),
    selfIntersections: Float32Array.from(crossings),
    thinWalls: edgesOf(solid, thin),
    insideOut: edgesOf(solid, inward),
  };
  const triangles = countTriangles([solid]);
  const isPrintable = triangles > 0 && Object.values(faults).every(({ length }) => length === 0);
  return { triangles, ...faults, minWall, thinnestWall, isPrintable };
}
