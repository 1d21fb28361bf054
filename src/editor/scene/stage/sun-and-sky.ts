import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { ImageProcessingConfiguration } from '@babylonjs/core/Materials/imageProcessingConfiguration.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { TessellatedMesh } from '../../../babylon/index.ts';
import type { Look } from '../../state/example.ts';
import { createBackdrop } from './backdrop.ts';
import { createEnvironment } from './environment.ts';
import { fitShadows } from './shadow-fit.ts';
import { directionOf } from './sky-radiance.ts';

/** Lights a scene. The meshes that it has by now cast shadows, into a map of `mapSize` texels a side. */
export function addSunAndSky(scene: Scene, look: Look, mapSize: number): ShadowGenerator {
  const sun = new DirectionalLight('Sun', Vector3.Down(), scene);
  const shadows = new ShadowGenerator(mapSize, sun);
  aimSun(sun, shadows, look);
  for (const mesh of scene.meshes) {
    // A source mesh draws its tessellation, in shadows too.
    if (mesh instanceof TessellatedMesh) continue;
    shadows.addShadowCaster(mesh, false);
    mesh.receiveShadows = true;
  }
  createSky(scene, look);
  return shadows;
}

export function aimSun(sun: DirectionalLight, shadows: ShadowGenerator, look: Look): void {
  sun.direction = Vector3.FromArray(directionOf(look.sun)).negate();
  sun.diffuse = Color3.FromArray(look.sun.color);
  sun.intensity = look.sun.intensity;
  shadows.usePercentageCloserFiltering = true;
  shadows.filteringQuality =
    shadows.mapSize > 2048 ? ShadowGenerator.QUALITY_HIGH : ShadowGenerator.QUALITY_MEDIUM;
  fitShadows(sun, shadows, look);
}

/** Sets the tone mapping, the haze and the sky's light. Returns the floor, if there is one. */
export function createSky(scene: Scene, look: Look, hasBackdrop = true): Mesh | undefined {
  const processing = scene.imageProcessingConfiguration;
  processing.toneMappingEnabled = true;
  processing.toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
  processing.ditheringEnabled = true;
  processing.exposure = look.exposure;

  scene.fogMode = Scene.FOGMODE_LINEAR;
  scene.fogStart = look.haze.start;
  scene.fogEnd = look.haze.end;
  scene.fogColor = Color3.FromArray(look.sky.horizon).toGammaSpace();

  scene.environmentTexture ??= createEnvironment(scene, look);
  scene.environmentIntensity = look.sky.intensity ?? 1;
  if (hasBackdrop) createBackdrop(scene, look);
  return look.floor && createFloor(scene, look, look.floor);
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
