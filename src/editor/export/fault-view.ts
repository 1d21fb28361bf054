import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { LinesMesh } from '@babylonjs/core/Meshes/linesMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { CheckResult } from './actions.ts';

export const faultKinds = [
  { key: 'open', label: 'open edge', color: '#ff3b47' },
  { key: 'nonManifold', label: 'non-manifold edge', color: '#ffd21f' },
  { key: 'selfIntersections', label: 'self-intersection', color: '#ff4df0' },
  { key: 'thinWalls', label: 'thin wall', color: '#27e0ff' },
  { key: 'insideOut', label: 'inside-out face', color: '#ff9124' },
] as const;

/** Draws a check's edges through the model. The caller disposes of the meshes. */
export function drawFaults(scene: Scene, { checked, fileFromWorld }: CheckResult): LinesMesh[] {
  return faultKinds
    .filter(({ key }) => checked[key].length > 0)
    .map(({ key, label, color }) => {
      const lines = new LinesMesh(`Check: ${label}s`, scene);
      lines.setVerticesData('position', checked[key]);
      lines.setIndices(new Uint32Array(checked[key].length / 3).map((_, i) => i));
      lines.freezeWorldMatrix(Matrix.Invert(fileFromWorld));
      // A later group is drawn with a fresh depth buffer.
      return Object.assign(lines, {
        color: Color3.FromHexString(color),
        renderingGroupId: 1,
        isPickable: false,
      });
    });
}
