/** Splits patches into pieces, level by level, as the passes in gpu/passes/split do. */
import { KIND, kindOf } from '../mesh/quads.ts';
import { LINK, siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import {
  BETWEEN_CHILDREN,
  divisions,
  PART,
  piecesWithin,
  splitFactor,
  splitLevels,
} from '../pattern/divisions.ts';
import { aimsAtLength, ruleOf } from '../settings/density-modes.ts';
import { SHADOW_REACH } from '../settings/padding.ts';
import { pokeFactor, splits } from '../settings/resolve.ts';
import { add } from '../vector.ts';
import { adaptiveFactors } from './adaptive.ts';
import { distanceShare, edgeLengths, outsideView, requestFactors } from './density.ts';
import { facingShare } from './facing.ts';
import type { Job } from './job.ts';
import { layerBounds } from './layer-bounds.ts';
import { isHeld, partJob } from './parts.ts';
import { siteAt, spansOf, weightsOfPiece } from './pieces.ts';
import { inputOf, requestOf, wholePieces, type Patches, type Request } from './requests.ts';
import { distanceToTriangle, inFocus, shapeOf, type Shape } from './shape.ts';
import { INSIDE } from './surface.ts';

/** The part of a mesh that a ray may hit, to be tessellated alone at a known level of the budget. */
export interface Excerpt {
  patches: Patches;
  level: number;
  /** Patches and pieces that fail this are dropped. */
  matters: (patch: number, piece?: Pick<Shape, 'lifted' | 'radius'>) => boolean;
  /** The patches that give triangles. Others that matter only contribute to the factors of shared edges. */
  drawn: number[];
}

type Pieces = Required<Patches>;

interface Measure extends Request {
  /** For each edge, whether it wants it split, and whether the next is longer than the one after. */
  marks: boolean[];
  longer: boolean[];
}

/** What a piece asks for, as the factors of a whole patch that is all like it. */
export function patchFactors(job: Job, patch: number, shape: Shape, spans: number[]): number[] {
  const { density } = job.settings;
  const factors =
    ruleOf(density) === 'adaptive' ? adaptiveFactors(job, shape) : requestFactors(job, patch, shape.lifted);
  if (aimsAtLength(density)) return factors.map((factor, k) => factor / spans[k]);
  if (density.mode !== 'distance') return factors;
  return factors.with(
    3,
    distanceShare(density, distanceToTriangle(inFocus(job, shape.lifted))) * density.factor,
  );
}

function measure(whole: Job, patches: Pieces, index: number, matters?: Excerpt['matters']): Measure {
  const patch = inputOf(patches, index);
  const job = partJob(whole, patch);
  const { mesh, measured, settings, view } = job;
  const weights = weightsOfPiece(patches.pieces, index);
  const spans = spansOf(weights);
  const facts = { layers: layerBounds(job, patch, weights), isHeld: isHeld(job, patches, index) };
  const posed = shapeOf(job, mesh, patch, weights, facts);
  const shape = measured === mesh ? posed : shapeOf(job, measured, patch, weights, facts);

  // Given factors speak of the whole patch. Each edge of the piece takes that of the edge it lies on, or the inside's.
  const own = patchFactors(job, patch, shape, spans);
  const isGiven = settings.density.mode === 'fixed' || settings.density.mode === 'perPatch';
  const facing = facingShare(job, patch);
  const factors = own.map((factor, k) => {
    const site = k === 3 ? INSIDE : siteAt(add(weights[(k + 1) % 3], weights[(k + 2) % 3]));
    return (
      Math.min(Math.max(isGiven ? own[site - 3] || 1 : factor, 1), settings.maxFactor) * spans[k] * facing
    );
  });

  const kind = splits(settings) ? KIND.triangle : kindOf(mesh.patches, patch);
  const reach = ruleOf(settings.density) === 'adaptive' && settings.cull === 'coarsen' ? SHADOW_REACH : 1;
  const request = requestOf(
    job,
    patch,
    factors,
    kind,
    outsideView(view, posed.lifted, reach * posed.radius - view.shapePadding),
  );
  if (matters && !matters(patch, posed)) request.culled = request.dropped = true;
  const lengths = edgeLengths(shape.positions);
  const shares = lengths.map((length) => (lengths.some(Boolean) ? length / Math.max(...lengths) : 1));
  return {
    ...request,
    marks: shares.map(
      (share, k) => !request.culled && Math.max(factors[k], factors[3] * share) > splitFactor(settings),
    ),
    longer: lengths.map((_, k) => lengths[(k + 1) % 3] > 1.001 * lengths[(k + 2) % 3]),
  };
}

/** Each piece's division. An edge has one mark, at its owner, so all its sides resolveFactors. */
function choose({ owners }: Pieces, measures: Measure[]): number[] {
  const marked = new Uint8Array(owners.length);
  const linkOf = (piece: number, edge: number): number => owners[SITES_PER_PATCH * piece + 3 + edge];
  measures.forEach(({ marks }, piece) =>
    marks.forEach((wanted, edge) => {
      if (wanted && !(linkOf(piece, edge) & LINK.collapsed)) marked[siteOf(linkOf(piece, edge))] = 1;
    }),
  );
  return measures.map(({ longer }, piece) =>
    longer.reduce(
      (number, isLonger, edge) =>
        number | (marked[siteOf(linkOf(piece, edge))] ? 1 << edge : isLonger ? 8 : 0),
      0,
    ),
  );
}

function divide(parents: Pieces, chosen: number[], firstSites: number[], count: number): Pieces {
  const pieces = new Uint32Array(4 * count);
  const [owners, sources] = [0, 1].map(() => new Uint32Array(SITES_PER_PATCH * count));
  const heirOf = (site: number, part: number, reversed: number): number => {
    const parent = Math.floor(site / SITES_PER_PATCH);
    const theirs = reversed && part >= PART.start ? PART.start + PART.end - part : part;
    return firstSites[parent] + divisions[chosen[parent]].heirs[8 * theirs + (site % SITES_PER_PATCH)];
  };

  chosen.forEach((number, parent) =>
    divisions[number].origins.forEach((origin, offset) => {
      const site = firstSites[parent] + offset;
      if (origin >= BETWEEN_CHILDREN) {
        const twin = firstSites[parent] + origin - BETWEEN_CHILDREN;
        owners[site] = (twin << LINK.flagBits) | (twin === site ? 0 : LINK.reversed);
        sources[site] = 2 * twin + Number(twin !== site);
        return;
      }
      const [k, point, part] = [offset % SITES_PER_PATCH, origin & 7, origin >> 3];
      const owner = parents.owners[SITES_PER_PATCH * parent + point];
      const source = parents.sources[SITES_PER_PATCH * parent + point];
      const kept = k < 3 ? LINK.smooth : (1 << LINK.flagBits) - 1;
      owners[site] = (heirOf(siteOf(owner), part, owner & LINK.reversed) << LINK.flagBits) | (owner & kept);
      sources[site] = 2 * heirOf(source >>> 1, part, source & 1) + (k < 3 ? 0 : source & 1);
      if (k >= 3) return;
      const corner = (after: number): number => parents.pieces[4 * parent + ((point + after) % 3)];
      const at = (4 * (site - k)) / SITES_PER_PATCH;
      pieces[at + k] = point < 3 ? corner(0) : (corner(1) + corner(2)) / 2;
      pieces[at + 3] = parents.pieces[4 * parent + 3];
    }),
  );
  return { count, pieces, owners, sources };
}

export function splitPatches(
  job: Job,
  input: Patches,
  matters?: Excerpt['matters'],
): { patches: Patches; requests: Request[]; exhausted: boolean } {
  const { settings } = job;
  const limit = piecesWithin(input.count, settings.maxTriangles / pokeFactor(settings));
  let patches: Pieces = {
    ...input,
    pieces: wholePieces(Array.from({ length: input.count }, (_, index) => inputOf(input, index))),
  };
  let requests = Array.from({ length: input.count }, (_, index) => measure(job, patches, index, matters));

  for (let level = 0; splits(settings) && level < splitLevels(settings); level++) {
    const chosen = choose(patches, requests);
    let sites = 0;
    const firstSites = chosen.map(
      (number) => (sites += divisions[number].origins.length) - divisions[number].origins.length,
    );
    const count = sites / SITES_PER_PATCH;
    if (count === patches.count || count > limit) return { patches, requests, exhausted: count > limit };
    patches = divide(patches, chosen, firstSites, count);
    requests = requests.flatMap((request, parent) => {
      const [first, end] = [firstSites[parent], firstSites[parent + 1] ?? sites].map(
        (site) => site / SITES_PER_PATCH,
      );
      return end - first === 1
        ? request
        : Array.from({ length: end - first }, (_, k) => measure(job, patches, first + k, matters));
    });
  }
  return { patches, requests, exhausted: false };
}
