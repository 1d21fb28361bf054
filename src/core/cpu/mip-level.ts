/**
 * The mip level for a vertex. It follows the density at the point itself, and not the pattern or the piece, so that it
 * changes smoothly as the camera moves. gpu/shaders/mip-level.wgsl does the same on the GPU.
 */
import { bisectionOf, FILTERED_SPACING } from '../bisection/choice.ts';
import { FILTER_WIDTH } from '../heightfield/mips.ts';
import { insideFactors, aimsAtLength, ruleOf } from '../settings/density-modes.ts';
import { hasGeneralDisplacement, inPieces, keepsTracks } from '../settings/resolve.ts';
import { addScaled, blend, length, transformPoint, unitOr } from '../vector.ts';
import { distanceShare, edgeLengths, falloffShare, mean, segmentsPerUnit } from './density.ts';
import type { DomainPoint } from './domain-points.ts';
import type { Heights } from './height.ts';
import type { Job } from './job.ts';
import { inFocus, texelLengths } from './shape.ts';
import { INSIDE, type Corners } from './surface.ts';

/** The factor that the patch would have if all of it were like this point. */
function factorNear(
  job: Job,
  sharp: Heights,
  { positions, normals, uvs }: Corners,
  { weights, site, factor, span }: DomainPoint,
  factorScale: number,
  below: number,
): number {
  const { settings, view } = job;
  const { density } = settings;
  const { mode } = density;
  const isKnownAtPoints =
    aimsAtLength(density) || mode === 'fixed' || mode === 'distance' || mode === 'local';
  if (!isKnownAtPoints) return factor / span;
  const [u, v] = blend(uvs, weights);
  const lift = inPieces(settings) && !hasGeneralDisplacement(settings) ? below + sharp.offsetAt(u, v) : 0;
  const [x, y, z] = transformPoint(
    view.focusFromObject,
    addScaled(blend(positions, weights), unitOr(blend(normals, weights), [0, 0, 0]), lift),
  );
  const away = length([x, y, z]);

  let near: number;
  if (density.mode === 'fixed') near = site === INSIDE ? insideFactors(density)[0] : density.factor;
  else if (density.mode === 'distance') near = density.factor * distanceShare(density, away);
  else if (density.mode === 'local')
    near = density.factor * (keepsTracks(settings) ? 1 : falloffShare(density, Math.hypot(x, z)));
  else near = mean(edgeLengths(inFocus(job, positions))) * segmentsPerUnit(view, away);
  if (ruleOf(density) === 'adaptive' && bisectionOf(settings, job.mesh.patchCount)) near /= FILTERED_SPACING;
  return Math.max(Math.min(near, settings.maxFactor) * factorScale, 1);
}

/** `factorScale` is how far the budget has lowered the factors, and `below` the height that a layer lies on. */
export function chooseMipLevel(
  job: Job,
  heights: Heights,
  corners: Corners,
  domain: DomainPoint,
  factorScale: number,
  below = 0,
): void {
  heights.mipLevel = 0;
  const spacing =
    mean(texelLengths(job, corners, heights.displacement)) /
    factorNear(job, heights, corners, domain, factorScale, below);
  heights.mipLevel = Math.log2(Math.max(spacing * FILTER_WIDTH, 1));
}
