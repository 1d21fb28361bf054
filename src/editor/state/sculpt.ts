/** What has been sculpted is a map of its own for each mesh, which is added to the mesh's other heights. */
import type { Displacement, HeightMap, Settings } from '../../core/types.ts';

export interface SculptChoices {
  /** The world distance from the lowest that a brush can go to the highest. */
  depth: number;
  /** By the index of each sculpted mesh, the name of its 16-bit PNG in the editor's `MapFiles`. */
  files: Record<string, string>;
}

/** The value of a texel that has not been sculpted. A 16-bit PNG holds it exactly. */
export const UNSCULPTED = Math.fround(32_768 / 65_535);

/** A mesh's sculpted map. It covers all of the mesh's UVs once. */
export interface Sculpted extends Required<Pick<Displacement, 'tiling' | 'offset'>> {
  /** Absent until a brush touches the mesh. */
  map?: HeightMap;
  depth: number;
}

export const canBeSculpted = ({ vectors = 'none' }: Partial<Displacement> = {}): boolean =>
  vectors === 'none';

/** `unit` is the world length of one object unit. */
export function withSculpted(settings: Settings, sculpted: Sculpted | undefined, unit: number): Settings {
  if (!sculpted?.map) return settings;
  const { map, depth, tiling, offset } = sculpted;
  const onTopOf = (below?: Displacement): Displacement => {
    if (!canBeSculpted(below)) return below!;
    const scale = below?.units === 'world' ? depth : depth / unit;
    const layer = { map, scale, midLevel: UNSCULPTED, wrap: 'clamp', tiling, offset } as const;
    // No normal map shades it.
    return below ? { ...below, normals: 'displaced', layers: [...(below.layers ?? []), layer] } : layer;
  };
  return {
    ...settings,
    displacement: onTopOf(settings.displacement),
    ...(settings.groups && {
      groups: settings.groups.map((group) => group && { displacement: onTopOf(group.displacement) }),
    }),
  };
}
