import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { type Corner, createGridMesh } from './grid.ts';

export interface GroundOptions {
  radius: number;
  patchSize: number;
  /** The length after which the maps repeat. Their centre lies at the origin. */
  tileSize: number;
  /** One over the radius of the ground's curve. It bends down on all sides, to a horizon of its own. */
  curvature?: number;
}

/** A disc of equal patches. */
export function createGround(name: string, options: GroundOptions, scene: Scene): Mesh {
  const { radius, patchSize, tileSize, curvature = 0 } = options;
  const half = Math.ceil(radius / patchSize);
  const cornerAt = (column: number, row: number): Corner => {
    const [x, z] = [(column - half) * patchSize, (row - half) * patchSize];
    const length = Math.hypot(x * curvature, 1, z * curvature);
    return {
      position: [x, (-curvature * (x * x + z * z)) / 2, z],
      normal: [(x * curvature) / length, 1 / length, (z * curvature) / length],
      uv: [x / tileSize + 0.5, z / tileSize + 0.5],
    };
  };
  const includes = (column: number, row: number): boolean =>
    Math.hypot(column + 0.5 - half, row + 0.5 - half) <= half;
  return createGridMesh(name, [{ columns: 2 * half, rows: 2 * half, cornerAt, includes }], scene);
}
