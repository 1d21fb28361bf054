import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { checkMapFits } from '../../core/gpu/height-texture.ts';
import { shared, type Lease } from '../../core/gpu/shared.ts';
import { changesSince, copyRegion, revisionOf } from '../../core/heightfield/changes.ts';
import type { HeightMap } from '../../core/types.ts';
import { deviceOf } from '../compat/engine.ts';

export type HeightLease = Lease<{ texture: RawTexture; uploadChanges(): void }>;

const leasers = new WeakMap<AbstractEngine, (device: GPUDevice, map: HeightMap) => HeightLease>();

function upload(engine: AbstractEngine, { data, width, height }: HeightMap): RawTexture {
  const floats = data instanceof Float32Array ? data : Float32Array.from(data);
  const { TEXTURE_NEAREST_SAMPLINGMODE: nearest, TEXTURETYPE_FLOAT: float } = Constants;
  return RawTexture.CreateRTexture(floats, width, height, engine, false, false, nearest, float);
}

/** An r32float texture, which all meshes with this map share. */
export function leaseHeights(engine: AbstractEngine, map: HeightMap): HeightLease {
  const device = deviceOf(engine);
  checkMapFits(device, map);
  const lease =
    leasers.get(engine) ??
    shared((_, key: HeightMap) => {
      const texture = upload(engine, key);
      let seen = revisionOf(key);
      const uploadChanges = (): void => {
        for (const region of changesSince(key, seen)) {
          const { x, y, width, height } = region;
          (engine as WebGPUEngine).updateTextureData(
            texture.getInternalTexture()!,
            copyRegion(key, region),
            x,
            y,
            width,
            height,
          );
        }
        seen = revisionOf(key);
      };
      return { texture, uploadChanges, destroy: () => texture.dispose() };
    });
  leasers.set(engine, lease);
  return lease(device, map);
}
