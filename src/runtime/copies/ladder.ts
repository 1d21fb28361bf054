/** The shared levels of a mesh. Each cuts edges √2 times as finely as the last, and so has twice its triangles. */
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { centerOf, factorOf, falloffOf, isInPixels } from '../../core/settings/density-modes.ts';
import { displacementSpace } from '../../core/settings/displacement-space.ts';
import { surfacePadding } from '../../core/settings/padding.ts';
import { pokeFactor, type ResolvedSettings } from '../../core/settings/resolve.ts';
import { MAX_FACTOR } from '../../core/settings/specs.ts';
import { edgeScaleOf, resolveCamera, type ResolvedCamera } from '../../core/settings/view.ts';
import type { Density } from '../../core/types.ts';
import { identity } from '../../core/vector.ts';
import { MAIN_BUCKET } from './buckets.ts';

export const LADDER_SIZE = MAIN_BUCKET;

const unitCamera = resolveCamera(identity, identity, 1);

/** Whether copies at different positions get different factors. */
export const dependsOnPosition = (density: Density): boolean =>
  isInPixels(density) || falloffOf(density) !== undefined;

/** A copy's detail from its distance, its scale and the radius of its bounds. Level k serves up to 2^(k/2). */
export type DetailRule = (distance: number, scale: number, radius: number) => number;

export class Ladder {
  /** The last level that differs from the one before it. */
  readonly top: number;
  /** The object length at which a detail of 1 spans the density's pixels. */
  private readonly unit: number;
  private readonly levelSettings: ResolvedSettings[] = [];
  private readonly cameras: ResolvedCamera[] = [];

  constructor(
    readonly mesh: PreparedMesh,
    readonly settings: ResolvedSettings,
  ) {
    const { density, hooks, stamp, maxFactor } = settings;
    const padding = surfacePadding(mesh, settings, displacementSpace(identity));
    const isSizedByError = density.mode === 'adaptive' && !hooks && !stamp;
    this.unit = (isSizedByError ? Math.max(2 * padding, 1e-3 * mesh.longestEdge) : mesh.longestEdge) || 1;
    // Short edges go on growing for a while after the longest has reached the greatest factor.
    const greatest = factorOf(density) ?? (density.mode === 'edge' ? 2 * maxFactor : Infinity);
    this.top = Math.min(Math.ceil(2 * Math.log2(greatest)), LADDER_SIZE - 1);
  }

  levelOf(detail: number): number {
    return detail > 1 ? Math.min(Math.ceil(2 * Math.log2(detail)), this.top) : 0;
  }

  ruleFor(camera?: ResolvedCamera): DetailRule {
    const { density } = this.settings;
    const falloff = falloffOf(density);
    if (falloff) {
      const [factor, { shareAt }] = [factorOf(density)!, falloff];
      const lead = centerOf(density) ? 0.5 : 0;
      return (distance, _, radius) => factor * shareAt(distance - lead * radius);
    }
    const perUnit = this.unit * edgeScaleOf(density, camera!);
    return camera!.orthographic
      ? (_, scale) => perUnit * scale
      : (distance, scale) => (perUnit * scale) / distance;
  }

  /** A copy is at level 0 where its distance passes `perScale` times its scale, plus `beyond`. */
  reachFor(camera: ResolvedCamera | undefined, radius: number): { perScale: number; beyond: number } {
    const { density } = this.settings;
    const falloff = falloffOf(density);
    if (falloff) return { perScale: centerOf(density) ? radius : 0, beyond: falloff.far };
    return { perScale: camera ? this.unit * edgeScaleOf(density, camera) : 0, beyond: 0 };
  }

  settingsAt(level: number): ResolvedSettings {
    if (this.levelSettings[level]) return this.levelSettings[level];
    let { density, maxFactor } = this.settings;
    if (density.mode === 'edge') {
      density = { ...density, ignoreLens: false };
      // Splitting has a least detail, which is more than a far copy needs.
      if (2 ** (level / 2) <= 16) maxFactor = Math.min(maxFactor, MAX_FACTOR);
    }
    const greatest = factorOf(density);
    if (greatest !== undefined) {
      const factor = Math.min(2 ** (level / 2), greatest);
      density = { mode: 'fixed', factor, inside: [factor, factor] };
    }
    return (this.levelSettings[level] = { ...this.settings, density, maxFactor, cull: 'none' });
  }

  /** For a density in pixels: an orthographic camera, which gives the level's detail all over a mesh of this scale. */
  cameraAt(level: number, scale: number): ResolvedCamera | undefined {
    const { density } = this.settingsAt(level);
    if (density.mode === 'fixed') return undefined;
    const zoom = 2 ** (level / 2) / (this.unit * scale * edgeScaleOf(density, unitCamera));
    if (this.cameras[level]?.projection[5] !== zoom)
      this.cameras[level] = resolveCamera(identity, identity.with(5, zoom), 1);
    return this.cameras[level];
  }

  /** No less than the triangles that a level has, until it has been made and counted. */
  estimate(level: number): number {
    const isUncut = level === 0 && this.settings.partitioning !== 'fractional_even';
    const perPatch = isUncut ? 1 : 1.5 * (2 ** (level / 2) + 2) ** 2;
    return Math.min(this.mesh.patchCount * pokeFactor(this.settings) * perPatch, this.settings.maxTriangles);
  }
}
