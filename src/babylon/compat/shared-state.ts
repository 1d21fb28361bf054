/** What Babylon shares between the scenes of one engine, where one scene is to take another's place. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { getStateObject } from '@babylonjs/core/Engines/thinEngine.functions.js';
import type { WebGLPipelineContext } from '@babylonjs/core/Engines/WebGL/webGLPipelineContext.js';
import type { ILoadingScreen } from '@babylonjs/core/Loading/loadingScreen.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { UtilityLayerRenderer } from '@babylonjs/core/Rendering/utilityLayerRenderer.js';

const heldEffects = new WeakMap<AbstractEngine, Effect[]>();
const hadShaders = new WeakMap<AbstractEngine, boolean>();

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
    // On WebGL, the programs have a cache of their own.
    const program = effect.getPipelineContext() as (WebGLPipelineContext & { _name?: string }) | null;
    if (engine.isWebGPU || !program?.context || !program._name) continue;
    delete getStateObject(program.context).cachedPipelines[program._name];
    program._name = undefined;
  }
}

/** Hides a loading screen that a script has left up, and forgets one of its own making. */
export function dropLoadingScreen(engine: AbstractEngine): void {
  const screen: ILoadingScreen | undefined = Reflect.get(engine, '_loadingScreen');
  Reflect.set(engine, '_loadingScreen', undefined);
  try {
    screen?.hideLoadingUI();
  } catch {
    // A script's own screen may need elements that are gone.
  }
}

/** Call it before a script runs, while the scene before it still lives. */
export function prepareForRun(engine: AbstractEngine, script: string): void {
  UtilityLayerRenderer._DefaultUtilityLayer = UtilityLayerRenderer._DefaultKeepDepthUtilityLayer = null;
  holdEffects(engine);
  // A plugin need not show in its shader's name, so the next script could get that shader too.
  const hasShaders = /ShadersStore|RegisterShader|getCustomCode/.test(script);
  if (hasShaders || hadShaders.get(engine)) hideEffects(engine);
  hadShaders.set(engine, hasShaders);
}
