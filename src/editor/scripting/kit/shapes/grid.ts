import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Vec3 } from '../../../../io/project/document.ts';

export interface Corner {
  position: Vec3;
  normal: Vec3;
  uv: [u: number, v: number];
}

/** A sheet of quads, two patches each. From its front, columns run right and rows run up. */
export interface Grid {
  columns: number;
  rows: number;
  cornerAt(column: number, row: number): Corner;
  /** Leaves out the quads for which it is false. */
  includes?(column: number, row: number): boolean;
}

export function createGridMesh(name: string, grids: Grid[], scene: Scene): Mesh {
  const corners: Corner[] = [];
  const indices: number[] = [];
  for (const grid of grids) {
    const made = new Map<number, number>();
    const indexAt = (column: number, row: number): number => {
      const key = row * (grid.columns + 1) + column;
      const index = made.get(key) ?? corners.push(grid.cornerAt(column, row)) - 1;
      made.set(key, index);
      return index;
    };
    for (let row = 0; row < grid.rows; row++) {
      for (let column = 0; column < grid.columns; column++) {
        if (grid.includes?.(column, row) === false) continue;
        const [first, opposite] = [indexAt(column, row), indexAt(column + 1, row + 1)];
        indices.push(first, indexAt(column + 1, row), opposite, first, opposite, indexAt(column, row + 1));
      }
    }
  }

  const data = new VertexData();
  data.positions = corners.flatMap((corner) => corner.position);
  data.normals = corners.flatMap((corner) => corner.normal);
  data.uvs = corners.flatMap((corner) => corner.uv);
  data.indices = indices;
  const mesh = new Mesh(name, scene);
  data.applyToMesh(mesh);
  return mesh;
}
