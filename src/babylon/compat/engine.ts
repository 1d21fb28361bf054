import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { WebGPUHardwareTexture } from '@babylonjs/core/Engines/WebGPU/webgpuHardwareTexture.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { WebGPUDataBuffer } from '@babylonjs/core/Meshes/WebGPU/webgpuDataBuffer.js';
import type { Scene } from '@babylonjs/core/scene.js';

export function deviceOf(engine: AbstractEngine): GPUDevice {
  if (!engine.isWebGPU)
    throw new Error('Trails, parallax and shader hooks need WebGPU. Create the scene with a WebGPUEngine.');
  return (engine as WebGPUEngine)._device;
}

/** For a material to sample. Disposing it destroys the texture. */
export function wrapTexture(scene: Scene, texture: GPUTexture): BaseTexture {
  const internal = (scene.getEngine() as WebGPUEngine).wrapWebGPUTexture(texture);
  (internal._hardwareTexture as WebGPUHardwareTexture).createView();
  internal.samplingMode = Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
  const wrap = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  return Object.assign(new BaseTexture(scene, internal), { name: texture.label, wrapU: wrap, wrapV: wrap });
}

const wrappers = new WeakMap<GPUBuffer, WebGPUDataBuffer>();

/** For Babylon to draw from. With endless references, it never destroys what the tessellator owns. */
export function wrapBuffer(buffer: GPUBuffer): WebGPUDataBuffer {
  if (!wrappers.has(buffer))
    wrappers.set(
      buffer,
      Object.assign(new WebGPUDataBuffer(buffer, buffer.size), { is32Bits: true, references: Infinity }),
    );
  return wrappers.get(buffer)!;
}

export const releaseBuffer = (engine: AbstractEngine, buffer: DataBuffer): void =>
  void engine._releaseBuffer(buffer);

/** Whether a frame is being drawn, as against the application's own code running. */
export const isDrawing = (scene: Scene): boolean => scene._isInRenderingMeshEvaluation();

/** Babylon looks at a node's transform only once for each render id. This also sees what has moved since. */
export const currentWorld = (node: TransformNode): Matrix => node.computeWorldMatrix(!node.isSynchronized());
