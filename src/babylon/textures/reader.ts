import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { HeightMap } from '../../core/types.ts';
import type { GpuScheduler } from '../../runtime/gpu/gpu-scheduler.ts';

export type AnyTexture = BaseTexture | GPUTexture;

export interface Host {
  readonly scene: Scene;
  /** Absent while a lost device is being replaced. */
  readonly scheduler?: object;
  readonly gpu?: GpuScheduler;
}

export type ReaderClass = new (host: Host, channels: number, name: string) => Reader;

/** Keeps a map equal to a texture. */
export interface Reader {
  /** It takes the texture's place in the settings. Absent until there is something to read. */
  readonly map?: HeightMap;
  /** Changes when settings with this texture must be resolved again. */
  readonly version: number;
  /** Whether it has no work left. */
  readonly isSettled: boolean;
  /** Takes the texture's present contents. Says whether `map` has changed at once. */
  read(texture: AnyTexture): boolean;
  /** Called in every frame, to start what readbacks are due. The CPU has no use for what only hooks read. */
  poll(isNeededOnCpu: boolean, isLive: boolean): void;
  /** Frees what it has on the GPU, and gives the last values that the CPU saw. */
  dispose(): HeightMap | undefined;
}
