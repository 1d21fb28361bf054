import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Editor } from '../editor.ts';
import type { Part } from '../scene/content.ts';

export const MASK_COLOR = '#1f7cff';
export const MASK_OPACITY = 0.55;

/** Masked triangles are not displaced, so a plain copy of them lies on the drawn ones. */
function tintOf({ mesh, maskGroups }: Part, material: StandardMaterial): Mesh {
  const tint = new Mesh('Mask', mesh.getScene(), { parent: mesh });
  const { indexStart } = mesh.subMeshes[maskGroups!.findIndex(({ isMasked }) => isMasked)];
  tint.setVerticesData('position', mesh.geometry!.getVerticesData('position')!);
  tint.setIndices(mesh.geometry!.getIndices()!.slice(indexStart));
  return Object.assign(tint, { material, isPickable: false, reservedDataStore: { hidden: true } });
}

/** Tints the masked faces, and follows them until the function that it returns is called. */
export function tintMask({ viewport: { scene }, sync, status, frames }: Editor): () => void {
  const material = Object.assign(new StandardMaterial('Mask', scene), {
    emissiveColor: Color3.FromHexString(MASK_COLOR),
    alpha: MASK_OPACITY,
    disableLighting: true,
    backFaceCulling: false,
    zOffset: -2,
    zOffsetUnits: -2,
  });
  // A tint is disposed of with the masked mesh that it lies on.
  const tints = new WeakMap<Mesh, Mesh>();
  const follow = (): void => {
    for (const part of sync.content?.parts ?? [])
      if (part.maskGroups && !tints.has(part.mesh)) tints.set(part.mesh, tintOf(part, material));
    frames.invalidate();
  };
  const observer = status.onTaskEnded.add(follow);
  follow();
  return () => {
    observer.remove();
    for (const { mesh } of sync.content?.parts ?? []) tints.get(mesh)?.dispose();
    material.dispose();
    frames.invalidate();
  };
}
