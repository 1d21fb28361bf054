/** Makes geometry from a file fit to tessellate. */
import { findEdgeFaults } from '../core/mesh/edge-faults.ts';
import { boundsOf } from '../core/mesh/weld.ts';
import { cross, dot, subtract, vec3At } from '../core/vector.ts';
import { checkGeometry, resized, type Geometry } from './geometry.ts';
import { widths, type ModelMesh } from './model.ts';
import { withNormals } from './normals.ts';
import { refine } from './refine.ts';
import { reverseWinding } from './transform.ts';

/** Edges of a refined part are at most this share of the model's diagonal. */
const EDGE_SHARE = 1 / 48;

/** Turns a closed mesh that has no normals and faces inward, as one mirrored in a CAD program may, in place. */
export function faceOutward({ attributes, indices }: Geometry): void {
  if (attributes.normal) return;
  const positions = attributes.position.values;
  const apex = vec3At(positions, 3 * indices[0]);
  let volume = 0;
  for (let slot = 0; slot < indices.length; slot += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => subtract(vec3At(positions, 3 * indices[slot + k]), apex));
    volume += dot(a, cross(b, c));
  }
  if (volume >= 0 || findEdgeFaults({ positions, indices }).open.length > 0) return;
  reverseWinding(indices);
}

/** Of the box around all of them. */
export function diagonalOf(parts: Geometry[]): number {
  const boxes = parts.map(({ attributes, indices }) => boundsOf(attributes.position.values, indices));
  const corners = Float32Array.from(boxes.flatMap(({ min, max }) => [...min, ...max]));
  const { min, max } = boundsOf(
    corners,
    new Uint32Array(2 * boxes.length).map((_, corner) => corner),
  );
  return Math.hypot(...subtract(max, min));
}

/** Makes missing normals, and refines a CAD part. `diagonal` is the whole model's, in this geometry's units. */
export function prepareGeometry(geometry: Geometry, diagonal = diagonalOf([geometry])): Geometry {
  checkGeometry(geometry);
  // A mesh with UVs, a skin or morph targets was laid out by someone, and keeps its triangles.
  const isPlain = Object.keys(geometry.attributes).every((kind) =>
    ['position', 'normal', 'color'].includes(kind),
  );
  const shaded = withNormals(geometry);
  return isPlain && diagonal > 0 ? refine(shaded, EDGE_SHARE * diagonal) : shaded;
}

export function meshOf(
  name: string,
  { attributes, ...faces }: Geometry,
  materials: ModelMesh['materials'],
): ModelMesh {
  const values = (kind: string, width: number): Float32Array | undefined =>
    attributes[kind] && resized(attributes[kind], width);
  return {
    name,
    ...faces,
    materials,
    positions: attributes.position.values,
    normals: values('normal', widths.normals),
    uvs: values('uv', widths.uvs),
    uvs2: values('uv2', widths.uvs2),
    colors: values('color', widths.colors),
    tangents: values('tangent', widths.tangents),
  };
}
