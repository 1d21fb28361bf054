/** A patch's smoothed, displaced surface, in doubles. gpu/shaders/surface.wgsl does the same on the GPU. */
import { CONTROL } from '../mesh/controls.ts';
import { CREASE, NO_CREASE } from '../mesh/creases.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { ResolvedSettings } from '../settings/resolve.ts';
import {
  add,
  addScaled,
  blend,
  cross,
  dot,
  length,
  scale,
  subtract,
  unitOr,
  vec3At,
  type Vec3,
} from '../vector.ts';
import type { Heights } from './height.ts';

export interface SurfacePoint {
  position: Vec3;
  normal: Vec3;
  u: number;
  v: number;
}

/** The site number of a point that is on no corner or edge of its patch. */
export const INSIDE = 6;

/** The two directions in which weights change along a patch. */
export const AWAY_FROM_FIRST: Vec3[] = [
  [-1, 1, 0],
  [-1, 0, 1],
];

export interface Corners {
  positions: Vec3[];
  normals: Vec3[];
  /** U, V and 0. */
  uvs: Vec3[];
}

function loadCorners({ patches, controls }: PreparedMesh, patch: number): Corners {
  const offsets = [0, 1, 2].map((k) => patches[4 * patch + k] * CONTROL.stride);
  return {
    positions: offsets.map((at) => vec3At(controls, at + CONTROL.position)),
    normals: offsets.map((at) => vec3At(controls, at + CONTROL.normal)),
    uvs: offsets.map((at) => [controls[at + CONTROL.u], controls[at + CONTROL.v], 0]),
  };
}

export class PatchSurface {
  private readonly positions: Vec3[];
  private readonly normals: Vec3[];
  readonly us: Vec3;
  readonly vs: Vec3;
  /** For each edge, what lifts its far end onto the tangent plane of its start, and of its end. */
  readonly bends: [Vec3, Vec3][];

  constructor(
    private readonly mesh: PreparedMesh,
    private readonly patch: number,
    private readonly settings: ResolvedSettings,
    readonly corners = loadCorners(mesh, patch),
  ) {
    this.positions = corners.positions;
    this.normals = corners.normals;
    this.us = corners.uvs.map(([u]) => u) as Vec3;
    this.vs = corners.uvs.map(([, v]) => v) as Vec3;
    this.bends = (settings.smoothing ? [0, 1, 2] : []).map((edge) => {
      const span = subtract(this.positions[(edge + 2) % 3], this.positions[(edge + 1) % 3]);
      const start = this.creaseNormal(CREASE.curveStarts + edge) ?? this.normals[(edge + 1) % 3];
      const end = this.creaseNormal(CREASE.curveEnds + edge) ?? this.normals[(edge + 2) % 3];
      return [scale(start, -dot(span, start)), scale(end, dot(span, end))];
    });
  }

  at(weights: Vec3, site: number, heights?: Heights): SurfacePoint {
    const u = dot(this.us, weights);
    const v = dot(this.vs, weights);
    const smoothed = this.smoothed(weights);
    const normal = this.normalAt(weights);
    if (!heights) return { position: smoothed, normal, u, v };

    const offset = heights.offsetAt(u, v);
    const position = addScaled(smoothed, this.direction(weights, site, normal), offset);
    if (heights.displacement.normals === 'base') return { position, normal, u, v };
    return { position, normal: this.tilted(weights, normal, offset, heights.slopeAt(u, v)), u, v };
  }

  /**
   * Whether two corners coincide, as at a UV sphere's pole, and smoothing opens the patch into no more than a sliver,
   * whose own tangent plane is mostly rounding error.
   */
  get isCollapsed(): boolean {
    const strength = this.settings.smoothing?.strength ?? 0;
    const gap = (values: Vec3[], k: number): number => length(subtract(values[k], values[(k + 1) % 3]));
    return [0, 1, 2].some((k) => gap(this.positions, k) === 0 && gap(this.normals, k) * strength < 0.01);
  }

  private creaseNormal(field: number): Vec3 | undefined {
    const { patches, creases, controls } = this.mesh;
    const record = patches[4 * this.patch + 3] & NO_CREASE;
    if (record === NO_CREASE) return undefined;
    return vec3At(controls, creases[record * CREASE.stride + field] * CONTROL.stride + CONTROL.normal);
  }

  private normalAt(weights: Vec3): Vec3 {
    return unitOr(blend(this.normals, weights), this.normals[0]);
  }

  smoothed(weights: Vec3): Vec3 {
    return this.bent(blend(this.positions, weights), weights);
  }

  /** `point`, moved as smoothing moves the flat patch at these weights. */
  private bent(point: Vec3, weights: Vec3): Vec3 {
    const { smoothing } = this.settings;
    if (!smoothing) return point;
    this.bends.forEach(([atStart, atEnd], edge) => {
      const start = weights[(edge + 1) % 3];
      const end = weights[(edge + 2) % 3];
      const shared = smoothing.strength * start * end;
      // PN's centre control point adds half the opposite corner's weight to both.
      const cubic = smoothing.method === 'pn';
      point = addScaled(point, atStart, shared * (cubic ? start + weights[edge] / 2 : 1));
      point = addScaled(point, atEnd, shared * (cubic ? end + weights[edge] / 2 : 1));
    });
    return point;
  }

  direction(weights: Vec3, site: number, normal: Vec3): Vec3 {
    if (site === INSIDE) return normal;
    if (site < 3) return this.creaseNormal(CREASE.directions + site) ?? normal;
    const edge = site - 3;
    const start = this.creaseNormal(CREASE.acrossStarts + edge);
    const end = this.creaseNormal(CREASE.acrossEnds + edge);
    if (!start || !end) return normal;
    const across = addScaled(scale(start, weights[(edge + 1) % 3]), end, weights[(edge + 2) % 3]);
    return unitOr(add(normal, unitOr(across, normal)), normal);
  }

  /** How the smoothed point moves as its weights change. */
  tangent(weights: Vec3, towards: Vec3): Vec3 {
    const flat = blend(this.positions, towards);
    if (!this.settings.smoothing) return flat;
    // Only the bend is differenced, so that a patch collapsed to a point has a tangent of exactly 0, as on the GPU.
    const step = 1e-4;
    const ahead = this.bent([0, 0, 0], addScaled(weights, towards, step));
    const behind = this.bent([0, 0, 0], addScaled(weights, towards, -step));
    return addScaled(flat, subtract(ahead, behind), 0.5 / step);
  }

  /** Tilts the normal by the offset's surface gradient (Mikkelsen 2020, "Surface Gradient-Based Bump Mapping"). */
  private tilted(weights: Vec3, normal: Vec3, offset: number, [slopeU, slopeV]: number[]): Vec3 {
    const normalLength = Math.max(length(blend(this.normals, weights)), 1e-4);
    const [first, second] = AWAY_FROM_FIRST.map((towards) => {
      return {
        tangent: addScaled(
          this.tangent(weights, towards),
          blend(this.normals, towards),
          offset / normalLength,
        ),
        rise: slopeU * dot(this.us, towards) + slopeV * dot(this.vs, towards),
      };
    });
    const area = dot(cross(first.tangent, second.tangent), normal);
    const size = [...first.tangent, ...second.tangent].reduce((sum, value) => sum + Math.abs(value), 0);
    if (Math.abs(area) <= 1e-5 * size * size) return normal;
    const gradient = addScaled(
      scale(cross(second.tangent, normal), first.rise),
      cross(normal, first.tangent),
      second.rise,
    );
    return unitOr(addScaled(normal, gradient, -1 / area), normal);
  }
}
