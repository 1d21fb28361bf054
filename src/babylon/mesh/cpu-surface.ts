import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { Matrix, Vector2, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { createJob, type Job } from '../../core/cpu/job.ts';
import { planPatches } from '../../core/cpu/plan.ts';
import type { Ray as PlainRay } from '../../core/cpu/query/boxes.ts';
import { faceNormalOf } from '../../core/cpu/query/true-surface.ts';
import { DrawnSurface, type Hit } from '../../core/cpu/raycast.ts';
import { emit } from '../../core/cpu/emit.ts';
import { onCpu } from '../../core/heightfield/gpu-map.ts';
import { levelOfScale } from '../../core/pattern/factors.ts';
import { mapsIn, withMaps } from '../../core/settings/maps.ts';
import { isTexture } from '../../core/settings/resolve.ts';
import { plainView, type MeshView } from '../../core/settings/view.ts';
import { inputPatchOf } from '../../core/subdivision/scheme.ts';
import type { HeightMap, Result } from '../../core/types.ts';
import { isPickingOnScreen } from '../compat/proxy-lists.ts';
import type { Drawing, Shared } from './drawing.ts';
import { SurfaceQueries } from './surface-queries.ts';

/** Under `auto`, a pointer hits what it is seen on, and so does any ray where the user chose the factors. */
function hitsTrueSurface({ raySurface, resolved: { density, poke } }: Shared): boolean {
  if (raySurface !== 'auto') return raySurface === 'true';
  return !isPickingOnScreen() && !poke && ['edge', 'adaptive', 'length', 'tolerance'].includes(density.mode);
}

/** Answers questions about a surface without a readback. The CPU makes the GPU's surface, less hooks and trails. */
export class CpuSurface {
  /** For the true surface. All else here is about the one that is drawn. */
  readonly queries: SurfaceQueries;
  private last?: { job: Job; inputs: unknown[]; whole?: Result; drawn?: DrawnSurface };

  constructor(private readonly drawing: Drawing) {
    this.queries = new SurfaceQueries(drawing);
  }

  /** As it is drawn. Absent while the density needs a camera and there is none. */
  whole(): Result | undefined {
    return this.emit(this.jobFor(this.currentView()));
  }

  /** The same, with the patches that are out of view. */
  unculled(): Result | undefined {
    const view = this.currentView();
    return this.emit(this.jobFor(view && { ...view, shared: true }));
  }

  /** The ray is in object space. `faceId` is the source's triangle. Isolines have no area to hit. */
  pick(ray: Ray, world: Matrix, pickedMesh: AbstractMesh): PickingInfo {
    const { shared } = this.drawing;
    if (shared.resolved.isolines) return new PickingInfo();
    const { origin, direction, length } = ray;
    const plain = { origin: origin.asArray(), direction: direction.asArray(), length };
    const hit = hitsTrueSurface(shared) ? this.hitTrue(plain, world) : this.hitDrawn(plain, world);
    const { mesh } = this.drawing.geometry;
    if (!hit) return new PickingInfo();

    // Babylon reuses the matrix of a thin instance.
    const toWorld = world.clone();
    const pickedPoint = Vector3.TransformCoordinates(origin.add(direction.scale(hit.distance)), world);
    const normal = Vector3.FromArray(hit.normal);
    const face = Vector3.FromArray(hit.faceNormal);
    return Object.assign(new PickingInfo(), {
      hit: true,
      pickedMesh,
      pickedPoint,
      distance: Vector3.Distance(Vector3.TransformCoordinates(origin, world), pickedPoint),
      faceId: inputPatchOf(mesh, hit.patch),
      subMeshId: mesh.groupStarts?.findLastIndex((start) => start <= hit.patch) ?? 0,
      // The stock methods would look at the source's own triangle.
      getTextureCoordinates: () => Vector2.FromArray(hit.uv),
      getNormal(inWorld = false, fromVertices = true): Vector3 {
        const local = fromVertices ? normal : face.scale(Math.sign(face.dot(normal)));
        return (
          inWorld ? Vector3.TransformNormal(local, Matrix.Invert(toWorld).transpose()) : local
        ).normalizeToNew();
      },
    });
  }

  private hitTrue(ray: PlainRay, world: Matrix): (Hit & { patch: number }) | undefined {
    const hit = this.queries.surfaceFor(world).raycast(ray);
    if (!hit) return undefined;
    const { normal, u, v } = hit.patch.point(hit.weights);
    return {
      distance: hit.distance,
      patch: hit.patch.index,
      normal,
      faceNormal: faceNormalOf(hit),
      uv: [u, v],
    };
  }

  private hitDrawn(ray: PlainRay, world: Matrix): (Hit & { patch: number }) | undefined {
    const { drawing } = this;
    const drawn = this.currentView();
    // A ray also hits what is out of view, and each copy at the density of its own place.
    const view =
      drawn && drawing.placements.count === 1 ? { ...drawn, shared: true } : drawing.viewAt(world.m);
    const job = this.jobFor(view);
    if (!job) return undefined;
    const factorScale = drawing.copies.main.report?.statistics.budget.factorScale ?? 1;
    const level = levelOfScale(factorScale);
    const last = this.last!;
    if (last.drawn?.level !== level)
      last.drawn = new DrawnSurface(job, level, this.queries.surfaceFor(world));
    return last.drawn.raycast(ray);
  }

  private currentView(): MeshView | undefined {
    const { drawing } = this;
    drawing.shared.catchUp(drawing);
    return drawing.view;
  }

  private emit(job?: Job): Result | undefined {
    return job && (this.last!.whole ??= emit(job, planPatches(job)));
  }

  private jobFor(view?: MeshView): Job | undefined {
    if (!view) return undefined;
    const { geometry, shared, copies } = this.drawing;
    const { resolved } = shared;
    const maps = mapsIn<HeightMap>(resolved).map(([, map]) => onCpu(map));
    const maxTriangles = copies.main.report?.statistics.budget.triangles ?? resolved.maxTriangles;
    const inputs = [
      geometry,
      resolved,
      shared.mapVersion,
      maxTriangles,
      view.camera,
      view.shared,
      view.pose,
      ...Array.from(view.world),
      ...maps,
    ];
    if (!this.last?.inputs.every((input, i) => input === inputs[i])) {
      const stamp = resolved.stamp && !isTexture(resolved.stamp.map) ? resolved.stamp : undefined;
      const settings = withMaps({ ...resolved, hooks: undefined, stamp, maxTriangles }, onCpu);
      this.last = { job: createJob(geometry.mesh, settings, plainView(view)), inputs };
    }
    return this.last.job;
  }
}
