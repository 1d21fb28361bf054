/** With indirect-mesh.ts, all that leans on Babylon's underscore members. Check both when Babylon is upgraded. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { WebGPUHardwareTexture } from '@babylonjs/core/Engines/WebGPU/webgpuHardwareTexture.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { _ImportHelper } from '@babylonjs/core/import.helper.js';
import type { EffectLayer } from '@babylonjs/core/Layers/effectLayer.js';
import { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';

export function deviceOf(engine: AbstractEngine): GPUDevice {
  if (!engine.isWebGPU)
    throw new Error('Trails, parallax and shader hooks need WebGPU. Create the scene with a WebGPUEngine.');
  return (engine as WebGPUEngine)._device;
}

/** Whether the application has imported Babylon's picking. */
export const hasPicking = (): boolean => _ImportHelper._IsPickingAvailable;

/** For a material to sample. Disposing it destroys the texture. */
export function wrapTexture(scene: Scene, texture: GPUTexture): BaseTexture {
  const internal = (scene.getEngine() as WebGPUEngine).wrapWebGPUTexture(texture);
  (internal._hardwareTexture as WebGPUHardwareTexture).createView();
  internal.samplingMode = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
  const wrap = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  return Object.assign(new BaseTexture(scene, internal), { name: texture.label, wrapU: wrap, wrapV: wrap });
}

/** The matrices of a mesh's thin instances, end to end and without a copy. */
export function thinInstanceMatrices(mesh: Mesh): Float32Array | undefined {
  const { matrixData, instancesCount } = mesh._thinInstanceDataStorage;
  return instancesCount > 0 ? matrixData?.subarray(0, 16 * instancesCount) : undefined;
}

interface LayerMembers {
  _includedOnlyMeshes?: number[];
  _excludedMeshes?: unknown;
  _meshesUsingTheirOwnMaterials?: number[];
  _meshes?: Record<number, { color: Color3; glowEmissiveOnly: boolean } | null>;
}

/** The lists of unique ids by which a glow layer chooses its meshes, and a highlight layer's entries. */
export function membersOf(layer: EffectLayer): { idLists: number[][]; highlights: LayerMembers['_meshes'] } {
  const thin = Reflect.get(layer, '_thinEffectLayer') as LayerMembers;
  const lists = [thin._includedOnlyMeshes, thin._excludedMeshes, thin._meshesUsingTheirOwnMaterials];
  return { idLists: lists.filter(Array.isArray), highlights: thin._meshes };
}
