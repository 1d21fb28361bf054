/** An elevation file's shape with textures. It runs in the map worker. */
import type { Pixels } from '../../io/images/pixels.ts';
import type { ImageSummary } from '../../io/images/summary.ts';
import { terrainShape } from '../../io/read/terrain.ts';
import type { TerrainShape } from '../../model/terrain.ts';
import { paintLandscape, type Landscape, type LandscapeMaps } from '../scripting/kit/maps/landscape.ts';

export interface TerrainMaps extends TerrainShape, LandscapeMaps {}

/** In metres: the altitude of deep snow, and the least relief over which all the lower zones are spread. */
const DEEP_SNOW = 4800;
const LEAST_ZONES = 0.42;

function zonesOf([low, high]: [number, number]): Pick<Landscape, 'zones' | 'seaLevel'> {
  const top = Math.min(Math.max(high / DEEP_SNOW, LEAST_ZONES), 1.2);
  // Only land that ends at 0 has a coast. Other ground may pass through 0 far from any sea.
  const hasCoast = low <= 0 && low > -100 && high > 0;
  return {
    zones: [Math.min(Math.max(low / DEEP_SNOW, 0), top / 3), top],
    seaLevel: hasCoast ? low / (low - high) : undefined,
  };
}

export function terrainMaps(pixels: Pixels, summary: ImageSummary): TerrainMaps {
  const map = terrainShape(pixels, summary);
  const { spacing: [x, z] = [1, 1], altitudes } = summary.elevation;
  const [, relief] = map.extent;
  const rows = paintLandscape(map, {
    spacing: [x / relief, z / relief],
    ...(altitudes && zonesOf(altitudes)),
  });
  for (;;) {
    const { done, value } = rows.next();
    if (done) return { ...map, ...value };
  }
}
