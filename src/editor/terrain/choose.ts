import { sortIntoSlots } from '../../io/images/slots.ts';
import type { MapFile } from '../scene/maps/map-files.ts';

/** The heights among opened images, if they might be the ground's: they come alone, or with one picture to drape. */
export function possibleTerrain(images: MapFile[]): MapFile | undefined {
  const grey = images.filter(({ appearance }) => appearance === 'grey');
  const pictures = images.filter(({ appearance }) => appearance === 'color');
  if (grey.length !== 1 || pictures.length > 1 || images.length > 1 + pictures.length) return undefined;
  const [{ file, elevation }] = grey;
  if (elevation.evidence === 'stated') return grey[0];
  // A roughness map or a mask is grey too.
  return sortIntoSlots([{ name: file.name, appearance: 'grey' }]).height ? grey[0] : undefined;
}

/** Whether it opens as a terrain. The user's own model or script gives way only to a file that states what it is. */
export const opensAsTerrain = ({ elevation }: MapFile, sceneIsUsers: boolean): boolean =>
  elevation.evidence === 'stated' || (elevation.evidence === 'likely' && !sceneIsUsers);
