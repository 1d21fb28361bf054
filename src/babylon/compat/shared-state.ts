import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { UtilityLayerRenderer } from '@babylonjs/core/Rendering/utilityLayerRenderer.js';

/**
 * Babylon keeps the gizmos' layers, and shaders by their name, for as long as an earlier scene uses them. A script that
 * runs while that scene still lives must get its own: it may have changed the text of a shader that it names.
 */
export function forgetEarlierRuns(engine: AbstractEngine, script: string): void {
  UtilityLayerRenderer._DefaultUtilityLayer = UtilityLayerRenderer._DefaultKeepDepthUtilityLayer = null;
  const names = script.match(/\w+(?=(?:Vertex|Fragment|Pixel)Shader\b)/g) ?? [];
  const effects: Record<string, unknown> = engine['_compiledEffects'];
  for (const key of Object.keys(effects))
    if (key.split(/[+@]/, 2).some((name) => names.includes(name as never))) delete effects[key];
}
