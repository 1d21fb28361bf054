/** Picking needs the CPU tessellator. As with Babylon's own, only applications that pick download the code. */
import { Logger } from '@babylonjs/core/Misc/logger.js';
import type { CpuSurface } from './cpu-surface.ts';
import { hasPicking } from './internals.ts';

let loading: Promise<unknown> | undefined;
let Loaded: typeof CpuSurface | undefined;

const load = (): Promise<unknown> =>
  (loading ??= import('./cpu-surface.ts').then((module) => (Loaded = module.CpuSurface)));

export const preparePicking = (): Promise<unknown> | undefined => (hasPicking() ? load() : undefined);

export function lazySurface(
  ...input: ConstructorParameters<typeof CpuSurface>
): () => CpuSurface | undefined {
  let surface: CpuSurface | undefined;
  return () => {
    if (Loaded) return (surface ??= new Loaded(...input));
    Logger.Warn(
      "To pick a tessellated mesh or get its vertices, import '@babylonjs/core/Culling/ray.js' first.",
      1,
    );
    void load();
  };
}
