import type { HeightMap } from '../../../../core/types.ts';
import type { Rgb } from '../../../state/example.ts';
import { saturate } from './math.ts';

/** Matching maps of one size. Row 0 is v = 0. */
export interface SurfaceMaps {
  heights: HeightMap;
  /** RGBA, sRGB. */
  color: Uint8Array;
  /** RGBA: occlusion, roughness and metalness, as in glTF. */
  finish: Uint8Array;
}

/** One point of a surface. A painter is handed the same object for every texel. */
export class Texel {
  height = 0;
  red = 0;
  green = 0;
  blue = 0;
  occlusion = 1;
  roughness = 1;
  metalness = 0;

  /** Lays a colour over what is there; an `amount` of 1 hides it. */
  coat(color: Rgb, amount = 1): void {
    this.red += (color[0] - this.red) * amount;
    this.green += (color[1] - this.green) * amount;
    this.blue += (color[2] - this.blue) * amount;
  }

  brighten(factor: number): void {
    this.red *= factor;
    this.green *= factor;
    this.blue *= factor;
  }
}

export type Painter = (u: number, v: number, texel: Texel) => void;

const SLICE_MILLISECONDS = 40;
const LINEAR_LEVELS = 4095;
const srgbBytes = Uint8ClampedArray.from({ length: LINEAR_LEVELS + 1 }, (_, level) => {
  return 255 * (level / LINEAR_LEVELS) ** (1 / 2.2);
});
export const toSrgb = (linear: number): number => srgbBytes[(saturate(linear) * LINEAR_LEVELS) | 0];

/** Lets the page draw and take input in the middle of long work. */
export const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

function paintRow({ heights, color, finish }: SurfaceMaps, y: number, painter: Painter): void {
  const texel = new Texel();
  for (let x = 0; x < heights.width; x++) {
    painter((x + 0.5) / heights.width, (y + 0.5) / heights.height, texel);
    const index = y * heights.width + x;
    heights.data[index] = saturate(texel.height);
    color[4 * index] = toSrgb(texel.red);
    color[4 * index + 1] = toSrgb(texel.green);
    color[4 * index + 2] = toSrgb(texel.blue);
    finish[4 * index] = 255 * saturate(texel.occlusion);
    finish[4 * index + 1] = 255 * saturate(texel.roughness);
    finish[4 * index + 2] = 255 * saturate(texel.metalness);
  }
}

export async function paintMaps(width: number, height: number, painter: Painter): Promise<SurfaceMaps> {
  const maps: SurfaceMaps = {
    heights: { width, height, data: new Float32Array(width * height) },
    color: new Uint8Array(width * height * 4).fill(255),
    finish: new Uint8Array(width * height * 4).fill(255),
  };
  let sliceStart = performance.now();
  for (let y = 0; y < height; y++) {
    paintRow(maps, y, painter);
    if (performance.now() - sliceStart > SLICE_MILLISECONDS) {
      await pause();
      sliceStart = performance.now();
    }
  }
  return maps;
}
