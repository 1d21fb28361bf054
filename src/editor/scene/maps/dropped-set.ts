import { listNames } from '../../../io/file-roles.ts';
import { plainLevels } from '../../../io/images/heights.ts';
import { isDirectX, sortIntoSlots, type Slot } from '../../../io/images/slots.ts';
import type { MapChoices } from '../../state/map-choices.ts';
import type { DisplacementOptions } from '../../state/document.ts';
import type { SceneContent } from '../content.ts';
import type { MapFile, MapFiles } from './map-files.ts';

/** Heights beyond this are in a unit such as metres, and would throw the surface out of view. */
const LARGEST_PLAIN_HEIGHT = 16;

/** Adds images to `files`, and to the slots that their names suggest. */
export function placeImages(
  images: MapFile[],
  files: MapFiles,
  before: MapChoices,
): { maps: MapChoices; warnings: string[] } {
  const names = images.map((image) => files.add(image));
  const sorted = sortIntoSlots(images.map(({ file }) => file.name));
  const placed: MapChoices['slots'] = {};
  for (const [slot, name] of Object.entries(sorted))
    placed[slot as Slot] = names[images.findIndex(({ file }) => file.name === name)];

  // A set replaces the last one. A single image joins it, but new heights outdate its normal map.
  const kept = Object.keys(placed).length > 1 && placed.height ? {} : { ...before.slots };
  if (placed.height && kept.height) delete kept.normal;
  const maps: MapChoices = { ...before, slots: { ...kept, ...placed } };
  const warnings: string[] = [];
  if (placed.normal) maps.normalFormat = isDirectX(placed.normal) ? 'directx' : 'opengl';
  if (placed.height) {
    const { min, max } = files.get(placed.height);
    const normalise = Math.max(-min, max) > LARGEST_PLAIN_HEIGHT;
    Object.assign(maps, plainLevels, { normalise, vectors: 'none' });
    const [low, high] = [min, max].map((value) => value.toLocaleString('en'));
    if (normalise) warnings.push(`${placed.height} runs from ${low} to ${high}, so Normalise is on.`);
  }
  const spare = names.filter((name) => !Object.values(placed).includes(name)).map((name) => ({ name }));
  if (spare.length > 0) warnings.push(`No slot took ${listNames(spare)}. To use one, choose it under Maps.`);
  return { maps, warnings };
}

/** The displacement scale for a scene that had none, as a share of the camera's distance. */
const DEFAULT_SCALE = 0.015;

/** An opened height map always gets a normal map, so the mesh keeps its base normals. */
export function displacementForNewHeights(
  relief: DisplacementOptions,
  { framing }: SceneContent,
): DisplacementOptions {
  return { ...relief, scale: relief.scale || DEFAULT_SCALE * framing.radius, normals: 'base' };
}
