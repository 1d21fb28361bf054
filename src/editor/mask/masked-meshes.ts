import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { meshDataOf } from '../../babylon/mesh/source-data.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { Mark, MaskGroup } from '../../model/mask/marks.ts';
import type { ModelMesh } from '../../model/model.ts';
import type { Part, SceneContent } from '../scene/content.ts';
import { fileFromObjectOf } from '../scene/file-space.ts';
import { hasCopies } from '../scene/maps/measures.ts';
import { withMapWorker } from '../scene/maps/worker-client.ts';

interface Masked {
  source: Mesh;
  marks: Mark[];
  /** Absent where the marks mask none of the source. */
  copy?: { mesh: Mesh; maskGroups: MaskGroup[] };
}

export const UNMASKABLE = 'A mesh with a skin, morph targets, instances or clones cannot be masked.';

/** Marks lie at fixed places, so they suit a mesh that has one. */
export const canBeMasked = (mesh: Mesh): boolean =>
  !mesh.isDisposed() && !mesh.skeleton && !mesh.morphTargetManager?.numTargets && !hasCopies(mesh);

/** `source` is the part's own mesh, or a remapped child of it. */
function meshFrom(data: ModelMesh, source: Mesh, own: Mesh): Mesh {
  const mesh = new Mesh(source.name, source.getScene(), { parent: own });
  if (source !== own) mesh.rotationQuaternion = source.rotationQuaternion?.clone() ?? null;
  const { positions, normals, uvs, uvs2, colors, tangents, indices } = data;
  Object.assign(new VertexData(), { positions, normals, uvs, uvs2, colors, tangents, indices }).applyToMesh(
    mesh,
  );
  const { material, sideOrientation, hasVertexAlpha, useVertexColors, receiveShadows } = source;
  Object.assign(mesh, { material, sideOrientation, hasVertexAlpha, useVertexColors, receiveShadows });
  mesh.releaseSubMeshes();
  let start = 0;
  data.groupSizes.forEach((triangles, group) => {
    new SubMesh(data.materials[group]!, 0, mesh.getTotalVertices(), start, 3 * triangles, mesh);
    start += 3 * triangles;
  });
  mesh.computeWorldMatrix(true);
  return mesh;
}

/** The copies that stand in for a scene's masked meshes. The caller disposes of those that it has shown and replaced. */
export class MaskedMeshes {
  /** By each part's own mesh. */
  private readonly known = new Map<Mesh, Masked>();

  constructor(private readonly content: SceneContent) {}

  /** The part, with its masked triangles in sub-meshes of their own. */
  async partFor(part: Part, own: Mesh, marks: Mark[] = []): Promise<Part> {
    const [source, before] = [part.mesh, this.known.get(own)];
    // A remapped mesh that was hidden behind its masked copy has been replaced.
    if (before?.copy && before.source !== source && before.source !== own) before.source.dispose();
    if (before?.source !== source || !sameSettings(before.marks, marks)) {
      const isMasked = marks.length > 0 && canBeMasked(own);
      this.known.set(own, {
        source,
        marks,
        copy: isMasked ? await this.copyOf(source, own, marks) : undefined,
      });
    }
    const { copy } = this.known.get(own)!;
    if (!copy) return part;
    if (source !== own) source.isVisible = false;
    return { ...part, quads: undefined, faceSizes: undefined, creases: undefined, cage: undefined, ...copy };
  }

  dispose(): void {
    for (const { copy } of this.known.values()) copy?.mesh.dispose();
  }

  private async copyOf(source: Mesh, own: Mesh, marks: Mark[]): Promise<Masked['copy']> {
    const plain = {
      ...meshDataOf(source),
      name: source.name,
      materials: source.subMeshes.map(({ materialIndex }) => materialIndex),
      fileFromObject: fileFromObjectOf(source, this.content),
    } as ModelMesh;
    const data = await withMapWorker((jobs) => jobs.mask(plain, marks));
    return data && { mesh: meshFrom(data, source, own), maskGroups: data.maskGroups! };
  }
}
