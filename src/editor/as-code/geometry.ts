/** Writes a mesh as the editor has it, since opening, mapping and masking all change its vertices. */
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { SourceOptions } from '../../babylon/index.ts';
import { meshDataOf } from '../../babylon/mesh/source-data.ts';
import { subdivides } from '../../core/subdivision/scheme.ts';
import type { Settings } from '../../core/types.ts';
import type { Part } from '../scene/content.ts';
import { Expression, literal, shortFloat } from './literal.ts';
import type { Writer } from './writer.ts';

const SKIN_KINDS = ['matricesIndices', 'matricesWeights', 'matricesIndicesExtra', 'matricesWeightsExtra'];

export const matrixText = ({ m }: Matrix): string =>
  `BABYLON.Matrix.FromArray(${literal(Array.from(m, (value) => shortFloat(Math.fround(value))))})`;

/** A refined mesh is subdivided from what it was before. */
export async function geometryText(
  writer: Writer,
  name: string,
  { mesh, cage }: Pick<Part, 'mesh' | 'cage'>,
  { settings, keepsSkin }: { settings?: Settings; keepsSkin?: boolean },
): Promise<string> {
  const data = cage && subdivides(settings?.smoothing) ? cage : meshDataOf(mesh);
  const { positions, normals, uvs, uvs2, colors, tangents, groupSizes = [data.indices!.length / 3] } = data;
  const skin = (keepsSkin ? SKIN_KINDS : []).map((kind) => [kind, mesh.getVerticesData(kind)]);
  const floats = { positions, normals, uvs, uvs2, colors, tangents, ...Object.fromEntries(skin) };
  const arrays: Record<string, Expression> = {};
  for (const [kind, values] of Object.entries<Float32Array | undefined>(floats))
    if (values) arrays[kind] = await writer.numbers(kind, Float32Array.from(values));
  arrays.indices = await writer.numbers('indices', Uint32Array.from(data.indices!));
  const groups = groupSizes.map((triangles, group) => [mesh.subMeshes[group].materialIndex, triangles]);
  return `${writer.helper('setGeometry')}(${name}, ${literal(arrays)}, ${literal(groups)});`;
}

/** The third argument of `create`, with its comma, or nothing. */
export async function optionsText(
  writer: Writer,
  { smoothing }: Settings,
  part: SourceOptions,
): Promise<string> {
  const isCage = subdivides(smoothing);
  const sizes = isCage && part.faceSizes ? Uint32Array.from(part.faceSizes) : undefined;
  const quads = sizes ? undefined : part.quads;
  const options = {
    quads: typeof quads === 'object' ? await writer.numbers('quads', Uint32Array.from(quads)) : quads,
    faceSizes: sizes?.every((size) => size === sizes[0])
      ? new Expression(`new Array(${sizes.length}).fill(${sizes[0]})`)
      : sizes && (await writer.numbers('faceSizes', sizes)),
    creases: isCage && part.creases?.sharpness.length ? await creasesOf(writer, part.creases) : undefined,
  };
  return Object.values(options).some((value) => value !== undefined) ? `, ${literal(options)}` : '';
}

export const creasesOf = async (
  writer: Writer,
  { edges, sharpness }: NonNullable<Part['creases']>,
): Promise<object> => ({
  edges: await writer.numbers('edges', Uint32Array.from(edges)),
  sharpness: await writer.numbers('sharpness', Float32Array.from(sharpness)),
});
