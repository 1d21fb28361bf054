/** Finds the way between a `TessellatedMesh` and the ordinary meshes that draw its surface, for tools. */
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Source } from './source.ts';
import { TessellatedMesh } from './tessellated-mesh.ts';
import type { Tessellation } from './tessellation.ts';

/** It takes a source, a clone or an instance of one, or the result of `create` itself. */
export function tessellationOf(mesh: AbstractMesh): TessellatedMesh | undefined {
  if (mesh instanceof TessellatedMesh) return mesh;
  const source = Source.of(mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : mesh);
  return (source?.drawing.shared as Tessellation | undefined)?.controls as TessellatedMesh | undefined;
}

/** The mesh itself or, once its source is disposed and clones live on, the one that holds their settings. */
export const heirOf = (mesh: TessellatedMesh): TessellatedMesh =>
  mesh['tessellation'].controls as TessellatedMesh;

/** The source and its clones. */
export const meshesOf = (mesh: TessellatedMesh): Mesh[] =>
  Array.from(mesh['tessellation'].drawings, (drawing) => drawing.mesh);

/** Whether the last frame found any copy that is neither hidden nor disabled. */
export const isShown = (mesh: TessellatedMesh): boolean =>
  [...mesh['tessellation'].drawings].some(({ isActive }) => isActive);

/** Gives a clone of a tessellated mesh the settings of another tessellation of the same geometry. */
export function moveClone(clone: Mesh, to: TessellatedMesh): void {
  const { drawing } = Source.of(clone)!;
  drawing.shared.remove(drawing);
  to['tessellation'].addClone(clone, drawing);
}

/** Changes when the copies of a tessellated mesh do, and with the contents of its thin instance buffers. */
export const thinVersionOf = (mesh: Mesh): number | undefined => Source.of(mesh)?.drawing.placements.version;
