import type { HeightMap } from '../core/types.ts';
import type { Vec3 } from '../core/vector.ts';
import type { ModelMesh } from './model.ts';

/** Heights from 0 to 1. */
export interface TerrainShape extends HeightMap {
  /** West to east, lowest to highest, and north to south: in metres if the file gives its spacing, else in pixels. */
  extent: Vec3;
}

/** Every terrain is scaled to this longer side, so that one set of sliders suits a garden and a continent. */
export const TERRAIN_SIDE = 10;
const PATCHES_A_SIDE = 8;

/**
 * The flat grid that the heights displace, and its size with them. Its own space is the editor's world. In the file's,
 * as a GIS and an STL have it, X is east, Y is north and Z is up, in metres if the spacing is known.
 */
export function terrainGrid(
  { extent, ...map }: TerrainShape,
  { spacing, altitudes }: { spacing?: number[]; altitudes?: number[] },
): { mesh: ModelMesh; size: Vec3 } {
  const scale = TERRAIN_SIDE / Math.max(extent[0], extent[2]);
  const [width, relief, depth] = extent.map((length) => length * scale);
  const [columns, rows] = [width, depth].map(
    (side) => Math.ceil((PATCHES_A_SIDE * side) / TERRAIN_SIDE - 0.5) || 1,
  );
  const [positions, uvs, indices]: number[][] = [[], [], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [here, below] = [positions.length / 3, positions.length / 3 + columns + 1];
      positions.push((column * width) / columns - width / 2, 0, ((rows - row) * depth) / rows - depth / 2);
      // The edges lie at the centres of the outer pixels, and the top row is the north, at +Z.
      uvs.push(
        (0.5 + (column / columns) * (map.width - 1)) / map.width,
        (0.5 + (row / rows) * (map.height - 1)) / map.height,
      );
      if (row < rows && column < columns) indices.push(below + 1, here + 1, here, below, below + 1, here);
    }
  }
  const everywhere = (value: number[]): Float32Array =>
    Float32Array.from({ length: (value.length * positions.length) / 3 }, (_, i) => value[i % value.length]);
  const [unit, lowest] = spacing ? [1 / scale, altitudes?.[0] ?? 0] : [1, 0];
  const mesh: ModelMesh = {
    name: 'Terrain',
    positions: Float32Array.from(positions),
    normals: everywhere([0, 1, 0]),
    tangents: everywhere([1, 0, 0, 1]),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
    groupSizes: [indices.length / 3],
    materials: [undefined],
    frontFace: 'cw',
    fileFromObject: [unit, 0, 0, 0, 0, 0, unit, 0, 0, unit, 0, 0, 0, 0, lowest, 1],
  };
  return { mesh, size: [width, relief, depth] };
}
