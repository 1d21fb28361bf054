/** What has been sculpted is a map of its own for each mesh, which is added to the mesh's other heights. */
import type { HeightField } from '../../core/heightfield/height-field.ts';
import type { Displacement, HeightMap, Settings } from '../../core/types.ts';
import type { Projection } from '../../model/project-uvs.ts';
import { loadHeightField } from '../heightfield/load-height-field.ts';

export interface SculptChoices {
  /** The world distance from the lowest that a brush can go to the highest. */
  depth: number;
  /** By the index of each sculpted mesh, the name of its 16-bit PNG in the editor's `MapFiles`. */
  files: Record<string, string>;
  /** Atlases are laid out from each mesh's own positions. Older projects use the world's, whose rounding can reorder charts. */
  inObjectSpace?: boolean;
}

/** The value of a texel that has not been sculpted. A 16-bit PNG holds it exactly. */
export const UNSCULPTED = Math.fround(32_768 / 65_535);

/** A mesh's sculpted map. It covers all of the mesh's UVs once. */
export interface Sculpted extends Required<Pick<Displacement, 'tiling' | 'offset'>> {
  /** Absent until a brush touches the mesh. */
  map?: HeightMap;
  depth: number;
}

/** The more meshes a scene has, the smaller is the map of each. */
export const sideFor = (meshCount: number): number => (meshCount <= 8 ? 1024 : meshCount <= 64 ? 512 : 256);

export const atlasFor = (
  sculpt: SculptChoices | undefined,
  meshCount: number,
): Pick<Projection, 'side' | 'inObjectSpace'> => ({
  side: sideFor(meshCount),
  inObjectSpace: sculpt?.inObjectSpace,
});

/** What takes a mesh's UVs to those of a map that holds all of them. */
export function coverOf(uvs: Float32Array): Pick<Sculpted, 'tiling' | 'offset'> {
  const cover: Pick<Sculpted, 'tiling' | 'offset'> = { tiling: [1, 1], offset: [0, 0] };
  for (const axis of [0, 1]) {
    const values = uvs.filter((_, i) => i % 2 === axis);
    const low = values.reduce((a, b) => Math.min(a, b));
    const high = values.reduce((a, b) => Math.max(a, b));
    if (low === high || (low > -1e-3 && high < 1 + 1e-3)) continue;
    [cover.tiling[axis], cover.offset[axis]] = [1 / (high - low), low / (low - high)];
  }
  return cover;
}

export async function readSculptedMap(file: File): Promise<HeightField> {
  const map = await loadHeightField(file, { flipY: false });
  if (map.width !== map.height) throw new Error(`Cannot open ${file.name}: a sculpted map must be square.`);
  return map;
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
