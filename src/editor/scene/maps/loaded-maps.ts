import type { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { HeightMap } from '../../../core/types.ts';
import { plainLevels } from '../../../io/images/heights.ts';
import type { Rgba } from '../../../io/images/pixels.ts';
import type { SlotMaps } from '../../../io/project/layout.ts';
import { ormSlots, slotImages } from '../../../io/project/slot-images.ts';
import { createTexture } from '../../scripting/kit/material.ts';
import type { MapChoices } from '../../../io/project/map-choices.ts';
import type { MapFiles } from './map-files.ts';
import { withMapWorker } from './worker-client.ts';
import type { MapJobs } from './worker.ts';

/** The images in the slots, as the tessellator and materials take them. */
export interface LoadedMaps extends SlotMaps<RawTexture> {
  maskTexture?: RawTexture;
  /** If `normals` is derived from the heights: the depth, in map widths, for which it is true. */
  derivedDepth?: number;
}

type TextureJob = 'color' | 'normals' | 'derivedNormals' | 'grey' | 'orm';
type Made = { map?: HeightMap; texture?: RawTexture; depth?: number };

function run<Job extends keyof MapJobs>(job: Job, input: Parameters<MapJobs[Job]>): ReturnType<MapJobs[Job]> {
  return withMapWorker((jobs) => Reflect.apply(jobs[job], undefined, input)) as ReturnType<MapJobs[Job]>;
}

/** Loads maps, and makes again only those whose choices have changed. */
export class MapLoader {
  private readonly made = new Map<string, Made>();

  constructor(
    private readonly scene: Scene,
    private readonly files: MapFiles,
  ) {}

  /** The maps of a material, or without one those for all. `notes` takes what is lost. */
  async load(choices: MapChoices, material: string | undefined, notes: Set<string>): Promise<LoadedMaps> {
    const { channel, invert, normalise, normalFormat, vectors } = choices;
    const { grid, sourceOf: source } = slotImages(choices, material, (name) => this.files.get(name), notes);
    const [height, normal, color, mask] = (['height', 'normal', 'color', 'mask'] as const).map(source);
    const orm = Object.fromEntries(ormSlots.map((slot) => [slot, source(slot)]));
    const levels = { channel, invert, normalise };

    const maps: LoadedMaps = { grid };
    if (height && vectors !== 'none') maps.heights = await this.map('vectors', height);
    else if (height) {
      maps.heights = await this.map('heights', height, levels);
      if (!normal) {
        const derived = await this.texture('Normals', 'derivedNormals', height, levels);
        [maps.normals, maps.derivedDepth] = [derived.texture, derived.depth];
      }
    }
    if (normal)
      maps.normals = (await this.texture('Normals', 'normals', normal, normalFormat === 'directx')).texture;
    if (color) maps.color = (await this.texture('Colour', 'color', color)).texture;
    if (Object.values(orm).some(Boolean)) maps.orm = (await this.texture('ORM', 'orm', orm)).texture;
    if (mask) {
      maps.mask = await this.map('heights', mask, plainLevels);
      maps.maskTexture = (await this.texture('Mask', 'grey', mask)).texture!;
      maps.maskTexture.wrapU = maps.maskTexture.wrapV = Texture.CLAMP_ADDRESSMODE;
    }
    return maps;
  }

  /** Frees everything but what `maps` holds. */
  keepOnly(maps: LoadedMaps[]): void {
    const kept = new Set(maps.flatMap(Object.values));
    for (const [key, { map, texture }] of this.made) {
      if (kept.has(map ?? texture)) continue;
      texture?.dispose();
      this.made.delete(key);
    }
  }

  private async once(inputs: unknown[], make: () => Promise<Made>): Promise<Made> {
    const key = JSON.stringify(inputs);
    if (!this.made.has(key)) this.made.set(key, await make());
    return this.made.get(key)!;
  }

  private async map<Job extends 'heights' | 'vectors'>(
    job: Job,
    ...input: Parameters<MapJobs[Job]>
  ): Promise<HeightMap> {
    return (await this.once([job, input], async () => ({ map: await run(job, input) }))).map!;
  }

  private texture<Job extends TextureJob>(
    name: string,
    job: Job,
    ...input: Parameters<MapJobs[Job]>
  ): Promise<Made> {
    return this.once([job, input], async () => {
      const image: Rgba & { depth?: number } = await run(job, input);
      const texture = createTexture(name, image.data, image, this.scene);
      texture.gammaSpace = job === 'color';
      return { texture, depth: image.depth };
    });
  }
}
