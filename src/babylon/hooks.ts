import type { Scene } from '@babylonjs/core/scene.js';
import { compileHooks as compileOn, type HookProgram } from '../core/hooks/hook-program.ts';
import { deviceOf } from './internals.ts';

/** Compiles WGSL that defines any of `edgeFactor`, `insideFactor` and `displace`. It rejects with a `HookError`. */
export const compileHooks = async (scene: Scene, source: string): Promise<HookProgram> =>
  compileOn(deviceOf(scene.getEngine()), source);
