/**
 * A `createScene` script gives the panel its first values, and the panel may then change them. The document remembers
 * what the script gave, so that the next run brings only what has changed in the script.
 */
import { densityModes } from '../../core/settings/density-modes.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import { choiceSpecs, MAX_FACTOR, numberSpecs } from '../../core/settings/specs.ts';
import type { DisplacementOptions, EditorDocument, ScriptValues } from '../../io/project/document.ts';
import {
  MAP_KEYS,
  smoothingChange,
  type MeshInputs,
  type ScriptSettings,
} from '../../io/project/mesh-settings.ts';
import { modeNames, modes, type ModeName } from '../../io/project/modes.ts';

/** The mode that shows the most of these settings. */
function modeOf({ density, smoothing, poke }: ScriptSettings): ModeName {
  if (poke) return 'poke';
  const alike = modeNames.filter(
    (name) => modes[name].displaces && !modes[name].parallax && modes[name].density === density!.mode,
  );
  return alike.find((name) => modes[name].smoothing === smoothing?.method) ?? alike[0] ?? 'fixed';
}

const withoutUndefined = <Group extends object>(group: Group): Group =>
  Object.fromEntries(Object.entries(group).filter(([, value]) => value !== undefined)) as Group;

/** The first mesh speaks for all. Where others differ, they keep their own values until the panel changes one. */
export function valuesOf(parts: MeshInputs[]): ScriptValues {
  const all = parts.flatMap(({ scripted }) => scripted ?? []);
  if (all.length === 0) return {};
  const [lead] = all;
  const { density, smoothing, poke, restDensity, maxFactor = MAX_FACTOR } = lead;
  const { parallax } = parts.find(({ scripted }) => scripted === lead)!;
  const mode = parallax ? modeNames.find((name) => modes[name].parallax === parallax.method)! : modeOf(lead);
  const name = modes[mode].density;
  const isShown = density!.mode !== 'none' && density!.mode === (poke ? 'fixed' : name);
  const partitioning =
    lead.partitioning ?? densityModes[density!.mode].partitioning ?? choiceSpecs.partitioning.default;
  const group = withoutUndefined({
    density: density!,
    partitioning,
    cull: lead.cull ?? choiceSpecs.cull.default,
    restDensity,
  });
  const displacement = all
    .flatMap((own) => [own, ...(own.groups ?? [])])
    .find((own) => own?.displacement)?.displacement;
  const relief = Object.entries(displacement ?? {}).filter(([key]) => !MAP_KEYS.includes(key));
  const budgets = all.reduce((sum, { maxTriangles = NaN }) => sum + maxTriangles, 0);
  return withoutUndefined({
    mode,
    densities: isShown ? { [name]: group } : undefined,
    ...(smoothing && smoothingChange(smoothing)),
    poke: poke
      ? { length: poke.length, target: density!.mode === 'none' ? 'input' : 'tessellated' }
      : undefined,
    parallaxLayers: parallax?.layers,
    maxFactor,
    adaptiveMaxFactor: mode === 'adaptive' ? maxFactor : undefined,
    maxTriangles: budgets ? Math.min(budgets, numberSpecs.maxTriangles.max) : undefined,
    // The panel's own default for Adaptive is to prefilter.
    relief: displacement
      ? ({
          ...(mode === 'adaptive' && { prefilter: false }),
          ...Object.fromEntries(relief),
        } as DisplacementOptions)
      : undefined,
    parameters: all.find(({ hooks }) => hooks)?.hooks!.parameters,
  });
}

/** The group with those fields taken from `after` that differ from `before`. */
function withChanges<Group extends object>(group: Group, before: Group | undefined, after: Group): Group {
  if (!before) return after;
  const keys = Object.keys({ ...before, ...after }) as (keyof Group)[];
  const changes = keys
    .filter((key) => !sameSettings(before[key], after[key]))
    .map((key) => [key, after[key]]);
  return withoutUndefined({ ...group, ...Object.fromEntries(changes) });
}

/** The document with the values that the script has changed. */
export function withValues(
  document: EditorDocument,
  before: ScriptValues,
  after: ScriptValues,
): EditorDocument {
  const { densities = {}, relief, parameters, ...plain } = after;
  const next = { ...document, densities: { ...document.densities } };
  for (const [key, value] of Object.entries(plain))
    if (!sameSettings(before[key as keyof ScriptValues], value)) Reflect.set(next, key, value);
  for (const name of Object.keys(densities) as (keyof typeof densities)[]) {
    const [was, is] = [before.densities?.[name], densities[name]!];
    next.densities[name] = withChanges(document.densities[name], was, is);
    // Otherwise the change might not be seen.
    if (!sameSettings(was, is) && modes[next.mode].density !== name) next.mode = after.mode!;
  }
  if (relief) next.relief = withChanges(document.relief, before.relief, relief);
  next.parameters = withChanges(document.parameters, before.parameters ?? {}, parameters ?? {});
  return next;
}

/** What the script sets in its own mode that the panel has no control for there. */
export function unshownNames({ mode, fromScript }: EditorDocument, [lead]: MeshInputs[]): string[] {
  if (!lead?.isOverridable || mode !== fromScript?.values.mode) return [];
  const { density, smoothing } = lead.scripted!;
  return [
    ...(fromScript.values.densities || density!.mode === 'none' ? [] : ['density']),
    ...(smoothing && !modes[mode].smoothing ? ['smoothing'] : []),
  ];
}
