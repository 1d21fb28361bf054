export type * from '../core/types.ts';
export type { DebugView } from './debug-views.ts';
export { setParallax, type ParallaxSettings } from './parallax/set-parallax.ts';
export { TessellatedMesh } from './tessellated-mesh.ts';
export { Trail, type Mover, type TrailOptions } from './trail/trail.ts';
