import type { Look, Rgb, Sun } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import { mix, smoothstep } from '../../scripting/kit/maps/math.ts';
import { solidNoise } from '../../scripting/kit/maps/noise.ts';

export function directionOf({ azimuth, elevation }: Pick<Sun, 'azimuth' | 'elevation'>): Vec3 {
  const level = Math.cos(elevation);
  return [Math.cos(azimuth) * level, Math.sin(elevation), Math.sin(azimuth) * level];
}

/** Noise on a flat layer overhead, which perspective draws out into streaks near the skyline. */
function cloudDensity(x: number, altitude: number, z: number): number {
  const [east, north] = [x / (altitude + 0.12), z / (altitude + 0.12)];
  const octave = (frequency: number): number => solidNoise(east, 0, north, frequency) / frequency;
  return octave(1) + octave(2.3) + octave(5.1);
}

/**
 * The light from each unit direction. At and below the skyline it is the haze's one colour, which is what
 * hides the ground's edge.
 */
export function skyRadiance({ sky, sun }: Look): (direction: Vec3) => Rgb {
  const [sunX, sunY, sunZ] = directionOf(sun);
  return ([x, y, z]) => {
    const altitude = y + Math.sin(sky.dip ?? 0);
    if (altitude <= 0) return [...sky.horizon];
    const aboveHaze = smoothstep(0, 0.07, altitude);
    const clearness = 1 - Math.exp(-7 * altitude);
    const glow = 1.3 * Math.exp(7 * (x * sunX + y * sunY + z * sunZ - 1));
    const cloud = sky.clouds ? 0.8 * smoothstep(-0.05, 0.9, cloudDensity(x, altitude, z)) : 0;
    return sky.horizon.map((haze, channel) => {
      const clear = mix(haze, sky.zenith[channel], clearness);
      return mix(haze, mix(clear, sky.clouds?.[channel] ?? 0, cloud) + glow * sun.color[channel], aboveHaze);
    }) as Rgb;
  };
}
