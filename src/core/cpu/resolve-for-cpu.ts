import { refuse } from '../checks.ts';
import type { PatchCounts } from '../mesh/validate.ts';
import { isTexture, resolveSettings, type ResolvedSettings } from '../settings/resolve.ts';
import type { Settings } from '../types.ts';

export function resolveForCpu(settings: Settings, counts: PatchCounts): ResolvedSettings {
  const resolved = resolveSettings(settings, counts);
  if (resolved.hooks) refuse('hooks', 'are WGSL, which only a GPU runs', 'Leave them out, or use WebGPU');
  if (resolved.stamp && isTexture(resolved.stamp.map))
    refuse('stamp.map', 'is a GPUTexture', 'On the CPU, pass { width, height, data }');
  return resolved;
}
