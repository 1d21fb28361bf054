/** Points of the true surface over a node, and how far they lie from its triangle. */
import { POSITION_NOISE, SAMPLE_SEGMENTS } from '../../bisection/choice.ts';
import type { Triangle } from '../../bisection/tree.ts';
import type { PreparedMesh } from '../../mesh/prepare.ts';
import { WHOLE_WEIGHT } from '../../pattern/divisions.ts';
import { hasGeneralDisplacement } from '../../settings/resolve.ts';
import type { Vec3 } from '../../vector.ts';
import { GeneralDisplacement } from '../general-displacement.ts';
import { Heights } from '../height.ts';
import type { Job } from '../job.ts';
import { PlainPatch, someVector } from '../plain-patch.ts';
import { surfaceOf } from '../quad.ts';
import { INSIDE, type Corners, type PatchSurface } from '../surface.ts';

/** Its corners are those before displacement. All are in object space. */
export interface Sampled extends Corners {
  displaced: Vec3[];
  /** The farthest that a sample is from the displaced triangle, in object space and in the world. */
  reach: number;
  error: number;
}

/** Differences within the positions' rounding are no error. */
function gap(own: number, flat: number): number {
  const noise = POSITION_NOISE * Math.abs(own);
  return own - flat - Math.min(Math.max(own - flat, -noise), noise);
}

/** Pairs of weights for a node's corners 1 and 2. The middle of its base, which is most often the worst, comes first. */
const SAMPLES = Float64Array.from(
  Array.from({ length: (SAMPLE_SEGMENTS + 1) ** 2 }, (_, n) => [
    n % (SAMPLE_SEGMENTS + 1),
    Math.floor(n / (SAMPLE_SEGMENTS + 1)),
  ])
    .filter(([i, j]) => i + j > 0 && i + j <= SAMPLE_SEGMENTS && Math.max(i, j) < SAMPLE_SEGMENTS)
    .sort(([i, j], [k, l]) => k * l - i * j)
    .flat(),
  (step) => step / SAMPLE_SEGMENTS,
);

/** The longest edge of a triangle whose axes are stretched. */
export function longestEdge(corners: Vec3[], alongX = 1, alongY = 1): number {
  let longest = 0;
  for (let k = 0; k < 3; k++) {
    const from = corners[k];
    const to = corners[k < 2 ? k + 1 : 0];
    const x = alongX * (to[0] - from[0]);
    const y = alongY * (to[1] - from[1]);
    const z = to[2] - from[2];
    const squared = x * x + y * y + z * z;
    if (!(squared <= longest)) longest = squared;
  }
  return Math.sqrt(longest);
}

const threePoints = (): Vec3[] => [0, 1, 2].map(() => [0.5, 0.5, 0]);

/** A point of a patch. */
class Corner {
  patch = -1;
  packed = 0;
  readonly position = someVector();
  readonly normal = someVector();
  readonly uv: Vec3 = [0.5, 0.5, 0];
  readonly displaced = someVector();
}

/** A node shares most corners with those measured just before it, so a table of this many bits keeps the latest. */
const KEPT_BITS = 8;

/** Holds one node at a time. */
export class Sampler implements Sampled {
  readonly positions = threePoints();
  readonly normals = threePoints();
  readonly uvs = threePoints();
  readonly displaced = threePoints();
  reach = 0;
  error = 0;
  private readonly plain: PlainPatch;
  private readonly heights?: Heights;
  private readonly general?: GeneralDisplacement;
  private readonly point = someVector();
  private readonly weights = someVector();
  private readonly kept = new Array<Corner | undefined>(2 ** KEPT_BITS + 3).fill(undefined);
  private patch = -1;
  /** Absent where the patch is plain. */
  private surfaceAt?: (weights: Vec3) => PatchSurface;

  constructor(
    private readonly job: Job,
    private readonly mesh: PreparedMesh,
  ) {
    const { settings, view } = job;
    this.plain = new PlainPatch(job, mesh);
    this.heights = settings.displacement && new Heights({ ...settings.displacement, normals: 'base' });
    if (hasGeneralDisplacement(settings))
      this.general = new GeneralDisplacement(this.heights!, view, mesh.winding);
  }

  get isFlat(): boolean {
    return !this.surfaceAt && !this.job.settings.smoothing;
  }

  /** Finds a node's corners. */
  moveTo(patch: number, triangle: Triangle): void {
    if (patch !== this.patch) {
      this.patch = patch;
      this.surfaceAt = this.plain.moveTo(patch) ? undefined : surfaceOf(this.mesh, patch, this.job.settings);
    }
    for (let k = 0, first = -1, second = -1; k < 3; k++) {
      const packed = triangle[k][0] | (triangle[k][1] << 16);
      let slot = Math.imul(packed ^ (packed >>> 13), 0x9e3779b1) >>> (32 - KEPT_BITS);
      if (slot === first || slot === second) slot = 2 ** KEPT_BITS + k;
      second = first;
      first = slot;
      const corner = (this.kept[slot] ??= new Corner());
      if (corner.packed !== packed || corner.patch !== patch) this.place(corner, packed);
      this.positions[k] = corner.position;
      this.normals[k] = corner.normal;
      this.uvs[k] = corner.uv;
      this.displaced[k] = corner.displaced;
    }
  }

  private place(corner: Corner, packed: number): void {
    const { weights } = this;
    corner.patch = this.patch;
    corner.packed = packed;
    weights[1] = (packed & 0xffff) / WHOLE_WEIGHT;
    weights[2] = (packed >> 16) / WHOLE_WEIGHT;
    this.locate(corner.displaced);
    const { position, normal, u, v } = this.surfaceAt?.(weights).at(weights, INSIDE) ?? this.plain.point;
    for (let axis = 0; axis < 3; axis++) {
      corner.position[axis] = position[axis];
      corner.normal[axis] = normal[axis];
    }
    corner.uv[0] = u;
    corner.uv[1] = v;
  }

  /** Sets `reach` and `error` for the node that it has moved to. It stops once the error is above `enough`. */
  compare({ 0: a, 1: b, 2: c }: Triangle, enough: number): void {
    const { point, weights } = this;
    const { 0: p, 1: q, 2: r } = this.displaced;
    const toWorld = this.job.view.focusFromObject;
    const most = !this.isFlat || this.heights ? enough * Math.abs(enough) : -1;
    let reach = 0;
    let error = 0;
    for (let at = 0; at < SAMPLES.length && error <= most; at += 2) {
      const s = SAMPLES[at];
      const t = SAMPLES[at + 1];
      const w = 1 - s - t;
      weights[1] = (w * a[0] + s * b[0] + t * c[0]) / WHOLE_WEIGHT;
      weights[2] = (w * a[1] + s * b[1] + t * c[1]) / WHOLE_WEIGHT;
      this.locate(point);
      const x = gap(point[0], w * p[0] + s * q[0] + t * r[0]);
      const y = gap(point[1], w * p[1] + s * q[1] + t * r[1]);
      const z = gap(point[2], w * p[2] + s * q[2] + t * r[2]);
      reach = Math.max(reach, x * x + y * y + z * z);
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const inWorld = toWorld[axis] * x + toWorld[4 + axis] * y + toWorld[8 + axis] * z;
        squared += inWorld * inWorld;
      }
      error = Math.max(error, squared);
    }
    this.reach = Math.sqrt(reach);
    this.error = Math.sqrt(error);
  }

  /** Writes the displaced point at the weights that are set for the patch's corners 1 and 2. */
  private locate(into: Vec3): void {
    const { weights, plain } = this;
    weights[0] = 1 - weights[1] - weights[2];
    if (this.surfaceAt) return this.locateOn(this.surfaceAt, weights, into);
    plain.place(weights);
    plain.sample();
    plain.displace(into);
  }

  private locateOn(surfaceAt: (weights: Vec3) => PatchSurface, weights: Vec3, into: Vec3): void {
    const surface = surfaceAt(weights);
    const found = this.general?.at(surface, weights, INSIDE, 1) ?? surface.at(weights, INSIDE, this.heights);
    const { position } = this.job.stamp?.press(found) ?? found;
    for (let axis = 0; axis < 3; axis++) into[axis] = position[axis];
  }
}
