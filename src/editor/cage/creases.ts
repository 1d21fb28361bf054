/** A part's own creases, with the user's changes. */
import type { SourceOptions } from '../../babylon/index.ts';
import { meshDataOf } from '../../babylon/mesh/source-data.ts';
import type { Creases } from '../../core/types.ts';
import { editedCreases } from '../../io/project/creases.ts';
import type { Part } from '../scene/content.ts';
import type { CreaseEdit, EditorDocument } from '../../io/project/document.ts';

const latest = new WeakMap<Part, { edits: CreaseEdit[]; creases: Creases }>();

/** It returns the same object for as long as the edits are the same. */
export function creasesOf(part: Part, edits: CreaseEdit[] | undefined): Creases | undefined {
  // A mask cuts and reorders the triangles that the edits name.
  if (!edits?.length || part.maskGroups) return part.creases;
  if (latest.get(part)?.edits === edits) return latest.get(part)!.creases;
  const creases = editedCreases(part.cage ?? meshDataOf(part.mesh), part.creases, edits);
  latest.set(part, { edits, creases });
  return creases;
}

export const optionsOf = ({ quads, faceSizes, creases, cage }: Part): SourceOptions => ({
  quads,
  faceSizes,
  creases,
  cage,
});

/** A copy of the part that has the document's creases. */
export const withCreases = (document: EditorDocument, parts: Part[], index: number): Part => ({
  ...parts[index],
  creases: creasesOf(parts[index], document.creases?.[index]),
});
