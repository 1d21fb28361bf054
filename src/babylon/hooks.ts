import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { HookProgram } from '../core/types.ts';
import { hookRenewals } from './mesh/scene-context.ts';
import { deviceOf } from './compat/engine.ts';

/** The compiler brings every shader with it, which a page on WebGL 2 should not download. */
const compileOn = async (device: GPUDevice, source: string): Promise<HookProgram> =>
  (await import('../core/gpu/hooks/hook-program.ts')).compileHooks(device, source);

/** The program stays the same object, so that the application's settings stay valid. */
function renewOnRestore(engine: AbstractEngine, reference: WeakRef<HookProgram>): void {
  const observer = engine.onContextRestoredObservable.add(() => {
    const program = reference.deref();
    if (!program) return observer.remove(true);
    const renewal = compileOn(deviceOf(engine), program.source).then((fresh) =>
      Object.assign(program, fresh),
    );
    // It compiled before, so it fails only if this device is lost too, and another renewal follows.
    hookRenewals.set(
      program,
      renewal.catch(() => undefined),
    );
  });
}

/** Compiles WGSL that defines any of `edgeFactor`, `insideFactor` and `displace`. It rejects with a `HookError`. */
export async function compileHooks(scene: Scene, source: string): Promise<HookProgram> {
  const program = await compileOn(deviceOf(scene.getEngine()), source);
  renewOnRestore(scene.getEngine(), new WeakRef(program));
  return program;
}
