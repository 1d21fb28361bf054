import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { CreateTorus } from '@babylonjs/core/Meshes/Builders/torusBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { createPlainMaterial } from '../material.ts';

const TOP_SPEED = 1.7;
/** How quickly, per second, its velocity comes round to the one it wants. */
const AGILITY = 3;

/** A ball that rolls towards a target, sunk `depth` into the ground and never farther than `range` from the origin. */
export class Ball {
  readonly mesh: Mesh;
  private readonly velocity = Vector3.Zero();

  constructor(
    scene: Scene,
    private readonly radius: number,
    depth: number,
    private readonly range: number,
  ) {
    this.mesh = CreateSphere('Ball', { diameter: 2 * radius, segments: 20 }, scene);
    this.mesh.material = createPlainMaterial('Red', [0.62, 0.03, 0.02], 0.28, scene);
    this.mesh.position.y = radius - depth;
    this.mesh.rotationQuaternion = Quaternion.Identity();
    const brass = createPlainMaterial('Yellow', [0.95, 0.62, 0.1], 0.35, scene);
    for (const tilt of [0, Math.PI / 2]) {
      const band = CreateTorus(
        'Band',
        { diameter: 1.9 * radius, thickness: 0.16 * radius, tessellation: 40 },
        scene,
      );
      Object.assign(band, { parent: this.mesh, material: brass }).rotation.x = tilt;
    }
  }

  roll(target: Vector3, seconds: number): void {
    const { position } = this.mesh;
    const goal = new Vector3(target.x, 0, target.z);
    goal.scaleInPlace(Math.min(this.range / goal.length(), 1)).y = position.y;
    const wanted = goal.subtract(position).scale(2);
    wanted.scaleInPlace(Math.min(TOP_SPEED / wanted.length(), 1));
    Vector3.LerpToRef(this.velocity, wanted, 1 - Math.exp(-AGILITY * seconds), this.velocity);

    const step = this.velocity.scale(seconds);
    position.addInPlace(step);
    const turn = Quaternion.RotationAxis(Vector3.Up().cross(step), step.length() / this.radius);
    if (step.length() > 1e-6)
      this.mesh.rotationQuaternion = turn.multiply(this.mesh.rotationQuaternion!).normalize();
  }
}
