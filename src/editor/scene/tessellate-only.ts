import type { Scene } from '@babylonjs/core/scene.js';

/** A frame in which the tessellation passes run and nothing is drawn, so that the canvas keeps its picture. */
export function tessellateOnly(scene: Scene): void {
  const { customRenderFunction } = scene;
  const engine = scene.getEngine();
  const target = engine.createRenderTargetTexture(1, { generateDepthBuffer: false });
  scene.customRenderFunction = () => {
    scene.onBeforeRenderTargetsRenderObservable.notifyObservers(scene);
    // A scene that ends with no target bound opens a pass on the canvas, which blanks it.
    engine.bindFramebuffer(target);
  };
  try {
    scene.render(false, true);
  } finally {
    scene.customRenderFunction = customRenderFunction;
    target.dispose();
  }
}
