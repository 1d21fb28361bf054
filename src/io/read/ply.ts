/** three.js's parser drops faces of five corners or more, and accepts a truncated text file. */
import {
  attribute,
  finiteOrZero,
  linearFromSrgb,
  mapAttributes,
  pickVertices,
} from '../../model/geometry.ts';
import type { Attribute, Geometry } from '../../model/geometry.ts';
import { faceSizesOf, triangulate } from '../../model/triangulate.ts';
import { nearOrigin, type ParsedMesh } from './parsed-mesh.ts';
import { readElements, type Element } from './ply-elements.ts';
import { baseName } from './side-files.ts';
import { counted } from './text.ts';

/** Interleaves the first of the sets of properties that the element has. */
function gather(
  element: Element | undefined,
  ...sets: string[]
): { width: number; values: Float64Array; type: string } | undefined {
  const names = sets
    .map((set) => set.split(' '))
    .find((set) => set.every((name) => element?.columns.has(name)));
  if (!names || !element) return undefined;
  const columns = names.map((name) => element.columns.get(name)!);
  const width = names.length;
  const values = new Float64Array(width * columns[0].values.length).map(
    (_, i) => columns[i % width].values[Math.floor(i / width)],
  );
  return { width, values, type: columns[0].type };
}

const fullOf = (type: string): number =>
  /float|double/.test(type) ? 1 : /short|16/.test(type) ? 65_535 : 255;

function colorsOf(element: Element | undefined): Attribute | undefined {
  const colors = gather(element, 'red green blue', 'r g b', 'diffuse_red diffuse_green diffuse_blue');
  if (!colors) return undefined;
  const full = fullOf(colors.type);
  return attribute(
    3,
    colors.values.map((value) => linearFromSrgb(value / full)),
  );
}

export function parsePly(bytes: Uint8Array): ParsedMesh {
  const { elements, textureFiles, hasSurplus } = readElements(bytes);
  const [vertex, face] = [elements.get('vertex'), elements.get('face')!];
  const points = gather(vertex, 'x y z');
  const corners = face.columns.get('vertex_indices') ?? face.columns.get('vertex_index');
  if (!points || !corners) throw new Error('its header names no x, y and z, or no vertex_indices.');
  if (corners.values.some((index) => !(Number.isInteger(index) && index >= 0 && index < vertex!.count)))
    throw new Error('one of its faces uses a vertex that it does not have.');

  const [slots, faces]: number[][] = [[], []];
  let first = 0;
  corners.lengths.forEach((length, index) => {
    const polygon = corners.values.slice(first, first + length);
    for (const corner of length < 3 ? [] : triangulate(points.values, polygon)) {
      slots.push(first + corner);
      faces.push(index);
    }
    first += length;
  });
  let indices = new Uint32Array(slots).map((slot) => corners.values[slot]);

  const optional = {
    normal: gather(vertex, 'nx ny nz'),
    uv: gather(vertex, 's t', 'u v', 'texture_u texture_v'),
    color: colorsOf(vertex),
  };
  const { position, origin } = nearOrigin(points.values);
  let attributes: Geometry['attributes'] = { position };
  for (const [kind, found] of Object.entries(optional)) {
    if (found) attributes[kind] = attribute(found.width, Float32Array.from(found.values).map(finiteOrZero));
  }

  // Faces may carry the UVs or colours, and then share no vertices.
  const texcoords = face.columns.get('texcoord')?.values;
  const faceUvs =
    texcoords?.length === 2 * corners.values.length
      ? attribute(2, Float32Array.from(texcoords).map(finiteOrZero))
      : undefined;
  const faceColors = attributes.color ? undefined : colorsOf(face);
  if (faceUvs || faceColors) {
    attributes = mapAttributes(attributes, (old) => pickVertices(old, indices));
    if (faceUvs) attributes.uv = { width: 2, values: pickVertices(faceUvs, slots) };
    if (faceColors) attributes.color = { width: 3, values: pickVertices(faceColors, faces) };
    indices = indices.map((_, slot) => slot);
  }
  attributes.uv?.values.forEach((value, i, uvs) => (uvs[i] = i % 2 === 1 ? 1 - value : value));
  const alpha = vertex!.columns.get('alpha');
  const isTranslucent = alpha?.values.some((value) => value > 0 && value < fullOf(alpha.type));
  const shortFaces = corners.lengths.filter((length) => length < 3).length;
  const polygonSizes = Uint16Array.from(corners.lengths.flatMap(faceSizesOf));
  return {
    geometry: { attributes, indices, groupSizes: [indices.length / 3], polygonSizes },
    colorTexture: textureFiles[0],
    origin,
    omitted: [
      ...(shortFaces > 0 ? [`${counted(shortFaces, 'face')} of fewer than 3 corners`] : []),
      ...textureFiles.slice(1).map((path) => `${baseName(path)} (a PLY takes one image)`),
      ...(isTranslucent ? ['its alpha'] : []),
      ...(texcoords && !faceUvs ? ['its UVs, which not all faces have'] : []),
      ...(elements.get('edge')?.count ? ['its lines'] : []),
    ],
    remarks: hasSurplus ? ['may be damaged: it holds more than its header counts.'] : [],
  };
}
