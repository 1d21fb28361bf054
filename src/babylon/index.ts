export type * from '../core/types.ts';
export type { DebugView } from './debug/views.ts';
export { setParallax, type ParallaxSettings } from './parallax/set-parallax.ts';
export type { SourceOptions } from './mesh/source-data.ts';
export { TessellatedMesh } from './mesh/tessellated-mesh.ts';
export { Trail, type Mover, type TrailOptions } from './trail/trail.ts';
export { compileHooks } from './hooks.ts';
export { HookError, type HookProblem } from '../core/gpu/hooks/source.ts';
export { TriangleBudget } from '../runtime/triangle-budget.ts';
