/** Finds the quads that an exporter or a builder has cut in two. */
import { edgeEnd, edgeStart } from '../mesh/sites.ts';
import { measureFaces, type Faces } from '../mesh/faces.ts';
import { Cage } from './cage.ts';

const DEGREE = Math.PI / 180;
/** The most that a quad's halves may be folded. */
const SHARPEST_FOLD = 65 * DEGREE;
/** A pair's skew is how far its corners are from square, on average. Two equilateral triangles have 30 degrees. */
const [TYPICAL_SKEW, MOST_SKEW] = [25 * DEGREE, 42 * DEGREE];
/** How many wrong pairs in a row may be undone to join two triangles that are left over. */
const LONGEST_REPAIR = 6;

interface Triangles {
  mesh: { positions: Float32Array; uvs?: Float32Array };
  indices: ArrayLike<number>;
  points: Int32Array;
  groupSizes: number[];
}

type IsCreased = (start: number, end: number) => boolean;

/** For each slot, the one across its edge and the skew of the two triangles. It is infinite where they make no quad. */
interface Pairs {
  across: Int32Array;
  skews: Float32Array;
}

const triangleOf = (slot: number): number => Math.floor(slot / 3);

function skewOf({ angles, normals }: Faces, own: number, other: number): number {
  const [a, b] = [own - (own % 3), other - (other % 3)];
  // A half with no area, as at a sphere's pole, leaves the other a triangle.
  if (angles[a] === 0 || angles[b] === 0) return MOST_SKEW;
  const cosine = normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2];
  const fold = Math.acos(Math.min(cosine, 1));
  if (!(fold <= SHARPEST_FOLD)) return Infinity;
  const [first, second] = [edgeStart, edgeEnd].map(
    (end, k) => angles[end(own)] + angles[(k ? edgeStart : edgeEnd)(other)],
  );
  const off = (angle: number): number => Math.abs(angle - Math.PI / 2);
  return (off(angles[own]) + off(angles[other]) + off(first) + off(second) + fold / 2) / 4;
}

/** Whether both triangles are isosceles with the same apex, as neighbours in the cap of a cylinder are. */
function isInFan({ angles }: Faces, own: number, other: number): boolean {
  const isLike = (a: number, b: number): boolean => Math.abs(angles[a] - angles[b]) < DEGREE;
  return (
    (isLike(own, edgeStart(own)) && isLike(other, edgeEnd(other))) ||
    (isLike(own, edgeEnd(own)) && isLike(other, edgeStart(other)))
  );
}

function pairsOf({ mesh, indices, points, groupSizes }: Triangles, isCreased: IsCreased): Pairs {
  const corners = Int32Array.from(indices, (vertex) => points[vertex]);
  const starts = new Uint32Array(corners.length / 3 + 1).map((_, face) => 3 * face);
  const { twins } = new Cage(corners, starts, points.length);
  const faces = measureFaces(mesh.positions, corners);
  const groups = new Uint32Array(starts.length);
  groupSizes.reduce((start, size, group) => (groups.fill(group, start, start + size), start + size), 0);
  const { uvs } = mesh;
  const isSeam = (a: number, b: number): boolean =>
    uvs !== undefined &&
    (uvs[2 * indices[a]] !== uvs[2 * indices[b]] || uvs[2 * indices[a] + 1] !== uvs[2 * indices[b] + 1]);

  const across = new Int32Array(corners.length).fill(-1);
  const skews = new Float32Array(corners.length).fill(Infinity);
  for (let start = 0; start < corners.length; start++) {
    if (twins[start] < start) continue;
    const [own, other] = [edgeEnd(start), edgeEnd(twins[start])];
    if (groups[triangleOf(own)] !== groups[triangleOf(other)] || corners[own] === corners[other]) continue;
    if (isSeam(start, edgeEnd(other)) || isSeam(edgeEnd(own), twins[start])) continue;
    if (isCreased(corners[start], corners[twins[start]]) || isInFan(faces, own, other)) continue;
    [across[own], across[other]] = [other, own];
    skews[own] = skews[other] = skewOf(faces, own, other);
  }
  return { across, skews };
}

/** Most exporters write a quad's halves one after the other. Of such pairs, it takes the most and the squarest. */
function pairInOrder({ across, skews }: Pairs): number[] {
  const count = across.length / 3;
  const scores = new Float64Array(count + 2);
  const chosen = new Int32Array(count).fill(-1);
  for (let triangle = count - 1; triangle >= 0; triangle--) {
    scores[triangle] = scores[triangle + 1];
    for (let slot = 3 * triangle; slot < 3 * triangle + 3; slot++) {
      const score = scores[triangle + 2] + Math.PI / 2 - skews[slot];
      if (triangleOf(across[slot]) !== triangle + 1 || !(score > scores[triangle])) continue;
      [scores[triangle], chosen[triangle]] = [score, slot];
    }
  }
  const diagonals: number[] = [];
  for (let triangle = 0; triangle < count; triangle++)
    if (chosen[triangle] >= 0) diagonals.push(chosen[triangle++]);
  return diagonals;
}

/** Takes the squarest pairs first. A wrong one leaves triangles over, so the pairs between two of those are then shifted. */
function pairByShape({ across, skews }: Pairs): number[] {
  const diagonals = new Int32Array(across.length / 3).fill(-1);
  const join = (slot: number): void => {
    diagonals[triangleOf(slot)] = slot;
    diagonals[triangleOf(across[slot])] = across[slot];
  };
  const candidates = across
    .map((_, slot) => slot)
    .filter((slot) => across[slot] > slot && skews[slot] < MOST_SKEW);
  for (const slot of candidates.sort((a, b) => skews[a] - skews[b]))
    if (diagonals[triangleOf(slot)] < 0 && diagonals[triangleOf(across[slot])] < 0) join(slot);

  const path: number[] = [];
  const repair = (triangle: number, steps: number, spare: number): boolean => {
    path.push(triangle);
    const isFound = [0, 1, 2].some((k) => {
      const [slot, other] = [3 * triangle + k, triangleOf(across[3 * triangle + k])];
      if (!(skews[slot] < Math.PI / 2) || path.includes(other)) return false;
      const theirs = diagonals[other];
      if (theirs >= 0 && (steps === 0 || path.includes(triangleOf(across[theirs])))) return false;
      path.push(other);
      const left = spare - skews[slot];
      const works =
        theirs < 0 ? left > 0 : repair(triangleOf(across[theirs]), steps - 1, left + skews[theirs]);
      path.pop();
      if (works) join(slot);
      return works;
    });
    path.pop();
    return isFound;
  };
  for (let steps = 0; steps <= LONGEST_REPAIR; steps++)
    for (let triangle = 0; triangle < diagonals.length; triangle++)
      if (diagonals[triangle] < 0) repair(triangle, steps, 1.5 * MOST_SKEW);
  return [...diagonals.filter((slot) => slot >= 0 && slot < across[slot])];
}

/** For each triangle, its partner's slot on their diagonal, or -1. A mesh that was modelled in triangles stays so. */
export function findQuads(triangles: Triangles, isCreased: IsCreased): Int32Array {
  const pairs = pairsOf(triangles, isCreased);
  const partners = new Int32Array(pairs.across.length / 3).fill(-1);
  const looksSquare = (diagonals: number[]): boolean =>
    2 * diagonals.filter((slot) => pairs.skews[slot] <= TYPICAL_SKEW).length >= diagonals.length;
  // Triangles that could join none of their neighbours say nothing about the order.
  const joinable = partners.filter((_, at) =>
    [0, 1, 2].some((k) => pairs.skews[3 * at + k] < Infinity),
  ).length;

  const join = (slot: number): void => {
    partners[triangleOf(slot)] = pairs.across[slot];
    partners[triangleOf(pairs.across[slot])] = slot;
  };
  const inOrder = pairInOrder(pairs);
  const share = (2 * inOrder.length) / joinable;
  if (share > 0.98 || (share > 0.8 && looksSquare(inOrder))) {
    inOrder.forEach(join);
    // With the order to vouch for them, folded and concave quads come back too.
    pairs.across.forEach((other, slot) => {
      const own = triangleOf(slot);
      if (triangleOf(other) === own + 1 && partners[own] < 0 && partners[own + 1] < 0) join(slot);
    });
  } else {
    const byShape = pairByShape(pairs);
    if (looksSquare(byShape)) byShape.forEach(join);
  }
  return partners;
}
