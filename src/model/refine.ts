/** CAD programs cover flat faces with long thin triangles, which no factor cuts evenly. */
import { length } from '../core/vector.ts';
import { FlatEdges } from './flip-edges.ts';
import { areaVector, cornersOf, distance, nextSlot, type Geometry } from './geometry.ts';
import { noFaces } from './model.ts';

/** A triangle is thin if it is this many times longer than high. */
const THIN = 6;
/** The share of the area that long thin triangles must cover. */
const THIN_SHARE = 0.02;
/** No round starts with more triangles than this. */
const ENOUGH = 100_000;
/** Each round cuts edges that are this many times shorter than the last one did. */
const STEP = 1.4;

/** The longest edge, if enough of the surface is thin and well over `maxEdge` long. Otherwise 0. */
function lengthToRefine({ attributes, indices }: Geometry, maxEdge: number): number {
  let [total, thin, longest] = [0, 0, 0];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [first, first + 1, first + 2].map((slot) =>
      distance(attributes.position.values, indices[slot], indices[nextSlot(slot)]),
    );
    const area = Math.sqrt(Math.max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 0)) / 4;
    const side = Math.max(a, b, c);
    total += area;
    if (side > 2 * maxEdge && side ** 2 > 2 * THIN * area) thin += area;
    longest = Math.max(longest, side);
  }
  return thin > THIN_SHARE * total ? longest : 0;
}

/** The slots whose edges are to be halved. Both sides of an edge agree, even across a seam. */
function edgesToCut(geometry: Geometry, flats: FlatEdges, maxEdge: number): Uint8Array {
  const mesh = { positions: geometry.attributes.position.values, indices: geometry.indices };
  const isThin = (slot: number, side: number): boolean =>
    side ** 2 > THIN * length(areaVector(cornersOf(mesh, Math.floor(slot / 3))));
  return new Uint8Array(mesh.indices.length).map((_, slot) => {
    const side = distance(mesh.positions, mesh.indices[slot], mesh.indices[nextSlot(slot)]);
    if (side <= maxEdge || side > 1.05 * STEP * maxEdge) return Number(side > maxEdge);
    // A point inside a thin face would only make thinner triangles. Its diagonal gets shorter as its sides are cut.
    const [first, twin] = [slot, flats.twins[slot]].sort((a, b) => a - b);
    return Number(first < 0 || !(isThin(first, side) && isThin(twin, side) && flats.isFlat(first)));
  });
}

function bisect(geometry: Geometry, isCut: Uint8Array): Geometry {
  const lists = Object.entries(geometry.attributes).map(([kind, { width, values }]) => ({
    kind,
    width,
    values: Array.from(values),
  }));
  const positions = lists.find(({ kind }) => kind === 'position')!.values;
  const middles = new Map<number, number>();
  const middleOf = (a: number, b: number): number => {
    const key = Math.min(a, b) * 2 ** 26 + Math.max(a, b);
    if (!middles.has(key)) {
      middles.set(key, positions.length / 3);
      for (const { width, values } of lists) {
        for (let k = 0; k < width; k++) values.push((values[width * a + k] + values[width * b + k]) / 2);
      }
    }
    return middles.get(key)!;
  };

  const indices: number[] = [];
  /** `sides` are the lengths of the edges to cut, from a to b first, and 0 for the others. The longest goes first. */
  const cut = (a: number, b: number, c: number, [ab, bc, ca]: number[]): void => {
    if (ab + bc + ca === 0) return void indices.push(a, b, c);
    if (ab < bc || ab < ca) return cut(b, c, a, [bc, ca, ab]);
    const middle = middleOf(a, b);
    cut(a, middle, c, [0, 0, ca]);
    cut(middle, b, c, [0, bc, 0]);
  };
  const given = geometry.indices;
  const sideAt = (slot: number): number =>
    isCut[slot] && distance(positions, given[slot], given[nextSlot(slot)]);
  let slot = 0;
  const groupSizes = geometry.groupSizes.map((size) => {
    const before = indices.length;
    for (const end = slot + 3 * size; slot < end; slot += 3)
      cut(given[slot], given[slot + 1], given[slot + 2], [slot, slot + 1, slot + 2].map(sideAt));
    return (indices.length - before) / 3;
  });

  const attributes = lists.map(({ kind, width, values }) => [
    kind,
    { width, values: new Float32Array(values) },
  ]);
  return { attributes: Object.fromEntries(attributes), indices: new Uint32Array(indices), groupSizes };
}

/** Cuts a mesh of long thin triangles into edges of about `maxEdge`. Any other mesh is returned as it is. */
export function refine(geometry: Geometry, maxEdge: number): Geometry {
  if (geometry.indices.length > 3 * ENOUGH) return geometry;
  let limit = lengthToRefine(geometry, maxEdge);
  if (limit === 0) return geometry;
  let refined: Geometry = { ...geometry, ...noFaces, indices: geometry.indices.slice() };
  for (let isLast = false; ;) {
    // Flipping between the rounds keeps thin triangles from multiplying.
    const flats = new FlatEdges(refined);
    flats.flip();
    if (isLast || refined.indices.length > 3 * ENOUGH) return refined;
    limit = Math.max(limit / STEP, maxEdge);
    isLast = limit === maxEdge;
    refined = bisect(refined, edgesToCut(refined, flats, limit));
  }
}
