import { checkChoice } from '../../core/checks.ts';
import { identity, multiply } from '../../core/vector.ts';
import { compact, dropCollapsed, weldAll } from '../../model/compact.ts';
import { countTriangles, type Model, type ModelMesh } from '../../model/model.ts';
import { simplify, type Simplification } from '../../model/simplify.ts';
import { applyTransform } from '../../model/transform.ts';
import { formats, type Format } from './formats.ts';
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
}

export interface WrittenModel {
  file: Blob;
  triangles: number;
}

const writers = { glb: writeGlb, stl: writeStl, obj: writeObj, '3mf': write3mf };

const Y_UP_FROM_Z_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1];

const withYUp = (mesh: ModelMesh): ModelMesh => ({
  ...mesh,
  fileFromObject: multiply(Y_UP_FROM_Z_UP, mesh.fileFromObject ?? identity),
});

/** The model as a file of this format will hold it, in compact meshes. */
export async function modelToWrite(
  model: Model,
  format: Format,
  { simplification, onStep }: WriteOptions = {},
): Promise<Model> {
  checkChoice('format', format, Object.keys(formats));
  onStep?.('Preparing');
  const up = format === 'glb' ? 'y' : model.up;
  let meshes = (model.up === 'z' && up === 'y' ? model.meshes.map(withYUp) : model.meshes)
    .map((mesh) => compact(dropCollapsed(applyTransform(mesh))))
    .filter(({ indices }) => indices.length > 0);
  if (meshes.length === 0) throw new Error('There are no triangles to write.');
  if (formats[format].holds === 'solid') meshes = [weldAll(model.name, meshes)];
  if (simplification) {
    onStep?.('Simplifying');
    meshes = await simplify(meshes, simplification);
  }
  return { ...model, up, meshes };
}

/** Writes a model as GLB, STL, OBJ or 3MF, and leaves it as it is. */
export async function writeModel(
  model: Model,
  format: Format,
  options: WriteOptions = {},
): Promise<WrittenModel> {
  const prepared = await modelToWrite(model, format, options);
  options.onStep?.('Writing', 0);
  const chunks = writers[format](prepared, (share) => options.onStep?.('Writing', share));
  return {
    file: new Blob(chunks, { type: formats[format].mimeType }),
    triangles: countTriangles(prepared.meshes),
  };
}
