import { mergeEqual } from '../../core/mesh/edge-faults.ts';
import { srgbFromLinear } from '../../model/geometry.ts';
import { countTriangles, type Model } from '../../model/model.ts';
import type { Chunks, OnProgress } from './formats.ts';
import { decimal, TextWriter } from './text.ts';

/** A line break would start a statement, a hash a comment, and a backslash would join the next line. */
const oneWord = (name: string): string => name.replace(/[\s\p{Cc}#\\]+/gu, '_') || 'mesh';

const triple = (values: Float32Array, first: number): string =>
  `${decimal(values[first])} ${decimal(values[first + 1])} ${decimal(values[first + 2])}`;

/** Faces share a position across seams and creases, so that a reader finds the mesh closed. */
export function writeObj({ meshes }: Model, onProgress: OnProgress): Chunks {
  const numbers = meshes.reduce(
    (sum, { positions, normals, uvs }) =>
      sum + positions.length + (normals?.length ?? 0) + 1.5 * (uvs?.length ?? 0),
    0,
  );
  const text = new TextWriter((lines) => onProgress(lines / (numbers / 3 + countTriangles(meshes))));
  const next = { position: 1, uv: 1, normal: 1 };

  for (const { name, positions, normals, uvs, colors, indices } of meshes) {
    const places = mergeEqual(positions);
    const firsts = places.filter((place, vertex) => place === vertex);
    const numbering = new Uint32Array(places.length);
    firsts.forEach((vertex, i) => (numbering[vertex] = next.position + i));
    const corner = (slot: number): string => {
      const vertex = indices[slot];
      const uv = uvs ? `/${next.uv + vertex}` : normals ? '/' : '';
      return `${numbering[places[vertex]]}${uv}${normals ? `/${next.normal + vertex}` : ''}`;
    };

    // Blender, MeshLab and three.js all read an OBJ's colours as sRGB.
    const srgb = colors?.map(srgbFromLinear);

    text.write(`o ${oneWord(name)}\n`);
    text.repeat(firsts.length, (i) => {
      const color = srgb ? ` ${triple(srgb, 4 * firsts[i])}` : '';
      return `v ${triple(positions, 3 * firsts[i])}${color}`;
    });
    // OBJ's v runs up the image, and glTF's down.
    if (uvs)
      text.repeat(
        places.length,
        (i) => `vt ${decimal(uvs[2 * i])} ${decimal(Math.fround(1 - uvs[2 * i + 1]))}`,
      );
    if (normals) text.repeat(places.length, (i) => `vn ${triple(normals, 3 * i)}`);
    text.repeat(indices.length / 3, (i) => `f ${corner(3 * i)} ${corner(3 * i + 1)} ${corner(3 * i + 2)}`);

    next.position += firsts.length;
    if (uvs) next.uv += places.length;
    if (normals) next.normal += places.length;
  }
  return text.chunks;
}
