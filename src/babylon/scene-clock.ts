import type { Scene } from '@babylonjs/core/scene.js';

const clocks = new WeakMap<Scene, { seconds: number }>();

/** One clock for all of a scene's meshes. It runs with the scene's animations, from when it is first read. */
export function sceneTime(scene: Scene): number {
  if (!clocks.has(scene)) {
    const clock = { seconds: 0 };
    clocks.set(scene, clock);
    scene.onAfterAnimationsObservable.add(() => {
      if (scene.animationsEnabled)
        clock.seconds += (scene.animationTimeScale * scene.getEngine().getDeltaTime()) / 1000;
    });
  }
  return clocks.get(scene)!.seconds;
}
