import { attribute, type Attribute, type Geometry } from '../../model/geometry.ts';

/** What an OBJ, STL, PLY or 3MF holds. */
export interface ParsedMesh {
  geometry: Geometry;
  /** One for each group. */
  materialNames?: string[];
  materialLibraries?: string[];
  /** The path of a PLY's image. */
  colorTexture?: string;
  /** The metres in one of its units, if the file says. */
  unit?: number;
  /** What was taken from every position, if anything. */
  origin?: number[];
  /** What the file holds that the geometry lacks. */
  omitted?: string[];
  /** Further warnings, which continue the file's name. */
  remarks?: string[];
}

/** At this many diagonals from the origin, 32-bit floats resolve only about a ten-thousandth of a model. */
const FAR = 1000;

/** Survey and photogrammetry files use map coordinates. Those are measured from a nearby `origin` instead. */
export function nearOrigin(values: ArrayLike<number>): { position: Attribute; origin?: number[] } {
  const [min, max] = [new Array(3).fill(Infinity), new Array(3).fill(-Infinity)];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < min[i % 3]) min[i % 3] = values[i];
    if (values[i] > max[i % 3]) max[i % 3] = values[i];
  }
  const diagonal = Math.hypot(...max.map((high, axis) => high - min[axis]));
  if (!(diagonal > 0 && Math.hypot(...min) > FAR * diagonal)) return { position: attribute(3, values) };

  // A round number is easy to add back in another program.
  const exponent = Math.ceil(Math.log10(diagonal));
  const origin = min.map((low) => Number(`${Math.round(low / 10 ** exponent)}e${exponent}`));
  const moved = new Float32Array(values.length).map((_, i) => values[i] - origin[i % 3]);
  return { position: { width: 3, values: moved }, origin };
}
