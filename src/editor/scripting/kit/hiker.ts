import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCapsule } from '@babylonjs/core/Meshes/Builders/capsuleBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Vec3 } from '../../../io/project/document.ts';
import { createPlainMaterial } from './material.ts';

/** The length of two steps, and how far a limb swings, in radians. */
const STRIDE = 3.2;
const SWING = 0.75;
const TURNS_PER_SECOND = 8;

/** A figure 1.9 tall, with its feet at `root`. */
export class Hiker {
  readonly root: TransformNode;
  private readonly body: TransformNode;
  private readonly limbs: { joint: TransformNode; sign: number }[] = [];
  private phase = 0;
  private swing = 0;

  constructor(scene: Scene) {
    const coat = createPlainMaterial('Coat', [0.75, 0.06, 0.03], 0.7, scene);
    const trousers = createPlainMaterial('Trousers', [0.02, 0.04, 0.1], 0.8, scene);
    const skin = createPlainMaterial('Skin', [0.62, 0.36, 0.24], 0.6, scene);
    const canvas = createPlainMaterial('Canvas', [0.85, 0.5, 0.04], 0.8, scene);
    const node = (name: string, parent: TransformNode | null, at: Vec3): TransformNode =>
      Object.assign(new TransformNode(name, scene), { parent, position: Vector3.FromArray(at) });
    const part = (
      name: string,
      parent: TransformNode,
      material: Mesh['material'],
      [radius, height]: number[],
      at: Vec3,
    ): Mesh =>
      Object.assign(CreateCapsule(name, { radius, height }, scene), {
        parent,
        material,
        position: Vector3.FromArray(at),
      });

    this.root = node('Hiker', null, [0, 0, 0]);
    this.body = node('Body', this.root, [0, 0, 0]);
    part('Coat', this.body, coat, [0.23, 0.78], [0, 1.15, 0]).scaling.z = 0.8;
    part('Head', this.body, skin, [0.16, 0.35], [0, 1.68, 0.02]);
    part('Hat', this.body, trousers, [0.175, 0.36], [0, 1.79, 0]).scaling.y = 0.65;
    part('Pack', this.body, canvas, [0.19, 0.58], [0, 1.25, -0.24]).scaling.z = 0.8;
    for (const side of [-1, 1]) {
      const hip = node('Hip', this.body, [0.11 * side, 0.88, 0]);
      const shoulder = node('Shoulder', this.body, [0.29 * side, 1.42, 0]);
      part('Leg', hip, trousers, [0.1, 0.95], [0, -0.41, 0]);
      part('Arm', shoulder, coat, [0.07, 0.66], [0, -0.27, 0]);
      this.limbs.push({ joint: hip, sign: side }, { joint: shoulder, sign: -side });
    }
  }

  /** Goes at most `speed` × `seconds` towards a point, on the level. The caller sets its height. */
  walk(target: { x: number; z: number }, speed: number, seconds: number): void {
    const { position, rotation } = this.root;
    const heading = Math.atan2(target.x - position.x, target.z - position.z);
    const step = Math.min(Math.hypot(target.x - position.x, target.z - position.z), speed * seconds);
    const isWalking = step > 1e-4;
    const ease = 1 - Math.exp(-TURNS_PER_SECOND * seconds);
    const turn = heading - rotation.y;
    if (isWalking) rotation.y += ease * Math.atan2(Math.sin(turn), Math.cos(turn));
    position.addInPlaceFromFloats(step * Math.sin(heading), 0, step * Math.cos(heading));

    this.phase += (2 * Math.PI * step) / STRIDE;
    this.swing += ease * ((isWalking ? SWING : 0) - this.swing);
    const angle = this.swing * Math.sin(this.phase);
    for (const { joint, sign } of this.limbs) joint.rotation.x = sign * angle;
    // Spread legs are shorter.
    this.body.position.y = 0.4 * (Math.cos(angle) - 1);
    this.body.rotation.x = 0.15 * this.swing;
  }
}
