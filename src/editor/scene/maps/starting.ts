import type { EditorDocument, DisplacementOptions } from '../../state/document.ts';
import type { SceneInput, SceneContent } from '../content.ts';
import { plainMaps } from '../../state/map-choices.ts';
import { hasUvs, isUnevenlyScaled } from './measures.ts';

/** The height for a scene that had none, as a share of the camera's distance. */
const DEFAULT_SCALE = 0.015;

export function startingMapping({ parts, relief }: SceneInput): Pick<EditorDocument, 'relief' | 'maps'> {
  const meshes = parts.map(({ mesh }) => mesh);
  return {
    relief: meshes.some(isUnevenlyScaled) ? { ...relief, units: 'world' } : relief,
    maps: { ...plainMaps, mapping: meshes.length === 0 || meshes.some(hasUvs) ? 'uv' : 'triplanar' },
  };
}

/** Opened heights always come with a normal map. */
export function displacementForNewHeights(
  relief: DisplacementOptions,
  { framing }: SceneContent,
): DisplacementOptions {
  return { ...relief, scale: relief.scale || DEFAULT_SCALE * framing.radius, normals: 'base' };
}
