import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Trail } from '../../../../babylon/index.ts';
import type { Vec3 } from '../../../../io/project/document.ts';
import { bootPrint } from '../maps/snow-maps.ts';
import { createPlainMaterial } from '../material.ts';

const STEPS_PER_SECOND = 1.8;
const STRIDE = 0.24;
const STANCE = 0.13;
const PRINT_LENGTH = 0.4;

/** A penguin in boots, who walks in a circle and prints each step into the trail. */
export class Walker {
  readonly mesh: Mesh;
  private readonly body: Mesh;
  private readonly boots: Mesh[];
  private readonly picture = bootPrint();
  private steps = 0;

  constructor(
    scene: Scene,
    private readonly trail: Trail,
    private readonly circleRadius: number,
  ) {
    const black = createPlainMaterial('Black', [0.012, 0.014, 0.022], 0.55, scene);
    const white = createPlainMaterial('White', [0.85, 0.85, 0.82], 0.7, scene);
    const orange = createPlainMaterial('Orange', [0.9, 0.25, 0.02], 0.45, scene);
    const part = (name: string, parent: Mesh, material: Mesh['material'], size: Vec3, at: Vec3): Mesh => {
      const [diameterX, diameterY, diameterZ] = size;
      const mesh = CreateSphere(name, { diameterX, diameterY, diameterZ, segments: 10 }, scene);
      return Object.assign(mesh, { parent, material, position: Vector3.FromArray(at) });
    };
    this.mesh = new Mesh('Walker', scene);
    this.body = part('Body', this.mesh, black, [0.42, 0.62, 0.4], [0, 0.36, 0]);
    part('Belly', this.body, white, [0.33, 0.5, 0.3], [0, -0.03, 0.07]);
    part('Head', this.body, black, [0.28, 0.28, 0.28], [0, 0.33, 0.02]);
    part('Beak', this.body, orange, [0.07, 0.05, 0.2], [0, 0.31, 0.16]);
    this.boots = [-1, 1].map((side) => {
      part('Eye', this.body, white, [0.05, 0.05, 0.05], [0.07 * side, 0.37, 0.12]);
      part('Flipper', this.body, black, [0.05, 0.38, 0.14], [0.24 * side, 0, 0]).rotation.z = 0.4 * side;
      return part('Boot', this.mesh, orange, [0.14, 0.13, 0.27], [0, 0, 0]);
    });
  }

  walk(seconds: number): void {
    const before = this.steps;
    this.steps += STEPS_PER_SECOND * seconds;
    const done = Math.floor(this.steps);
    for (let step = Math.floor(before) + 1; step <= done; step++) {
      const { position, heading } = this.footfall(step);
      this.trail.print(this.picture, position, PRINT_LENGTH, heading);
    }

    const { position, heading } = this.placeAt(this.steps - 0.5, 0);
    this.body.position.set(position.x, this.body.position.y, position.z);
    this.body.rotation.set(0.08, heading, 0.13 * Math.sin(Math.PI * this.steps));
    // One boot stands in its print, while the other swings from its last to its next.
    const swing = this.steps - done;
    const poses = [this.footfall(done), this.placeAt(done - 1 + 2 * swing, this.sideOf(done + 1))];
    poses.forEach((pose, k) => {
      const boot = this.boots[(done + k) % 2];
      boot.position.set(pose.position.x, k * 0.12 * Math.sin(Math.PI * swing) - 0.01, pose.position.z);
      boot.rotation.y = pose.heading;
    });
  }

  private sideOf(step: number): number {
    return step % 2 === 0 ? STANCE : -STANCE;
  }

  private footfall(step: number): { position: Vector3; heading: number } {
    return this.placeAt(step, this.sideOf(step));
  }

  private placeAt(steps: number, outward: number): { position: Vector3; heading: number } {
    const angle = (steps * STRIDE) / this.circleRadius - 0.6;
    const radius = this.circleRadius + outward;
    return { position: new Vector3(radius * Math.cos(angle), 0, radius * Math.sin(angle)), heading: -angle };
  }
}
