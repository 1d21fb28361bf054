import { checkChoice, checkNumber, checkObject } from '../../core/checks.ts';
import { heightRange } from '../../core/height-range.ts';
import { choiceSpecs, numberSpecs, type NumberSpec } from '../../core/setting-specs.ts';
import type { Displacement } from '../../core/types.ts';

/** In the order of the shader's constants. */
export const parallaxMethods = ['simple', 'steep', 'occlusion'] as const;

export interface ParallaxSettings {
  method: (typeof parallaxMethods)[number];
  /** The steps from the greatest height to the least, 1 to 100. `simple` takes none. */
  layers?: number;
  /** The relief to imitate. Its `normals` has no effect. */
  displacement: Displacement;
}

export const layersSpec: NumberSpec = {
  label: 'Layers',
  help: 'How many steps each pixel’s ray takes from the greatest height to the least. Too few show as slices.',
  default: 32,
  min: 1,
  max: 100,
  slider: { min: 1, max: 100, step: 1 },
};

export type ResolvedParallax = Required<
  Omit<ParallaxSettings, 'displacement'> & Omit<Displacement, 'normals'>
>;

export function resolveParallax(settings: ParallaxSettings): ResolvedParallax {
  checkObject('settings', settings, '{ method, displacement }, or undefined to turn parallax off');
  checkObject('displacement', settings.displacement, '{ map, scale }');
  const { map, scale, midLevel, wrap } = settings.displacement;
  heightRange(map);
  return {
    method: checkChoice('method', settings.method, [...parallaxMethods]),
    layers: Math.round(checkNumber('layers', settings.layers ?? layersSpec.default, layersSpec)),
    map,
    scale: checkNumber('displacement.scale', scale, numberSpecs.scale),
    midLevel: checkNumber(
      'displacement.midLevel',
      midLevel ?? numberSpecs.midLevel.default,
      numberSpecs.midLevel,
    ),
    wrap: checkChoice('displacement.wrap', wrap ?? choiceSpecs.wrap.default, ['repeat', 'clamp']),
  };
}
