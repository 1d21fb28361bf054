import { findEdgeFaults, mergeEqual } from '../core/mesh/edge-faults.ts';
import { DistinctTriples } from './distinct-triples.ts';
import { nextSlot, type Triangles } from './geometry.ts';

/** The sides of a sliver are joined by edges, so where they meet, one of these has no length. That is quick to see. */
function hasCollapsed({ positions: p, indices }: Triangles): boolean {
  for (let slot = 0; slot < indices.length; slot++) {
    const a = 3 * indices[slot];
    const b = 3 * indices[nextSlot(slot)];
    if (p[a] === p[b] && p[a + 1] === p[b + 1] && p[a + 2] === p[b + 2]) return true;
  }
  return false;
}

/** Marks the vertices of edges that have a triangle on one side only. At a seam, such a vertex has copies. */
export function findBorderVertices({ positions, indices }: Triangles): Uint8Array {
  // Around an inner vertex, each neighbour follows it once and precedes it once.
  const sums = new Int32Array(positions.length / 3);
  for (let slot = 0; slot < indices.length; slot++)
    sums[indices[slot]] ^= indices[nextSlot(slot)] ^ indices[nextSlot(nextSlot(slot))];
  return Uint8Array.from(sums, (sum) => Number(sum !== 0));
}

/** Rounding collapses a few border edges in one place at most. */
const POLE_EDGES = 16;

/** Whether patches were drawn with an edge of no length, as at a UV sphere's pole. Their vertices are meant to coincide. */
function hasPole({ indices }: Triangles, places: Uint32Array, isOnBorder: Uint8Array): boolean {
  const counts = new Uint8Array(places.length);
  return indices.some((a, slot) => {
    const b = indices[nextSlot(slot)];
    return isOnBorder[a] && isOnBorder[b] && places[a] === places[b] && ++counts[places[a]] > POLE_EDGES;
  });
}

/**
 * Rounding to 32 bits can put the two sides of a sliver in one place, and a reader that welds them then finds edges with
 * four triangles. If it has, this moves such vertices apart by their last bits, in place.
 */
export function keepApart<Mesh extends Triangles>(mesh: Mesh): Mesh {
  if (!hasCollapsed(mesh) || findEdgeFaults(mesh).nonManifold.length === 0) return mesh;
  const { positions } = mesh;
  const [places, isOnBorder] = [mergeEqual(positions), findBorderVertices(mesh)];
  if (hasPole(mesh, places, isOnBorder)) return mesh;
  const owners = places.slice();
  places.forEach((place, vertex) => isOnBorder[vertex] && (owners[place] = vertex));

  positions.forEach((value, i) => (positions[i] = value + 0));
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const taken = new DistinctTriples();
  const claim = (at: number): boolean => {
    const count = taken.columns[0].length;
    return taken.numberOf(bits[at], bits[at + 1], bits[at + 2]) === count;
  };
  places.forEach((_, vertex) => claim(3 * vertex));
  places.forEach((place, vertex) => {
    if (isOnBorder[vertex] || owners[place] === vertex) return;
    // The last bit of a coordinate near 0 would be lost to any later arithmetic.
    const sizes = [0, 1, 2].map((axis) => Math.abs(positions[3 * vertex + axis]));
    const axes = [0, 1, 2].filter((axis) => sizes[axis] >= Math.max(...sizes) / 64);
    let step = vertex;
    do bits[3 * vertex + axes[step++ % axes.length]]++;
    while (!claim(3 * vertex));
  });
  return mesh;
}
