import type { Displacement } from '../../core/types.ts';
import { plainLevels, type Levels } from '../../io/images/heights.ts';
import type { Slot } from '../../io/images/slots.ts';
import type { Mark } from '../../model/mask/marks.ts';
import type { SculptChoices } from './sculpt.ts';

export type Mapping = 'uv' | 'triplanar' | 'planar' | 'cylindrical' | 'spherical';

/** Names in the editor's `MapFiles`. An empty slot leaves the scene its own map. */
export type Slots = Partial<Record<Slot, string>>;

/** A material by its name, and a UDIM tile by its number. Left out, each stands for all. */
export interface Place {
  material?: string;
  tile?: number;
}

export interface SlotSet extends Place {
  slots: Slots;
}

/** The part of the document that takes time to apply: which images the scene uses, and how. */
export interface MapChoices extends Levels {
  /** For all materials and tiles. */
  slots: Slots;
  /** For single materials or tiles, which take what they lack from `slots`. */
  sets?: SlotSet[];
  normalFormat: 'opengl' | 'directx';
  /** Meshes without UVs take `uv` as `triplanar`. */
  mapping: Mapping;
  /** Of cylindrical and spherical mapping: found from the shape, one of the model's, or upright in the middle of its box. */
  axis: 'auto' | 'x' | 'y' | 'z' | 'upright';
  /** Whether a projected picture keeps its proportions. Otherwise it is stretched to a square. */
  keepProportions: boolean;
  vectors: NonNullable<Displacement['vectors']>;
  flatBase: boolean;
  /** Present once the user has taken up a brush. */
  sculpt?: SculptChoices;
  /** The fills and strokes that keep faces smooth, in the order in which they were made. */
  maskMarks?: Mark[];
}

export const plainMaps: MapChoices = {
  ...plainLevels,
  slots: {},
  normalFormat: 'opengl',
  mapping: 'uv',
  axis: 'auto',
  keepProportions: true,
  vectors: 'none',
  flatBase: false,
};

type Chosen = Partial<Pick<MapChoices, 'slots' | 'sets'>>;

export const hasAxis = ({ mapping }: Partial<MapChoices>): boolean =>
  mapping === 'cylindrical' || mapping === 'spherical';

export const isAt = (a: Place, b: Place): boolean => a.material === b.material && a.tile === b.tile;

/** The first is the one for all materials and tiles. */
export const setsOf = ({ slots = {}, sets = [] }: Chosen = {}): SlotSet[] => [{ slots }, ...sets];

export const slotsAt = (maps: Chosen, place: Place): Slots =>
  setsOf(maps).find((set) => isAt(set, place))?.slots ?? {};

/** The names in one slot of every set, or in every slot. */
export const imagesIn = (maps: Chosen | undefined, slot?: Slot): string[] => [
  ...new Set(setsOf(maps).flatMap(({ slots }) => (slot ? (slots[slot] ?? []) : Object.values(slots)))),
];

export function withSlots<Maps extends Chosen>(maps: Maps, { material, tile }: Place, slots: Slots): Maps {
  if (material === undefined && tile === undefined) return { ...maps, slots };
  const others = (maps.sets ?? []).filter((set) => !isAt(set, { material, tile }));
  const sets = Object.keys(slots).length > 0 ? [...others, { material, tile, slots }] : others;
  return { ...maps, sets: sets.length > 0 ? sets : undefined };
}

/** The sets that fill one slot of a material: its own, or else those for all. Their normals do not suit its own heights. */
export function setsFilling(maps: Chosen, slot: Slot, material?: string): SlotSet[] {
  const filling = (slot: Slot, owner?: string): SlotSet[] =>
    setsOf(maps).filter((set) => set.material === owner && set.slots[slot] !== undefined);
  const own = filling(slot, material);
  return own.length > 0 || (slot === 'normal' && filling('height', material).length > 0)
    ? own
    : filling(slot);
}
