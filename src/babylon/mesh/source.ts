import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Bounds } from '../../core/types.ts';
import type { Sweep } from '../compat/collisions.ts';
import type { DrawCall } from '../compat/draw-call.ts';
import type { DrawDelegate } from '../compat/drawing-mesh.ts';
import type { ProxyDelegate } from '../compat/proxy-mesh.ts';
import {
  attachDelegate,
  delegateOf,
  detachDelegate,
  refreshEdges,
  type SourceDelegate,
} from '../compat/source-mesh.ts';
import { recordSnapshotAgain } from '../compat/snapshot.ts';
import type { SurfaceData } from '../compat/surface-readers.ts';
import { trianglesNear } from './collisions.ts';
import { CpuSurface } from './cpu-surface.ts';
import type { Drawing } from './drawing.ts';
import { addToMetadata, removeFromExport, stampForExport } from './saving.ts';
import { arraysOf } from './streams.ts';
import type { SurfaceQueries } from './surface-queries.ts';

const cpuSurfaces = new WeakMap<Drawing, CpuSurface>();

export const cpuSurfaceOf = (drawing: Drawing): CpuSurface =>
  cpuSurfaces.get(drawing) ?? cpuSurfaces.set(drawing, new CpuSurface(drawing)).get(drawing)!;

/** Answers Babylon's questions about a mesh from one of its drawings. */
abstract class Delegate implements DrawDelegate {
  abstract readonly drawing: Drawing;
  abstract draw(call: DrawCall): void;
  abstract pick(ray: Ray, world: Matrix, mesh: AbstractMesh): PickingInfo;

  get isReady(): boolean {
    return this.drawing.shared.context.scheduler !== undefined;
  }

  get makesLines(): boolean {
    return this.drawing.shared.resolved.isolines !== undefined;
  }

  /** Poked triangles share their corners' normals. Without normals, Babylon's materials shade each facet flat. */
  get hasNormals(): boolean {
    return this.drawing.shared.resolved.poke === undefined;
  }

  get hasJoints(): boolean {
    return this.drawing.geometry.data.customJoints !== undefined;
  }

  get debugMaterial(): Material | undefined {
    return this.drawing.shared.debugMaterial;
  }

  get overlayMaterial(): Material | undefined {
    return this.drawing.shared.overlayMaterial;
  }

  get bounds(): Bounds {
    return this.drawing.bounds;
  }

  get queries(): SurfaceQueries {
    return cpuSurfaceOf(this.drawing).queries;
  }

  surfaceAt(mesh: AbstractMesh, x: number, z: number): { height: number; normal: Vector3 } | undefined {
    return this.queries.surfaceAt(mesh, x, z);
  }

  trianglesNear(sweep: Sweep, world: Matrix): Vector3[] {
    return trianglesNear(this.queries.groundFor(world), sweep);
  }

  warn(problem: string): void {
    this.drawing.warn(problem);
  }
}

/** A mesh that is tessellated. It has one drawing, unless `create` was called on it more than once. */
export class Source extends Delegate implements SourceDelegate {
  readonly drawings: Drawing[] = [];
  listedAt = -1;
  /** The last refresh that found the mesh in its scene. */
  seenAt = -1;
  private shadedFor?: Drawing;
  private readonly observers: { remove(defer: boolean): void }[];

  private constructor(readonly mesh: Mesh) {
    super();
    this.observers = [
      mesh.onClonedObservable.add((clone) => this.drawing.shared.addClone(clone as Mesh, this.drawing)),
      mesh.onDisposeObservable.add(() =>
        [...this.drawings].forEach((drawing) => drawing.shared.remove(drawing)),
      ),
      // After a lost device, Babylon leaves a matrix buffer empty that was last updated in part.
      mesh.onRebuildObservable.add(() => mesh.hasThinInstances && mesh.thinInstanceBufferUpdated('matrix')),
    ];
  }

  static of(mesh: AbstractMesh): Source | undefined {
    const delegate = delegateOf(mesh);
    return delegate instanceof Source ? delegate : undefined;
  }

  static add(drawing: Drawing): void {
    const { mesh } = drawing;
    const source = Source.of(mesh) ?? new Source(mesh);
    if (source.drawings.push(drawing) === 1) attachDelegate(mesh, source);
    source.followSwitch();
    mesh.computeWorldMatrix(true);
    drawing.fitBounds();
    recordSnapshotAgain(mesh.getScene());
    refreshEdges(mesh);
    drawing.warnOfAnimation();
  }

  static remove(drawing: Drawing): void {
    const source = Source.of(drawing.mesh)!;
    drawing.release();
    if (source.drawings.length > 1) {
      source.drawings.splice(source.drawings.indexOf(drawing), 1);
      return source.followSwitch();
    }
    // Removed at once, an observer would make its observable skip the next one.
    for (const observer of source.observers) observer.remove(true);
    removeFromExport(drawing.mesh, drawing.shared);
    detachDelegate(drawing.mesh);
  }

  /** The one that the mesh and its instances draw: the first that is on. */
  get drawing(): Drawing {
    const { drawings } = this;
    return drawings.length === 1 ? drawings[0] : (drawings.find(({ isOn }) => isOn) ?? drawings[0]);
  }

  /** The mesh's shaders suit one drawing at a time. */
  followSwitch(): void {
    const { drawing, shadedFor } = this;
    this.shadedFor = drawing;
    if (shadedFor && shadedFor !== drawing) drawing.refreshShaders();
  }

  get proxies(): Mesh[] {
    return this.drawings.flatMap(({ proxy }) => proxy ?? []);
  }

  get apartProxy(): Mesh | undefined {
    const { drawing } = this;
    return drawing.isProxyApart && drawing.isOn ? drawing.proxy : undefined;
  }

  draw(call: DrawCall): void {
    const { drawing } = this;
    drawing.draw(call, !drawing.isProxyApart && drawing.isOn);
  }

  pick(ray: Ray, world: Matrix, mesh: AbstractMesh): PickingInfo {
    const { drawing } = this;
    const isElsewhere = mesh === this.mesh && (!drawing.isOn || drawing.proxy?.isApart);
    return isElsewhere ? new PickingInfo() : cpuSurfaceOf(drawing).pick(ray, world, mesh);
  }

  surfaceData(): SurfaceData | undefined {
    const { drawing } = this;
    const result = cpuSurfaceOf(drawing).unculled();
    const arrays = result && arraysOf(result, drawing.geometry.attributes);
    return arrays && { indices: result.indices, vertices: (kind) => arrays.get(kind)?.values };
  }

  geometryMayHaveChanged(): void {
    for (const drawing of this.drawings) drawing.geometryMayHaveChanged = true;
  }

  thinInstancesChanged(): void {
    for (const { placements } of this.drawings) placements.version++;
  }

  releaseRenderPass(id: number): void {
    for (const drawing of this.drawings) drawing.releaseRenderPass(id);
  }

  saveTo(serialized: { metadata?: unknown }): void {
    addToMetadata(serialized, this.drawing);
  }

  prepareExport(): void {
    stampForExport(this.drawing);
  }
}

/** Answers for a drawing's proxy, which draws only where the source does not draw for it. */
export class ProxyRole extends Delegate implements ProxyDelegate {
  private listedAt = -1;

  constructor(readonly drawing: Drawing) {
    super();
  }

  get isOnly(): boolean {
    return Source.of(this.drawing.mesh)?.drawings.length === 1;
  }

  get isLeftOut(): boolean {
    const { mesh, shared } = this.drawing;
    const source = Source.of(mesh)!;
    const isCurrent = source.drawing === this.drawing;
    if (isCurrent && shared.context.isChoosingActiveMeshes) return true;
    if (!mesh.isVisible || !this.drawing.isActive) return true;
    this.listedAt = mesh.getScene().getRenderId();
    return isCurrent && source.listedAt === this.listedAt;
  }

  draw(call: DrawCall): void {
    const { drawing } = this;
    const source = Source.of(drawing.mesh)!;
    // The list came to the source after all, further on.
    const isDrawn = source.drawing === drawing && source.listedAt === this.listedAt && !source.apartProxy;
    if (isDrawn) call.countIndices(0);
    else drawing.draw(call, true);
  }

  pick(ray: Ray, world: Matrix): PickingInfo {
    const { mesh } = this.drawing;
    return mesh.getScene().meshes.includes(mesh)
      ? cpuSurfaceOf(this.drawing).pick(ray, world, mesh)
      : new PickingInfo();
  }
}
