/** From a mesh's data to the faces of its cage. */
import { checkFiniteArray, refuse, warnOnce } from '../checks.ts';
import { halveQuads, KIND, MAX_FACE_SIZE } from '../mesh/quads.ts';
import { edgeEnd, edgeStart } from '../mesh/sites.ts';
import { validateMesh } from '../mesh/validate.ts';
import { boundsOf, weld } from '../mesh/weld.ts';
import type { MeshData } from '../types.ts';
import { findQuads } from './find-quads.ts';

/** The input as any other smoothing has it: in triangles, and with its vertices welded into points. */
export interface Input {
  mesh: MeshData;
  indices: ArrayLike<number>;
  kinds?: Uint8Array;
  points: Int32Array;
  /** The patches of each material group. */
  groupSizes: number[];
  /** By `edgeKey`. */
  creases: Map<number, number>;
}

export interface Polygons {
  /** For each corner, the slot of the input whose edge leaves it. */
  slots: Uint32Array;
  starts: number[];
  groupSizes: number[];
  /** Whether they were found among triangles. */
  isRecovered: boolean;
}

export const edgeKey = (a: number, b: number): number => Math.min(a, b) * 2 ** 26 + Math.max(a, b);

function creasesOf({ creases }: MeshData, points: Int32Array): Map<number, number> {
  const found = new Map<number, number>();
  if (!creases) return found;
  const { edges, sharpness } = creases;
  if (edges?.length === undefined || sharpness?.length === undefined)
    refuse(
      'mesh.creases',
      'is not two lists',
      'Pass { edges, sharpness }, with two vertices and a sharpness for each edge',
    );
  checkFiniteArray('mesh.creases.sharpness', sharpness, sharpness.length);
  checkFiniteArray('mesh.creases.edges', edges, 2 * sharpness.length);
  for (let k = 0; k < edges.length; k++) {
    if (!(points[edges[k]] >= 0))
      refuse(`mesh.creases.edges[${k}]`, `is ${edges[k]}`, 'Use a vertex of some face');
    if (k % 2 === 0) continue;
    const [key, value] = [edgeKey(points[edges[k - 1]], points[edges[k]]), sharpness[k >> 1]];
    if (value < 0) refuse(`mesh.creases.sharpness[${k >> 1}]`, `is ${value}`, 'Use 0 or more');
    found.set(key, Math.max(found.get(key) ?? 0, value));
  }
  return found;
}

/** The data that the cage is made of. */
export function cageDataOf(mesh: MeshData): MeshData {
  const { cage, polygonSizes, creases, frontFace } = mesh;
  return cage ? { ...cage, colors: mesh.colors && cage.colors, polygonSizes, creases, frontFace } : mesh;
}

export function inputOf(mesh: MeshData, patchCount: number): Input {
  const { indices, kinds, groupSizes = [patchCount] } = halveQuads(mesh, validateMesh(mesh), patchCount);
  const points = weld(mesh.positions, indices, boundsOf(mesh.positions, indices));
  return { mesh, indices, kinds, points, groupSizes, creases: creasesOf(mesh, points) };
}

/** The slots round some patches that make one polygon. Nothing, where they have a hole or lie apart. */
function outlineOf({ indices, points }: Input, first: number, count: number): number[] | undefined {
  const slots = Array.from({ length: 3 * count }, (_, k) => 3 * first + k);
  const [startOf, endOf] = [edgeStart, edgeEnd].map((of) => (slot: number) => points[indices[of(slot)]]);
  const directed = new Set(slots.map((slot) => startOf(slot) * 2 ** 26 + endOf(slot)));
  const leaving = new Map<number, number[]>();
  let size = 0;
  for (const slot of slots) {
    if (directed.has(endOf(slot) * 2 ** 26 + startOf(slot))) continue;
    leaving.set(startOf(slot), [...(leaving.get(startOf(slot)) ?? []), slot]);
    size++;
  }
  const outline: number[] = [];
  for (let slot = [...leaving.values()][0]?.pop(); slot !== undefined; slot = leaving.get(endOf(slot))?.pop())
    outline.push(slot);
  return outline.length < size ? undefined : outline;
}

function checkSizes(sizes: number[], triangles: number): void {
  if (sizes.length === 0) refuse('faceSizes', 'lists no faces', 'Pass a list with the corners of each');
  const bad = sizes.findIndex((size) => !Number.isInteger(size) || size < 3 || size > MAX_FACE_SIZE);
  if (bad >= 0)
    refuse(`faceSizes[${bad}]`, `is ${sizes[bad]}`, `Use a whole number from 3 to ${MAX_FACE_SIZE}`);
  const sum = sizes.reduce((total, size) => total + size - 2, 0);
  if (sum !== triangles)
    refuse('faceSizes', `make ${sum} triangles`, `Pass the faces of the mesh's ${triangles}`);
}

export function polygonsOf(input: Input): Polygons {
  const { mesh, indices, points, kinds } = input;
  const sizes = mesh.polygonSizes ?? mesh.faceSizes;
  if (mesh.polygonSizes) checkSizes(Array.from(mesh.polygonSizes), indices.length / 3);
  const partners =
    sizes === undefined ? findQuads(input, (a, b) => input.creases.get(edgeKey(a, b))! > 0) : undefined;
  const slots = new Uint32Array(indices.length);
  const starts = [0];
  let corners = 0;
  const add = (outline: number[]): void => {
    let end = corners;
    for (let k = 0; k < outline.length; k++) {
      // A corner that lies on the next is no corner, as at the pole of a sphere.
      if (points[indices[edgeStart(outline[k])]] !== points[indices[edgeEnd(outline[k])]])
        slots[end++] = outline[k];
    }
    if (end - corners >= 3) starts.push((corners = end));
  };
  const triangle = (patch: number): number[] => [3 * patch + 2, 3 * patch, 3 * patch + 1];
  const broken: number[] = [];
  const addPolygon = (first: number, count: number): void => {
    const outline = outlineOf(input, first, count);
    if (outline) return add(outline);
    broken.push(first);
    for (let patch = first; patch < first + count; patch++) add(triangle(patch));
  };
  // The quad's own diagonal then lies where the input's did.
  const quad = (own: number, other: number): number[] => [
    edgeEnd(own),
    edgeStart(other),
    edgeEnd(other),
    edgeStart(own),
  ];

  let [patch, face] = [0, 0];
  const groupSizes = input.groupSizes.map((size) => {
    const [end, before] = [patch + size, starts.length];
    for (let count = 1; patch < end; patch += count) {
      count = (typeof sizes === 'object' ? sizes[face++] : (sizes ?? 3)) - 2;
      if (patch + count > end) refuse('faceSizes', 'has a face in two sub-meshes', 'Keep each face in one');
      const diagonal = partners?.[patch] ?? -1;
      if (diagonal >= 0) {
        if (diagonal > 3 * patch) add(quad(partners![Math.floor(diagonal / 3)], diagonal));
      } else if (count === 1) add(triangle(patch));
      else if (count === 2 && kinds?.[patch] === KIND.quad) add(quad(3 * patch, 3 * patch + 3));
      else addPolygon(patch, count);
    }
    return starts.length - before;
  });
  if (corners === 0) refuse('mesh', 'has no face with three different corners', 'Pass a cage with some area');
  if (broken.length > 0)
    warnOnce(
      `Faces that have a hole or fall into pieces are subdivided as triangles. The cage has ${broken.length}, from triangle ${broken[0]} on.`,
    );
  return { slots: slots.subarray(0, corners), starts, groupSizes, isRecovered: partners !== undefined };
}
