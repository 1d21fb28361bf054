import type { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { _InstancesBatch, Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { wrapBuffer } from './engine.ts';
import { instanceStreams, meshesIn, type InstanceStream } from './instancing.ts';

export type Streams = Record<string, VertexBuffer>;

const lastStreams = new WeakMap<object, Streams>();

/** A draw that Babylon has decided on, with its material bound. Only the geometry is left to choose. */
export class DrawCall {
  constructor(
    readonly mesh: Mesh,
    readonly subMesh: SubMesh,
    /** The sub-mesh's index. */
    readonly group: number,
    readonly effect: Effect,
    readonly fillMode: number,
    /** 0 for a draw without instancing. */
    readonly instanceCount: number,
    private readonly batch: _InstancesBatch | undefined,
  ) {}

  /** Whether the shader reads the input's buffers by itself, and so would never see the surface. */
  get pullsVertices(): boolean {
    return Boolean(this.mesh.getEngine()._currentMaterialContext?.useVertexPulling);
  }

  get kind(): 'plain' | 'instances' | 'thin instances' {
    return !this.batch ? 'plain' : this.mesh.hasThinInstances ? 'thin instances' : 'instances';
  }

  /** The meshes that it draws, in the order of the instance streams. Thin instances are not listed. */
  get meshes(): AbstractMesh[] {
    return this.kind === 'instances'
      ? meshesIn(this.batch!, this.subMesh, this.mesh)
      : [this.subMesh.getEffectiveMesh()];
  }

  get instanceStreams(): InstanceStream[] {
    return this.batch ? instanceStreams(this.mesh, this.kind === 'instances' ? this.batch : undefined) : [];
  }

  /** On WebGPU, with arguments from a buffer. */
  drawIndirect(streams: Streams, indices: GPUBuffer, args: GPUBuffer, offset: number): void {
    const engine = this.mesh.getEngine() as WebGPUEngine;
    const context = engine._currentDrawContext;
    // Outside compatibility mode, Babylon would replay the bundle that it made for other buffers.
    if (!engine.compatibilityMode && lastStreams.get(context) !== streams) {
      lastStreams.set(context, streams);
      context._invalidateVertexBuffers();
    }
    context._setExternalIndirectDraw(wrapBuffer(args), offset);
    engine.bindBuffers(streams, wrapBuffer(indices), this.effect);
    engine.drawElementsType(this.fillMode, 0, 0, this.instanceCount);
  }

  drawRange(streams: Streams, indices: DataBuffer, first: number, count: number, instances: number): void {
    const engine = this.mesh.getEngine();
    engine.bindBuffers(streams, indices, this.effect);
    engine.drawElementsType(this.fillMode, first, count, instances);
    if (instances > 0) engine.unbindInstanceAttributes();
  }

  /** Babylon counts the input's indices. This corrects its counters to what was drawn. */
  countIndices(drawn: number): void {
    this.mesh
      .getScene()
      ._activeIndices.addCount(
        drawn - this.subMesh.indexCount * (this.batch ? this.instanceCount : 1),
        false,
      );
  }
}
