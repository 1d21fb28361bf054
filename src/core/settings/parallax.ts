import type { NumberSpec } from './specs.ts';

/** In the order of the shader's constants. */
export const parallaxMethods = ['simple', 'steep', 'occlusion'] as const;

export type ParallaxMethod = (typeof parallaxMethods)[number];

export const layersSpec: NumberSpec = {
  label: 'Layers',
  help: 'How many steps each pixel’s ray takes from the greatest height to the least. Too few show as slices.',
  default: 32,
  min: 1,
  max: 100,
  slider: { min: 1, max: 100, step: 1 },
};
