import type { Node } from '@babylonjs/core/node.js';

/**
 * Runs two steps once a frame while a node lives, after the application's own updates and before any shadow map.
 * Every node takes the first step before any takes the second, so that a shared budget knows all its members.
 */
export function eachFrame(node: Node, first: () => void, second: () => void): void {
  const scene = node.getScene();
  let lastFrame = -1;
  const observers = [
    scene.onBeforeRenderTargetsRenderObservable.add(
      () => lastFrame !== scene.getFrameId() && first(),
      undefined,
      true,
    ),
    scene.onBeforeRenderTargetsRenderObservable.add(() => {
      if (lastFrame !== scene.getFrameId()) second();
      lastFrame = scene.getFrameId();
    }),
  ];
  node.onDisposeObservable.addOnce(() => observers.forEach((observer) => observer.remove(true)));
}
