/** Evaluates the surface at domain points, and writes the vertices one after another. */
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';
import { hasGeneralDisplacement } from '../settings/resolve.ts';
import { MAX_FACTOR } from '../settings/specs.ts';
import type { Result } from '../types.ts';
import { blend, type Vec3 } from '../vector.ts';
import type { DomainPoint } from './domain-points.ts';
import { blendExtras, createExtras } from './extras.ts';
import { FlatVertices } from './flat-vertices.ts';
import { GeneralDisplacement } from './general-displacement.ts';
import { Heights } from './height.ts';
import type { Job } from './job.ts';
import { Layers } from './layers.ts';
import { chooseMipLevel } from './mip-level.ts';
import { partJob } from './parts.ts';
import { siteAt } from './pieces.ts';
import { surfaceOf } from './quad.ts';
import { INSIDE, type PatchSurface, type SurfacePoint } from './surface.ts';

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
  /** How many it has written. */
  count = 0;
  private readonly flat: FlatVertices;
  private readonly evaluators: Evaluate[] = [];
  private readonly hasExtras: boolean;
  private patch = -1;
  private surfaceAt?: (weights: Vec3) => PatchSurface;

  /**
   * `factorScale` is how far the budget has lowered the factors. `details` takes two numbers a vertex, as the GPU's
   * vertices have them.
   */
  constructor(
    private readonly job: Job,
    readonly vertices: Vertices,
    private readonly factorScale: number,
    private readonly details?: Float32Array,
  ) {
    this.flat = new FlatVertices(job);
    this.hasExtras = job.mesh.extras.keys.length + job.mesh.extras.custom.size > 0;
  }

  moveTo(patch: number): void {
    if (patch === this.patch) return;
    this.patch = patch;
    this.surfaceAt = undefined;
    this.flat.moveTo(patch);
  }

  /** It may hold only until the next call. */
  evaluate(domain: DomainPoint): SurfacePoint {
    const { weights, site, factor, span } = domain;
    if (this.flat.covers(site)) return this.flat.at(weights[1], weights[2], factor / span);
    const { job, patch } = this;
    const evaluate = (this.evaluators[job.mesh.patchParts?.[patch] ?? 0] ??= evaluatorFor(
      partJob(job, patch),
      this.factorScale,
    ));
    this.surfaceAt ??= surfaceOf(job.mesh, patch, job.settings);
    const point = evaluate(patch, this.surfaceAt(weights), domain);
    return job.stamp?.press(point) ?? point;
  }

  write({ position, normal, u, v }: SurfacePoint, weights: Vec3, factor: number, along = 0): void {
    const { vertices, details } = this;
    const { positions, normals, uvs } = vertices;
    const vertex = this.count++;
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = position[axis];
      normals[3 * vertex + axis] = normal[axis];
    }
    uvs[2 * vertex] = u;
    uvs[2 * vertex + 1] = v;
    if (this.hasExtras) blendExtras(this.job.mesh, this.patch, weights, vertices, vertex);
    if (!details) return;
    details[2 * vertex] = Math.min(factor / MAX_FACTOR, 1);
    details[2 * vertex + 1] = along;
  }

  /** Writes a corner, given as packed weights, of a leaf that is one triangle and spans this share of its patch. */
  writeCorner(packed: number, span: number): void {
    const x = (packed & 0xffff) / WHOLE_WEIGHT;
    const y = (packed >>> 16) / WHOLE_WEIGHT;
    const weights: Vec3 = [1 - x - y, x, y];
    const site = x > 0 && y > 0 && x + y < 1 ? INSIDE : siteAt(weights);
    this.write(this.evaluate({ weights, site, factor: 1, span }), weights, 1 / span);
  }
}
