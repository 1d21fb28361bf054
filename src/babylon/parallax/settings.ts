import { checkChoice, checkNumber, checkObject, refuse } from '../../core/checks.ts';
import { layersSpec, parallaxMethods } from '../../core/settings/parallax.ts';
import { isTileSet } from '../../core/settings/maps.ts';
import { resolveDisplacement, type ResolvedDisplacement } from '../../core/settings/resolve.ts';
import type { Displacement } from '../../core/types.ts';
import { isFollowed } from '../textures/is-followed.ts';

export { layersSpec, parallaxMethods };

export interface ParallaxSettings {
  method: (typeof parallaxMethods)[number];
  /** The steps from the greatest height to the least, 1 to 100. `simple` takes none. */
  layers?: number;
  /** The relief to imitate. Its `normals` has no effect. */
  displacement: Displacement;
}

export type ResolvedParallax = Required<Omit<ParallaxSettings, 'displacement'>> &
  Omit<ResolvedDisplacement, 'layers'>;

/** The first setting of a displacement that parallax cannot imitate, if there is one. */
export function beyondParallax({
  mapping = 'uv',
  vectors = 'none',
  mask,
  flatBelow,
  layers,
  map,
}: Partial<Displacement>): string | undefined {
  const used = {
    texture: isFollowed(map, 'displacement.map'),
    mapping: mapping !== 'uv',
    vectors: vectors !== 'none',
    mask: mask !== undefined,
    layers: Boolean(layers && layers.length > 0),
    map: isTileSet(map),
    flatBelow: flatBelow !== undefined,
  };
  return Object.entries(used).find(([, isUsed]) => isUsed)?.[0];
}

export function resolveParallax(settings: ParallaxSettings): ResolvedParallax {
  checkObject('settings', settings, '{ method, displacement }, or undefined to turn parallax off');
  checkObject('displacement', settings.displacement, '{ map, scale }');
  const beyond = beyondParallax(settings.displacement);
  if (beyond === 'texture')
    refuse(
      'displacement.map',
      'is a texture, which parallax cannot use',
      'Pass { width, height, data }, or tessellate',
    );
  if (beyond)
    refuse(`displacement.${beyond}`, 'is more than parallax can imitate', 'Leave it out, or tessellate');
  return {
    ...resolveDisplacement(settings.displacement),
    method: checkChoice('method', settings.method, [...parallaxMethods]),
    layers: Math.round(checkNumber('layers', settings.layers ?? layersSpec.default, layersSpec)),
  };
}
