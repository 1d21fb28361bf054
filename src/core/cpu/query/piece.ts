/**
 * A triangle of a patch, with a box around the true surface over it. It divides into four when a query comes near.
 * While it spans several texels, its box comes from the maps' ranges, and after that from its own points.
 */
import { LINK, siteOf } from '../../mesh/seams.ts';
import { SITES_PER_PATCH } from '../../mesh/sites.ts';
import { vec3At, type Vec3 } from '../../vector.ts';
import { emptyBox, enclose, type Box } from './boxes.ts';
import type { BasePoint } from './part.ts';
import type { TruePatch } from './true-patch.ts';

/** How many more times a piece of one texel may be halved. */
const LEVELS_IN_TEXEL = 5;
/** The true surface has a step at a seam or a crease. A strip of at most this share of the patch closes it. */
const STRIP = 1 / 64;
/** Doubles run out below this share of a patch. */
const LEAST_SIZE = 2 ** -30;

/** What the pieces of one surface share. */
export interface Pieces {
  patchAt(index: number): TruePatch;
  /** How far a leaf's triangle may be from the surface. */
  readonly tolerance: number;
  /** Widens every box, so that rounding lets nothing slip between two. */
  readonly slack: number;
  /** How many are kept. */
  count: number;
}

/** A corner or an edge whose points lie where its owner puts them, and not where the patch's inside leads. */
interface Held {
  site: number;
  owner: TruePatch;
  ownerSite: number;
  isReversed: boolean;
}

const liesOn = (weights: Vec3, site: number): boolean =>
  site < 3 ? weights[site] === 1 : weights[site - 3] === 0;

function heldSites(pieces: Pieces, patch: TruePatch): Held[] {
  const { owners, sources } = patch.part.job.mesh;
  const held: Held[] = [];
  for (let site = 0, at = SITES_PER_PATCH * patch.index; site < SITES_PER_PATCH; site++, at++) {
    const owner = siteOf(owners[at]);
    if (owners[at] & LINK.collapsed || (!patch.isCreased && owner === sources[at] >>> 1)) continue;
    held.push({
      site,
      owner: pieces.patchAt(Math.floor(owner / SITES_PER_PATCH)),
      ownerSite: owner % SITES_PER_PATCH,
      isReversed: Boolean(owners[at] & LINK.reversed),
    });
  }
  return held;
}

function ownersPoint({ site, owner, ownerSite, isReversed }: Held, weights: Vec3): BasePoint {
  const theirs: Vec3 = [0, 0, 0];
  if (site < 3) theirs[ownerSite] = 1;
  else for (const k of [1, 2]) theirs[(ownerSite + k) % 3] = weights[(site + (isReversed ? 3 - k : k)) % 3];
  return owner.base(theirs, ownerSite);
}

export class Piece {
  box!: Box;
  /** How far the surface is from its triangle. Infinite while it spans several texels. */
  readonly error: number = Infinity;
  readonly isLeaf: boolean = false;
  private readonly held: Held[];
  private middles?: BasePoint[];
  private divided?: Piece[];
  private wasDivided = false;

  /** `size` is its share of the patch's side, and `levels` how often it has been halved since it spanned one texel. */
  private constructor(
    private readonly pieces: Pieces,
    readonly patch: TruePatch,
    readonly corners: BasePoint[],
    held: Held[],
    readonly size: number,
    private readonly levels: number,
  ) {
    this.held = held.length
      ? held.filter(({ site }) => corners.some(({ weights }) => liesOn(weights, site)))
      : held;
    if (levels > 0 || this.fitToMaps() <= 1 || size < LEAST_SIZE) {
      this.error = this.fitToPoints();
      const isLast = this.isHeld ? size <= STRIP : levels >= LEVELS_IN_TEXEL;
      this.isLeaf = isLast || !(this.error > pieces.tolerance);
    }
    for (let k = 0; k < 6; k++) this.box[k] += k < 3 ? -pieces.slack : pieces.slack;
  }

  static whole(pieces: Pieces, patch: TruePatch): Piece {
    const corners = patch.corners.map((corner) => ({ ...corner }));
    return new Piece(pieces, patch, corners, heldSites(pieces, patch), 1, 0);
  }

  /** Whether a seam or a crease runs along it. */
  get isHeld(): boolean {
    return this.held.length > 0;
  }

  /** They keep its winding. Most are needed only once, so they are kept from the second time on. */
  get children(): Piece[] {
    if (this.divided) return this.divided;
    const { pieces, patch, held, corners } = this;
    const middles = this.edgeMiddles();
    const levels = this.error < Infinity ? this.levels + 1 : 0;
    const child = (a: BasePoint, b: BasePoint, c: BasePoint): Piece =>
      new Piece(pieces, patch, [a, b, c], held, this.size / 2, levels);
    const children = [
      child(corners[0], middles[2], middles[1]),
      child(middles[2], corners[1], middles[0]),
      child(middles[1], middles[0], corners[2]),
      child(middles[0], middles[1], middles[2]),
    ];
    if (this.wasDivided) {
      this.divided = children;
      pieces.count += children.length;
    }
    this.wasDivided = true;
    return children;
  }

  /** Its corners on the true surface. */
  get triangle(): Vec3[] {
    return this.corners.map((corner) => this.displaced(corner));
  }

  /** How far the middles of its edges are from its triangle. */
  get sag(): number {
    const middles = this.edgeMiddles();
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      const start = this.displaced(this.corners[(k + 1) % 3]);
      const end = this.displaced(this.corners[(k + 2) % 3]);
      const middle = this.displaced(middles[k]);
      let sum = 0;
      for (let axis = 0; axis < 3; axis++) sum += ((start[axis] + end[axis]) / 2 - middle[axis]) ** 2;
      squared = Math.max(squared, sum);
    }
    return Math.sqrt(squared);
  }

  private edgeMiddles(): BasePoint[] {
    return (this.middles ??= [this.between(1, 2), this.between(2, 0), this.between(0, 1)]);
  }

  private between(first: number, second: number): BasePoint {
    const a = this.corners[first].weights;
    const b = this.corners[second].weights;
    return this.patch.base([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2]);
  }

  private displaced(point: BasePoint): Vec3 {
    if (point.displaced) return point.displaced;
    const held = this.held.find(({ site }) => liesOn(point.weights, site));
    return (point.displaced = held
      ? held.owner.displaced(ownersPoint(held, point.weights))
      : this.patch.displaced(point));
  }

  /** Returns the texels that it spans. */
  private fitToMaps(): number {
    const { patch, corners, size } = this;
    // Bounds on vectors start from the displaced corners, which must be the patch's own.
    const own = this.isHeld ? corners.map((corner) => ({ ...corner, displaced: undefined })) : corners;
    const { box, texels } = patch.bounds(own, size);
    let most = texels;
    for (const held of this.held) {
      const along = corners.filter(({ weights }) => liesOn(weights, held.site));
      const theirs = held.owner.bounds(
        along.map(({ weights }) => ownersPoint(held, weights)),
        size,
      );
      for (const at of [0, 3]) enclose(box, vec3At(theirs.box, at), 0);
      most = Math.max(most, theirs.texels);
    }
    this.box = box;
    return most;
  }

  /** Returns the error. The middle of an edge shows at least half of what a texel's border bends it by. */
  private fitToPoints(): number {
    const { bow, part } = this.patch;
    const curved = (bow.position + bow.lift * part.job.view.displacementPadding) * this.size ** 2;
    const error = Math.max(2 * this.sag, curved);
    // Across a strip, the sag is that of the step, which the points themselves enclose.
    const reach = this.isHeld && this.size <= STRIP ? 0 : error;
    this.box = emptyBox();
    for (const point of this.corners) enclose(this.box, this.displaced(point), reach);
    return error;
  }
}
