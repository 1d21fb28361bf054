import { TriangleBudget, type Density, type Smoothing } from '../../babylon/index.ts';
import { lacksSubdivision, loadSubdivision } from '../../core/load-subdivision.ts';
import { MAX_FACTOR } from '../../core/settings/specs.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { maxFactorFor, smoothingFor } from '../../io/project/mesh-settings.ts';
import { statisticsOf } from './costs.ts';
import type { Technique, TechniqueRenderer } from './renderer.ts';

/** The shape that the patches are meant to have. */
export type Surface = 'flat' | Smoothing['method'];

export const surfaceLabels: Record<Surface, string> = {
  flat: 'flat patches',
  phong: 'Phong-smoothed patches',
  pn: 'PN triangles',
  'catmull-clark': 'the subdivision surface',
};

const BUDGET_MULTIPLE = 2;
/** The edge lengths to try, in pixels. */
const LENGTHS = [1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64];

/**
 * Builds the finest surface that fits. The budget would lower all factors alike, even those at the cap, which
 * are the ones most in view. So edges are lengthened until it no longer binds.
 */
export function withReference<Result>(
  renderer: TechniqueRenderer,
  document: EditorDocument,
  surface: Surface,
  use: (technique: Technique, description: string) => Promise<Result>,
): Promise<Result> {
  const maxTriangles = BUDGET_MULTIPLE * document.maxTriangles;
  const smoothing = surface === 'flat' ? undefined : smoothingFor(document, surface);
  // A prefiltered reference would count a technique's true detail as error.
  const relief = { ...document.relief, prefilter: false };
  // So would one that is held to a lower factor than the technique.
  const maxFactor = Math.max(document.maxFactor, maxFactorFor(document, 'adaptive'));
  return renderer.withTechnique(
    { ...document, maxTriangles, maxFactor, relief },
    'edge',
    async (technique) => {
      if (lacksSubdivision({ smoothing })) await loadSubdivision();
      // A part's need depends on its size in the picture, so none is held to a fixed share.
      const shared = technique.shown.length > 1 ? new TriangleBudget(maxTriangles) : undefined;
      for (const mesh of technique.meshes) {
        mesh.budget = shared;
        mesh.update({ maxTriangles });
      }
      let [pixels, fits] = [0, false];
      for (pixels of LENGTHS) {
        // Nothing is culled, since patches outside the view cast shadows into it.
        for (const mesh of technique.meshes) {
          // Lines are thinner than any edge, so more of them always show.
          const density: Density = mesh.settings.isolines
            ? { mode: 'fixed', factor: MAX_FACTOR / pixels }
            : { mode: 'edge', pixels };
          mesh.update({ density, partitioning: 'integer', cull: 'none', smoothing });
        }
        await renderer.generate(technique);
        fits = statisticsOf(technique).every(({ budget }) => budget.factorScale === 1);
        if (fits) break;
      }
      const displaced = technique.meshes.some((mesh) => mesh.settings.displacement) ? ', displaced,' : '';
      const budget = pixels === LENGTHS[0] ? '' : ' A higher budget would make it finer.';
      const lines = technique.meshes.some((mesh) => mesh.settings.isolines)
        ? ' Isolines are as dense as fits, and their segments count as triangles.'
        : '';
      const cut = fits
        ? `to ${pixels}-pixel edges, up to a factor of ${maxFactor}`
        : 'as far as the budget allows';
      return use(
        technique,
        `${surfaceLabels[surface]}${displaced} cut ${cut}, with nothing culled.${lines}${budget}`,
      );
    },
  );
}
