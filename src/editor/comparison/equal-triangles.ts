/** Sets adaptive density to make as many triangles as another technique, so that their errors can be compared. */
import { numberSpecs } from '../../core/settings/specs.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { trianglesOf } from './costs.ts';
import type { TechniqueRenderer } from './renderer.ts';

/** A count is equal if it is at most this share below the one wanted, and not above it. */
const SHORTFALL = 0.02;
const MAX_TRIES = 12;

export interface Match {
  errorPixels: number;
  triangles: number;
  isEqual: boolean;
}

/** Where no error gives an equal count, it returns the nearest below, or else the nearest above. */
export async function searchError(
  countAt: (errorPixels: number) => Promise<number>,
  wanted: number,
  start: number,
): Promise<Match> {
  const { min, max } = numberSpecs.errorPixels;
  const aim = (1 - SHORTFALL / 2) * wanted;
  let [above, below]: (Match | undefined)[] = [];
  for (let tries = 0, errorPixels = start; tries < MAX_TRIES; tries++) {
    const triangles = await countAt(errorPixels);
    const isEqual = triangles <= wanted && triangles >= (1 - SHORTFALL) * wanted;
    const match = { errorPixels, triangles, isEqual };
    if (isEqual) return match;
    if (triangles > wanted) above = match;
    else below = match;
    // The count is near a power of the error: the first on a smooth surface. A budget or many patches flatten it.
    let next =
      errorPixels * (triangles > aim ? Math.max(triangles / aim, 2) : Math.min(triangles / aim, 0.5));
    if (above && below) {
      const share = Math.log(above.triangles / aim) / Math.log(above.triangles / below.triangles);
      next =
        above.errorPixels * (below.errorPixels / above.errorPixels) ** Math.min(Math.max(share, 0.1), 0.9);
    }
    next = Math.min(Math.max(Number(next.toPrecision(3)), min), max);
    if (next === above?.errorPixels || next === below?.errorPixels) break;
    errorPixels = next;
  }
  return (below ?? above)!;
}

export function withError(document: EditorDocument, errorPixels: number): EditorDocument {
  const { density, ...options } = document.densities.adaptive;
  const adaptive = { ...options, density: { ...density, mode: 'adaptive', errorPixels } as const };
  return { ...document, densities: { ...document.densities, adaptive } };
}

/** It searches on meshes of its own, whose buffers may grow larger than the result needs. */
export function matchTriangles(
  renderer: TechniqueRenderer,
  document: EditorDocument,
  wanted: number,
): Promise<Match> {
  const { density } = document.densities.adaptive;
  return renderer.withTechnique(document, 'adaptive', (technique) => {
    const countAt = async (errorPixels: number): Promise<number> => {
      technique.apply(withError(document, errorPixels), 'adaptive');
      await renderer.generate(technique);
      return trianglesOf(technique);
    };
    return searchError(countAt, wanted, density.mode === 'adaptive' ? density.errorPixels : 1);
  });
}

export const describeMatch = ({ errorPixels, isEqual }: Match): string =>
  isEqual
    ? `Adaptive is set to an error of ${errorPixels} pixels, for as many triangles as Edge length.`
    : `No error gives Adaptive as many triangles as Edge length. It is set to ${errorPixels} pixels, which came nearest.`;
