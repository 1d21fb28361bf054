/** An elevation file as a flat grid and the heights that displace it. */
import type { HeightMap } from '../../core/types.ts';
import type { Model } from '../../model/model.ts';
import { terrainGrid, type TerrainShape } from '../../model/terrain.ts';
import { decodeImage } from '../images/decode.ts';
import { toHeights } from '../images/heights.ts';
import type { Pixels } from '../images/pixels.ts';
import { rangeRemarks, summarise, type ImageSummary } from '../images/summary.ts';
import { opening } from '../opening.ts';

/** Where a file does not say how high it is, it gets the slopes of a mountain range, within these shares of its side. */
const USUAL_SLOPE = 0.45;
const RELIEF = { least: 0.03, most: 0.25 };
/** Slopes are measured this many times a side, so that the steps of 8 bits do not count. */
const SLOPE_SAMPLES = 256;

/** As a share of the longer side. */
function usualRelief({ width, height, data }: HeightMap): number {
  const side = Math.max(width, height);
  const step = Math.ceil(side / SLOPE_SAMPLES);
  let [squares, count] = [0, 0];
  for (let y = step; y < height; y += step) {
    for (let x = step, i = y * width + x; x < width; x += step, i += step, count++)
      squares += (data[i] - data[i - step]) ** 2 + (data[i] - data[i - step * width]) ** 2;
  }
  const slope = (Math.sqrt(squares / count) * side) / step || 0;
  return Number(Math.min(Math.max(USUAL_SLOPE / slope, RELIEF.least), RELIEF.most).toFixed(2));
}

export function terrainShape(pixels: Pixels, { channel, range, elevation }: ImageSummary): TerrainShape {
  const map = toHeights(pixels, { channel, normalise: true, invert: false });
  if (range.min === range.max) map.data.fill(0);
  const { spacing: [x, z] = [1, 1], altitudes } = elevation;
  const [width, depth] = [x * (map.width - 1 || 1), z * (map.height - 1 || 1)];
  const trueRelief = elevation.spacing && altitudes && altitudes[1] - altitudes[0];
  return { ...map, extent: [width, trueRelief || usualRelief(map) * Math.max(width, depth), depth] };
}

/** `relief` is the displacement's scale in the grid's own units. Z is up, and it has no unit. */
export function readTerrain(
  file: File,
): Promise<{ model: Model; map: HeightMap; relief: number; warnings: string[] }> {
  return opening(file.name, async () => {
    const pixels = await decodeImage(file);
    const summary = summarise(pixels, file.name);
    const { extent, ...map } = terrainShape(pixels, summary);
    const { mesh, size } = terrainGrid({ ...map, extent }, summary.elevation);
    return {
      model: {
        name: file.name,
        up: 'z',
        meshes: [{ ...mesh, name: file.name, materials: [0] }],
        materials: [{ name: 'Terrain', pbrMetallicRoughness: { metallicFactor: 0 }, doubleSided: true }],
        images: [],
      },
      map,
      relief: size[1],
      warnings: [...summary.remarks, ...rangeRemarks(summary.range)].map(
        (remark) => `${file.name} ${remark}`,
      ),
    };
  });
}
