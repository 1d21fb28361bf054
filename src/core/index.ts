export { tessellateOnCpu } from './cpu/tessellate-on-cpu.ts';
export { HookError, type HookProblem } from './hooks/hook-error.ts';
export { compileHooks, type HookProgram } from './hooks/hook-program.ts';
export type { HookParameter } from './hooks/source.ts';
export { tessellate } from './tessellate.ts';
export { Tessellator } from './tessellator.ts';
export type * from './types.ts';
