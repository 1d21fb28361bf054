import type { HeightMap } from '../../core/types.ts';

/**
 * The tangent-space normals of a height map as RGBA bytes: red leans towards +u and green towards +v.
 *
 * `depth` is how far a height of 1 lies above a height of 0, as a fraction of the map's width on the
 * surface. Texels are taken to be square.
 */
export function deriveNormals(
  map: HeightMap,
  depth: number,
  wrap: 'repeat' | 'clamp' = 'repeat',
): Uint8Array {
  const { width, height, data } = map;
  const depthInTexels = depth * width;
  const pixels = new Uint8Array(width * height * 4);
  const neighbour = (index: number, size: number): number =>
    wrap === 'repeat' ? (index + size) % size : Math.min(Math.max(index, 0), size - 1);

  const [left, right] = [-1, 1].map((step) =>
    Int32Array.from({ length: width }, (_, x) => neighbour(x + step, width)),
  );

  for (let y = 0; y < height; y++) {
    const row = y * width;
    const rowBefore = neighbour(y - 1, height) * width;
    const rowAfter = neighbour(y + 1, height) * width;
    for (let x = 0; x < width; x++) {
      const riseU = data[row + right[x]] - data[row + left[x]];
      const riseV = data[rowAfter + x] - data[rowBefore + x];
      const slopeU = (riseU / 2) * depthInTexels;
      const slopeV = (riseV / 2) * depthInTexels;
      const toByte = 127.5 / Math.sqrt(slopeU * slopeU + slopeV * slopeV + 1);
      const offset = (row + x) * 4;
      // Storing truncates, so 128 in place of 127.5 rounds.
      pixels[offset] = 128 - slopeU * toByte;
      pixels[offset + 1] = 128 - slopeV * toByte;
      pixels[offset + 2] = 128 + toByte;
      pixels[offset + 3] = 255;
    }
  }
  return pixels;
}
