import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { ImageProcessingConfiguration } from '@babylonjs/core/Materials/imageProcessingConfiguration.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { Look, Quality } from '../../state/example.ts';
import type { Vec3 } from '../../../io/project/document.ts';
import { createBackdrop } from './backdrop.ts';
import { createEnvironment } from './environment.ts';
import { fitShadows, moveShadows } from './shadow-fit.ts';
import { directionOf } from './sky-radiance.ts';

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
    this.shadows.usePercentageCloserFiltering = true;

    const processing = scene.imageProcessingConfiguration;
    processing.toneMappingEnabled = true;
    processing.toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
    processing.ditheringEnabled = true;
  }

  /** Call it once. Without its sky, the scene's clear colour shows. */
  setLook(look: Look, { hasSky = true } = {}): void {
    const { scene, sun } = this;
    this.look = look;
    sun.direction = Vector3.FromArray(directionOf(look.sun)).negate();
    sun.diffuse = Color3.FromArray(look.sun.color);
    sun.intensity = look.sun.intensity;
    // Shadows that follow the camera are drawn again in every frame.
    const isFine = this.quality !== 'low' && !look.shadowsFollowCamera;
    const size = isFine ? 4096 : 2048;
    if (this.shadows.mapSize !== size) this.shadows.mapSize = size;
    this.shadows.filteringQuality = isFine ? ShadowGenerator.QUALITY_HIGH : ShadowGenerator.QUALITY_MEDIUM;
    fitShadows(sun, this.shadows, look);
    this.sunPosition = sun.position;

    scene.imageProcessingConfiguration.exposure = look.exposure;
    scene.fogMode = Scene.FOGMODE_LINEAR;
    scene.fogStart = look.haze.start;
    scene.fogEnd = look.haze.end;
    scene.fogColor = Color3.FromArray(look.sky.horizon).toGammaSpace();

    scene.environmentTexture ??= createEnvironment(scene, look);
    scene.environmentIntensity = look.sky.intensity ?? 1;
    if (hasSky) createBackdrop(scene, look);
    this.floor = look.floor && createFloor(scene, look, look.floor);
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

function createFloor(scene: Scene, look: Look, floor: NonNullable<Look['floor']>): Mesh {
  const material = new PBRMaterial('Floor', scene);
  material.albedoColor = Color3.FromArray(floor.color);
  material.metallic = 0;
  material.roughness = 1;
  material.metallicF0Factor = 0;

  // Wide enough for the haze to hide its edge from wherever the camera may go.
  const size = look.haze.end * 4;
  const { min, max } = look.shadowBox;
  const mesh = CreateGround('Floor', { width: size, height: size }, scene);
  mesh.position.set((min[0] + max[0]) / 2, floor.height, (min[2] + max[2]) / 2);
  mesh.material = material;
  mesh.receiveShadows = true;
  mesh.isPickable = false;
  return mesh;
}
