/** Generated coordinates are as long one way as the other. This fits a picture of any shape to them. */
import { mapFromUv } from '../core/settings/displacement-space.ts';
import type { Bounds, Displacement } from '../core/types.ts';
import { planeOf, type Projection } from './project-uvs.ts';

export type Placement = Pick<Displacement, 'tiling' | 'offset' | 'rotation'>;

/** What a picture is laid on, and how. */
export interface PictureFit {
  mapping: Exclude<Projection['mapping'], 'atlas'>;
  /** The picture's width over its height. */
  aspect: number;
  /** Of the whole model, in the world. */
  bounds: Bounds;
}

/** The pictures that one unit of U and of V holds. */
function picturesPerUv({ mapping, aspect, bounds }: PictureFit, isOnItsSide: boolean): [number, number] {
  const [u, v] = isOnItsSide ? [aspect, 1] : [1, aspect];
  if (mapping === 'triplanar') return [u, v];
  // It still goes once around, and a sphere's V is half as long as its U.
  if (mapping !== 'planar') return [1, v / u / (mapping === 'spherical' ? 2 : 1)];
  const [width, height] = planeOf(bounds);
  const cover = Math.max(width, height) / Math.max(u * width, v * height) || 1;
  return [cover * u, cover * v];
}

/** The placement at which a picture keeps its proportions, and its middle stays where it was. */
export function withProportions<Options extends Placement>(options: Options, fit?: PictureFit): Options {
  if (!fit) return options;
  const { tiling = [1, 1], offset = [0, 0], rotation = 0 } = options;
  const [u, v] = picturesPerUv(fit, Math.abs(Math.sin(rotation)) > Math.SQRT1_2);
  const [a, b, c, d] = mapFromUv({ tiling, rotation });
  const [s, t] = fit.mapping === 'triplanar' ? [0, 0] : [(1 - u) / 2, (1 - v) / 2];
  return {
    ...options,
    tiling: [u * tiling[0], v * tiling[1]],
    offset: [offset[0] + a * s + c * t, offset[1] + b * s + d * t],
  };
}
