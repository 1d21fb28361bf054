/** The page has room for one Inspector, and a second would take the panel's place. So scripts get a stand-in. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { ScriptResources } from './script-resources.ts';

function replaceDebugLayer(scene: Scene, onShow: () => void): void {
  const layer = {
    show: async () => (onShow(), layer),
    hide() {},
    select() {},
    isVisible: () => true,
    onSelectionChangedObservable: new Observable(),
    onPropertyChangedObservable: new Observable(),
  };
  Object.defineProperty(scene, 'debugLayer', { value: layer, configurable: true });
}

/** For each scene of the run. Returns whether the script has asked to show one so far. */
export function replaceDebugLayers(resources: ScriptResources, engine: AbstractEngine): () => boolean {
  let isWanted = false;
  if (resources.script.body.includes('debugLayer')) {
    const replace = (scene: Scene): void => replaceDebugLayer(scene, () => (isWanted = true));
    resources.scenes.forEach(replace);
    resources.listen(engine.onNewSceneAddedObservable, replace);
  }
  return () => isWanted;
}
