/** Refuses settings that a device cannot run. */
import { refuse } from '../checks.ts';
import type { PatchCounts } from '../mesh/validate.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { mapsIn } from '../settings/maps.ts';
import { inPieces, resolveSettings, splits, type ResolvedSettings } from '../settings/resolve.ts';
import type { HeightMap, Settings } from '../types.ts';
import { bufferLimit, PARENT_BYTES } from './buffers.ts';
import { budgetOf, fits, leastSize } from './capacity.ts';
import { checkMapFits } from './height-texture.ts';

export function resolveFor(device: GPUDevice, settings: Settings, counts: PatchCounts): ResolvedSettings {
  const resolved = resolveSettings(settings, counts);
  for (const [field, map] of mapsIn<HeightMap>(settings)) checkMapFits(device, map, field);
  if (resolved.hooks && resolved.hooks.program.device !== device) {
    refuse('hooks.program', 'belongs to another device', 'Compile it again on this one');
  }
  return resolved;
}

export function checkCapacity(
  device: GPUDevice,
  mesh: PreparedMesh,
  settings: ResolvedSettings,
): ResolvedSettings {
  if (inPieces(settings) && PARENT_BYTES * mesh.patchCount > bufferLimit(device)) {
    const field = splits(settings) ? 'maxFactor' : 'density.mode';
    refuse(
      field,
      `needs more room for ${mesh.patchCount} patches than this device has`,
      'Use a coarser mesh, or request higher limits',
    );
  }
  if (fits(leastSize(mesh, settings), budgetOf(device, mesh, settings.maxTriangles))) return settings;
  return refuse(
    settings.poke ? 'poke' : 'isolines',
    'makes more than this device can hold',
    'Use a coarser mesh, or request higher limits',
  );
}
