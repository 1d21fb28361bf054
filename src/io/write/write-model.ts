import { findEdgeFaults } from '../../core/mesh/edge-faults.ts';
import { bake } from '../../model/transform.ts';
import { formats, type Format } from './formats.ts';
import { countTriangles, weldAll } from '../../model/compact.ts';
import { writeGlb } from './glb.ts';
import { writeObj } from './obj.ts';
import { simplify, type Simplification } from '../../model/simplify.ts';
import { writeStl } from './stl.ts';
import { write3mf } from './three-mf.ts';
import type { CapturedModel, ExportMesh } from '../../model/model.ts';

export interface Job {
  model: CapturedModel;
  format: Format;
  simplification?: Simplification;
}

/** Takes what is being done, and how much of it where that is known. */
export type OnStep = (step: string, share?: number) => void;

export interface Written {
  file: Blob;
  triangles: number;
}

export interface Checked {
  triangles: number;
  /** Six numbers an edge: its ends, in the file's space. */
  open: Float32Array;
  nonManifold: Float32Array;
}

const writers = { glb: writeGlb, stl: writeStl, obj: writeObj, '3mf': write3mf };

async function meshesOf({ model, format, simplification }: Job, onStep: OnStep): Promise<ExportMesh[]> {
  onStep('Preparing');
  const baked = model.meshes.map(bake).filter(({ indices }) => indices.length > 0);
  if (baked.length === 0) throw new Error('There are no triangles on show.');
  const meshes = formats[format].holds === 'solid' ? [weldAll(model.name, baked)] : baked;
  if (!simplification) return meshes;
  onStep('Simplifying');
  return simplify(meshes, simplification);
}

export async function write(job: Job, onStep: OnStep): Promise<Written> {
  const meshes = await meshesOf(job, onStep);
  onStep('Writing', 0);
  const chunks = writers[job.format]({ ...job.model, meshes }, (share) => onStep('Writing', share));
  return {
    file: new Blob(chunks, { type: formats[job.format].mimeType }),
    triangles: countTriangles(meshes),
  };
}

/** Checks the triangles that `write` would give. */
export async function check(job: Job, onStep: OnStep): Promise<Checked> {
  const mesh = weldAll('', await meshesOf(job, onStep));
  onStep('Checking');
  const { open, nonManifold } = findEdgeFaults(mesh);
  const endsOf = (vertices: number[]): Float32Array =>
    new Float32Array(3 * vertices.length).map(
      (_, i) => mesh.positions[3 * vertices[Math.floor(i / 3)] + (i % 3)],
    );
  return { triangles: countTriangles([mesh]), open: endsOf(open), nonManifold: endsOf(nonManifold) };
}
