/** The shapes, maps and actors that the examples are made of. Scripts find them in `kit`. */
export { Flight } from './flight.ts';
export { colorByHeight } from './height-colors.ts';
export { cobblestoneMaps } from './maps/cobblestone-maps.ts';
export { inlayMaps, TILE_SIDE, tileCorners } from './maps/inlay-maps.ts';
export { solidNoise, tilingNoise } from './maps/noise.ts';
export { paintMaps } from './maps/paint.ts';
export { rockMaps } from './maps/rock-maps.ts';
export { scaleMaps } from './maps/scale-maps.ts';
export { snowMaps } from './maps/snow-maps.ts';
export { terrainMaps } from './maps/terrain-maps.ts';
export { createBall } from './shapes/ball.ts';
export { ATLAS_WIDTH } from './shapes/cube-atlas.ts';
export { createGround } from './shapes/ground.ts';
export { createKnot } from './shapes/knot.ts';
export { Ball } from './snow/ball.ts';
export { Steering } from './snow/steering.ts';
export { Walker } from './snow/walker.ts';
export { looks } from '../../scene/stage/looks.ts';
