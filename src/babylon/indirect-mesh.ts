/** The mesh that draws generated buffers. It leans on Babylon's underscore members: check it on an upgrade. */
import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { WebGPUDataBuffer } from '@babylonjs/core/Meshes/WebGPU/webgpuDataBuffer.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { FloatArray, IndicesArray } from '@babylonjs/core/types.js';
import type { CpuRun } from '../core/cpu/report.ts';
import { DRAW_BYTES } from '../core/gpu/flags.ts';
import type { Output, Stats } from '../core/types.ts';
import type { CpuSurface } from './cpu-surface.ts';
import { recordSnapshotAgain } from './snapshot.ts';
import { arrayNames, vertexDataOf } from './vertex-data.ts';

export type Drawable = Output | CpuRun;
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

  /** Babylon keeps the wireframe of the first indices it saw. */
  dropLines(): void {
    const { _linesIndexBuffer: lines } = this as unknown as { _linesIndexBuffer?: DataBuffer };
    if (lines) this.getMesh().getEngine()._releaseBuffer(lines);
    this._rebuild();
  }
}

const thinInstanceKinds = (mesh: Mesh): string[] =>
  mesh.hasThinInstances
    ? mesh.getVerticesDataKinds().filter((kind) => mesh.getVertexBuffer(kind)?.getIsInstanced())
    : [];

/** A generated surface. On WebGPU its vertices, indices and draw count live on the GPU, in every render pass. */
export abstract class IndirectMesh extends Mesh {
  /** Fires in each frame, once the buffers, bounds and counts are current. @internal */
  readonly onOutputObservable = new Observable<void>();
  /** The hidden mesh or instance whose place it takes. @internal */
  standsFor?: AbstractMesh;
  private drawable?: Drawable;
  private readonly ownThinInstances = this._thinInstanceDataStorage;

  protected constructor(name: string, scene: Scene, parent: Node | null, materialIndices: number[]) {
    super(name, scene, parent);
    this.subMeshes = [];
    for (const index of materialIndices) new Group(index, 0, 0, 0, 0, this, undefined, false);
    // Any observer keeps Babylon from replaying a recorded draw, which would skip `_bind` and `_processRendering`.
    this.onBeforeDrawObservable.add(() => undefined);
  }

  /** The line list to draw in wireframe mode, made current. @internal */
  abstract readonly currentLines: () => DrawBuffers;

  /** Whether the settings ask for isolines. @internal */
  abstract readonly makesLines: () => boolean;

  /** @internal */
  abstract readonly surface: () => CpuSurface | undefined;

  protected draw(drawable: Drawable | undefined): void {
    if (drawable === this.drawable) return;
    this.drawable = drawable;
    recordSnapshotAgain(this.getScene());
    if (!drawable) return;
    const { minimum, maximum } = this.getBoundingInfo();
    const [min, max] = [minimum.clone(), maximum.clone()];
    if ('result' in drawable) this.upload(drawable);
    else this.wrapOutput(drawable);
    this.buildBoundingInfo(min, max, this.getWorldMatrix());
  }

  protected drawLike(other: IndirectMesh): void {
    this.draw(other.drawable);
    this.reportCounts(
      other.getTotalVertices(),
      other.subMeshes.map(({ indexCount }) => indexCount),
    );
    this.shareThinInstances(other);
    const { minimum, maximum } = other.getBoundingInfo();
    this.getBoundingInfo().reConstruct(minimum, maximum, this.getWorldMatrix());
  }

  /** What Babylon's counters and the Inspector report. It has no effect on what the GPU generated. */
  protected reportCounts(vertices: number, indexCounts: number[]): void {
    let indexStart = 0;
    this.subMeshes.forEach((group, i) => {
      Object.assign(group, { verticesCount: vertices, indexStart, indexCount: indexCounts[i] ?? 0 });
      indexStart += group.indexCount;
    });
  }

  protected reportStatistics({ vertices, groupSizes, lines }: Stats): void {
    this.reportCounts(
      vertices,
      groupSizes.map((size) => size * (lines === undefined ? 3 : 2)),
    );
  }

  /** Draws the other mesh's thin instances, from its own buffers. */
  protected shareThinInstances(other: Mesh): void {
    this._thinInstanceDataStorage = other.hasThinInstances
      ? other._thinInstanceDataStorage
      : this.ownThinInstances;
    for (const kind of thinInstanceKinds(other)) {
      const theirs = other.getVertexBuffer(kind)!;
      if (this.getVertexBuffer(kind)?.getWrapperBuffer() === theirs.getWrapperBuffer()) continue;
      const { byteStride: stride, byteOffset: offset, type, normalized } = theirs;
      const options = {
        stride,
        offset,
        type,
        normalized,
        size: theirs.getSize(),
        instanced: true,
        useBytes: true,
      };
      this.setVerticesBuffer(new VertexBuffer(this.getEngine(), theirs.getWrapperBuffer(), kind, options));
    }
  }

  override dispose(...input: Parameters<Mesh['dispose']>): void {
    this._thinInstanceDataStorage = this.ownThinInstances;
    super.dispose(...input);
    recordSnapshotAgain(this.getScene());
  }

  override isReady(...input: Parameters<Mesh['isReady']>): boolean {
    return this.drawable !== undefined && super.isReady(...input);
  }

  override getTotalVertices(): number {
    return this.subMeshes?.[0]?.verticesCount ?? 0;
  }

  override getTotalIndices(): number {
    return this.subMeshes?.reduce((sum, { indexCount }) => sum + indexCount, 0) ?? 0;
  }

  override intersects(...input: Parameters<Mesh['intersects']>): ReturnType<Mesh['intersects']> {
    const [ray, , , onlyBounds, world = this.getWorldMatrix()] = input;
    const inBounds = super.intersects(ray, true, undefined, true, world);
    // With thin instances, the bounds are those of them all, and the ray is in one's own space.
    const searches = !onlyBounds && (inBounds.hit || this.hasThinInstances);
    const info = searches ? (this.surface()?.pick(ray, world) ?? new PickingInfo()) : inBounds;
    if (info.hit) info.pickedMesh = this.standsFor ?? this;
    return info;
  }

  /** What lives on the GPU is worked out again on the CPU, when it is first asked for. */
  override getVerticesData(...input: Parameters<Mesh['getVerticesData']>): FloatArray | null {
    const name = arrayNames[input[0]];
    if (!name || !this.getEngine().isWebGPU) return super.getVerticesData(...input);
    return this.surface()?.whole()?.[name]?.slice() ?? null;
  }

  override getIndices(...input: Parameters<Mesh['getIndices']>): IndicesArray | null {
    if (!this.getEngine().isWebGPU) return super.getIndices(...input);
    const whole = this.surface()?.whole();
    return (whole?.lines ?? whole?.indices)?.slice() ?? [];
  }

  /** An instance of the source gets a stand-in of its own. */
  override instantiateHierarchy(): null {
    return null;
  }

  /** @internal */
  override _getActionManagerForTrigger(
    ...input: Parameters<Mesh['_getActionManagerForTrigger']>
  ): ReturnType<Mesh['_getActionManagerForTrigger']> {
    return (
      this.standsFor?._getActionManagerForTrigger(...input) ?? super._getActionManagerForTrigger(...input)
    );
  }

  /** Its bounds are worked out from its settings. */
  override refreshBoundingInfo(): this {
    return this;
  }

  /** The sub-meshes last through every reallocation, and keep their compiled effects. @internal */
  override _createGlobalSubMesh(): SubMesh {
    return this.subMeshes[0];
  }

  /** Isolines are a line list in every pass, whatever the material's mode. @internal */
  override _getRenderingFillMode(fillMode: number): number {
    const { drawable } = this;
    const mode = super._getRenderingFillMode(fillMode);
    const isLines = drawable && 'result' in drawable ? drawable.result.lines : this.makesLines();
    return isLines && mode !== Material.PointFillMode ? Material.LineListDrawMode : mode;
  }

  /** @internal */
  override _bind(subMesh: SubMesh, effect: Effect, fillMode: number, allowInstancing = true): Mesh {
    const buffers = this.buffersFor(fillMode);
    return buffers
      ? this._bindDirect(effect, wrap(buffers.indexBuffer), allowInstancing)
      : super._bind(subMesh, effect, fillMode, allowInstancing);
  }

  /** Draw arguments are bound for each render pass id, and any pass may be new. @internal */
  override _processRendering(...input: Parameters<Mesh['_processRendering']>): Mesh {
    if (!this.drawable) return this;
    const [, subMesh, , fillMode] = input;
    const buffers = this.buffersFor(fillMode);
    if (buffers) {
      const isPoints = this._getRenderingFillMode(fillMode) === Material.PointFillMode;
      subMesh.setIndirectDrawBuffer(
        isPoints ? null : wrap(buffers.groupBuffer),
        DRAW_BYTES * subMesh._id,
        this.getEngine().currentRenderPassId,
      );
    }
    return super._processRendering(...input);
  }

  private buffersFor(fillMode: number): DrawBuffers | undefined {
    if (!this.drawable || 'result' in this.drawable) return undefined;
    return this._getRenderingFillMode(fillMode) === Material.WireFrameFillMode
      ? this.currentLines()
      : this.drawable;
  }

  private wrapOutput(output: Output): void {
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
  }

  private upload({ result, details, stats }: CpuRun): void {
    // With every patch dropped, the old buffers stay, and none of them is drawn.
    if ((stats.lines ?? stats.triangles) > 0) {
      vertexDataOf(result).applyToMesh(this);
      this.setVerticesData('detail', details, false, 2);
    }
    this.reportStatistics(stats);
    for (const group of this.subMeshes as Group[]) group.dropLines();
  }
}
