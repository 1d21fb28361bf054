import { checkChoice } from '../../core/checks.ts';
import { compact, dropCollapsed, isCompact, weldAll } from '../../model/compact.ts';
import { keepApart } from '../../model/keep-apart.ts';
import { countTriangles, type Model } from '../../model/model.ts';
import { simplify, type Simplification } from '../../model/simplify.ts';
import { applyTransform, applyTransformInPlace } from '../../model/transform.ts';
import { inSpace, scaleInto } from '../../model/units.ts';
import { spaces } from '../spaces.ts';
import { formats, type Chunks, type Format } from './formats.ts';
import { writeGlb } from './glb.ts';
import { writeObj } from './obj.ts';
import { writeStl } from './stl.ts';
import { write3mf } from './three-mf.ts';

/** Takes what is being done, and how much of it, from 0 to 1, where that is known. */
export type OnStep = (step: string, share?: number) => void;

export interface WriteOptions {
  /** Collapses edges first, down to a triangle count or up to an error. */
  simplification?: Simplification;
  onStep?: OnStep;
  /** The model's arrays may be overwritten, which saves a copy of them. @internal */
  isDisposable?: boolean;
}

export interface WrittenModel {
  file: Blob;
  triangles: number;
}

export interface ModelInPieces {
  /** The file's bytes in order. They can be read once. */
  pieces: Iterable<Uint8Array<ArrayBuffer>>;
  triangles: number;
}

const writers = { glb: writeGlb, stl: writeStl, obj: writeObj, '3mf': write3mf };

/** A Blob copies what it is given, and so does its reader. Small pieces keep those copies small. */
const PIECE_BYTES = 2 ** 22;

function* inPieces(chunks: Iterable<Chunks[number]>): Generator<Chunks[number]> {
  for (const chunk of chunks)
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield chunk.subarray(at, at + PIECE_BYTES);
}

export const fileOf = ({ pieces, triangles }: ModelInPieces, format: Format): WrittenModel => ({
  file: new Blob(
    Array.from(pieces, (piece) => new Blob([piece])),
    { type: formats[format].mimeType },
  ),
  triangles,
});

/** In the format's unit and axes, and without collapsed triangles. */
function placeModel(model: Model, format: Format, { isDisposable, onStep }: WriteOptions): Model {
  checkChoice('format', format, Object.keys(formats));
  onStep?.('Preparing');
  const placed = inSpace(spaces[format], model);
  const meshes = placed.meshes
    .map(isDisposable ? applyTransformInPlace : applyTransform)
    .map((mesh) => dropCollapsed(keepApart(mesh), mesh.indices))
    .filter(({ indices }) => indices.length > 0);
  if (meshes.length === 0) throw new Error('There are no triangles to write.');
  return { ...placed, meshes };
}

/** The model as a file of this format will hold it, in compact meshes, and in the format's unit and axes. */
export async function modelToWrite(model: Model, format: Format, options: WriteOptions = {}): Promise<Model> {
  const { simplification, onStep } = options;
  const placed = placeModel(model, format, options);
  let meshes =
    formats[format].holds === 'solid'
      ? [weldAll(model.name, placed.meshes)]
      : placed.meshes.map((mesh) => (isCompact(mesh) ? mesh : compact(mesh)));
  if (simplification) {
    onStep?.('Simplifying');
    const scale = scaleInto(spaces[format], model);
    const goal = 'error' in simplification ? { error: scale * simplification.error } : simplification;
    meshes = await simplify(meshes, goal);
  }
  return { ...placed, meshes };
}

/** As `writeModel`, but the file need never be in memory beside the model. */
export async function writePieces(
  model: Model,
  format: Format,
  options: WriteOptions = {},
): Promise<ModelInPieces> {
  // An STL repeats each corner, so welding would change nothing in it.
  const needsNoWeld = format === 'stl' && !options.simplification;
  const prepared = needsNoWeld
    ? placeModel(model, format, options)
    : await modelToWrite(model, format, options);
  options.onStep?.('Writing', 0);
  const chunks = writers[format](prepared, (share) => options.onStep?.('Writing', share));
  return { pieces: inPieces(chunks), triangles: countTriangles(prepared.meshes) };
}

/** Writes a model as GLB, STL, OBJ or 3MF, and leaves it as it is. */
export async function writeModel(
  model: Model,
  format: Format,
  options?: WriteOptions,
): Promise<WrittenModel> {
  return fileOf(await writePieces(model, format, options), format);
}
