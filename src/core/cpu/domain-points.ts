/**
 * The barycentric weights of each output vertex in its input patch. gpu/shaders/domain-point.wgsl does the same
 * on the GPU.
 */
import { KIND, kindOf } from '../mesh/quads.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { ONE, type Cut } from '../pattern/factors.ts';
import { linePoint } from '../pattern/points.ts';
import { splits } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Vec3 } from '../vector.ts';
import { hairRandom } from './hair.ts';
import { BLANK_JOB, type Job } from './job.ts';
import { leafSpanOf, siteAt, spansOf, weighInPiece, weightsOfPiece } from './pieces.ts';
import type { Plan } from './planned.ts';
import { inputOf } from './requests.ts';
import { INSIDE } from './surface.ts';

/** One of these stands for each vertex in turn, so nothing may keep it. */
export class DomainPoint {
  readonly weights: Vec3 = [0.5, 0.5, 0.5];
  /** Its weights in its piece. Where patches are not split, only `weights` is set. */
  readonly inPiece: Vec3 = [0.5, 0.5, 0.5];
  site = INSIDE;
  factor = 0.5;
  /** The share of the patch that its piece spans. */
  span = 0.5;
  /** For isolines: the line's number, and how far along it the point is, from 0 to 1. */
  line = 0;
  along = 0.5;

  constructor() {
    this.along = 0;
  }
}

/** Walks over the points of a plan's patches. */
export class DomainPoints {
  static readonly blank = new DomainPoints(BLANK_JOB, {} as Plan, new Uint8Array(), { visit() {} });
  private readonly point = new DomainPoint();
  private readonly pieces?: Uint32Array;
  /** The weights in the pattern. */
  private readonly own: Vec3;
  private readonly cuts: Plan['cuts'];
  private readonly kinds: Uint8Array;
  private readonly dropped: Uint8Array;
  private readonly line = new Float64Array(MAX_FACTOR + 1);
  private lineCut: Cut = { factor: 0, segments: 0 };
  private index = 0;

  constructor(
    private readonly job: Job,
    private readonly plan: Plan,
    private readonly counts: Uint8Array,
    private readonly visitor: { visit(point: DomainPoint, index: number): void },
  ) {
    ({ cuts: this.cuts, kinds: this.kinds, dropped: this.dropped } = plan);
    this.pieces = splits(job.settings) ? plan.patches.pieces : undefined;
    this.own = this.pieces ? this.point.inPiece : this.point.weights;
  }

  /** In the order of the vertices: the corners that it emits, then its edges, then its inside. */
  walk(index: number): void {
    const { point, pieces, own } = this;
    const cuts = this.cuts(index);
    const kind = this.kinds[index];
    this.index = index;
    point.span = !pieces
      ? 1
      : this.plan.bisected
        ? leafSpanOf(pieces, index)
        : spansOf(weightsOfPiece(pieces, index))[3];
    for (let site = 0; site < SITES_PER_PATCH; site++) {
      const count = this.counts[SITES_PER_PATCH * index + site];
      if (count === 0) continue;
      this.follow(cuts[site < 3 ? 3 : site - 3]);
      // A corner starts the side that faces the corner before it.
      if (site < 3) this.walkSide(0, (site + 2) % 3, 0, 1, site);
      else this.walkSide(0, site - 3, 1, count + 1, site);
    }
    if (this.dropped[index] || kind === KIND.other_half) return;
    if (kind === KIND.isolines) return this.walkIsolines(cuts[0], cuts[3].segments);

    const { segments } = cuts[3];
    this.follow(cuts[3]);
    if (kind === KIND.triangle) {
      if (segments % 2 === 0) this.walkSide(segments >> 1, 0, 0, 1, INSIDE);
      for (let ring = (segments - 1) >> 1; ring >= 1; ring--)
        for (let side = 0; side < 3; side++) this.walkSide(ring, side, 0, segments - 2 * ring, INSIDE);
      return;
    }
    // A lattice's rows run across its apex, as `latticeInsideIndex` numbers them.
    const isQuad = kind === KIND.quad;
    for (let row = 1; row < cuts[0].segments; row++) {
      const v = linePoint(cuts[0], row);
      for (let column = 1; column < (isQuad ? segments : row); column++) {
        own[1] = this.line[isQuad ? column : row - column];
        own[2] = isQuad ? v : this.line[column];
        own[0] = 1 - own[1] - own[2];
        this.add(INSIDE);
      }
    }
  }

  private follow(cut: Cut): void {
    this.point.factor = cut.factor / ONE;
    if (cut.factor !== this.lineCut.factor || cut.segments !== this.lineCut.segments)
      for (let step = 0; step <= cut.segments; step++) this.line[step] = linePoint(cut, step);
    this.lineCut = cut;
  }

  /** These steps along a side of a ring: see pattern/points.ts. */
  private walkSide(ring: number, side: number, from: number, to: number, site: number): void {
    const { own, line } = this;
    const inset = line[ring] / 3;
    const start = (side + 1) % 3;
    const end = (side + 2) % 3;
    own[side] = 2 * inset;
    for (let step = from; step < to; step++) {
      const along = line[ring + step] - inset;
      own[start] = 1 - 2 * inset - along;
      own[end] = along;
      this.add(site);
    }
  }

  private walkIsolines(detail: Cut, lines: number): void {
    const { job, point, own } = this;
    const patch = inputOf(this.plan.patches, this.index);
    const isTriangle = kindOf(job.mesh.patches, patch) === KIND.triangle;
    point.factor = lines;
    for (point.line = 0; point.line < lines; point.line++) {
      for (let step = 0; step <= detail.segments; step++) {
        let [u, v] = [(point.along = linePoint(detail, step)), point.line / lines];
        if (job.settings.isolines!.length !== 0) {
          [u, v] = hairRandom(patch, point.line, 0);
          if (isTriangle && u + v > 1) [u, v] = [1 - u, 1 - v];
        } else if (isTriangle) u *= 1 - v;
        [own[0], own[1], own[2]] = [1 - u - v, u, v];
        this.add(INSIDE);
      }
    }
  }

  private add(site: number): void {
    const { point, pieces, index } = this;
    if (pieces) weighInPiece(pieces, index, point);
    point.site = pieces && site !== INSIDE ? siteAt(point.weights) : site;
    this.visitor.visit(point, index);
  }
}
