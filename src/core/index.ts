export { tessellateOnCpu } from './cpu/tessellate-on-cpu.ts';
export { tessellate } from './tessellate.ts';
export { Tessellator } from './tessellator.ts';
export type * from './types.ts';
