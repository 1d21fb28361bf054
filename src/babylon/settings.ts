import type { HeightMap, Settings, Tiles } from '../core/types.ts';

/** What a mesh takes as a map or a mask. A string is the URL of a file that `loadHeightField` reads. */
export type MapSource = HeightMap | string | URL;

type WithSources<Part> = {
  [Key in keyof Part]: Key extends 'map'
    ? MapSource | Tiles<MapSource>
    : Key extends 'mask'
      ? Part[Key] | MapSource
      : Key extends 'displacement' | 'groups' | 'layers' | number
        ? WithSources<Part[Key]>
        : Part[Key];
};

/** `Settings` in which a displacement's maps and masks may be any `MapSource`. */
export type MeshSettings = WithSources<Settings>;
