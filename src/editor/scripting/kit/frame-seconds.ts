import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';

/** The time since the last frame. A long one slows movements down, rather than making them leap. */
export const frameSeconds = (engine: AbstractEngine): number => Math.min(engine.getDeltaTime() / 1000, 0.3);
