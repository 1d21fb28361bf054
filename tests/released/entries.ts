// What outside programs import: the package's entries, and the module `playground` of the editor's scripts.
export * as babylon from '../../src/babylon/index.ts';
export * as core from '../../src/core/index.ts';
export * as inspector from '../../src/inspector/index.ts';
export type { Playground as playground } from '../../src/editor/scripting/playground.ts';
