import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Scene } from '@babylonjs/core/scene.js';

const waiting = new WeakSet<Scene>();

/**
 * Snapshot rendering replays recorded draws, which name their buffers and textures. Call this when one of those
 * goes away, or is drawn in another way.
 */
export function recordSnapshotAgain(scene: Scene): void {
  const engine = scene.getEngine() as WebGPUEngine;
  if (!engine.snapshotRendering) return;
  engine.snapshotRenderingReset();
  if (waiting.has(scene)) return;
  waiting.add(scene);
  // That recording may start in the middle of a frame, or lack a mesh whose shader is still being compiled.
  const observer = engine.onBeginFrameObservable.add(() => {
    if (engine.snapshotRendering) engine.snapshotRenderingReset();
    if (engine.snapshotRendering && !scene.isDisposed && !scene.isReady()) return;
    waiting.delete(scene);
    observer.remove(true);
  });
}
