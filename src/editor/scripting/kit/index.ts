/** The shapes, maps and actors that scripts find in `kit`. The examples carry the same functions in their own text. */
import { EVENING, MOUNTAINS, SEA, SPACE, WINTER } from '../../scene/stage/looks.ts';
import type { Look } from '../../state/example.ts';
import { cobblestoneMaps as cobblestones } from './maps/cobblestone-maps.ts';
import { inlayMaps as inlay } from './maps/inlay-maps.ts';
import type { SurfaceMaps } from './maps/paint.ts';
import { rockMaps as rock } from './maps/rock-maps.ts';
import { scaleMaps as scales } from './maps/scale-maps.ts';
import { snowMaps as snow } from './maps/snow-maps.ts';
import { terrainMaps as terrain } from './maps/terrain-maps.ts';

export { Flight } from './flight.ts';
export { colorByHeight } from './height-colors.ts';
export { TILE_SIDE, tileCorners } from './maps/inlay-maps.ts';
export { solidNoise, tilingNoise } from './maps/noise.ts';
export { paintMaps } from './maps/paint.ts';
export { createBall } from './shapes/ball.ts';
export { ATLAS_WIDTH } from './shapes/cube-atlas.ts';
export { createGround } from './shapes/ground.ts';
export { createKnot } from './shapes/knot.ts';
export { Ball } from './snow/ball.ts';
export { Steering } from './snow/steering.ts';
export { Walker } from './snow/walker.ts';

/** Makes maps of about `size` texels a side. */
type MapMaker = (size: number) => Promise<SurfaceMaps>;

/** Makes a generator run once for each size. */
function cached(generate: MapMaker): MapMaker {
  const bySize = new Map<number, Promise<SurfaceMaps>>();
  return (size) => {
    const maps = bySize.get(size) ?? generate(size);
    bySize.set(size, maps);
    return maps;
  };
}

export const cobblestoneMaps: MapMaker = cached(cobblestones);
export const inlayMaps: MapMaker = cached(inlay);
export const rockMaps: MapMaker = cached(rock);
export const scaleMaps: MapMaker = cached(scales);
export const snowMaps: MapMaker = cached(snow);
export const terrainMaps: MapMaker = cached(terrain);

/** Light, sky and haze for `setStage`. Each suits a scene of about its `shadowBox`'s size. */
export const looks: Record<'evening' | 'mountains' | 'winter' | 'sea' | 'space', Look> = {
  evening: EVENING,
  mountains: MOUNTAINS,
  winter: WINTER,
  sea: SEA,
  space: SPACE,
};
