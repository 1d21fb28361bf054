import { listNames, MOST_UNUSED_NAMES } from '../../../io/file-roles.ts';
import { plainLevels } from '../../../io/images/heights.ts';
import { isDirectX, sortIntoSlots, type Slot } from '../../../io/images/slots.ts';
import { heightRemarks } from '../../../io/images/summary.ts';
import type { MapChoices } from '../../state/map-choices.ts';
import type { DisplacementOptions } from '../../state/document.ts';
import type { SceneContent } from '../content.ts';
import type { MapFile, MapFiles } from './map-files.ts';

/** Adds images to `files`, and to the slots that their names suggest. */
export function placeImages(
  images: MapFile[],
  files: MapFiles,
  before: MapChoices,
): { maps: MapChoices; warnings: string[] } {
  const names = images.map((image) => files.add(image));
  const sorted = sortIntoSlots(images.map(({ file, appearance }) => ({ name: file.name, appearance })));
  const placed: MapChoices['slots'] = {};
  for (const [slot, name] of Object.entries(sorted))
    placed[slot as Slot] = names[images.findIndex(({ file }) => file.name === name)];
  const used = [...new Set(Object.values(placed))];
  const warnings = used.flatMap((name) => files.get(name).remarks.map((remark) => `${name} ${remark}`));

  // A set replaces the last one. A single image joins it, but new heights outdate its normal map.
  const kept = used.length > 1 && placed.height ? {} : { ...before.slots };
  if (placed.height && kept.height) delete kept.normal;
  // These would hide the channels of a new packed map.
  if (placed.packed) for (const slot of ['occlusion', 'roughness', 'metalness'] as const) delete kept[slot];
  const maps: MapChoices = { ...before, slots: { ...kept, ...placed } };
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
  { framing }: SceneContent,
): DisplacementOptions {
  return { ...relief, scale: relief.scale || DEFAULT_SCALE * framing.radius, normals: 'base' };
}
