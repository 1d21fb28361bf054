export type * from '../core/types.ts';
export type { DebugView } from './debug-views.ts';
export { setParallax, type ParallaxSettings } from './parallax/set-parallax.ts';
export { TessellatedMesh } from './tessellated-mesh.ts';
export { Trail, type Mover, type TrailOptions } from './trail/trail.ts';
export { compileHooks } from './hooks.ts';
export { HookError, type HookProblem } from '../core/hooks/hook-error.ts';
export type { HookProgram } from '../core/hooks/hook-program.ts';
export type { HookParameter } from '../core/hooks/source.ts';
