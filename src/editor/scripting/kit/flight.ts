import type { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { PointerEventTypes } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TessellatedMesh } from '../../../babylon/index.ts';
import { Heights } from '../../../core/cpu/height.ts';
import { resolveDisplacement } from '../../../core/settings/resolve.ts';
import type { Framing } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';

export interface FlightPlan {
  from: Vec3;
  /** Its Y is the height above the ground. */
  to: Vec3;
  target: Vec3;
  /** For the way down. It then flies back, and so on. */
  seconds: number;
}

/** Flies the camera over a square ground and down to it, until the user takes over. */
export class Flight {
  private time = 0;
  private isOver = false;
  private heights?: Heights;

  constructor(
    private readonly ground: Mesh,
    private readonly plan: FlightPlan,
  ) {
    const observer = ground
      .getScene()
      .onPointerObservable.add(
        () => (this.isOver = true),
        PointerEventTypes.POINTERDOWN | PointerEventTypes.POINTERWHEEL,
      );
    ground.onDisposeObservable.addOnce(() => observer.remove());
  }

  /** The start. */
  get framing(): Omit<Framing, 'fov'> {
    const { from, target } = this.plan;
    const [x, y, z] = from.map((value, axis) => value - target[axis]);
    const radius = Math.hypot(x, y, z);
    const orbit = { alpha: Math.atan2(z, x), beta: Math.acos(y / radius), radius };
    return {
      target,
      ...orbit,
      fitsWidth: false,
      minRadius: radius / 20,
      maxRadius: 1.2 * radius,
      maxBeta: 2,
    };
  }

  advance(seconds: number): void {
    if (this.isOver) return;
    const { from, to } = this.plan;
    this.time += seconds;
    const share = (1 - Math.cos((Math.PI * this.time) / this.plan.seconds)) / 2;
    // The nearer the ground, the slower, so that it passes at an even pace.
    const altitude = to[1] + (from[1] - to[1]) * (1 - share) ** 2;
    const place = Vector3.Lerp(Vector3.FromArray(from), Vector3.FromArray(to), share);
    place.y = altitude + this.heightAt(place) * share;
    const camera = this.ground.getScene().activeCamera as ArcRotateCamera;
    camera.minZ = Math.min(altitude / 4, 0.1);
    camera.setPosition(place);
  }

  private heightAt({ x, z }: Vector3): number {
    const { ground } = this;
    const [shown] = ground
      .getChildMeshes()
      .filter((mesh): mesh is TessellatedMesh => mesh instanceof TessellatedMesh && mesh.isEnabled());
    // A mode without displacement keeps the path.
    if (shown?.settings.displacement)
      this.heights = new Heights(resolveDisplacement(shown.settings.displacement));
    const [positions, uvs] = [ground.getVerticesData('position')!, ground.getVerticesData('uv')!];
    const uv = [x, z].map((value, k) => {
      const [first, last] = [positions[2 * k], positions[positions.length - 3 + 2 * k]];
      return uvs[k] + ((value - first) / (last - first)) * (uvs[uvs.length - 2 + k] - uvs[k]);
    });
    return this.heights?.offsetAt(uv[0], uv[1]) ?? 0;
  }
}
