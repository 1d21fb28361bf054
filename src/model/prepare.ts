/** Makes geometry from a file fit to tessellate. */
import { boundsOf } from '../core/mesh/weld.ts';
import { subtract } from '../core/vector.ts';
import { checkGeometry, isPlain, resized, type Geometry } from './geometry.ts';
import { widths, type ModelMesh } from './model.ts';
import { withNormals } from './normals.ts';
import { refine } from './refine.ts';

/** Edges of a refined part are at most this share of the model's diagonal. */
const EDGE_SHARE = 1 / 48;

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
  const shaded = withNormals(geometry);
  const refined = isPlain(geometry) && diagonal > 0 ? refine(shaded, EDGE_SHARE * diagonal) : shaded;
  return refined === shaded ? shaded : { ...refined, cage: shaded };
}

export function meshOf(
  name: string,
  { attributes, cage, ...faces }: Geometry,
  materials: ModelMesh['materials'],
): ModelMesh {
  const values = (kind: string, width: number): Float32Array | undefined =>
    attributes[kind] && resized(attributes[kind], width);
  return {
    name,
    ...faces,
    ...(cage && { cage: meshOf(name, cage, materials) }),
    materials,
    positions: attributes.position.values,
    normals: values('normal', widths.normals),
    uvs: values('uv', widths.uvs),
    uvs2: values('uv2', widths.uvs2),
    colors: values('color', widths.colors),
    tangents: values('tangent', widths.tangents),
  };
}
