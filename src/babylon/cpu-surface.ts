import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { Matrix, Vector2, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { createJob, type Job } from '../core/cpu/job.ts';
import { planPatches } from '../core/cpu/plan.ts';
import { raycast } from '../core/cpu/raycast.ts';
import { emit } from '../core/cpu/tessellate-on-cpu.ts';
import { LEVEL_COUNT, levelScale } from '../core/pattern/factors.ts';
import { isTexture } from '../core/settings/resolve.ts';
import type { Result, View } from '../core/types.ts';
import { numbersOf, sameNumbers, type Runner } from './runners/runner.ts';

/** Answers questions about a surface without a readback. The CPU makes the GPU's surface, less hooks and trails. */
export class CpuSurface {
  private last?: { job: Job; resolved: unknown; numbers: number[]; whole?: Result };

  constructor(
    private readonly runner: Runner,
    private readonly currentView: () => View | undefined,
  ) {}

  /** Absent while the density needs a camera and there is none. */
  whole(): Result | undefined {
    const job = this.currentJob();
    return job && (this.last!.whole ??= emit(job, planPatches(job)));
  }

  /** The ray is in object space. `faceId` is the source's triangle. Isolines have no area to hit. */
  pick(ray: Ray, world: Matrix): PickingInfo {
    const { statistics, mesh } = this.runner;
    const job = this.currentJob();
    const factorScale = statistics?.budget.factorScale ?? 1;
    const level = [...Array(LEVEL_COUNT).keys()].find((candidate) => levelScale(candidate) === factorScale)!;
    const { origin, direction, length } = ray;
    const hit =
      job &&
      !job.settings.isolines &&
      raycast(job, level, { origin: origin.asArray(), direction: direction.asArray(), length });
    if (!hit) return new PickingInfo();

    // Babylon reuses the matrix of a thin instance.
    const toWorld = world.clone();
    const pickedPoint = Vector3.TransformCoordinates(origin.add(direction.scale(hit.distance)), world);
    const normal = Vector3.FromArray(hit.normal);
    const face = Vector3.FromArray(hit.faceNormal);
    return Object.assign(new PickingInfo(), {
      hit: true,
      pickedPoint,
      distance: Vector3.Distance(Vector3.TransformCoordinates(origin, world), pickedPoint),
      faceId: hit.patch,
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

  private currentJob(): Job | undefined {
    const view = this.currentView();
    if (!view) return undefined;
    const { resolved, statistics, mesh } = this.runner;
    const maxTriangles = statistics?.budget.triangles ?? resolved.maxTriangles;
    const numbers = [...numbersOf(view), maxTriangles];
    if (this.last?.resolved !== resolved || !sameNumbers(this.last.numbers, numbers)) {
      const stamp = resolved.stamp && !isTexture(resolved.stamp.map) ? resolved.stamp : undefined;
      const job = createJob(mesh, { ...resolved, hooks: undefined, stamp, maxTriangles }, view);
      this.last = { job, resolved, numbers };
    }
    return this.last.job;
  }
}
