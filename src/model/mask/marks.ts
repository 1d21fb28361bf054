/**
 * A mask is the list of marks that made it, in the file's space. It names no triangles, so it means the same however
 * the model is cut or mapped.
 */
import type { Vec3 } from '../../core/vector.ts';

interface AnyMark {
  /** Towards the viewer. A fill starts, and a brush paints, only on faces that look this way. */
  towards: Vec3;
  /** Takes the mask off, instead of putting it on. */
  erases?: boolean;
}

/** Spreads from the face at `point` across every edge that folds by no more than `angle` degrees. */
export interface Fill extends AnyMark {
  point: Vec3;
  angle: number;
}

/** Covers what is within `radius` of the line through `points`. */
export interface BrushMark extends AnyMark {
  points: Vec3[];
  radius: number;
}

export type Mark = Fill | BrushMark;

/** A material group of a masked mesh, and the group of the unmasked one that it was part of. */
export interface MaskGroup {
  source: number;
  isMasked: boolean;
}
