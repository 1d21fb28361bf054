import { measureFaces } from '../core/mesh/faces.ts';
import { renumberCreases } from './creases.ts';
import { DistinctTriples } from './distinct-triples.ts';
import { distance, findTwins, mapAttributes, nextSlot, pickVertices, type Geometry } from './geometry.ts';

/** Below the 45° of a chamfer, and above the 36° of a ten-sided cylinder. */
const CREASE_COSINE = Math.cos((40 * Math.PI) / 180);
const FLAT_COSINE = 1 - 1e-6;
/** A flat face that is this many times larger than all around it keeps its own normal. */
const DOMINANCE = 4;

class DisjointSets {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size).map((_, i) => i);
  }

  find(item: number): number {
    const { parents } = this;
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  join(a: number, b: number): void {
    this.parents[this.find(a)] = this.find(b);
  }
}

const cosine = (normals: ArrayLike<number>, a: number, b: number): number =>
  normals[3 * a] * normals[3 * b] +
  normals[3 * a + 1] * normals[3 * b + 1] +
  normals[3 * a + 2] * normals[3 * b + 2];

/** A fan is the slots around a position that no crease parts. `normals` holds each fan's at its root. */
function smoothFans(geometry: Geometry): { fans: DisjointSets; normals: Float32Array } {
  const { indices } = geometry;
  const positions = geometry.attributes.position.values;
  const faces = measureFaces(positions, new Int32Array(indices));
  const [fans, flats] = [new DisjointSets(indices.length), new DisjointSets(indices.length / 3)];
  findTwins(geometry).forEach((twin, slot) => {
    if (twin < slot) return;
    const [face, other] = [Math.floor(slot / 3), Math.floor(twin / 3)];
    const bend = cosine(faces.normals, face, other);
    if (bend > FLAT_COSINE) flats.join(face, other);
    if (bend < CREASE_COSINE) return;
    fans.join(slot, nextSlot(twin));
    fans.join(nextSlot(slot), twin);
  });

  const [areas, sizes] = [new Float64Array(indices.length / 3), new Uint32Array(indices.length / 3)];
  for (let face = 0; face < areas.length; face++) {
    const side = (corner: number): number =>
      distance(positions, indices[3 * face], indices[3 * face + corner]);
    areas[flats.find(face)] += side(1) * side(2) * Math.sin(faces.angles[3 * face]);
    sizes[flats.find(face)]++;
  }
  const largest = new Float64Array(indices.length);
  for (let slot = 0; slot < indices.length; slot++) {
    const [fan, flat] = [fans.find(slot), flats.find(Math.floor(slot / 3))];
    if (sizes[flat] > 1) largest[fan] = Math.max(largest[fan], areas[flat]);
  }

  const normals = new Float32Array(3 * indices.length);
  for (let slot = 0; slot < indices.length; slot++) {
    const [fan, face] = [fans.find(slot), Math.floor(slot / 3)];
    // Otherwise a fillet would tilt the normals of the whole face beside it.
    if (DOMINANCE * areas[flats.find(face)] < largest[fan]) continue;
    for (let k = 0; k < 3; k++) normals[3 * fan + k] += faces.angles[slot] * faces.normals[3 * face + k];
  }
  return { fans, normals };
}

/** Makes the normals that are missing, splitting vertices at creases. The others stay as they are. */
export function withNormals(geometry: Geometry): Geometry {
  const vertexCount = geometry.attributes.position.values.length / 3;
  const given = geometry.attributes.normal ?? { width: 3, values: new Float32Array(3 * vertexCount) };
  const hasNormal = (vertex: number): boolean => cosine(given.values, vertex, vertex) > 0;
  if (geometry.indices.every(hasNormal)) return geometry;

  const { fans, normals } = smoothFans(geometry);
  const vertices = new DistinctTriples();
  const indices = geometry.indices.map((source, slot) =>
    vertices.numberOf(source, hasNormal(source) ? -1 : fans.find(slot), 0),
  );
  const [sources, fansUsed] = vertices.columns;

  const attributes = mapAttributes({ ...geometry.attributes, normal: given }, (old) =>
    pickVertices(old, sources),
  );
  fansUsed.forEach((fan, vertex) => {
    if (fan < 0) return;
    const length = Math.sqrt(cosine(normals, fan, fan));
    // Any direction will do for a triangle without area.
    for (let k = 0; k < 3; k++)
      attributes.normal.values[3 * vertex + k] = length > 0 ? normals[3 * fan + k] / length : Number(k === 1);
  });
  const shaded = { ...geometry, attributes, indices };
  shaded.creases &&= renumberCreases(shaded.creases, geometry.indices, indices);
  return shaded;
}
