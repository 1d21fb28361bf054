import type { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';

/** Babylon's constructor can enable a plugin too, but only before `registerForExtraEvents` has been set. */
export function enablePlugin(plugin: MaterialPluginBase): void {
  (plugin as unknown as { _enable(enable: boolean): void })._enable(true);
}
