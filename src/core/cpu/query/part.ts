/** Displaces points as `emitVertices` does, but never from a mip. */
import { hasGeneralDisplacement } from '../../settings/resolve.ts';
import { addScaled, blend, transformPoint, type Vec3 } from '../../vector.ts';
import { GeneralDisplacement, triplanar } from '../general-displacement.ts';
import { Heights } from '../height.ts';
import type { Job } from '../job.ts';
import { Layers, saturate } from '../layers.ts';
import type { PatchSurface, SurfacePoint } from '../surface.ts';
import { OffsetRange } from './offset-range.ts';

/** A point before it is displaced. */
export interface BasePoint extends SurfacePoint {
  weights: Vec3;
  site: number;
  /** How a height of 1 moves it. */
  lift: Vec3;
  /** Where it is displaced to, once that has been asked for. */
  displaced?: Vec3;
}

// A general displacement takes its normals from differences, as at this factor.
const NORMAL_FACTOR = 4096;

/** What the patches with one displacement share. */
export class Part {
  readonly offsets: OffsetRange;
  readonly hasVectors: boolean;
  private readonly heights?: Heights;
  private readonly layers?: Layers;
  private readonly general?: GeneralDisplacement;
  /** The same, where it would be a waste to work out normals. */
  private readonly unshaded?: GeneralDisplacement;
  /** Whether the layers must be told of each patch and place, for its colours or its UDIM tile. */
  private readonly hasLocalLayers: boolean;

  constructor(readonly job: Job) {
    const { mesh, settings, view } = job;
    const { displacement } = settings;
    this.offsets = new OffsetRange(job);
    this.hasVectors = (displacement?.vectors ?? 'none') !== 'none';
    this.hasLocalLayers = Boolean(displacement?.layers?.some((layer) => layer.tile ?? layer.vertexColor));
    if (!displacement) return;
    this.heights = new Heights(displacement);
    this.layers = displacement.layers && new Layers(mesh, displacement.layers);
    this.layers?.moveTo(0, [0, 0]);
    if (this.layers || hasGeneralDisplacement(settings))
      this.general = new GeneralDisplacement(this.heights, view, mesh.winding, this.layers);
    if (this.hasVectors)
      this.unshaded = new GeneralDisplacement(
        new Heights({ ...displacement, normals: 'base' }),
        view,
        mesh.winding,
      );
  }

  /** The position alone, which is several times cheaper. */
  place(patch: number, surface: (weights: Vec3) => PatchSurface, point: BasePoint): Vec3 {
    const { weights, site, normal, u, v } = point;
    const position = this.unshaded
      ? this.unshaded.at(surface(weights), weights, site, NORMAL_FACTOR).position
      : addScaled(point.position, point.lift, this.heightAt(patch, point));
    return this.job.stamp?.press({ position, normal, u, v }).position ?? position;
  }

  shade(patch: number, surface: PatchSurface, weights: Vec3, site: number): SurfacePoint {
    if (this.hasLocalLayers) this.layers!.moveTo(patch, blend(surface.corners.uvs, weights));
    const point =
      this.general?.at(surface, weights, site, NORMAL_FACTOR) ?? surface.at(weights, site, this.heights);
    return this.job.stamp?.press(point) ?? point;
  }

  /** Along the normal, in displacement space. */
  heightAt(patch: number, { position, lift, weights, u, v }: BasePoint): number {
    const { heights, layers } = this;
    if (!heights || !this.general) return heights?.offsetAt(u, v) ?? 0;
    const { space, baseFade } = this.job.view;
    const read = (map: Heights): number =>
      map.displacement.mapping === 'uv'
        ? map.offsetAt(u, v)
        : triplanar(
            map,
            transformPoint(space.displacementFromObject, position),
            transformPoint(space.displacementFromObject, lift),
          );
    if (this.hasLocalLayers) layers!.moveTo(patch, [u, v]);
    const { flatBelow = -Infinity } = heights.displacement;
    const share = heights.maskAt(u, v) * saturate((position[1] - flatBelow) / baseFade);
    return share * (layers?.heightAt({ weights, u, v, read }) ?? read(heights));
  }
}
