import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { HeightMap, Settings, Stamp, Tiles } from '../core/types.ts';

/** What a mesh takes as a map or a mask. A string is the URL of a file that `loadHeightField` reads. */
export type MapSource = HeightMap | string | URL | BaseTexture | GPUTexture;

type OrTexture<Part> = { [Key in keyof Part]: Part[Key] | BaseTexture };

type WithSources<Part> = {
  [Key in keyof Part]: Key extends 'map'
    ? MapSource | Tiles<MapSource>
    : Key extends 'mask'
      ? Part[Key] | MapSource
      : Key extends 'textures'
        ? OrTexture<NonNullable<Part[Key]>>
        : Key extends 'stamp'
          ? Omit<Stamp, 'map'> & OrTexture<Pick<Stamp, 'map'>>
          : Key extends 'displacement' | 'groups' | 'layers' | 'hooks' | number
            ? WithSources<Part[Key]>
            : Part[Key];
};

/** `Settings` in which a displacement's maps and masks may be any `MapSource`, and a stamp or a hook may have Babylon's textures. */
export type MeshSettings = WithSources<Settings>;

/**
 * What a ray hits: the `true` surface, whatever the camera, or the triangles that are `drawn`. Under `auto` it is the true
 * one for `edge`, `adaptive`, `length` and `tolerance` density, except in picks by screen position and on poked meshes.
 */
export type RaySurface = 'auto' | 'true' | 'drawn';
