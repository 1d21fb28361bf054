import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import { Matrix, Vector2, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { createJob, type Job } from '../core/cpu/job.ts';
import { raycast } from '../core/cpu/raycast.ts';
import { LEVEL_COUNT, levelScale } from '../core/pattern/factors.ts';
import { isTexture } from '../core/settings.ts';
import type { View } from '../core/types.ts';
import { numbersOf, sameNumbers, type Runner } from './runners/runner.ts';

export type Picker = (mesh: AbstractMesh, ray: Ray, world: Matrix) => PickingInfo;

/** Picks on the CPU, which has the same surface as the GPU, less hooks and trails. The ray is in object space. */
export function createPicker(runner: Runner, currentView: () => View | undefined): Picker {
  let last: { job: Job; resolved: unknown; numbers: number[] } | undefined;

  function currentJob(): Job | undefined {
    const [view, { resolved }] = [currentView(), runner];
    if (!view) return undefined;
    const numbers = numbersOf(view);
    if (last?.resolved === resolved && sameNumbers(last.numbers, numbers)) return last.job;
    const stamp = resolved.stamp && !isTexture(resolved.stamp.map) ? resolved.stamp : undefined;
    last = { job: createJob(runner.mesh, { ...resolved, hooks: undefined, stamp }, view), resolved, numbers };
    return last.job;
  }

  return (mesh, ray, world) => {
    const job = currentJob();
    const factorScale = runner.statistics?.budget.factorScale ?? 1;
    const level = [...Array(LEVEL_COUNT).keys()].find((candidate) => levelScale(candidate) === factorScale)!;
    const hit =
      job &&
      raycast(job, level, {
        origin: ray.origin.asArray(),
        direction: ray.direction.asArray(),
        length: ray.length,
      });
    if (!hit) return new PickingInfo();

    const pickedPoint = Vector3.TransformCoordinates(
      ray.origin.add(ray.direction.scale(hit.distance)),
      world,
    );
    const normal = Vector3.FromArray(hit.normal);
    const face = Vector3.FromArray(hit.faceNormal);
    return Object.assign(new PickingInfo(), {
      hit: true,
      pickedMesh: mesh,
      pickedPoint,
      distance: Vector3.Distance(Vector3.TransformCoordinates(ray.origin, world), pickedPoint),
      faceId: hit.patch,
      subMeshId: runner.mesh.groupStarts?.findLastIndex((start) => start <= hit.patch) ?? 0,
      // The stock methods would look for vertices on the CPU.
      getTextureCoordinates: () => Vector2.FromArray(hit.uv),
      getNormal(inWorld = false, fromVertices = true): Vector3 {
        const local = fromVertices ? normal : face.scale(Math.sign(face.dot(normal)));
        return (
          inWorld ? Vector3.TransformNormal(local, Matrix.Invert(world).transpose()) : local
        ).normalizeToNew();
      },
    });
  };
}
