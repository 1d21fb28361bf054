import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { faceDirection, faceUv } from './cube-atlas.ts';
import { createGridMesh, type Grid } from './grid.ts';

/** A unit sphere blown up from a cube: no poles, and a UV seam along each of the cube's edges. */
export function createBall(name: string, { segments }: { segments: number }, scene: Scene): Mesh {
  const faces = [0, 1, 2, 3, 4, 5].map((face): Grid => ({
    columns: segments,
    rows: segments,
    cornerAt(column, row) {
      const [s, t] = [(2 * column) / segments - 1, (2 * row) / segments - 1];
      const direction = faceDirection(face, s, t);
      return { position: direction, normal: direction, uv: faceUv(face, s, t) };
    },
  }));
  return createGridMesh(name, faces, scene);
}
