/** The height that a displacement's layers give together. gpu/passes/layer.wgsl does the same on the GPU. */
import { CONTROL } from '../mesh/controls.ts';
import { EXTRAS_STRIDE } from '../mesh/extras.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { isHalf, kindOf, partnerOf } from '../mesh/quads.ts';
import { mapFromUv } from '../settings/displacement-space.ts';
import { blended, colorChannels, heightRamp, inTile, TILE_SLACK } from '../settings/layers.ts';
import type { ResolvedLayer } from '../settings/resolve.ts';
import type { Vec3 } from '../vector.ts';
import { Heights } from './height.ts';

export const saturate = (value: number): number => Math.min(Math.max(value, 0), 1);

/** The layer's channel of the colours at a patch's corners, and then how far a quad's fourth is from their plane. */
export function cornerColors(
  { patches, extras }: PreparedMesh,
  patch: number,
  layer: ResolvedLayer,
): number[] {
  if (!layer.vertexColor) return [1, 1, 1, 0];
  const channel = colorChannels.indexOf(layer.vertexColor);
  const colorOf = (word: number): number => extras.values[EXTRAS_STRIDE * patches[word] + channel];
  const [a, b, c] = [0, 1, 2].map((k) => colorOf(4 * patch + k));
  const kind = kindOf(patches, patch);
  return [a, b, c, isHalf(kind) ? a - b - c + colorOf(4 * partnerOf(patch, kind)) : 0];
}

export const colorAt = ([a, b, c, twist]: number[], [, u, v]: Vec3): number =>
  a + (b - a) * u + (c - a) * v + twist * u * v;

export function tileAt(
  { patches, controls }: PreparedMesh,
  patch: number,
  layer: ResolvedLayer,
  uv: number[],
): number[] {
  const matrix = mapFromUv(layer);
  const center = [CONTROL.u, CONTROL.v].map((field) =>
    [0, 1, 2].reduce((sum, k) => sum + controls[CONTROL.stride * patches[4 * patch + k] + field] / 3, 0),
  );
  return [0, 1].map((axis) => {
    const [point, middle] = [uv, center].map(
      ([u, v]) => matrix[axis] * u + matrix[2 + axis] * v + layer.offset[axis],
    );
    return Math.floor(point + Math.min(Math.max(middle - point, -TILE_SLACK), TILE_SLACK));
  });
}

/** Where a height is asked for. `read` gives one map's offset there. */
export interface Probe {
  weights: Vec3;
  u: number;
  v: number;
  read: (heights: Heights) => number;
}

export class Layers {
  private readonly all: { layer: ResolvedLayer; heights: Heights }[];
  private active: { layer: ResolvedLayer; heights: Heights; colors: number[] }[] = [];
  private chooseMipLevel?: (heights: Heights, below: number) => void;

  constructor(
    private readonly mesh: PreparedMesh,
    layers: ResolvedLayer[],
  ) {
    this.all = layers.map((layer) => ({ layer, heights: new Heights(inTile(layer)) }));
  }

  /** A vertex's probes all read its tile, and the mip levels of the first, which is the vertex itself. */
  moveTo(patch: number, uv: number[], chooseMipLevel?: Layers['chooseMipLevel']): void {
    const { mesh } = this;
    this.chooseMipLevel = chooseMipLevel;
    this.active = this.all
      .filter(
        ({ layer }) => !layer.tile || tileAt(mesh, patch, layer, uv).every((at, k) => at === layer.tile![k]),
      )
      .map((entry) => ({ ...entry, colors: cornerColors(mesh, patch, entry.layer) }));
  }

  heightAt({ weights, u, v, read }: Probe): number {
    let height = 0;
    for (const { layer, heights, colors } of this.active) {
      this.chooseMipLevel?.(heights, height);
      const [slope, intercept] = heightRamp(layer);
      const weight =
        heights.maskAt(u, v) * saturate(colorAt(colors, weights)) * saturate(slope * height + intercept);
      height = blended(layer, height, read(heights), weight);
    }
    this.chooseMipLevel = undefined;
    return height;
  }
}
