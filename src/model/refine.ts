/** CAD programs cover flat faces with long thin triangles, which no factor cuts evenly. */
import { flipEdges } from './flip-edges.ts';
import { distance, nextSlot, type Geometry } from './geometry.ts';

/** A triangle is thin if it is this many times longer than high. */
const THIN = 6;
/** The share of the area that long thin triangles must cover. */
const THIN_SHARE = 0.02;
/** No round starts with more triangles than this. */
const ENOUGH = 100_000;

/** The longest edge, if enough of the surface is thin and well over `maxEdge` long. Otherwise 0. */
function lengthToRefine({ attributes, indices }: Geometry, maxEdge: number): number {
  let [total, thin, longest] = [0, 0, 0];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [first, first + 1, first + 2].map((slot) =>
      distance(attributes.position.values, indices[slot], indices[nextSlot(slot)]),
    );
    const area = Math.sqrt(Math.max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 0)) / 4;
    const length = Math.max(a, b, c);
    total += area;
    if (length > 2 * maxEdge && length ** 2 > 2 * THIN * area) thin += area;
    longest = Math.max(longest, length);
  }
  return thin > THIN_SHARE * total ? longest : 0;
}

/** Whether and where an edge is cut depends on its ends alone, so both of its sides agree, even across a seam. */
function bisect(geometry: Geometry, maxEdge: number): Geometry {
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
  const cut = (a: number, b: number, c: number): void => {
    const [ab, bc, ca] = [distance(positions, a, b), distance(positions, b, c), distance(positions, c, a)];
    if (Math.max(ab, bc, ca) <= maxEdge) return void indices.push(a, b, c);
    if (ab < bc || ab < ca) return cut(b, c, a);
    const middle = middleOf(a, b);
    cut(a, middle, c);
    cut(middle, b, c);
  };
  let slot = 0;
  const groupSizes = geometry.groupSizes.map((size) => {
    const before = indices.length;
    for (const end = slot + 3 * size; slot < end; slot += 3)
      cut(geometry.indices[slot], geometry.indices[slot + 1], geometry.indices[slot + 2]);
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
  let length = lengthToRefine(geometry, maxEdge);
  if (length === 0) return geometry;
  let refined: Geometry = { ...geometry, indices: geometry.indices.slice(), quads: undefined };
  flipEdges(refined);
  // Flipping between the rounds keeps thin triangles from multiplying.
  while (length > maxEdge && refined.indices.length <= 3 * ENOUGH) {
    length = Math.max(length / 1.5, maxEdge);
    refined = bisect(refined, length);
    flipEdges(refined);
  }
  return refined;
}
