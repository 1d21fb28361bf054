export { tessellateOnCpu } from './cpu/tessellate-on-cpu.ts';
export { HookError, type HookProblem } from './gpu/hooks/hook-error.ts';
export { compileHooks } from './gpu/hooks/hook-program.ts';
export { tessellate } from './gpu/tessellate.ts';
export { Tessellator } from './gpu/tessellator.ts';
export { HeightField } from './heightfield/height-field.ts';
export type * from './types.ts';
