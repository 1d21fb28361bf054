import { CONTROL } from '../mesh/controls.ts';
import { withParts } from '../mesh/parts.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { factorsByPatch } from '../mesh/quads.ts';
import type { ResolvedSettings } from '../settings/resolve.ts';
import { resolveView, type ResolvedView } from '../settings/view.ts';
import type { View } from '../types.ts';
import { vec3At, type Vec3 } from '../vector.ts';
import { deform } from './deform.ts';
import { StampField } from './stamp.ts';

/** Everything that one run on the CPU works from. */
export interface Job {
  /** In its pose. */
  mesh: PreparedMesh;
  /** The mesh that density is measured on. */
  measured: PreparedMesh;
  settings: ResolvedSettings;
  view: ResolvedView;
  stamp?: StampField;
  /** A `perPatch` density's, four for each patch. */
  givenFactors?: Float32Array;
}

export function createJob(prepared: PreparedMesh, settings: ResolvedSettings, given?: View): Job {
  const rest = withParts(prepared, settings.groups);
  const view = resolveView(given, settings, rest);
  const mesh = deform(rest, view.pose);
  const stamp = settings.stamp && new StampField(settings.stamp, view);
  const { density, restDensity } = settings;
  const givenFactors =
    density.mode === 'perPatch' ? factorsByPatch(mesh.patches, density.factors) : undefined;
  return { mesh, measured: restDensity ? rest : mesh, settings, view, stamp, givenFactors };
}

export const cornersOf = ({ controls, patches }: PreparedMesh, patch: number): Vec3[] =>
  [0, 1, 2].map((k) => vec3At(controls, patches[4 * patch + k] * CONTROL.stride));
