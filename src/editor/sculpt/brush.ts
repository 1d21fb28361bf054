import type { SculptLayer } from './layer.ts';
import type { Sphere } from './texels.ts';

export type Tool = 'raise' | 'lower' | 'smooth';

/** A layer, and the height below one of its texels, in world units. */
export interface Target {
  layer: SculptLayer;
  baseAt(texel: number): number;
}

/** A texel under the brush. Its place is from the brush's centre, in radii. */
interface Touched {
  texel: number;
  x: number;
  y: number;
  z: number;
  outside: number;
}

/** How high one dab at full strength is, in radii. */
const DAB_HEIGHT = 0.1;
/** Smoothing blurs over a grid with this many cells to a radius. */
const CELLS = 3;
const GRID = 2 * CELLS + 1;
const TILE = 64;

const squaredLength = ({ x, y, z }: Touched): number => x * x + y * y + z * z;

function touchedBy({ center, radius }: Sphere, layer: SculptLayer): Touched[] {
  const found = new Map<number, Touched>();
  layer.texels.within({ center, radius }, layer.side, (texel, x, y, z, outside) => {
    const touched = {
      texel,
      x: (x - center[0]) / radius,
      y: (y - center[1]) / radius,
      z: (z - center[2]) / radius,
      outside,
    };
    if (squaredLength(touched) < 1 && outside < (found.get(texel)?.outside ?? Infinity))
      found.set(texel, touched);
  });
  return [...found.values()];
}

/** Visits the eight grid points around a texel, each with its trilinear weight. */
function aroundInGrid({ x, y, z }: Touched, visit: (point: number, weight: number) => void): void {
  const [i, j, k] = [CELLS * (x + 1), CELLS * (y + 1), CELLS * (z + 1)];
  for (let corner = 0; corner < 8; corner++) {
    const a = Math.floor(i) + (corner & 1);
    const b = Math.floor(j) + ((corner >> 1) & 1);
    const c = Math.floor(k) + (corner >> 2);
    visit((a * GRID + b) * GRID + c, (1 - Math.abs(i - a)) * (1 - Math.abs(j - b)) * (1 - Math.abs(k - c)));
  }
}

/** How far each texel is below the mean height around it. Neighbours are found in space, so seams make no difference. */
function distancesToMean(samples: { touched: Touched; height: number }[]): number[] {
  const [sums, weights] = [new Float64Array(GRID ** 3), new Float64Array(GRID ** 3)];
  for (const { touched, height } of samples) {
    aroundInGrid(touched, (point, weight) => {
      sums[point] += weight * height;
      weights[point] += weight;
    });
  }
  return samples.map(({ touched, height }) => {
    let mean = 0;
    aroundInGrid(touched, (point, weight) => (mean += weight && (weight * sums[point]) / weights[point]));
    return mean - height;
  });
}

/** Presses the brush once, with a strength from 0 to 1. Returns the layers that it has touched. */
export function dab(tool: Tool, sphere: Sphere, strength: number, targets: Target[]): SculptLayer[] {
  const reached = targets
    .map((target) => ({ ...target, texels: touchedBy(sphere, target.layer) }))
    .filter(({ texels }) => texels.length > 0);
  const rises =
    tool === 'smooth'
      ? distancesToMean(
          reached.flatMap(({ layer, baseAt, texels }) => {
            const { data } = layer.open();
            return texels.map((touched) => ({
              touched,
              height: baseAt(touched.texel) + layer.depth * data[touched.texel],
            }));
          }),
        )
      : undefined;
  const rise = (tool === 'lower' ? -DAB_HEIGHT : DAB_HEIGHT) * sphere.radius;

  let next = 0;
  for (const { layer, texels } of reached) {
    const [map, tiles] = [layer.open(), new Set<number>()];
    for (const touched of texels) {
      const { texel } = touched;
      const share = strength * (1 - squaredLength(touched)) ** 2;
      const value = map.data[texel] + (share * (rises?.[next++] ?? rise)) / layer.depth;
      // As its file will hold it, so that a project opens exactly as it was left.
      map.data[texel] = Math.round(65_535 * Math.min(Math.max(value, 0), 1)) / 65_535;
      tiles.add(Math.floor(texel / map.width / TILE) * map.width + Math.floor((texel % map.width) / TILE));
    }
    for (const tile of tiles)
      map.changed({
        x: TILE * (tile % map.width),
        y: TILE * Math.floor(tile / map.width),
        width: TILE,
        height: TILE,
      });
  }
  return reached.map(({ layer }) => layer);
}
