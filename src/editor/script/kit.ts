/** The shapes, maps and actors that the examples are made of. Scripts find them in `kit`. */
export { Flight } from '../examples/flight.ts';
export { colorByHeight } from '../examples/height-colors.ts';
export { cobblestoneMaps } from '../examples/maps/cobblestone-maps.ts';
export { inlayMaps, TILE_SIDE, tileCorners } from '../examples/maps/inlay-maps.ts';
export { solidNoise, tilingNoise } from '../examples/maps/noise.ts';
export { paintMaps } from '../examples/maps/paint.ts';
export { rockMaps } from '../examples/maps/rock-maps.ts';
export { scaleMaps } from '../examples/maps/scale-maps.ts';
export { snowMaps } from '../examples/maps/snow-maps.ts';
export { terrainMaps } from '../examples/maps/terrain-maps.ts';
export { createBall } from '../examples/shapes/ball.ts';
export { ATLAS_WIDTH } from '../examples/shapes/cube-atlas.ts';
export { createGround } from '../examples/shapes/ground.ts';
export { createKnot } from '../examples/shapes/knot.ts';
export { Ball } from '../examples/snow/ball.ts';
export { Steering } from '../examples/snow/steering.ts';
export { Walker } from '../examples/snow/walker.ts';
export { looks } from '../examples/stage/looks.ts';
