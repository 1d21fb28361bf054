import { prepareMesh } from '../mesh/prepare.ts';
import { countPatches } from '../mesh/validate.ts';
import { resolveSettings, surfacePadding } from '../settings.ts';
import type { MeshData, Result, Settings, View } from '../types.ts';
import { resolveView } from '../view.ts';
import { emitIndices } from './emit-indices.ts';
import { emitVertices, layOutVertices } from './emit-vertices.ts';
import { planPatches } from './plan.ts';

/** The surface that the GPU makes, with vertices and triangles in the same order. */
export function tessellateOnCpu(mesh: MeshData, settings: Settings, view?: View): Result {
  const resolved = resolveSettings(settings, countPatches(mesh));
  const prepared = prepareMesh(mesh);
  const plan = planPatches(
    prepared,
    resolved,
    resolveView(view, resolved, surfacePadding(resolved, prepared.maxBend)),
  );
  const layout = layOutVertices(prepared, plan);
  return { ...emitVertices(prepared, resolved, plan, layout), indices: emitIndices(prepared, plan, layout) };
}
