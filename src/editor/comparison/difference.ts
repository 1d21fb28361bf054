import { colorDistance, type Frame } from './errors.ts';

export type Rgb = readonly [red: number, green: number, blue: number];

export const MISSING: Rgb = [64, 200, 255];
export const EXTRA: Rgb = [90, 255, 130];
const BACKGROUND: Rgb = [38, 38, 43];
/** From no error to a full one, in even steps. */
export const HEAT: Rgb[] = [
  [0, 0, 0],
  [90, 24, 110],
  [224, 88, 60],
  [255, 240, 160],
];
/** The colour difference that is painted hottest, as a share of black to white. */
export const FULL_COLOR_ERROR = 0.4;

const shades = Array.from({ length: 256 }, (_, shade): Rgb => {
  const along = (shade / 255) * (HEAT.length - 1);
  const step = Math.min(Math.floor(along), HEAT.length - 2);
  const mix = (k: number): number => HEAT[step][k] + (along - step) * (HEAT[step + 1][k] - HEAT[step][k]);
  return [mix(0), mix(1), mix(2)];
});

const heat = (share: number): Rgb => shades[Math.round(255 * Math.min(share, 1))];

function paint({ depth }: Frame, colorAt: (pixel: number) => Rgb): Uint8ClampedArray {
  const bytes = new Uint8ClampedArray(4 * depth.length).fill(255);
  for (let pixel = 0; pixel < depth.length; pixel++) bytes.set(colorAt(pixel), 4 * pixel);
  return bytes;
}

/** RGBA of where the silhouette and the depth are wrong. A depth error of `fullError` is painted hottest. */
export const shapeDifference = (frame: Frame, reference: Frame, fullError: number): Uint8ClampedArray =>
  paint(frame, (pixel) => {
    const [depth, wanted] = [frame.depth[pixel], reference.depth[pixel]];
    if (depth === 0) return wanted === 0 ? BACKGROUND : MISSING;
    return wanted === 0 ? EXTRA : heat(Math.abs(depth - wanted) / fullError);
  });

/** RGBA of where the colour is wrong, over the pixels that the image error counts. */
export const imageDifference = (frame: Frame, reference: Frame): Uint8ClampedArray =>
  paint(frame, (pixel) =>
    frame.depth[pixel] === 0 && reference.depth[pixel] === 0
      ? BACKGROUND
      : heat(colorDistance(frame, reference, pixel) / FULL_COLOR_ERROR),
  );
