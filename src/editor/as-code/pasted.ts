/** Copied code holds what the panel's maps, mapping, mask and sculpting have done. Pasted back, that must not be done twice. */
import type { EditorDocument } from '../../io/project/document.ts';
import { imagesIn, plainMaps, type MapChoices } from '../../io/project/map-choices.ts';

export const HOLDS_MAPS = '// This code holds the panel’s maps, mapping, mask and sculpting.';
export const NEEDS_FILES = 'Put these files beside your page:';

export const hasMapChoices = (maps: MapChoices): boolean =>
  imagesIn(maps).length > 0 ||
  maps.mapping !== plainMaps.mapping ||
  maps.flatBase ||
  Boolean(maps.maskMarks?.length) ||
  maps.sculpt !== undefined;

const marksIn = (script = ''): number => script.split(HOLDS_MAPS).length - 1;

/** The maps that go with a script that is about to replace the document's. */
export function mapsForScript({ maps, code }: EditorDocument, script = ''): MapChoices {
  if (marksIn(script) <= marksIn(code.script)) return maps;
  // A project has only the images that are in its slots.
  return script.includes(NEEDS_FILES) ? { ...plainMaps, slots: maps.slots, sets: maps.sets } : plainMaps;
}
