/** Evaluates the surface at domain points, and writes the vertices one after another. */
import { levelScale } from '../pattern/factors.ts';
import { hasGeneralDisplacement } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Result } from '../types.ts';
import { blend, type Vec3 } from '../vector.ts';
import { DomainPoint } from './domain-points.ts';
import { blendExtras, createExtras } from './extras.ts';
import { GeneralDisplacement } from './general-displacement.ts';
import { Heights } from './height.ts';
import { BLANK_JOB, type Job } from './job.ts';
import { Layers } from './layers.ts';
import { chooseMipLevel } from './mip-level.ts';
import { partJob } from './parts.ts';
import { leafSpanOf, siteAt, weighInPiece } from './pieces.ts';
import { PlainVertices } from './plain-vertices.ts';
import { surfaceOf } from './quad.ts';
import type { PatchSurface, SurfacePoint } from './surface.ts';

export type Vertices = Omit<Result, 'indices'>;

export const createVertices = ({ mesh }: Job, count: number): Vertices => ({
  positions: new Float32Array(3 * count),
  normals: new Float32Array(3 * count),
  uvs: new Float32Array(2 * count),
  ...createExtras(mesh, count),
});

/** Gives the displaced point at a domain point of a patch. */
type Evaluate = (patch: number, surface: PatchSurface, domain: DomainPoint) => SurfacePoint;

function evaluatorFor(job: Job, factorScale: number): Evaluate {
  const { mesh, settings, view } = job;
  const { displacement } = settings;
  const heights = displacement && new Heights(displacement);
  const layers = displacement?.layers && new Layers(mesh, displacement.layers);
  const general =
    layers || hasGeneralDisplacement(settings)
      ? new GeneralDisplacement(heights!, view, mesh.winding, layers)
      : undefined;
  return (patch, surface, domain) => {
    const { weights, site, factor, span } = domain;
    const prefilter = displacement?.prefilter
      ? (map: Heights, below?: number) =>
          chooseMipLevel(job, map, surface.corners, domain, factorScale, below)
      : undefined;
    if (layers) layers.moveTo(patch, blend(surface.corners.uvs, weights), prefilter);
    else prefilter?.(heights!);
    return general?.at(surface, weights, site, factor / span) ?? surface.at(weights, site, heights);
  };
}

export class VertexWriter {
  static readonly blank = new VertexWriter(BLANK_JOB, {} as Vertices, 0, false);
  /** How many it has written. */
  count = 0;
  /** Takes the place of `evaluate` for the points of a plan's patch. */
  vertexAt?: (domain: DomainPoint, index: number) => SurfacePoint;
  // One of each for each part.
  private readonly plains: PlainVertices[] = [];
  private readonly evaluators: Evaluate[] = [];
  private part = 0;
  private readonly corner = new DomainPoint();
  private readonly hasExtras: boolean;
  private readonly positions: Float32Array;
  private readonly normals: Float32Array;
  private readonly uvs: Float32Array;
  private readonly patchParts?: Uint16Array;
  private patch = -1;
  private surfaceAt?: (weights: Vec3) => PatchSurface;

  /** `level` is the budget's. `details` takes two numbers a vertex, as the GPU's vertices have them. */
  constructor(
    private readonly job: Job,
    readonly vertices: Vertices,
    private readonly level: number,
    private readonly isBisected: boolean,
    private readonly details?: Float32Array,
  ) {
    ({ positions: this.positions, normals: this.normals, uvs: this.uvs } = vertices);
    this.patchParts = job.mesh.patchParts;
    this.hasExtras = Object.keys(vertices).length > 3;
  }

  moveTo(patch: number): void {
    if (patch === this.patch) return;
    this.patch = patch;
    this.surfaceAt = undefined;
    this.part = this.patchParts?.[patch] ?? 0;
    (this.plains[this.part] ??= new PlainVertices(partJob(this.job, patch))).moveTo(patch);
  }

  /** It may hold only until the next call. */
  evaluate(domain: DomainPoint): SurfacePoint {
    const plain = this.plains[this.part];
    return plain.covers(domain.site) ? plain.at(domain) : this.evaluateAny(domain);
  }

  private evaluateAny(domain: DomainPoint): SurfacePoint {
    const { job, patch } = this;
    const evaluate = (this.evaluators[this.part] ??= evaluatorFor(
      partJob(job, patch),
      levelScale(this.level, this.isBisected),
    ));
    this.surfaceAt ??= surfaceOf(job.mesh, patch, job.settings);
    const point = evaluate(patch, this.surfaceAt(domain.weights), domain);
    return job.stamp?.press(point) ?? point;
  }

  visit(domain: DomainPoint, index: number): void {
    this.write(this.vertexAt ? this.vertexAt(domain, index) : this.evaluate(domain), domain);
  }

  private write({ position, normal, u, v }: SurfacePoint, domain: DomainPoint): void {
    const { positions, normals, uvs, details } = this;
    const vertex = this.count++;
    positions[3 * vertex] = position[0];
    positions[3 * vertex + 1] = position[1];
    positions[3 * vertex + 2] = position[2];
    normals[3 * vertex] = normal[0];
    normals[3 * vertex + 1] = normal[1];
    normals[3 * vertex + 2] = normal[2];
    uvs[2 * vertex] = u;
    uvs[2 * vertex + 1] = v;
    if (this.hasExtras) blendExtras(this.job.mesh, this.patch, domain.weights, this.vertices, vertex);
    if (!details) return;
    details[2 * vertex] = Math.min(domain.factor / (this.isBisected ? domain.span : 1) / MAX_FACTOR, 1);
    details[2 * vertex + 1] = domain.along;
  }

  /** Writes a corner of a leaf that is one triangle. */
  writeCorner(pieces: Uint32Array, leaf: number, k: number): void {
    const { corner } = this;
    for (let other = 0; other < 3; other++) corner.inPiece[other] = other === k ? 1 : 0;
    weighInPiece(pieces, leaf, corner);
    corner.site = siteAt(corner.weights);
    corner.factor = 1;
    corner.span = leafSpanOf(pieces, leaf);
    this.write(this.evaluate(corner), corner);
  }
}
