import type { ColorMap } from '../../../../core/types.ts';
import { smoothstep } from './math.ts';
import { tilingNoise } from './noise.ts';
import { paintMaps, type SurfaceMaps } from './paint.ts';

/** Low drifts, rippled by the wind. */
export function snowMaps(size: number): Promise<SurfaceMaps> {
  return paintMaps(size, size, (u, v, texel) => {
    const drifts = tilingNoise(u, v, 3) + 0.35 * tilingNoise(u, v, 7, 1);
    const ripples = Math.sin(2 * Math.PI * (14 * u + 5 * v) + 5 * tilingNoise(u, v, 5, 2));
    const grain = tilingNoise(u, v, size / 4, 3);
    texel.height = 0.5 + 0.3 * drifts + 0.03 * ripples * smoothstep(-0.3, 0.6, drifts) + 0.006 * grain;
    texel.coat([0.86, 0.89, 0.94]);
    texel.roughness = 0.72 + 0.2 * grain;
  });
}

/** A boot's sole, toe towards the last row, with a tread and a ridge of snow around it. */
export function bootPrint(): ColorMap {
  const [width, height] = [40, 64];
  const data = new Float32Array(4 * width * height).fill(1);
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [(2 * ((i % width) + 0.5)) / width - 1, (2 * (Math.floor(i / width) + 0.5)) / height - 1];
    const outline = Math.min(Math.hypot(x / 0.56, (y - 0.2) / 0.52), Math.hypot(x / 0.46, (y + 0.44) / 0.3));
    const dent = smoothstep(1.1, 0.8, outline) * (0.5 + 0.04 * Math.sin(22 * y));
    const ridge = 0.12 * smoothstep(0.95, 1.2, outline) * smoothstep(1.5, 1.2, outline);
    data[4 * i] = 0.5 + (ridge - dent) / 2;
  }
  return { width, height, data };
}
