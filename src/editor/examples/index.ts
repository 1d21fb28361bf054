import type { Example } from './example.ts';

export type * from './example.ts';
export { createNormalTexture } from './material.ts';
export { applyFraming, frameModel } from './stage/framing.ts';
export { Stage } from './stage/stage.ts';

/** The first is the default. */
export const examples: Example[] = [];
