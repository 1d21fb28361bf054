/** Keeps the panel true to a script that imports from `playground`. A setting is either the script's or the panel's, and the panel shows both. */
import { sameSettings } from '../../core/settings/same-settings.ts';
import {
  checkDisplacement,
  type EditorDocument,
  type DisplacementOptions,
} from '../../io/project/document.ts';
import {
  densityOf,
  MAP_KEYS,
  maxFactorChange,
  maxFactorFor,
  smoothingChange,
  smoothingFor,
  type MeshInputs,
  type ScriptSettings,
} from '../../io/project/mesh-settings.ts';
import { modeNames, modes, type ModeName } from '../../io/project/modes.ts';

function filtered<Group extends object>(
  group: Group | undefined,
  keep: (key: keyof Group & string, value: unknown) => boolean,
): Group {
  const entries = Object.entries(group ?? {});
  return Object.fromEntries(
    entries.filter(([key, value]) => keep(key as keyof Group & string, value)),
  ) as Group;
}

/** A copy that later changes to the script's own objects do not reach. Maps and programs keep their identity. */
export function copied<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copied) as Value;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(
    entries.map(([key, field]) => [
      key,
      ['map', 'mask', 'program'].includes(key) ? field : key === 'textures' ? { ...field } : copied(field),
    ]),
  ) as Value;
}

const fixedIn = ({ scripted = {}, isOverridable }: MeshInputs): ScriptSettings =>
  isOverridable ? {} : scripted;

/** The names of what the script sets for any mesh. */
export function scriptedNames(parts: MeshInputs[]): string[] {
  const names = parts
    .map(fixedIn)
    .flatMap(({ displacement = {}, ...others }) => [
      ...Object.keys(others),
      ...Object.keys(displacement).flatMap((key) => (key === 'map' ? [] : `displacement.${key}`)),
    ]);
  return [...new Set(names)];
}

/** What the script sets alike for every mesh. Any other setting still has meshes that follow the panel. */
export function commonSettings(parts: MeshInputs[]): ScriptSettings {
  const all = parts.map(fixedIn);
  return {
    ...filtered(all[0], (key, value) => all.every((other) => sameSettings(other[key], value))),
    displacement: filtered(all[0]?.displacement, (key, value) =>
      all.every((other) => sameSettings({ [key]: other.displacement?.[key] }, { [key]: value })),
    ),
  };
}

/** The document's mode if it suits the script's settings as well as any, or else the plainest that does. */
function modeFor(document: EditorDocument, { density, smoothing, poke }: ScriptSettings): ModeName {
  const fit = (name: ModeName): number =>
    4 * Number(document.densities[densityOf(document, name)].density.mode === density?.mode) +
    2 * Number(!!poke && !!modes[name].pokes) +
    Number(!!smoothing && modes[name].smoothing === smoothing.method);
  const moving = modeNames.filter((name) => modes[name].displaces && !modes[name].parallax);
  return moving.reduce((best, name) => (fit(name) > fit(best) ? name : best), document.mode);
}

/** The document with the script's settings in it. It is the same object if it has them already. */
export function withScripted(document: EditorDocument, parts: MeshInputs[]): EditorDocument {
  const own = commonSettings(parts);
  const next = { ...document };
  if (own.poke) {
    const target = !own.density
      ? document.poke.target
      : own.density.mode === 'none'
        ? 'input'
        : 'tessellated';
    next.poke = { length: own.poke.length, target };
  }
  next.mode = modeFor(next, own);
  const name = densityOf(next, next.mode);
  const group = document.densities[name];
  const changes = filtered(own, (key) =>
    key === 'density'
      ? own.density?.mode === group.density.mode
      : ['partitioning', 'cull', 'coarsenBack', 'restDensity'].includes(key),
  );
  next.densities = { ...document.densities, [name]: { ...group, ...changes } };
  if (own.smoothing && !sameSettings(own.smoothing, smoothingFor(next, own.smoothing.method)))
    Object.assign(
      next,
      filtered(smoothingChange(own.smoothing), (_, value) => value !== undefined),
    );
  next.maxTriangles = own.maxTriangles ?? document.maxTriangles;
  next.maxFactor = own.maxFactor ?? document.maxFactor;
  if (own.maxFactor !== undefined && own.maxFactor !== maxFactorFor(next, next.mode))
    Object.assign(next, maxFactorChange(next, own.maxFactor));
  next.relief = {
    ...document.relief,
    ...filtered(own.displacement, (key) => !MAP_KEYS.includes(key)),
  } as DisplacementOptions;
  // The library checks these only in modes that displace, so a bad value could otherwise be saved unnoticed.
  checkDisplacement(next.relief);
  return sameSettings(next, document) ? document : next;
}
