/** A cage has other patches than the same mesh has under any other smoothing, so settings choose how it is prepared. */
import { checkBudget, resolveSmoothing, type ResolvedSettings } from '../settings/resolve.ts';
import { subdivides, type CageRules } from '../subdivision/scheme.ts';
import type { MeshData, Settings } from '../types.ts';
import { prepareMesh, type PreparedMesh } from './prepare.ts';

/** It is empty until core/catmull-clark.ts fills it. */
export const cages: { prepare?: (mesh: MeshData, rules: CageRules) => PreparedMesh } = {};

export function rulesOf({ smoothing }: Settings): CageRules | undefined {
  if (!subdivides(smoothing)) return undefined;
  const { boundary, creaseAngle } = resolveSmoothing(smoothing) as CageRules;
  return { boundary, creaseAngle };
}

export const isPreparedFor = ({ subdivision }: PreparedMesh, settings: Settings): boolean =>
  JSON.stringify(subdivision?.rules) === JSON.stringify(rulesOf(settings));

export function prepareFor(
  mesh: MeshData,
  settings: ResolvedSettings,
  prepareCage = cages.prepare!,
): PreparedMesh {
  const rules = rulesOf(settings);
  const prepared = rules ? prepareCage(mesh, rules) : prepareMesh(mesh);
  checkBudget(settings, prepared.patchCount);
  return prepared;
}
