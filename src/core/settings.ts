import { checkChoice, checkFiniteArray, checkNumber, checkObject, refuse } from './checks.ts';
import { heightRange } from './height-range.ts';
import { choiceSpecs, numberSpecs } from './setting-specs.ts';
import type { Density, Displacement, Settings, Smoothing } from './types.ts';

/** Valid settings, with defaults filled in. They share nothing but arrays and maps with the caller's. */
export interface ResolvedSettings extends Required<Omit<Settings, 'smoothing' | 'displacement'>> {
  smoothing?: Smoothing;
  displacement?: Required<Displacement>;
}

export const densityModes: Density['mode'][] = ['none', 'fixed', 'distance', 'edge', 'local', 'perPatch'];

export const cullModes = Object.keys(choiceSpecs.cull.options);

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

function checkInterval<Name extends NumberName>(density: Record<Name, number>, low: Name, high: Name): void {
  if (number('density.', low, density[low]) >= number('density.', high, density[high])) {
    refuse(`density.${high}`, `is ${density[high]}`, `Make it greater than ${low} (${density[low]})`);
  }
}

function resolveDensity(density: Density, patchCount: number): Density {
  checkObject('density', density, "a mode, such as { mode: 'fixed', factor: 8 }");
  checkChoice('density.mode', density.mode, densityModes);
  switch (density.mode) {
    case 'fixed':
      number('density.', 'factor', density.factor);
      return { ...density, inside: number('density.', 'inside', density.inside ?? density.factor) };
    case 'distance':
      number('density.', 'factor', density.factor);
      checkInterval(density, 'minDistance', 'maxDistance');
      break;
    case 'edge':
      number('density.', 'pixels', density.pixels);
      break;
    case 'local':
      number('density.', 'factor', density.factor);
      checkFiniteArray('density.center', density.center, 3);
      checkInterval(density, 'innerRadius', 'outerRadius');
      return { ...density, center: [...density.center] };
    case 'perPatch':
      if (density.factors?.length !== 4 * patchCount) {
        const found = `has ${density.factors?.length ?? 0} numbers`;
        refuse('density.factors', found, `Pass four for each patch, ${4 * patchCount} in all`);
      }
  }
  return { ...density };
}

function resolveDisplacement(displacement: Displacement): Required<Displacement> {
  heightRange(displacement.map);
  return {
    map: displacement.map,
    scale: number('displacement.', 'scale', displacement.scale),
    midLevel: number('displacement.', 'midLevel', displacement.midLevel ?? numberSpecs.midLevel.default),
    wrap: choice('displacement.', 'wrap', displacement.wrap),
    normals: choice('displacement.', 'normals', displacement.normals),
  };
}

export function resolveSettings(settings: Settings, patchCount: number): ResolvedSettings {
  checkObject('settings', settings, "at least { density: { mode: 'fixed', factor: 8 } }");
  const { smoothing, displacement } = settings;
  const density = resolveDensity(settings.density, patchCount);
  const partitioning = choice(
    '',
    'partitioning',
    settings.partitioning ?? (density.mode === 'fixed' ? 'integer' : undefined),
  );
  const maxTriangles = Math.floor(
    number('', 'maxTriangles', settings.maxTriangles ?? numberSpecs.maxTriangles.default),
  );
  if (maxTriangles < patchCount) {
    refuse(
      'maxTriangles',
      `is ${maxTriangles}, but the mesh already has ${patchCount} triangles`,
      'Raise the budget or use a coarser mesh',
    );
  }
  return {
    density,
    // Fractional even would cut even a factor of 1.
    partitioning: density.mode === 'none' ? 'integer' : partitioning,
    smoothing: smoothing && {
      method: choice('smoothing.', 'method', smoothing.method),
      strength: number('smoothing.', 'strength', smoothing.strength),
    },
    displacement: displacement && resolveDisplacement(displacement),
    cull: choice('', 'cull', settings.cull),
    maxFactor: number('', 'maxFactor', settings.maxFactor ?? numberSpecs.maxFactor.default),
    maxTriangles,
  };
}

export function needsCamera({ density, cull = 'none' }: Pick<Settings, 'density' | 'cull'>): boolean {
  return density.mode === 'distance' || density.mode === 'edge' || cull !== 'none';
}

/** The most that any point can move from the input surface, in object units. */
export function surfacePadding({ smoothing, displacement }: ResolvedSettings, maxBend: number): number {
  // The weights of a patch's six bends sum to at most 2/3 under Phong, and to less under PN.
  const bent = ((smoothing?.strength ?? 0) * maxBend * 2) / 3;
  if (!displacement) return bent;
  const { min, max } = heightRange(displacement.map);
  const { midLevel, scale } = displacement;
  return bent + Math.max(Math.abs(min - midLevel), Math.abs(max - midLevel)) * Math.abs(scale);
}
