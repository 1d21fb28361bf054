import { listNames, MOST_UNUSED_NAMES } from '../../../io/file-roles.ts';
import { plainLevels } from '../../../io/images/heights.ts';
import { isDirectX, sortIntoSlots, type Slot } from '../../../io/images/slots.ts';
import { heightRemarks } from '../../../io/images/summary.ts';
import { FIRST_TILE, tilesOf } from '../../../io/images/tiles.ts';
import { isAt, setsOf, slotsAt, withSlots } from '../../../io/project/map-choices.ts';
import type { MapChoices, Place, Slots, SlotSet } from '../../../io/project/map-choices.ts';
import type { DisplacementOptions } from '../../../io/project/document.ts';
import type { SceneContent } from '../content.ts';
import type { MapFile, MapFiles } from './map-files.ts';

const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(?=\p{Lu})|(\p{L})(?=\d)|(\d)(?=\p{L})/gu, '$1$2$3 ')
    .toLowerCase()
    .match(/[\p{L}\p{M}\d]+/gu) ?? [];

/** Modelling programs add these to a material's name, as in "M_Head" or "HeadMat". */
const MATERIAL_WORDS = ['m', 'mi', 'mat', 'mtl', 'material', 'shader', 'sg'];

/** The material whose name is in the file's: the longest such, and then the first. */
function materialFor(fileName: string, materials: string[]): string | undefined {
  const words = wordsOf(fileName.replace(/\.\w+$/, ''));
  // The last word says what the image shows, even where a material is called Metal.
  const role = words.findLastIndex((word) => !/^(\d+|k)$/.test(word));
  const text = ` ${words.slice(0, role > 0 ? role : undefined).join(' ')} `;
  const matches = materials.flatMap((material) => {
    // Blender numbers a second material of one name.
    const plain = wordsOf(material.replace(/\.\d{3}$/, '')).filter((word) => !MATERIAL_WORDS.includes(word));
    return [wordsOf(material), plain].flatMap((name, isLoose) => {
      const at = name.some((word) => /\D/.test(word)) ? text.indexOf(` ${name.join(' ')} `) : -1;
      return at < 0 ? [] : { material, length: name.length, at, isLoose };
    });
  });
  return matches.sort((a, b) => b.length - a.length || a.at - b.at || a.isLoose - b.isLoose)[0]?.material;
}

/** Sorts images by their material and their tile, and then into slots. */
function sortIntoSets(images: MapFile[], names: string[], materials: string[]): SlotSet[] {
  const tiles = tilesOf(images.map(({ file }) => file.name));
  // A set of one tile is an ordinary one, which can be repeated.
  const isTiled = tiles.some((tile = FIRST_TILE) => tile !== FIRST_TILE);
  const places = images.map(({ file }, index): Place => ({
    material: materials.length > 1 ? materialFor(file.name, materials) : undefined,
    tile: isTiled ? tiles[index] : undefined,
  }));
  const distinct = places.filter((place, index) => places.findIndex((other) => isAt(other, place)) === index);
  return distinct.map((place) => {
    const set = images.flatMap(({ file, appearance }, index) =>
      isAt(places[index], place) ? { name: file.name, appearance } : [],
    );
    // Only an image that comes alone is taken for heights whatever it shows, so one that no slot takes is added.
    const sorted = sortIntoSlots(set.length < images.length ? [...set, { name: 'preview.png' }] : set);
    const slots: Slots = {};
    for (const [slot, name] of Object.entries(sorted))
      slots[slot as Slot] = names[images.findIndex(({ file }) => file.name === name)];
    return { ...place, slots };
  });
}

const isWholeSet = (slots: Slots): boolean => new Set(Object.values(slots)).size > 1 && !!slots.height;

/** A set replaces the last one. A single image joins it, but new heights outdate its normal map. */
function keptBeside(placed: Slots, before: Slots): Slots {
  const kept = isWholeSet(placed) ? {} : { ...before };
  if (placed.height && kept.height) delete kept.normal;
  // These would hide the channels of a new packed map.
  if (placed.packed) for (const slot of ['occlusion', 'roughness', 'metalness'] as const) delete kept[slot];
  for (const slot of Object.keys(placed)) delete kept[slot as Slot];
  return kept;
}

/** Tiles leave the other tiles alone, and only a whole set for all materials replaces what single materials have. */
function replaces(set: SlotSet, place: Place): boolean {
  if (set.material !== place.material) return set.material === undefined && isWholeSet(set.slots);
  return set.tile === undefined || place.tile === undefined || set.tile === place.tile;
}

/** Adds images to `files`, and to the slots that their names suggest. `materials` are the names of the scene's. */
export function placeImages(
  images: MapFile[],
  files: MapFiles,
  before: MapChoices,
  materials: string[] = [],
): { maps: MapChoices; warnings: string[] } {
  const names = images.map((image) => files.add(image));
  const sets = sortIntoSets(images, names, materials);
  const used = [...new Set(sets.flatMap(({ slots }) => Object.values(slots)))];
  const warnings = used.flatMap((name) => files.get(name).remarks.map((remark) => `${name} ${remark}`));

  let maps = { ...before };
  for (const place of setsOf(before))
    for (const set of sets)
      if (replaces(set, place)) maps = withSlots(maps, place, keptBeside(set.slots, slotsAt(maps, place)));
  for (const set of sets) maps = withSlots(maps, set, { ...slotsAt(maps, set), ...set.slots });
  // The first set gives the choices that all share.
  const placed: Slots = Object.assign({}, ...sets.map(({ slots }) => slots).reverse());
  if (placed.normal) maps.normalFormat = isDirectX(placed.normal) ? 'directx' : 'opengl';
  if (placed.height) {
    const image = files.get(placed.height);
    const { channel } = image;
    Object.assign(maps, plainLevels, { channel, normalise: image.isMeasured, vectors: 'none' });
    warnings.push(...heightRemarks(image).map((remark) => `${placed.height} ${remark}`));
  }
  const spare = names.filter((name) => !used.includes(name)).map((name) => ({ name }));
  if (spare.length > 0)
    warnings.push(`No slot took ${listNames(spare, MOST_UNUSED_NAMES)}. To use one, choose it under Maps.`);
  return { maps, warnings };
}

/** The displacement scale for a scene that had none, as a share of the camera's distance. */
const DEFAULT_SCALE = 0.015;

/** An opened height map always gets a normal map, so the mesh keeps its base normals. */
export function displacementForNewHeights(
  relief: DisplacementOptions,
  { startingPose, size }: SceneContent,
): DisplacementOptions {
  return {
    ...relief,
    scale: relief.scale || DEFAULT_SCALE * (size ?? startingPose?.radius ?? 1),
    normals: 'base',
  };
}
