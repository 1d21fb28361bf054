import { CONTROL } from '../mesh/controls.ts';
import { withParts } from '../mesh/parts.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import type { ResolvedSettings } from '../settings/resolve.ts';
import { resolveView, type ResolvedView } from '../settings/view.ts';
import { givenFactorsOf } from '../subdivision/slot.ts';
import type { View } from '../types.ts';
import { vec3At, type Vec3 } from '../vector.ts';
import { deform } from './deform.ts';
import { limit } from './limit-slot.ts';
import { StampField } from './stamp.ts';

/** Everything that one run on the CPU works from. */
export interface Job {
  /** In its pose. */
  mesh: PreparedMesh;
  rest: PreparedMesh;
  /** The mesh that density is measured on. */
  measured: PreparedMesh;
  settings: ResolvedSettings;
  view: ResolvedView;
  stamp?: StampField;
  /** A `perPatch` density's, four for each patch. */
  givenFactors?: Float32Array;
}

/**
 * V8 discards compiled code with the last instance of a class that it was compiled for, and the next run starts slowly.
 * So each class in a hot loop keeps a `blank` instance, made from this. Its fractional fields must start as fractions.
 */
export const BLANK_JOB = { settings: { maxFactor: 1 }, mesh: {} } as Job;

export function createJob(prepared: PreparedMesh, settings: ResolvedSettings, given?: View): Job {
  const rest = withParts(prepared, settings.groups);
  const view = resolveView(given, settings, rest);
  const mesh = deform(rest, view.pose);
  const stamp = settings.stamp && new StampField(settings.stamp, view);
  const { density, restDensity } = settings;
  const givenFactors = density.mode === 'perPatch' ? givenFactorsOf(mesh, density.factors) : undefined;
  return { mesh, rest, measured: restDensity ? rest : mesh, settings, view, stamp, givenFactors };
}

export const cornersOf = ({ controls, patches }: PreparedMesh, patch: number): Vec3[] =>
  [0, 1, 2].map((k) => vec3At(controls, patches[4 * patch + k] * CONTROL.stride));

/** Points round a patch, from whose hull only its bends and its displacement take it. */
export const hullOf = (mesh: PreparedMesh, patch: number): Vec3[] =>
  mesh.subdivision ? limit.hullOf(mesh, patch) : cornersOf(mesh, patch);
