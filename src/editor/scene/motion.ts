import type { Scene } from '@babylonjs/core/scene.js';
import { mainCameraOf } from './camera-pose.ts';

/** Babylon's materials that move by themselves. */
const MOVING_MATERIAL = /^(Water|Fire|Lava|Fur|Node)Material$/;

/** Whether something of Babylon's own changes the picture from frame to frame. */
export function movesByItself(scene: Scene): boolean {
  return (
    scene.animatables.some(({ paused }) => !paused) ||
    scene.particleSystems.some((system) => system.isStarted()) ||
    Boolean(scene.isPhysicsEnabled?.() || scene.actionManager || scene.spriteManagers?.length) ||
    Boolean(mainCameraOf(scene)?.getBehaviorByName('AutoRotation')) ||
    Boolean(scene.proceduralTextures?.some(({ refreshRate, isEnabled }) => isEnabled && refreshRate > 0)) ||
    scene.textures.some((texture) => texture.getClassName() === 'VideoTexture') ||
    scene.materials.some((material) => MOVING_MATERIAL.test(material.getClassName()))
  );
}

/** Babylon would wait without end for a particle system that has no texture or no emitter. */
export function isSceneReady(scene: Scene): boolean {
  const { particleSystems } = scene;
  scene.particleSystems = particleSystems.filter(
    ({ emitter, particleTexture }) => emitter && particleTexture,
  );
  try {
    return scene.isReady();
  } finally {
    scene.particleSystems = particleSystems;
  }
}

/** Draws a frame in which no time passes. Particles would otherwise take their last step again. */
export function renderStill(scene: Scene, updateCameras = false): void {
  const speeds = scene.particleSystems.map((system) => [system, system.updateSpeed] as const);
  for (const [system] of speeds) system.updateSpeed = 0;
  try {
    scene.render(updateCameras, true);
  } finally {
    for (const [system, speed] of speeds) system.updateSpeed = speed;
  }
}

/** An animation step of no length, or animations would leap over the time that has passed since the last. */
export function skipTime(scene: Scene): void {
  const { animationTimeScale, physicsEnabled } = scene;
  Object.assign(scene, { animationTimeScale: 0, physicsEnabled: false });
  scene.animate();
  Object.assign(scene, { animationTimeScale, physicsEnabled });
}
