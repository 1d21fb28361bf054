/** What Babylon shares between the scenes of one engine, where one scene is to take another's place. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { UtilityLayerRenderer } from '@babylonjs/core/Rendering/utilityLayerRenderer.js';

const heldEffects = new WeakMap<AbstractEngine, Effect[]>();

const cacheOf = (engine: AbstractEngine): Record<string, Effect> => engine['_compiledEffects'];

/** Keeps the shaders that are in use until the next call, so that the next scene need not compile them again. */
function holdEffects(engine: AbstractEngine): void {
  for (const effect of heldEffects.get(engine) ?? []) {
    effect.dispose();
    // On WebGPU, Babylon leaves the effect's uniform buffers behind.
    if (effect.isDisposed) effect.getPipelineContext()?.dispose();
  }
  const effects = Object.values(cacheOf(engine));
  for (const effect of effects) effect._refCount++;
  heldEffects.set(engine, effects);
}

/** Babylon finds a shader by its name, and so would miss a change to its text. */
function hideEffects(engine: AbstractEngine): void {
  const cache = cacheOf(engine);
  for (const effect of Object.values(cache)) {
    delete cache[effect._key];
    effect._key = `earlier ${effect.uniqueId}`;
    cache[effect._key] = effect;
  }
}

/** Call it before a script runs, while the scene before it still lives. */
export function prepareForRun(engine: AbstractEngine, script: string): void {
  UtilityLayerRenderer._DefaultUtilityLayer = UtilityLayerRenderer._DefaultKeepDepthUtilityLayer = null;
  holdEffects(engine);
  if (/ShadersStore|RegisterShader|getCustomCode/.test(script)) hideEffects(engine);
}
