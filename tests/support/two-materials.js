import { encode } from 'fast-png';
import { writeModel } from '../../src/io/index.ts';

/** A 16-bit height image, from a function of u and v. */
export const heightPng = (heightAt, side = 32) =>
  encode({
    ...{ width: side, height: side, channels: 1, depth: 16 },
    data: new Uint16Array(side * side).map((_, i) =>
      Math.round(65_535 * heightAt(((i % side) + 0.5) / side, (Math.floor(i / side) + 0.5) / side)),
    ),
  });

/** A GLB of an upright wall, 40 units wide: Body is its left half and Head its right. Head's UVs cover two tiles. */
export async function wallGlb() {
  const [columns, rows] = [8, 4];
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (const [half, tiles] of [1, 2].entries()) {
    const first = positions.length / 3;
    for (let y = 0; y <= rows; y++) {
      for (let x = 0; x <= columns / 2; x++) {
        positions.push(5 * x + 20 * half, 5 * y, 0);
        normals.push(0, 0, 1);
        uvs.push((tiles * x) / 4, 1 - y / rows);
        const at = first + 5 * y + x;
        if (x < 4 && y < rows) indices.push(at, at + 1, at + 6, at, at + 6, at + 5);
      }
    }
  }
  const mesh = {
    ...{ name: 'Wall', groupSizes: [32, 32], materials: [0, 1], indices: Uint32Array.from(indices) },
    ...{
      positions: Float32Array.from(positions),
      normals: Float32Array.from(normals),
      uvs: Float32Array.from(uvs),
    },
  };
  const materials = [
    { name: 'Body', pbrMetallicRoughness: { baseColorFactor: [0.5, 0.25, 0.125, 1], metallicFactor: 0 } },
    { name: 'Head', pbrMetallicRoughness: { baseColorFactor: [0.125, 0.25, 0.5, 1], metallicFactor: 0 } },
  ];
  const { file } = await writeModel({ name: 'Wall', meshes: [mesh], materials, images: [] }, 'glb');
  return new Uint8Array(await file.arrayBuffer());
}
