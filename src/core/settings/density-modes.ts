/**
 * What each density mode takes and needs. Validation, the shaders' constants and uniforms, the levels of instances and
 * the panels follow from this table. The factors themselves are in gpu/shaders/density.wgsl and cpu/density.ts.
 */
import { checkChoice, checkFiniteArray, checkKeys, checkNumber, checkObject, refuse } from '../checks.ts';
import type { PatchCounts } from '../mesh/validate.ts';
import type { Density, Partitioning } from '../types.ts';
import type { Vec3 } from '../vector.ts';
import { numberSpecs, switchSpecs, type NumberSpec, type SwitchSpec } from './specs.ts';

type ModeName = Density['mode'];
export type DensityOf<Name extends ModeName> = Extract<Density, { mode: Name }>;

/** A field that is neither one number nor a switch. */
interface CustomField<Value> {
  /** Where a panel starts it, if it is required. */
  default?: number[];
  /** Returns the valid value to keep. */
  resolve(density: Value, counts: PatchCounts): unknown;
}

type FieldName<Value> = Value extends unknown ? Exclude<keyof Value, 'mode'> & string : never;

interface DensityMode<Value = Density> {
  label: string;
  help: string;
  /** In the order in which they are checked and shown. Numbers are required unless `optional`, and switches are not. */
  fields: Record<FieldName<Value>, NumberSpec | SwitchSpec | CustomField<Value>>;
  /** The origin of the corners that its factors come from: the camera, or its `center`, with distances taken in XZ. */
  focus?: 'camera' | 'center';
  /** Without a focus, its corners have the mesh's scale and rotation only if this is set. */
  needsWorld?: boolean;
  /** For a mode that aims at a length on screen: that length. Its factors must grow in proportion to a patch. */
  pixels?(density: Value): number;
  /** For a mode that aims at a length in object units: that length, and the mode that does the same in pixels. */
  inUnits?: { length(density: Value): number; rule: 'edge' | 'adaptive' };
  /** For a `factor` that falls with distance from the focus. `share` takes 0 at the field `near`, and 1 at `far`. */
  falloff?: { near: FieldName<Value>; far: FieldName<Value>; share(t: number): number };
  /** Values for `Frame` in gpu/shaders/frame.wgsl, besides `factor`, `near`, `far` and `edgeScale`. */
  uniforms?(density: Value): Record<string, number | number[]>;
  /** Its default, where that is not the usual one. */
  partitioning?: Partitioning;
  /** Its values belong to one mesh, so that no panel offers it. */
  codeOnly?: boolean;
}

const table: { [Name in ModeName]: DensityMode<DensityOf<Name>> } = {
  none: { label: 'None', help: "Only the mesh's own vertices move.", fields: {} },
  fixed: {
    label: 'Fixed',
    help: 'Every edge gets the same factor.',
    fields: { factor: numberSpecs.factor, inside: { resolve: resolveInside } },
    uniforms: (density) => ({ insideFactors: insideFactors(density) }),
    partitioning: 'integer',
  },
  distance: {
    label: 'Distance',
    help: 'The factor falls with distance from the camera.',
    fields: {
      factor: numberSpecs.factor,
      minDistance: numberSpecs.minDistance,
      maxDistance: numberSpecs.maxDistance,
    },
    focus: 'camera',
    falloff: { near: 'minDistance', far: 'maxDistance', share: (t) => 1 - t },
  },
  edge: {
    label: 'Edge length',
    help: 'Edges are cut to about the same length on screen.',
    fields: { pixels: numberSpecs.pixels, ignoreLens: switchSpecs.ignoreLens },
    focus: 'camera',
    pixels: ({ pixels }) => pixels,
  },
  adaptive: {
    label: 'Adaptive',
    help: 'Patches are cut only where the true surface would look different.',
    fields: { errorPixels: numberSpecs.errorPixels, evenness: numberSpecs.evenness },
    focus: 'camera',
    pixels: ({ errorPixels }) => errorPixels,
    uniforms: ({ evenness = 0 }) => ({ evenness }),
  },
  length: {
    label: 'Length',
    help: 'Edges are cut to a length in the units of the mesh, wherever the camera is.',
    fields: { length: numberSpecs.edgeLength },
    inUnits: { length: ({ length }) => length, rule: 'edge' },
    partitioning: 'integer',
  },
  tolerance: {
    label: 'Tolerance',
    help: 'Patches are cut until they are within a distance of the true surface, wherever the camera is.',
    fields: { error: numberSpecs.error },
    inUnits: { length: ({ error }) => error, rule: 'adaptive' },
    partitioning: 'integer',
  },
  local: {
    label: 'Local',
    help: 'The factor falls with distance from a point on the ground.',
    fields: {
      factor: numberSpecs.factor,
      center: { default: [0, 0, 0], resolve: resolveCenter },
      innerRadius: numberSpecs.innerRadius,
      outerRadius: numberSpecs.outerRadius,
      keepTracks: switchSpecs.keepTracks,
    },
    focus: 'center',
    falloff: { near: 'innerRadius', far: 'outerRadius', share: (t) => 1 - t * t * (3 - 2 * t) },
  },
  perPatch: {
    label: 'Per patch',
    help: "The application gives each patch's factors.",
    fields: { factors: { resolve: resolveFactors } },
    codeOnly: true,
  },
};

function resolveInside({ inside, factor }: DensityOf<'fixed'>): number[] {
  const given = inside ?? factor;
  if (Array.isArray(given)) checkFiniteArray('density.inside', given, 2);
  const both = Array.isArray(given) ? given : [given, given];
  return both.map((value) => checkNumber('density.inside', value, numberSpecs.inside));
}

function resolveCenter({ center }: { center: Vec3 }): Vec3 {
  checkFiniteArray('density.center', center, 3);
  return [...center];
}

function resolveFactors(
  { factors }: DensityOf<'perPatch'>,
  { patchCount, quadCount, factorCount: count = 4 * patchCount - 2 * quadCount }: PatchCounts,
): Float32Array {
  if (factors?.length === count) return factors;
  const each = quadCount > 0 ? 'four for each triangle and six for each quad' : 'four for each patch';
  return refuse('density.factors', `has ${factors?.length ?? 0} numbers`, `Pass ${each}, ${count} in all`);
}

/** Each row is only ever given a density of its own mode. */
export const densityModes = table as Record<ModeName, DensityMode>;
const inTable = Object.keys(table) as ModeName[];

/** As errors list them, and as shaders number them. A mode that is not named here follows these. */
export const densityModeNames = [
  ...new Set<ModeName>(['none', 'fixed', 'distance', 'edge', 'local', 'perPatch', 'adaptive', ...inTable]),
];

export const panelDensityModes = inTable.filter((mode) => !densityModes[mode].codeOnly);

/** The keys of every mode are allowed, so that a density can be spread into one of another mode. */
const densityKeys = ['mode', ...new Set(inTable.flatMap((mode) => Object.keys(table[mode].fields)))];

export const valuesOf = <Value = number>(density: Density): Record<string, Value> =>
  density as unknown as Record<string, Value>;

export function resolveDensity(density: Density, counts: PatchCounts): Density {
  checkObject('density', density, "a mode, such as { mode: 'fixed', factor: 8 }");
  const { fields, falloff } = densityModes[checkChoice('density.mode', density.mode, densityModeNames)];
  checkKeys('density.', density, densityKeys);
  const values = valuesOf(density);
  const resolved = { ...density };
  for (const [name, field] of Object.entries(fields)) {
    if ('resolve' in field) valuesOf<unknown>(resolved)[name] = field.resolve(density, counts);
    else if ('min' in field && !(field.optional && values[name] === undefined))
      checkNumber(`density.${name}`, values[name], field);
  }
  if (falloff && values[falloff.near] >= values[falloff.far]) {
    const { near, far } = falloff;
    refuse(`density.${far}`, `is ${values[far]}`, `Make it greater than ${near} (${values[near]})`);
  }
  return resolved;
}

/** The mode's required fields, at their defaults. */
export function startingDensity(mode: ModeName): Density {
  const required = Object.entries(densityModes[mode].fields).filter(
    ([, field]) =>
      field.default !== undefined && typeof field.default !== 'boolean' && !('optional' in field),
  );
  return {
    mode,
    ...Object.fromEntries(required.map(([name, field]) => [name, structuredClone(field.default)])),
  } as Density;
}

export const insideFactors = ({ inside }: DensityOf<'fixed'>): [number, number] => inside as [number, number];

// These ask the table and not the density, which may hold the fields of another mode too.

export const factorOf = (density: Density): number | undefined =>
  'factor' in densityModes[density.mode].fields ? valuesOf(density).factor : undefined;

export const centerOf = (density: Density): Vec3 | undefined =>
  densityModes[density.mode].focus === 'center' ? valuesOf<Vec3>(density).center : undefined;

export const isInPixels = ({ mode }: Pick<Density, 'mode'>): boolean =>
  densityModes[mode].pixels !== undefined;

/** The mode whose code works out this one's factors. */
export const ruleOf = ({ mode }: Pick<Density, 'mode'>): ModeName => densityModes[mode].inUnits?.rule ?? mode;

/** Whether it aims at a length, in pixels or in units, so that its factors grow in proportion to a patch. */
export const aimsAtLength = (density: Density): boolean => isInPixels({ mode: ruleOf(density) });

export interface Falloff {
  near: number;
  far: number;
  /** The share of the factor that is left at a distance from the focus. */
  shareAt(distance: number): number;
}

export function falloffOf(density: Density): Falloff | undefined {
  const { falloff } = densityModes[density.mode];
  if (!falloff) return undefined;
  const { [falloff.near]: near, [falloff.far]: far } = valuesOf(density);
  const { share } = falloff;
  return {
    near,
    far,
    shareAt: (distance) => share(Math.min(Math.max((distance - near) / (far - near), 0), 1)),
  };
}

export function densityUniforms(density: Density): Record<string, number | number[] | undefined> {
  const { near, far } = falloffOf(density) ?? {};
  return {
    density: densityModeNames.indexOf(ruleOf(density)),
    factor: factorOf(density),
    near,
    far,
    ...densityModes[density.mode].uniforms?.(density),
  };
}
