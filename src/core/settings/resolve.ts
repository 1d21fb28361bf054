import {
  checkChoice,
  checkFiniteArray,
  checkKeys,
  checkNumber,
  checkObject,
  refuse,
  warnOfUnknownKeys,
} from '../checks.ts';
import { HeightField } from '../heightfield/height-field.ts';
import { heightRange } from '../heightfield/range.ts';
import type { Wraps } from '../heightfield/wrap.ts';
import type { PatchCounts, UvBounds } from '../mesh/validate.ts';
import { subdivides } from '../subdivision/scheme.ts';
import type {
  Density,
  Displacement,
  HeightMap,
  HookProgram,
  Isolines,
  Settings,
  Smoothing,
  Stamp,
} from '../types.ts';
import { densityModes, insideFactors, resolveDensity, ruleOf } from './density-modes.ts';
import { resolveGroups, type ResolvedGroup } from './groups.ts';
import { resolveLayers, type Blending } from './layers.ts';
import { isTileSet, withMaps } from './maps.ts';
import { resolveWrap } from './resolve-wrap.ts';
import { choiceSpecs, MAX_FACTOR, numberSpecs } from './specs.ts';

type ResolvedMap = Required<Omit<Displacement, 'map' | 'mask' | 'flatBelow' | 'wrap' | 'layers'>> &
  Pick<Displacement, 'mask' | 'flatBelow'> & { map: HeightMap; wrap: Wraps };
export type ResolvedLayer = ResolvedMap & Blending;
/** Where there are `layers`, they alone give the height: the first is its own map, or its tiles are. */
export type ResolvedDisplacement = ResolvedMap & { layers?: ResolvedLayer[] };

/** Valid settings, with defaults filled in. They share nothing but arrays and maps with the caller's. */
export interface ResolvedSettings extends Required<
  Omit<Settings, 'smoothing' | 'displacement' | 'groups' | 'hooks' | 'stamp' | 'poke' | 'isolines'>
> {
  smoothing?: Required<Smoothing>;
  displacement?: ResolvedDisplacement;
  /** Present where groups differ. Each then has its own displacement, or none. */
  groups?: ResolvedGroup<ResolvedDisplacement>[];
  /** With every parameter, in the program's order. */
  hooks?: { program: HookProgram; parameters: Record<string, number>; textures: Record<string, HeightMap> };
  stamp?: Required<Stamp>;
  poke?: Settings['poke'];
  isolines?: Required<Isolines>;
}

export const isTexture = (map: object): map is GPUTexture => 'createView' in map;

/** How many triangles of the output each one of the pattern becomes. */
export const pokeFactor = ({ poke }: Pick<Settings, 'poke'>): number => (poke ? 3 : 1);

/** The indices that each triangle or line segment of the pattern takes. */
export const indexStride = (settings: Pick<Settings, 'poke' | 'isolines'>): number =>
  settings.isolines ? 2 : 3 * pokeFactor(settings);

export const cullModes = Object.keys(choiceSpecs.cull.options);
export const vectorModes = Object.keys(choiceSpecs.vectors.options);

type NumberName = keyof typeof numberSpecs;
type ChoiceName = keyof typeof choiceSpecs;
type Choice<Name extends ChoiceName> = (typeof choiceSpecs)[Name]['default'];

const number = (path: string, name: NumberName, value: unknown): number =>
  checkNumber(path + name, value, numberSpecs[name]);

const choice = <Name extends ChoiceName>(path: string, name: Name, value: unknown): Choice<Name> =>
  checkChoice(
    path + name,
    value ?? choiceSpecs[name].default,
    Object.keys(choiceSpecs[name].options),
  ) as Choice<Name>;

const flag = (field: string, value: unknown): boolean => checkChoice(field, value ?? false, [true, false]);

function pair(name: 'tiling' | 'offset', value?: [number, number]): [number, number] {
  const given = value ?? [numberSpecs[name].default, numberSpecs[name].default];
  checkFiniteArray(`displacement.${name}`, given, 2);
  return [...given];
}

function resolveMap(displacement: Displacement, uvs?: UvBounds): ResolvedMap {
  const { map, mask, flatBelow } = displacement as ResolvedMap;
  const mapping = choice('displacement.', 'mapping', displacement.mapping);
  const vectors = choice('displacement.', 'vectors', displacement.vectors);
  if (vectors !== 'none' && mapping !== 'uv') {
    refuse('displacement.vectors', `is "${vectors}", which needs UVs`, "Use mapping: 'uv'");
  }
  heightRange(map, 'displacement.map', vectors === 'none' ? 1 : 4);
  if (isTileSet(mask)) refuse('displacement.mask', 'is a set of tiles', 'Pass one map');
  if ((mask as unknown) === '')
    refuse('displacement.mask', 'is an empty string', 'Pass a map, or leave it out');
  if (mask) heightRange(mask, 'displacement.mask');
  if (flatBelow !== undefined) checkNumber('displacement.flatBelow', flatBelow, numberSpecs.scale);
  const resolved = {
    map,
    scale: number('displacement.', 'scale', displacement.scale),
    midLevel: number('displacement.', 'midLevel', displacement.midLevel ?? numberSpecs.midLevel.default),
    normals: choice('displacement.', 'normals', displacement.normals),
    prefilter: flag('displacement.prefilter', displacement.prefilter),
    tiling: pair('tiling', displacement.tiling),
    rotation: number('displacement.', 'rotation', displacement.rotation ?? numberSpecs.rotation.default),
    offset: pair('offset', displacement.offset),
    mapping,
    units: choice('displacement.', 'units', displacement.units),
    vectors,
    mask,
    flatBelow,
  };
  checkKeys('displacement.', displacement, [...Object.keys(resolved), 'wrap', 'layers']);
  return { ...resolved, wrap: resolveWrap(displacement.wrap, resolved, uvs) };
}

export const resolveDisplacement = (
  displacement: Displacement,
  uvs?: UvBounds,
  hasColors?: boolean,
): ResolvedDisplacement => resolveLayers(displacement, (one) => resolveMap(one, uvs), hasColors);

function resolveHooks({
  program,
  parameters = {},
  textures = {},
}: NonNullable<Settings['hooks']>): ResolvedSettings['hooks'] {
  if (!program?.kernels)
    refuse('hooks.program', 'is not compiled', 'Pass the result of await compileHooks()');
  checkKeys(
    'hooks.parameters.',
    parameters,
    program.parameters.map(({ name }) => name),
  );
  const values = program.parameters.map(({ name, default: value }) => [
    name,
    checkNumber(
      `hooks.parameters.${name}`,
      Object.hasOwn(parameters, name) ? parameters[name] : value,
      numberSpecs.scale,
    ),
  ]);
  checkKeys('hooks.textures.', textures, program.textures);
  for (const name of program.textures) {
    const map = textures[name] as HeightMap;
    heightRange(map, `hooks.textures.${name}`, map?.data?.length === map?.width * map?.height ? 1 : 4);
  }
  return {
    program,
    parameters: Object.fromEntries(values),
    textures: Object.fromEntries(program.textures.map((name) => [name, textures[name] as HeightMap])),
  };
}

/** How far a hook may move a point, in object units. */
export const hookReach = ({ hooks }: ResolvedSettings): number =>
  hooks?.program.displaces ? Math.abs(hooks.parameters.maxDisplacement) : 0;

export function resolveSmoothing(smoothing: Smoothing): Required<Smoothing> {
  const method = choice('smoothing.', 'method', smoothing.method);
  const {
    strength = 1,
    boundary,
    creaseAngle = numberSpecs.creaseAngle.default,
  } = subdivides(smoothing) ? smoothing : {};
  const resolved =
    method === 'catmull-clark'
      ? {
          method,
          strength: number('smoothing.', 'strength', strength),
          boundary: choice('smoothing.', 'boundary', boundary),
          creaseAngle: number('smoothing.', 'creaseAngle', creaseAngle),
        }
      : { method, strength: number('smoothing.', 'strength', smoothing.strength) };
  warnOfUnknownKeys('smoothing.', smoothing, Object.keys(resolved));
  return resolved;
}

function resolveStamp({ map, min, max, height, normals }: Stamp): Required<Stamp> {
  checkObject('stamp.map', map, '{ width, height, data } or a GPUTexture');
  if (!isTexture(map)) heightRange(map, 'stamp.map', 4);
  checkFiniteArray('stamp.min', min, 2);
  checkFiniteArray('stamp.max', max, 2);
  if (max[0] <= min[0] || max[1] <= min[1])
    refuse('stamp.max', `is ${max}`, `Make it greater than min (${min})`);
  return {
    map,
    min: [...min],
    max: [...max],
    height: checkNumber('stamp.height', height, numberSpecs.scale),
    normals: choice('stamp.', 'normals', normals),
  };
}

function resolveIsolines(isolines: Isolines): Required<Isolines> {
  const { detail, length = 0, lean = [0, 0, 0], variation = numberSpecs.variation.default } = isolines;
  checkKeys('isolines.', isolines, ['detail', 'length', 'lean', 'variation']);
  checkFiniteArray('isolines.lean', lean, 3);
  return {
    detail: number('isolines.', 'detail', detail),
    length: checkNumber('isolines.length', length, numberSpecs.strandLength),
    lean: [...lean],
    variation: number('isolines.', 'variation', variation),
  };
}

/** A density in units is a promise about the result, which the hardware's limit would break. */
export const defaultMaxFactor = ({ mode }: Density): number =>
  densityModes[mode].inUnits ? 2 ** 14 : numberSpecs.maxFactor.default;

export function checkBudget(
  { maxTriangles, poke }: Pick<ResolvedSettings, 'maxTriangles' | 'poke'>,
  patchCount: number,
): void {
  if (maxTriangles >= patchCount * pokeFactor({ poke })) return;
  refuse(
    'maxTriangles',
    `is ${maxTriangles}, but the mesh already has ${patchCount} triangles${poke ? ', and poking triples them' : ''}`,
    'Raise the budget or use a coarser mesh',
  );
}

export function resolveSettings(settings: Settings, counts: PatchCounts): ResolvedSettings {
  checkObject('settings', settings, "at least { density: { mode: 'fixed', factor: 8 } }");
  // `null`, and the `false` of `wanted && { … }`, leave a part out too.
  const part = <Name extends keyof Settings>(name: Name): Settings[Name] | undefined =>
    settings[name] || undefined;
  const [smoothing, hooks] = [part('smoothing'), part('hooks')];
  const [stamp, poke, isolines] = [part('stamp'), part('poke'), part('isolines')];
  warnOfUnknownKeys('hooks.', hooks, ['program', 'parameters', 'textures']);
  warnOfUnknownKeys('stamp.', stamp, ['map', 'min', 'max', 'height', 'normals']);
  warnOfUnknownKeys('poke.', poke, ['length']);
  const density = resolveDensity(settings.density, counts);
  if (poke && isolines) refuse('poke', 'needs triangles, and isolines make lines', 'Leave one of them out');
  const partitioning = choice(
    '',
    'partitioning',
    settings.partitioning ?? densityModes[density.mode].partitioning,
  );
  const maxTriangles = Math.floor(
    number('', 'maxTriangles', settings.maxTriangles ?? numberSpecs.maxTriangles.default),
  );
  checkBudget({ maxTriangles, poke }, counts.patchCount);
  // A hook can displace by any point of the map.
  const uvs =
    hooks?.program?.displaces && hooks.program.source.includes('heightAt') ? undefined : counts.uvBounds;
  const resolved = {
    density,
    restDensity: flag('restDensity', settings.restDensity),
    // Fractional even would cut even a factor of 1.
    partitioning: density.mode === 'none' ? 'integer' : partitioning,
    smoothing: smoothing && resolveSmoothing(smoothing),
    ...resolveGroups(
      settings,
      (given) => resolveDisplacement(given, uvs, counts.hasColors),
      counts.groupCount,
    ),
    hooks: hooks && resolveHooks(hooks),
    stamp: stamp && resolveStamp(stamp),
    poke: poke && { length: number('poke.', 'length', poke.length) },
    isolines: isolines && resolveIsolines(isolines),
    cull: choice('', 'cull', settings.cull),
    coarsenBack: flag('coarsenBack', settings.coarsenBack),
    maxFactor: number('', 'maxFactor', settings.maxFactor ?? defaultMaxFactor(density)),
    maxTriangles,
  };
  checkKeys('', settings, Object.keys(resolved));
  return resolved;
}

/** Caches are keyed by map object. One-off calls copy the plain ones, and so see values that were changed in place. */
export function withFreshMaps(settings: Settings): Settings {
  return withMaps(settings, (map: HeightMap) => {
    const { width, height, data } = map;
    return data && !(map instanceof HeightField) ? { width, height, data } : map;
  });
}

export const keepsTracks = ({ density, stamp }: ResolvedSettings): boolean =>
  Boolean(stamp && density.mode === 'local' && density.keepTracks);

/** Whether patches may be split. Where no factor can pass 64, the hardware's pattern stays. */
export function splits({ density, maxFactor, isolines, hooks }: ResolvedSettings): boolean {
  if (maxFactor <= MAX_FACTOR || isolines) return false;
  if (density.mode === 'fixed' && !hooks)
    return Math.max(density.factor, ...insideFactors(density)) > MAX_FACTOR;
  return density.mode !== 'none' || hooks !== undefined;
}

/** Whether factors come from the measure of pieces, which knows where the displaced surface lies. */
export const inPieces = (settings: ResolvedSettings): boolean =>
  splits(settings) || ruleOf(settings.density) === 'adaptive';

/** Whether the displacement is more than a height along the normal, at the mesh's UVs. */
export function hasGeneralDisplacement({ displacement, hooks }: ResolvedSettings): boolean {
  if (hooks?.program.displaces) return true;
  const { mapping = 'uv', units = 'object', vectors = 'none', mask, flatBelow } = displacement ?? {};
  return mapping !== 'uv' || units !== 'object' || vectors !== 'none' || (mask ?? flatBelow) !== undefined;
}

export function needsCamera({ density, cull = 'none', hooks }: Settings): boolean {
  return (
    densityModes[density.mode].focus === 'camera' ||
    cull !== 'none' ||
    Boolean(hooks && hooks.program.usesCamera)
  );
}

/** The displacement that is in world units, if any is. */
export const inWorldUnits = ({ displacement, groups }: Settings): Displacement | undefined =>
  displacement?.units === 'world'
    ? displacement
    : groups?.find((group) => group?.displacement?.units === 'world')?.displacement;

export function needsWorld(settings: Settings): boolean {
  const { density, stamp, hooks } = settings;
  const mode = densityModes[density.mode];
  return (
    needsCamera(settings) ||
    Boolean(mode.focus || mode.needsWorld || inWorldUnits(settings) || stamp || hooks)
  );
}

/** To find where a stamp has left tracks, it is summarised in a grid of this many cells a side. */
export const TRACK_CELLS = 64;

export function resolveForCpu(settings: Settings, counts: PatchCounts): ResolvedSettings {
  const resolved = resolveSettings(settings, counts);
  if (resolved.hooks) refuse('hooks', 'are WGSL, which only a GPU runs', 'Leave them out, or use WebGPU');
  if (resolved.stamp && isTexture(resolved.stamp.map))
    refuse('stamp.map', 'is a GPUTexture', 'On the CPU, pass { width, height, data }');
  return resolved;
}
