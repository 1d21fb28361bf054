/**
 * The Inspector selects with Babylon's `GPUPicker`, which in 9.37 turns its rows over on WebGPU, although render
 * targets there are laid out as on WebGL. So a click selects what lies at the mirrored height.
 */
import { GPUPicker } from '@babylonjs/core/Collisions/gpuPicker.js';
import type { Engine } from '@babylonjs/core/Engines/engine.js';
import type { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';

interface PickerMembers {
  _engine: Engine;
  _pickingTexture: RenderTargetTexture;
  _readbuffer: Uint8Array;
}

/** Fires with each pick, which needs frames until it settles. */
export const onPick = new Observable<Promise<unknown>>();

const { pickAsync } = GPUPicker.prototype;

const unturned = {
  _enableScissor(this: PickerMembers, x: number, y: number, width = 1, height = 1): void {
    this._engine.enableScissor(x, y, width, height);
  },
  async _readTexturePixelsAsync(this: PickerMembers, x: number, y: number): Promise<boolean> {
    const texture = this._pickingTexture.getInternalTexture()!;
    await this._engine._readTexturePixels(texture, 1, 1, -1, 0, this._readbuffer, true, true, x, y);
    return true;
  },
};

function mendedPick(this: GPUPicker, ...input: Parameters<typeof pickAsync>): ReturnType<typeof pickAsync> {
  // The Inspector picks single pixels without depth. Other uses are left as they are.
  if (this.pickingInProgress || this.enableDepthPicking) return pickAsync.apply(this, input);
  const pick = pickAsync
    .apply(Object.assign(this, unturned), input)
    .finally(() => Object.keys(unturned).forEach((key) => Reflect.deleteProperty(this, key)));
  onPick.notifyObservers(pick);
  return pick;
}

/** It holds until it is disposed. */
export function mendPicking(): { dispose(): void } {
  GPUPicker.prototype.pickAsync = mendedPick;
  return { dispose: () => void (GPUPicker.prototype.pickAsync = pickAsync) };
}
