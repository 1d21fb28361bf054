import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Look, Quality } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import { fitShadows, moveShadows } from './shadow-fit.ts';
import { aimSun, createSky } from './sun-and-sky.ts';

/** What surrounds a model: sun, shadows, sky, haze, floor and tone mapping. One serves a scene. */
export class Stage {
  readonly sun: DirectionalLight;
  readonly shadows: ShadowGenerator;
  private floor?: Mesh;
  private look?: Look;
  /** Where the sun is for the look's own box. */
  private sunPosition = Vector3.Zero();
  private readonly casters = new WeakSet<AbstractMesh>();

  constructor(
    private readonly scene: Scene,
    private readonly quality: Quality,
  ) {
    this.sun = new DirectionalLight('Sun', Vector3.Down(), scene);
    this.shadows = new ShadowGenerator(2048, this.sun);
  }

  /** Call it once. Without its sky, the scene's clear colour shows. */
  setLook(look: Look, { hasSky = true } = {}): void {
    const { scene, sun } = this;
    this.look = look;
    // Shadows that follow the camera are drawn again in every frame.
    const isFine = this.quality !== 'low' && !look.shadowsFollowCamera;
    const size = isFine ? 4096 : 2048;
    if (this.shadows.mapSize !== size) this.shadows.mapSize = size;
    aimSun(sun, this.shadows, look);
    this.sunPosition = sun.position;
    this.floor = createSky(scene, look, hasSky);
  }

  followCamera(target: Vector3): void {
    if (this.look?.shadowsFollowCamera) moveShadows(this.sun, this.shadows, this.sunPosition.add(target));
  }

  /** Lowers the floor and widens the shadows, for a displacement that reaches further than the look allowed for. */
  makeRoom(margin: number): void {
    const { look } = this;
    if (!look?.floor) return;
    this.floor!.position.y = look.floor.height - margin;
    const moved = (corner: Vec3, by: number): Vec3 => corner.map((value) => value + by) as Vec3;
    const shadowBox = { min: moved(look.shadowBox.min, -margin), max: moved(look.shadowBox.max, margin) };
    fitShadows(this.sun, this.shadows, { ...look, shadowBox });
  }

  /** Makes a mesh cast and receive shadows, until it is disposed. A second call changes nothing. */
  add(mesh: AbstractMesh): void {
    if (this.casters.has(mesh)) return;
    this.casters.add(mesh);
    (mesh.isAnInstance ? (mesh as InstancedMesh).sourceMesh : mesh).receiveShadows = true;
    this.shadows.getShadowMap()!.renderList!.push(mesh);
  }
}
