/** Decides which maps displace a mesh, and which UVs it needs for them. */
import type { Bounds, HeightMap } from '../../core/types.ts';
import { transformDirection } from '../../core/vector.ts';
import { findAxis, namedAxes, type Axis } from '../../model/axis.ts';
import type { Triangles } from '../../model/geometry.ts';
import type { TileGrid } from '../images/tiles.ts';
import { imagesIn, setsOf, type MapChoices, type Mapping } from './map-choices.ts';
import type { MeshInputs } from './mesh-settings.ts';

/** What the slots hold for one material. */
export interface SlotMaps<Texture = unknown> {
  heights?: HeightMap;
  mask?: HeightMap;
  color?: Texture;
  /** Occlusion, roughness and metalness, in red, green and blue. */
  orm?: Texture;
  normals?: Texture;
  /** Where the images are UDIM tiles, all but the mask cover this grid. */
  grid?: TileGrid;
}

export interface Layout {
  inputs: Pick<MeshInputs, 'map' | 'mask' | 'grid' | 'vectors' | 'groups'>;
  /** `uv` keeps the mesh's own. */
  uvs: Mapping | 'atlas';
  isTriplanar: boolean;
  /** Whether any of its materials takes a normal map from the slots. */
  hasNormalMap: boolean;
}

const isTriplanarWith = (hasUvs: boolean, { mapping }: MapChoices): boolean =>
  mapping === 'triplanar' || (mapping === 'uv' && !hasUvs);

/** Vectors need a map, and UVs on every mesh. */
export function usableChoices(choices: MapChoices, haveUvs: boolean[]): MapChoices {
  const takesVectors =
    imagesIn(choices, 'height').length > 0 && !haveUvs.some((hasUvs) => isTriplanarWith(hasUvs, choices));
  return takesVectors ? choices : { ...choices, vectors: 'none' };
}

/** The materials that have sets of their own. The first is `undefined`, which stands for all others. */
export function materialsWithSets(
  choices: MapChoices,
  names: string[],
  notes: Set<string>,
): (string | undefined)[] {
  return [...new Set(setsOf(choices).map(({ material }) => material))].filter((material) => {
    if (material === undefined || names.includes(material)) return true;
    notes.add(`The maps of ${material} are not used, as no material has that name.`);
    return false;
  });
}

/** `own.map` is the one that it came with, and `isCopied` says that it has instances or clones. `notes` takes what is lost. */
export function layoutOf(
  own: { hasUvs: boolean; isCopied?: boolean; map?: MeshInputs['map'] },
  byGroup: SlotMaps[],
  choices: MapChoices,
  notes: Set<string>,
): Layout {
  const { hasUvs, isCopied } = own;
  const isTriplanar = isTriplanarWith(hasUvs, choices);
  const takesMask = !isTriplanar || hasUvs;
  const groups = byGroup.map(({ heights, mask, grid }) => ({
    map: heights ?? own.map,
    mask: takesMask ? mask : undefined,
    grid: heights && grid,
    vectors: heights ? choices.vectors : ('none' as const),
  }));
  const first = groups.find(({ map }) => map) ?? groups[0];
  const differ = groups.some((group) => group.map !== first.map || (group.map && group.mask !== first.mask));
  // What any of the mesh's materials has.
  const has = (key: keyof SlotMaps): boolean => byGroup.some((maps) => maps[key]);
  if (has('mask') && !takesMask)
    notes.add('A mask needs UVs. Choose planar, cylindrical or spherical mapping.');

  const isMasked = takesMask && has('mask');
  const keepsUvs =
    (isTriplanar && isMasked) || !(first.map ?? (has('color') || has('orm') || has('normals')));
  // A remapped mesh would lack its original's instances and clones.
  if (isCopied && !['uv', 'triplanar'].includes(choices.mapping))
    notes.add('A mesh with instances or clones keeps its own UVs. Triplanar mapping needs none.');
  const mapped = keepsUvs || isCopied ? 'uv' : isTriplanar ? 'triplanar' : choices.mapping;
  return {
    inputs: { ...first, groups: differ ? groups : undefined },
    // A brush needs UVs that do not overlap.
    uvs: choices.sculpt && isTriplanar && !isMasked && !isCopied ? 'atlas' : mapped,
    isTriplanar,
    hasNormalMap: has('normals'),
  };
}

/** How opened pictures are fitted to a mesh, if they are projected and keep their proportions. */
export function fitOf({ uvs, isTriplanar }: Layout, choices: MapChoices, bounds: Bounds): MeshInputs['fit'] {
  const mapping = isTriplanar ? 'triplanar' : uvs;
  if (mapping === 'uv' || mapping === 'atlas') return undefined;
  return choices.keepProportions && imagesIn(choices).length > 0 ? { mapping, bounds } : undefined;
}

/** The line in the world that a choice of axis stands for. `meshes` are all of the model's, in the world. */
export function axisOf(
  choice: MapChoices['axis'],
  meshes: Triangles[],
  worldFromFile: ArrayLike<number>,
): Axis | undefined {
  if (choice === 'upright') return undefined;
  return findAxis(
    meshes,
    choice === 'auto' ? undefined : transformDirection(worldFromFile, namedAxes[choice]),
  );
}
