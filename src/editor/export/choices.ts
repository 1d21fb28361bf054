import type { Density } from '../../core/types.ts';
import type { Format } from '../../io/write/formats.ts';
import type { Simplification } from '../../model/simplify.ts';

/** In the model's unit. */
export type Detail = Extract<Density, { mode: 'length' | 'tolerance' }>;

/** Lengths are in the model's unit. */
export interface ExportChoices {
  format: Format;
  /** Without it, the detail is fine enough for the map. Only `screen` depends on the camera and the window. */
  detail?: Detail | 'screen';
  /** By default the document's. */
  maxTriangles?: number;
  /** Closes a sheet with walls and a flat base this thick. */
  solid?: { base: number };
  simplification?: Simplification;
  /** For a check: the thinnest wall that prints, in millimetres whatever the model's unit. */
  minWall?: number;
  /** Writes the model undisplaced, as a GLB that holds its maps and settings. */
  forApp?: boolean;
}

/** One line of a common nozzle, in millimetres. */
export const MIN_WALL = 0.4;
