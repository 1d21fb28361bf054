/** Everything that leans on Babylon's underscore members. Check this file when Babylon is upgraded. */
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { WebGPUHardwareTexture } from '@babylonjs/core/Engines/WebGPU/webgpuHardwareTexture.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { WebGPUDataBuffer } from '@babylonjs/core/Meshes/WebGPU/webgpuDataBuffer.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { DRAW_BYTES } from '../core/gpu/buffers.ts';
import type { Output } from '../core/types.ts';

export function deviceOf(engine: AbstractEngine): GPUDevice {
  if (!engine.isWebGPU) throw new Error('Tessellation needs WebGPU. Create the scene with a WebGPUEngine.');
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

export type DrawBuffers = Pick<Output, 'indexBuffer' | 'groupBuffer'>;

const wrappers = new WeakMap<GPUBuffer, WebGPUDataBuffer>();

function wrap(buffer: GPUBuffer): WebGPUDataBuffer {
  // With endless references, Babylon never destroys what the tessellator owns.
  const settings = { is32Bits: true, references: Infinity };
  if (!wrappers.has(buffer))
    wrappers.set(buffer, Object.assign(new WebGPUDataBuffer(buffer, buffer.size), settings));
  return wrappers.get(buffer)!;
}

const attributeTypes = {
  position: { size: 3, type: VertexBuffer.FLOAT },
  normal: { size: 4, type: VertexBuffer.SHORT, normalized: true },
  uv: { size: 2, type: VertexBuffer.FLOAT },
  detail: { size: 2, type: VertexBuffer.UNSIGNED_SHORT, normalized: true },
  color: { size: 4, type: VertexBuffer.UNSIGNED_SHORT, normalized: true },
  tangent: { size: 4, type: VertexBuffer.SHORT, normalized: true },
  uv2: { size: 2, type: VertexBuffer.FLOAT },
};

/** One material group. Its counts are only reported; the GPU says what is drawn. */
class Group extends SubMesh {
  /** It has its mesh's bounds. */
  override get IsGlobal(): boolean {
    return true;
  }
}

/** A mesh whose vertices, indices and draw count live on the GPU, in every render pass. */
export abstract class IndirectMesh extends Mesh {
  /** Fires in each frame, once the buffers, bounds and counts are current. @internal */
  readonly onOutputObservable = new Observable<void>();
  private output?: Output;

  protected constructor(name: string, scene: Scene, parent: Node | null, materialIndices: number[]) {
    super(name, scene, parent);
    this.subMeshes = [];
    for (const index of materialIndices) new Group(index, 0, 0, 0, 0, this, undefined, false);
    // Any observer keeps Babylon from replaying a recorded draw, which would skip `_bind` and `_processRendering`.
    this.onBeforeDrawObservable.add(() => undefined);
  }

  /** The line list to draw in wireframe mode, made current. @internal */
  abstract readonly currentLines: () => DrawBuffers;

  protected drawOutput(output: Output): void {
    if (output === this.output) return;
    this.output = output;
    const bounds = this.getBoundingInfo();
    const [min, max] = [bounds.minimum.clone(), bounds.maximum.clone()];
    const streams = [{ ...output.layout, buffer: output.vertexBuffer }, output.extras ?? []].flat();
    for (const { buffer, arrayStride, attributes } of streams) {
      for (const [kind, { offset }] of Object.entries(attributes)) {
        const options = {
          ...attributeTypes[kind as keyof typeof attributeTypes],
          offset,
          stride: arrayStride,
          useBytes: true,
        };
        this.setVerticesBuffer(
          new VertexBuffer(this.getEngine(), wrap(buffer), kind, options),
          true,
          output.vertexCapacity,
        );
      }
    }
    this.setIndexBuffer(wrap(output.indexBuffer), output.vertexCapacity, 3 * output.triangleCapacity, true);
    this.buildBoundingInfo(min, max, this.getWorldMatrix());
  }

  protected drawLike(other: IndirectMesh): void {
    this.drawOutput(other.output!);
    this.reportCounts(
      other.getTotalVertices(),
      other.subMeshes.map(({ indexCount }) => indexCount / 3),
    );
    const { minimum, maximum } = other.getBoundingInfo();
    this.getBoundingInfo().reConstruct(minimum, maximum, this.getWorldMatrix());
  }

  /** What Babylon's counters and the Inspector report. It has no effect on what is drawn. */
  protected reportCounts(vertices: number, groupSizes: number[]): void {
    this.subMeshes.forEach((group, i) =>
      Object.assign(group, { verticesCount: vertices, indexCount: 3 * (groupSizes[i] ?? 0) }),
    );
  }

  override getTotalVertices(): number {
    return this.subMeshes?.[0]?.verticesCount ?? 0;
  }

  override getTotalIndices(): number {
    return this.subMeshes?.reduce((sum, { indexCount }) => sum + indexCount, 0) ?? 0;
  }

  /** There are no positions on the CPU to measure. */
  override refreshBoundingInfo(): this {
    return this;
  }

  /** The sub-meshes last through every reallocation, and keep their compiled effects. @internal */
  override _createGlobalSubMesh(): SubMesh {
    return this.subMeshes[0];
  }

  /** @internal */
  override _bind(subMesh: SubMesh, effect: Effect, fillMode: number, allowInstancing = true): Mesh {
    return this._bindDirect(effect, wrap(this.buffersFor(fillMode).indexBuffer), allowInstancing);
  }

  /** Draw arguments are bound for each render pass id, and any pass may be new. @internal */
  override _processRendering(...input: Parameters<Mesh['_processRendering']>): Mesh {
    const [, subMesh, , fillMode] = input;
    const isPoints = this._getRenderingFillMode(fillMode) === Material.PointFillMode;
    const indirect = isPoints ? null : wrap(this.buffersFor(fillMode).groupBuffer);
    subMesh.setIndirectDrawBuffer(indirect, DRAW_BYTES * subMesh._id, this.getEngine().currentRenderPassId);
    return super._processRendering(...input);
  }

  private buffersFor(fillMode: number): DrawBuffers {
    return this._getRenderingFillMode(fillMode) === Material.WireFrameFillMode
      ? this.currentLines()
      : this.output!;
  }
}
