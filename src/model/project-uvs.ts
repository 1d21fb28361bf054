/** Generates UVs from positions in the world, which is left-handed with Y up. V runs down. */
import type { Bounds } from '../core/types.ts';
import { dot, subtract, vec3At } from '../core/vector.ts';
import { atlasOf } from './atlas.ts';
import { axesAcross, type Axis } from './axis.ts';

type Point = [number, number, number];
/** U is NaN on an axis, where every angle is right. */
type Uv = [number, number];

export interface Projection {
  mapping: 'triplanar' | 'planar' | 'cylindrical' | 'spherical' | 'atlas';
  /** Of the map that an atlas is for, in texels. */
  side?: number;
  /** Tells the caller to give an atlas the mesh's own positions, and not the world's. */
  inObjectSpace?: boolean;
  /** Of the whole model, so that the pattern runs on from mesh to mesh. */
  bounds: Bounds;
  /** What a cylinder or a sphere lies around. By default it is upright, in the middle of the bounds. */
  axis?: Axis;
}

export interface Projected {
  uvs: Float32Array;
  indices: Uint32Array;
  /** For each new vertex, the one that it copies. */
  origins: Uint32Array;
}

const sizeOf = ({ min, max }: Bounds): number[] => max.map((high, axis) => high - min[axis]);

/** The world length that a triplanar map covers at a tiling of 1. */
export const tileLength = (bounds: Bounds): number => Math.hypot(...sizeOf(bounds)) / 2;

/** The axes of U and V when looking along X, Y and Z, as in the core's triplanar mapping. */
const PLANES = [
  [2, 1],
  [0, 2],
  [0, 1],
];

const axesOfPlane = (size: number[]): number[] => PLANES[size.lastIndexOf(Math.min(...size))];

/** The model's width and height as planar mapping sees it. */
export const planeOf = (bounds: Bounds): number[] =>
  axesOfPlane(sizeOf(bounds)).map((axis) => sizeOf(bounds)[axis]);

function aroundY([x, , z]: Point, size: number[]): number {
  return Math.hypot(x, z) < 1e-6 * Math.max(...size) ? NaN : 0.5 + Math.atan2(x, -z) / (2 * Math.PI);
}

/** Each takes a point relative to the centre of the bounds, with the axis for Y. */
const projectors = {
  planar(point: Point, size: number[]): Uv {
    const [u, v] = axesOfPlane(size);
    const side = Math.max(...size);
    return [0.5 + point[u] / side, 0.5 - point[v] / side];
  },
  cylindrical(point: Point, size: number[], radius = (size[0] + size[2]) / 4): Uv {
    const circumference = 2 * Math.PI * radius;
    return [aroundY(point, size), 0.5 - point[1] / circumference];
  },
  spherical(point: Point, size: number[]): Uv {
    return [aroundY(point, size), Math.atan2(Math.hypot(point[0], point[2]), point[1]) / Math.PI];
  },
};

/** Moves points that are relative to `centre` so that the axis is Y. */
function uprightAround({ origin, direction }: Axis, centre: Point): (point: Point) => Point {
  const [[x, z], aside] = [axesAcross(direction), subtract(origin, centre)];
  return (point) => [dot(point, x) - dot(aside, x), dot(point, direction), dot(point, z) - dot(aside, z)];
}

/** Takes a triangle that crosses the seam the short way round, and gives a pole the angle of its neighbours. */
function unwrap(uvs: Uv[]): Uv[] {
  const known = uvs.filter(([u]) => !Number.isNaN(u));
  const highest = Math.max(...known.map(([u]) => u));
  for (const uv of known) if (highest - uv[0] > 0.5) uv[0]++;
  const mean = known.reduce((sum, [u]) => sum + u / known.length, 0);
  return uvs.map(([u, v]) => [Number.isNaN(u) ? mean : u, v]);
}

/** The one projection of the three that a triangle faces most. */
function boxUvs([a, b, c]: Point[], length: number): Uv[] {
  const areas = PLANES.map(([u, v]) =>
    Math.abs((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])),
  );
  const [u, v] = PLANES[areas.indexOf(Math.max(...areas))];
  return [a, b, c].map((point) => [point[u] / length, point[v] / length]);
}

/**
 * Vertices are split where their triangles disagree. Triplanar mapping needs no UVs, but exported textures do, so
 * it gets the nearest that UVs can come; its `positions` are in the space that the core lays the map in.
 */
export function project(
  positions: Float32Array,
  indices: Uint32Array,
  { mapping, bounds, side = 1024, axis }: Projection,
): Projected {
  const [size, length] = [sizeOf(bounds), tileLength(bounds)];
  const centre = size.map((side, axis) => (mapping === 'triplanar' ? 0 : bounds.min[axis] + side / 2));
  const pointAt = (vertex: number): Point =>
    centre.map((at, axis) => positions[3 * vertex + axis] - at) as Point;
  const upright = axis ? uprightAround(axis, vec3At(centre, 0)) : (point: Point) => point;
  const atlas = mapping === 'atlas' ? atlasOf(positions, indices, side) : undefined;
  const uvsOf = (points: Point[], first: number): Uv[] => {
    if (mapping === 'atlas') return [first, first + 1, first + 2].map(atlas!);
    if (mapping === 'triplanar') return boxUvs(points, length);
    if (mapping === 'planar') return points.map((point) => projectors.planar(point, size));
    return unwrap(points.map((point) => projectors[mapping](upright(point), size, axis?.radius)));
  };

  const [uvs, origins, earlierCopy]: number[][] = [[], [], []];
  const lastCopy = new Int32Array(positions.length / 3).fill(-1);
  const vertexFor = (origin: number, [u, v]: Uv): number => {
    for (let copy = lastCopy[origin]; copy >= 0; copy = earlierCopy[copy]) {
      if (uvs[2 * copy] === u && uvs[2 * copy + 1] === v) return copy;
    }
    uvs.push(u, v);
    earlierCopy.push(lastCopy[origin]);
    return (lastCopy[origin] = origins.push(origin) - 1);
  };

  const split = new Uint32Array(indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const corners = [indices[first], indices[first + 1], indices[first + 2]];
    uvsOf(corners.map(pointAt), first).forEach((uv, k) => (split[first + k] = vertexFor(corners[k], uv)));
  }
  return { uvs: new Float32Array(uvs), indices: split, origins: new Uint32Array(origins) };
}
