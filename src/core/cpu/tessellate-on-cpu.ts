import { refuse } from '../checks.ts';
import { prepareMesh } from '../mesh/prepare.ts';
import { countPatches } from '../mesh/validate.ts';
import { resolveSettings, withFreshMaps } from '../settings.ts';
import type { MeshData, Result, Settings, View } from '../types.ts';
import { resolveView } from '../view.ts';
import { emitIndices } from './emit-indices.ts';
import { emitVertices, layOutVertices } from './emit-vertices.ts';
import { countGroups, planPatches } from './plan.ts';
import { poke } from './poke.ts';
import { StampField } from './stamp.ts';

/** The surface that the GPU makes, with vertices and triangles in the same order. */
export function tessellateOnCpu(mesh: MeshData, settings: Settings, view?: View): Result {
  const resolved = resolveSettings(withFreshMaps(settings), countPatches(mesh));
  if (resolved.hooks) refuse('hooks', 'are WGSL, which only a GPU runs', 'Leave them out, or use WebGPU');
  const prepared = prepareMesh(mesh);
  const resolvedView = resolveView(view, resolved, prepared);
  const stamp = resolved.stamp && new StampField(resolved.stamp, resolvedView);
  const plan = planPatches(prepared, resolved, resolvedView, stamp);
  const layout = layOutVertices(prepared, plan);
  const result = {
    ...emitVertices(prepared, resolved, resolvedView, plan, layout, stamp),
    ...(prepared.groupStarts && { groupSizes: countGroups(prepared.groupStarts, plan) }),
    indices: emitIndices(prepared, plan, layout),
  };
  return resolved.poke ? poke(result, resolved.poke.length) : result;
}
