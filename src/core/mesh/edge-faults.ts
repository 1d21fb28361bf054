import { HashChains, mixHash } from './hash-chains.ts';

export interface EdgeFaults {
  /** Two vertices for each edge that more triangles run along one way than the other. */
  open: number[];
  /** Two vertices for each edge that more than two triangles share. */
  nonManifold: number[];
}

/** For each vertex, the first one with exactly the same position. */
export function mergeEqual(positions: Float32Array): Uint32Array {
  // Adding 0 gives -0 the bits of 0.
  const bits = new Int32Array(positions.map((value) => value + 0).buffer);
  const firsts = new Uint32Array(positions.length / 3);
  const seen = new HashChains(firsts.length);
  for (let vertex = 0; vertex < firsts.length; vertex++) {
    const [x, y, z] = [bits[3 * vertex], bits[3 * vertex + 1], bits[3 * vertex + 2]];
    const hash = mixHash(mixHash(mixHash(1, x), y), z);
    let other = seen.first(hash);
    while (other >= 0 && (bits[3 * other] !== x || bits[3 * other + 1] !== y || bits[3 * other + 2] !== z)) {
      other = seen.next(other);
    }
    if (other < 0) seen.add(hash, vertex);
    firsts[vertex] = other < 0 ? vertex : other;
  }
  return firsts;
}

/** Finds cracks with no tolerance: only equal positions count as one. Triangles with a repeated corner are left out. */
export function findEdgeFaults({
  positions,
  indices,
}: {
  positions: Float32Array;
  indices: Uint32Array;
}): EdgeFaults {
  const firsts = mergeEqual(positions);
  const corners = indices.map((vertex) => firsts[vertex]);
  const endOf = (slot: number): number => corners[slot % 3 === 2 ? slot - 2 : slot + 1];

  const heads = new Int32Array(firsts.length).fill(-1);
  const chains = new Int32Array(corners.length);
  for (let slot = 0; slot < corners.length; slot++) {
    const first = slot - (slot % 3);
    const [a, b, c] = [corners[first], corners[first + 1], corners[first + 2]];
    if (a === b || b === c || c === a) continue;
    const low = Math.min(corners[slot], endOf(slot));
    chains[slot] = heads[low];
    heads[low] = slot;
  }

  const faults: EdgeFaults = { open: [], nonManifold: [] };
  const [uses, balance] = [new Int32Array(firsts.length), new Int32Array(firsts.length)];
  for (let low = 0; low < firsts.length; low++) {
    for (let slot = heads[low]; slot >= 0; slot = chains[slot]) {
      const high = corners[slot] + endOf(slot) - low;
      uses[high]++;
      balance[high] += corners[slot] === low ? 1 : -1;
    }
    for (let slot = heads[low]; slot >= 0; slot = chains[slot]) {
      const high = corners[slot] + endOf(slot) - low;
      if (uses[high] > 2) faults.nonManifold.push(low, high);
      if (balance[high] !== 0) faults.open.push(low, high);
      uses[high] = balance[high] = 0;
    }
  }
  return faults;
}
