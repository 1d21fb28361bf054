/** The meshes that a script tessellates, as the parts of its scene. */
import type { TessellatedMesh } from '../../babylon/index.ts';
import { meshesOf } from '../../babylon/mesh/lookup.ts';
import type { Part, SceneContent } from '../scene/content.ts';
import { hasCopies } from '../scene/maps/measures.ts';
import { EMPTY_CAPTION, OWN_CAPTION } from './captions.ts';
import type { ScriptLibrary } from './script-library.ts';

/** Each part's share of the budget, and what the script has set on its surface. */
export function partsOf(
  made: ScriptLibrary['made'],
): Pick<SceneContent, 'parts' | 'surfaces' | 'sharesBudget'> {
  const indices = made.reduce((sum, { part }) => sum + part.mesh.getTotalIndices(), 0);
  const sharesBudget = made.some(({ part, surface }) => hasCopies(part.mesh) || surface.borders);
  const parts = made.map(({ part, surface: { trail, densityCenter } }) =>
    Object.assign(part, {
      trail,
      densityCenter,
      share: sharesBudget ? 1 : (part.share ?? (part.mesh.getTotalIndices() / indices || 1)),
    }),
  );
  return { parts, surfaces: made.map(({ surface }) => surface), sharesBudget };
}

/** It takes the place of a part that is gone, so that a scene which streams its meshes does not grow. */
export function addPart(content: SceneContent, part: Part, surface: TessellatedMesh): void {
  const { parts, surfaces } = content;
  const isGone = ({ mesh, sculpted }: Part, index: number): boolean =>
    mesh.isDisposed() && !sculpted && meshesOf(surfaces[index]).length === 0;
  const free = parts.findIndex(isGone);
  const index = free < 0 ? parts.length : free;
  [parts[index], surfaces[index]] = [part, surface];
  content.sharesBudget = true;
  if (content.caption === EMPTY_CAPTION) content.caption = OWN_CAPTION;
  content.onPartAdded.notifyObservers(index);
}
