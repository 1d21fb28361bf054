/** What each patch asks for, as the factor pass works it out. */
import { NO_CREASE } from '../mesh/creases.ts';
import { isHalf, kindOf } from '../mesh/quads.ts';
import type { Links } from '../mesh/seams.ts';
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';
import { ONE, toFixedPoint } from '../pattern/factors.ts';
import { insideFactors, aimsAtLength } from '../settings/density-modes.ts';
import { isPatchOutside, requestFactors } from './density.ts';
import { facingShare } from './facing.ts';
import { cornersOf, type Job } from './job.ts';

/** The mesh's patches, or pieces of them. */
export interface Patches extends Links {
  count: number;
  /** Four words each: its corners' packed weights, then its patch. */
  pieces?: Uint32Array;
}

export interface Request {
  /** In fixed point. */
  factors: number[];
  kind: number;
  culled: boolean;
  dropped: boolean;
}

export const inputOf = ({ pieces }: Patches, index: number): number =>
  pieces ? pieces[4 * index + 3] : index;

export const wholePieces = (patches: number[]): Uint32Array =>
  new Uint32Array(4 * patches.length).map(
    (_, i) => [0, WHOLE_WEIGHT, WHOLE_WEIGHT << 16][i % 4] ?? patches[i >> 2],
  );

/** What half a quad proposes along U and V. */
function quadInside({ settings: { density } }: Job, [diagonal, alongV, alongU, inside]: number[]): number[] {
  if (density.mode === 'fixed') return insideFactors(density);
  if (density.mode === 'perPatch') return [inside, diagonal];
  return aimsAtLength(density) ? [alongU, alongV] : [inside, inside];
}

const WHOLE = [1, 1, 1, 1];

/** Each factor keeps one of the `shares`. */
export function requestOf(
  job: Job,
  patch: number,
  asked: number[],
  kind: number,
  outside: boolean,
  shares = WHOLE,
): Request {
  const { cull, maxFactor } = job.settings;
  const discarded = Boolean(
    job.givenFactors?.subarray(4 * patch, 4 * patch + 3).some((factor) => !(factor > 0)),
  );
  const culled = outside || discarded;
  const factors = [...asked];
  if (isHalf(kind)) [factors[3], factors[0]] = quadInside(job, asked);
  return {
    factors: factors.map((factor, k) =>
      culled && (k === 3 || (k === 0 && isHalf(kind))) ? ONE : toFixedPoint(factor * shares[k], maxFactor),
    ),
    kind,
    culled,
    dropped: discarded || (outside && cull === 'drop'),
  };
}

export function requestOfPatch(job: Job, patch: number): Request {
  const { patches } = job.mesh;
  const [outside, kind, share] = [
    isPatchOutside(job, patch),
    kindOf(patches, patch),
    facingShare(job, patch),
  ];
  // Across a crease, an edge's other side may face the camera.
  const onEdges = (patches[4 * patch + 3] & NO_CREASE) === NO_CREASE ? share : 1;
  return requestOf(job, patch, requestFactors(job, patch, cornersOf(job.measured, patch)), kind, outside, [
    isHalf(kind) ? share : onEdges,
    onEdges,
    onEdges,
    share,
  ]);
}
