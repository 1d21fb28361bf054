/**
 * A source's `getIndices` and `getVerticesData` give its input, which is what exporters and edits must see.
 * Edges rendering and `CreateDecal` use the same two calls, and must see the surface.
 *
 * `CreateDecal` is a free function, so it can be told only by how it begins: it reads `skeleton`, then
 * `morphTargetManager`, and then calls `getIndices()`. It has read all of its geometry when it asks for the world matrix.
 */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

export interface SurfaceData {
  indices: Uint32Array;
  vertices(kind: string): Float32Array | undefined;
}

export class SurfaceReaders {
  private step: 'none' | 'skeleton' | 'morph targets' = 'none';
  private shown?: SurfaceData;
  private isDecal = false;

  constructor(
    private readonly mesh: Mesh,
    private readonly delegate: { surfaceData(): SurfaceData | undefined; warn(problem: string): void },
  ) {}

  during<Result>(read: () => Result): Result {
    this.shown = this.delegate.surfaceData();
    try {
      return read();
    } finally {
      this.shown = undefined;
    }
  }

  noteSkeleton(isDrawing: boolean): void {
    this.step = isDrawing ? 'none' : 'skeleton';
  }

  noteMorphTargets(): void {
    this.step = this.step === 'skeleton' ? 'morph targets' : 'none';
    if (this.step === 'morph targets') queueMicrotask(() => this.noteOther());
  }

  noteOther(): void {
    this.step = 'none';
    if (this.isDecal) this.shown = undefined;
    this.isDecal = false;
  }

  indices(hasArguments: boolean): Uint32Array | undefined {
    if (this.step === 'morph targets' && !hasArguments && !this.shown) this.beginDecal();
    this.step = 'none';
    return this.shown?.indices;
  }

  vertices(kind: string): Float32Array | undefined {
    this.step = 'none';
    return this.shown?.vertices(kind);
  }

  private beginDecal(): void {
    const { _skeleton, _morphTargetManager } = this.mesh._internalAbstractMeshDataInfo;
    if (_skeleton || _morphTargetManager?.numTargets)
      return this.delegate.warn(
        'is animated, so CreateDecal lays its decal on the input triangles. Use a decalMap',
      );
    this.shown = this.delegate.surfaceData();
    this.isDecal = true;
  }
}
