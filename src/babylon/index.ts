export type * from '../core/types.ts';
export type { DebugView } from './debug-views.ts';
export { TessellatedMesh } from './tessellated-mesh.ts';
