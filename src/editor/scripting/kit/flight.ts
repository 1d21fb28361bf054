import type { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { PointerEventTypes } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TessellatedMesh } from '../../../babylon/index.ts';
import type { Displacement } from '../../../core/types.ts';
import type { Framing } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import { mix } from './maps/math.ts';

export interface FlightPlan {
  from: Vec3;
  /** Its Y is the height above the ground. */
  to: Vec3;
  target: Vec3;
  /** For the way down. It then flies back, and so on. */
  seconds: number;
}

const PROFILE_STEPS = 256;

/** Flies the camera over a tessellated ground and down to it, until the user takes over. */
export class Flight {
  private time = 0;
  private isOver = false;
  /** The ground's heights along the way, and what displaced it then. */
  private profile?: number[];
  private displacement?: Displacement;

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
    const place = this.placeAt(share);
    place.y = altitude + this.heightAt(share) * share;
    const camera = this.ground.getScene().activeCamera as ArcRotateCamera;
    camera.minZ = Math.min(altitude / 4, 0.1);
    camera.setPosition(place);
  }

  private placeAt(share: number): Vector3 {
    const { from, to } = this.plan;
    return Vector3.Lerp(Vector3.FromArray(from), Vector3.FromArray(to), share);
  }

  private heightAt(share: number): number {
    const surface = this.ground
      .getChildMeshes(true)
      .find((mesh): mesh is TessellatedMesh => mesh instanceof TessellatedMesh && mesh.isEnabled());
    const displacement = surface?.settings.displacement;
    // Without a displacement, the path stays as it was.
    if (displacement && displacement !== this.displacement) {
      this.displacement = displacement;
      this.profile = Array.from({ length: PROFILE_STEPS + 1 }, (_, step) => {
        const { x, z } = this.placeAt(step / PROFILE_STEPS);
        return surface.surfaceAt(x, z)?.height ?? 0;
      });
    }
    const at = share * PROFILE_STEPS;
    return this.profile ? mix(this.profile[Math.floor(at)], this.profile[Math.ceil(at)], at % 1) : 0;
  }
}
