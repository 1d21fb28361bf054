/** What the rest of the library sees of a texture that is used as a map. gpu/textures/ makes these. */
import type { HeightMap, Wrap } from '../types.ts';

/** A texture that compute passes work out. It exists for as long as it is leased. */
export interface Computed {
  readonly bytes: number;
  lease(): { readonly resource: GPUTexture; release(): void };
}

/** It takes the texture's place in resolved settings. Its `data` is empty. */
export interface GpuMap extends HeightMap {
  readonly heights: Computed;
  readonly mips: Computed;
  errors(wraps: [Wrap, Wrap]): Computed;
  /** Exact for a still texture, and wider for one that changes. */
  readonly range: { min: number; max: number };
  /** Whether its opposite borders continue each other, along U and along V. */
  readonly tiles: boolean[];
  /** The values as they were last read back, and zeros before that. */
  lastRead(): HeightMap;
}

export const isGpuMap = (map: object): map is GpuMap => 'lastRead' in map;

/** The map as the CPU knows it. */
export const onCpu = (map: HeightMap): HeightMap => (isGpuMap(map) ? map.lastRead() : map);
