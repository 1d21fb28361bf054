/** One rendering. Rows run from the top. */
export interface Frame {
  width: number;
  height: number;
  /** RGBA, as displayed. */
  color: Uint8ClampedArray;
  /** The scene's distance along the camera's axis, in world units. It is 0 where there is no scene. */
  depth: Float32Array;
}

/** Two failed captures would be equal, and score no error. The sky is never black, so a black frame is one. */
export function checkFrame(frame: Frame): Frame {
  if (frame.color.some((value, at) => value > 0 && at % 4 < 3)) return frame;
  throw new Error(
    'The picture came back black, so its error cannot be measured. Check the light, and compare again.',
  );
}

export interface Errors {
  /** Pixels that the scene covers in just one of the two shots. */
  silhouettePixels: number;
  /** Root mean square, in world units, over the pixels that it covers in both. */
  depthError: number;
  /** Root mean square, in percent of black to white, over the pixels that it covers in either. */
  imageError: number;
}

/** The root mean square of one pixel's red, green and blue differences, from 0 to 1. */
export function colorDistance(a: Frame, b: Frame, pixel: number): number {
  let squares = 0;
  for (let at = 4 * pixel; at < 4 * pixel + 3; at++) squares += (a.color[at] - b.color[at]) ** 2;
  return Math.sqrt(squares / 3) / 255;
}

export function measureErrors(frame: Frame, reference: Frame): Errors {
  let [inEither, inBoth, depthSquares, colorSquares] = [0, 0, 0, 0];
  for (let pixel = 0; pixel < reference.depth.length; pixel++) {
    const [depth, wanted] = [frame.depth[pixel], reference.depth[pixel]];
    if (depth === 0 && wanted === 0) continue;
    inEither++;
    colorSquares += colorDistance(frame, reference, pixel) ** 2;
    if (depth === 0 || wanted === 0) continue;
    inBoth++;
    depthSquares += (depth - wanted) ** 2;
  }
  return {
    silhouettePixels: inEither - inBoth,
    // Without a shared pixel there is no depth to compare, and NaN says so.
    depthError: Math.sqrt(depthSquares / inBoth),
    imageError: 100 * Math.sqrt(colorSquares / inEither),
  };
}

/** How many pixels the scene covers, and how far away they are on average. */
export function coverage({ depth }: Frame): { pixels: number; meanDepth: number } {
  let [pixels, sum] = [0, 0];
  for (const distance of depth) {
    if (distance > 0) pixels++;
    sum += distance;
  }
  return { pixels, meanDepth: sum / pixels };
}
