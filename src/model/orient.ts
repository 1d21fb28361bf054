/** Finds the triangles that face the wrong way. A shell is a set of triangles that are joined edge to edge. */
import { mergeEqual } from '../core/mesh/edge-faults.ts';
import { blend, dot, length, scale, subtract, vec3At, type Vec3 } from '../core/vector.ts';
import { renumberCreases } from './creases.ts';
import { DistinctTriples } from './distinct-triples.ts';
import { areaVector, cornersOf, isPlain, mapAttributes, nextSlot, pickVertices } from './geometry.ts';
import type { Geometry, Triangles } from './geometry.ts';
import { reverseWinding } from './transform.ts';
import { TriangleTree } from './triangle-tree.ts';

interface Shell {
  triangles: Uint32Array;
  isClosed: boolean;
  /** Once its triangles agree. It is negative if they then face inward. */
  volume: number;
}

/** Along no axis or diagonal, so that a ray seldom meets an edge. */
const ASKEW = scale([0.37, 0.53, 0.76], 1 / Math.hypot(0.37, 0.53, 0.76));
const faceOf = (slot: number): number => (slot / 3) | 0;

/** For each slot, the next one on the same edge, in a ring. It is -1 in a triangle that has a corner twice. */
function edgeRings(corners: Uint32Array, vertexCount: number): Int32Array {
  const [heads, rings] = [new Int32Array(vertexCount).fill(-1), new Int32Array(corners.length).fill(-1)];
  for (let slot = 0; slot < corners.length; slot++) {
    const [a, b, c] = [corners[slot], corners[nextSlot(slot)], corners[nextSlot(nextSlot(slot))]];
    if (a === b || b === c || c === a) continue;
    rings[slot] = heads[Math.min(a, b)];
    heads[Math.min(a, b)] = slot;
  }
  const [firsts, lows] = [new Int32Array(vertexCount), new Int32Array(vertexCount).fill(-1)];
  for (let low = 0; low < vertexCount; low++) {
    for (let slot = heads[low], next; slot >= 0; slot = next) {
      next = rings[slot];
      const high = corners[slot] + corners[nextSlot(slot)] - low;
      if (lows[high] !== low) [lows[high], firsts[high], rings[slot]] = [low, slot, slot];
      rings[slot] = rings[firsts[high]];
      rings[firsts[high]] = slot;
    }
  }
  return rings;
}

/** Marks in `turned` the triangles that disagree with the greater part of their shell. */
function findShells(mesh: Triangles, turned: Uint8Array): { shells: Shell[]; shellOf: Int32Array } {
  const places = mergeEqual(mesh.positions);
  const corners = mesh.indices.map((vertex) => places[vertex]);
  const rings = edgeRings(corners, places.length);
  const [shellOf, queue] = [new Int32Array(turned.length).fill(-1), new Uint32Array(turned.length)];
  const shells: Shell[] = [];
  for (let seed = 0, end = 0; seed < turned.length; seed++) {
    if (shellOf[seed] >= 0 || rings[3 * seed] < 0) continue;
    const [first, borders] = [end, [] as number[]];
    const apex = vec3At(mesh.positions, 3 * corners[3 * seed]);
    let [isOrientable, volume, area, vote] = [true, 0, 0, 0];
    shellOf[(queue[end++] = seed)] = shells.length;
    for (let at = first; at < end; at++) {
      const triangle = queue[at];
      const points = cornersOf(mesh, triangle);
      const normal = scale(areaVector(points), turned[triangle] ? -1 : 1);
      volume += dot(subtract(points[0], apex), normal) / 3;
      area += length(normal);
      vote += turned[triangle] ? -length(normal) : length(normal);
      for (let slot = 3 * triangle; slot < 3 * triangle + 3; slot++) {
        const other = rings[slot];
        const wanted = turned[triangle] ^ Number(corners[other] === corners[slot]);
        if (other === slot || rings[other] !== slot) borders.push(slot);
        else if (shellOf[faceOf(other)] >= 0) isOrientable &&= turned[faceOf(other)] === wanted;
        else [shellOf[(queue[end++] = faceOf(other))], turned[faceOf(other)]] = [shells.length, wanted];
      }
    }
    const triangles = queue.subarray(first, end);
    // A face that is there twice closes on itself, but has no inside.
    if (borders.length === 0 && Math.abs(volume) < 1e-7 * area ** 1.5) isOrientable = false;
    if (!isOrientable || vote < 0)
      for (const face of triangles) turned[face] = isOrientable ? 1 - turned[face] : 0;
    // Two bodies may touch along an edge, and each is still closed.
    const isClosed = borders.every((slot) => {
      let sides = 1;
      for (let other = rings[slot]; other !== slot; other = rings[other])
        if (shellOf[faceOf(other)] === shells.length) sides++;
      return sides % 2 === 0;
    });
    shells.push({ triangles, isClosed: isClosed && isOrientable, volume: vote < 0 ? -volume : volume });
  }
  return { shells, shellOf };
}

/** The closed shells that hold several points of this one, spread over it. A body that only overlaps another has none. */
function shellsAround(
  shell: Shell,
  shells: Shell[],
  shellOf: Int32Array,
  mesh: Triangles,
  tree: TriangleTree,
): Shell[] {
  let around: number[] | undefined;
  for (let sample = 0; sample < 12 && around?.length !== 0; sample++) {
    const triangle = shell.triangles[Math.floor((sample * shell.triangles.length) / 12)];
    const odd = new Set<number>();
    tree.cast(blend(cornersOf(mesh, triangle), [0.31, 0.33, 0.36]), ASKEW, Infinity, (other) => {
      if (!odd.delete(shellOf[other])) odd.add(shellOf[other]);
    });
    around = (around ?? [...odd]).filter((index) => odd.has(index) && shells[index] !== shell);
  }
  return around!.map((index) => shells[index]).filter((other) => other?.isClosed);
}

/**
 * For each triangle, 1 if it should be turned over. A closed shell faces outward unless it is a cavity in another.
 * Someone who `laidOut` a mesh may have meant an open one as it is, or a closed one to be seen from inside.
 */
export function findWrongFaces(mesh: Triangles, isLaidOut = false, tree?: TriangleTree): Uint8Array {
  const turned = new Uint8Array(mesh.indices.length / 3);
  const { shells, shellOf } = findShells(mesh, turned);
  for (const { isClosed, triangles } of shells)
    if (isLaidOut && !isClosed) for (const triangle of triangles) turned[triangle] = 0;
  const closed = shells
    .filter(({ isClosed }) => isClosed)
    .sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
  // An open shell may be the room or the body around them.
  if (isLaidOut && (closed[0]?.volume < 0 || closed.length < shells.length)) return turned;

  const reversed = new Set<Shell>();
  for (const shell of closed) {
    if (shell.volume >= 0 && reversed.size === 0) continue;
    const around =
      closed.length > 1 ? shellsAround(shell, shells, shellOf, mesh, (tree ??= new TriangleTree(mesh))) : [];
    const depth = around.reduce((sum, other) => sum + (other.volume > 0 !== reversed.has(other) ? 1 : -1), 0);
    // Where a whole body was inside out, so were its cavities.
    const isWrong =
      depth <= 0 ? shell.volume < 0 : shell.volume > 0 && around.some((other) => reversed.has(other));
    if (!isWrong) continue;
    reversed.add(shell);
    for (const triangle of shell.triangles) turned[triangle] ^= 1;
  }
  return turned;
}

/** Turns over the triangles that face the wrong way, and the normals that point with them. It leaves `geometry` as it is. */
export function faceOutward(geometry: Geometry): { geometry: Geometry; turned: number } {
  const { position, normal } = geometry.attributes;
  const mesh = { positions: position.values, indices: geometry.indices.slice() };
  const wrong = findWrongFaces(mesh, normal !== undefined && !isPlain(geometry));
  const turned = wrong.reduce((sum, isWrong) => sum + isWrong, 0);
  if (turned === 0) return { geometry, turned };
  for (let slot = 0; slot < mesh.indices.length; slot += 3)
    if (wrong[slot / 3]) reverseWinding(mesh.indices.subarray(slot, slot + 3));
  if (!normal) return { geometry: { ...geometry, indices: mesh.indices }, turned };

  // The vertices keep their numbers, and those whose normals turn are copied after them.
  const vertices = new DistinctTriples();
  for (let vertex = 0; 3 * vertex < position.values.length; vertex++) vertices.numberOf(vertex, 1, 0);
  const indices = mesh.indices.map((vertex, slot) => {
    if (!wrong[faceOf(slot)]) return vertex;
    const facing: Vec3 = areaVector(cornersOf(mesh, faceOf(slot)));
    return vertices.numberOf(vertex, dot(facing, vec3At(normal.values, 3 * vertex)) < 0 ? -1 : 1, 0);
  });
  const [sources, signs] = vertices.columns;
  const attributes = mapAttributes(geometry.attributes, (old) => pickVertices(old, sources));
  attributes.normal.values = attributes.normal.values.map((value, i) => value * signs[faceOf(i)]);
  const creases = geometry.creases && renumberCreases(geometry.creases, mesh.indices, indices);
  return { geometry: { ...geometry, attributes, indices, creases }, turned };
}
