/** Makes an application's own mesh draw a generated surface, by giving it a subclass as its prototype for a while. */
import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { Collider } from '@babylonjs/core/Collisions/collider.js';
import type { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Plane } from '@babylonjs/core/Maths/math.plane.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { GroundMesh } from '@babylonjs/core/Meshes/groundMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Node } from '@babylonjs/core/node.js';
import type { FloatArray, IndicesArray } from '@babylonjs/core/types.js';
import { refreshAllBounds, setBox } from './bounds.ts';
import { collideWithSurface } from './collisions.ts';
import {
  DELEGATE,
  drawingClass,
  intersectSurface,
  type Arguments,
  type Delegating,
  type DrawDelegate,
} from './drawing-mesh.ts';
import { isDrawing } from './engine.ts';
import { groundClass } from './ground-mesh.ts';
import { keepPartialUpdate } from './instancing.ts';
import { SurfaceReaders, type SurfaceData } from './surface-readers.ts';

export interface SourceDelegate extends DrawDelegate {
  /** The meshes that `TessellatedMesh.create` has returned for the source. */
  readonly proxies: Mesh[];
  /** One of those, if it differs from the source and so draws in its stead. */
  readonly apartProxy?: Mesh;
  /** The render id at which a list of meshes last came to the source. */
  listedAt: number;
  surfaceData(): SurfaceData | undefined;
  geometryMayHaveChanged(): void;
  thinInstancesChanged(): void;
  releaseRenderPass(id: number): void;
  /** Adds the settings to a serialized mesh's metadata, or to the mesh's own for a glTF exporter. */
  saveTo(serialized: { metadata?: unknown }): void;
  prepareExport(): void;
}

const READERS = Symbol('surface readers');
type Source = Mesh & Partial<Delegating<SourceDelegate>> & { [READERS]?: SurfaceReaders };

/** For the changes that Babylon tells nobody of. Clones share the geometry. */
function noteGeometryChange({ geometry }: Mesh): void {
  for (const mesh of geometry?.meshes ?? []) delegateOf(mesh)?.geometryMayHaveChanged();
}

function sourceClass(Base: typeof Mesh): typeof Mesh {
  const Subclass = class extends drawingClass(Base) {
    declare [DELEGATE]: SourceDelegate;
    declare [READERS]: SurfaceReaders;

    override refreshBoundingInfo(): Mesh {
      setBox(this, this[DELEGATE].bounds);
      return this;
    }

    override addInstance(instance: InstancedMesh): void {
      super.addInstance(instance);
      extend(instance, instanceClass);
    }

    // Changes that the surface follows.

    override _markSubMeshesAsAttributesDirty(): void {
      super._markSubMeshesAsAttributesDirty();
      this[DELEGATE].geometryMayHaveChanged();
    }

    override updateIndices(...input: Arguments<'updateIndices'>): AbstractMesh {
      noteGeometryChange(this);
      return super.updateIndices(...input);
    }

    override removeVerticesData(kind: string): void {
      noteGeometryChange(this);
      super.removeVerticesData(kind);
    }

    override thinInstanceBufferUpdated(kind: string): void {
      super.thinInstanceBufferUpdated(kind);
      this[DELEGATE].thinInstancesChanged();
    }

    override thinInstancePartialBufferUpdate(
      kind: string,
      data: Float32Array | number,
      offset: number,
    ): void {
      super.thinInstancePartialBufferUpdate(kind, data, offset);
      if (typeof data !== 'number') keepPartialUpdate(this, kind, data, offset);
      this[DELEGATE].thinInstancesChanged();
    }

    override _releaseRenderPassId(id: number): void {
      super._releaseRenderPassId(id);
      this[DELEGATE].releaseRenderPass(id);
    }

    override updateFacetData(): AbstractMesh {
      this[DELEGATE].warn(
        'has the facet data of its input triangles. For the surface, use the result of bake()',
      );
      return super.updateFacetData();
    }

    // The proxies.

    override get isBlocked(): boolean {
      this[DELEGATE].listedAt = this.getScene().getRenderId();
      return super.isBlocked;
    }

    override getLOD(camera: Camera, ...rest: [Arguments<'getLOD'>[1]?]): AbstractMesh | null {
      const level = super.getLOD(camera, ...rest);
      // An instance passes its own bounds.
      return level === this && !rest[0] ? (this[DELEGATE].apartProxy ?? level) : level;
    }

    override isInFrustum(planes: Plane[]): boolean {
      return this[DELEGATE].apartProxy?.isInFrustum(planes) ?? super.isInFrustum(planes);
    }

    /** Cloning, asset containers and exporters copy what this lists, and the source alone stands for the surface. */
    override getDescendants<Child extends Node>(
      direct?: boolean,
      predicate?: (node: Node) => node is Child,
    ): Child[] {
      if (predicate) return super.getDescendants(direct, predicate);
      const proxies: Node[] = this[DELEGATE].proxies;
      return super.getDescendants(direct, (node) => !proxies.includes(node)) as Child[];
    }

    // Saving.

    /** The glTF exporter walks the scene with this call. */
    override getChildren<Child extends Node>(
      predicate?: (node: Node) => node is Child,
      direct?: boolean,
    ): Child[] {
      if (!predicate) this[DELEGATE].prepareExport();
      return super.getChildren(predicate, direct) as Child[];
    }

    override serialize(...input: Arguments<'serialize'>): unknown {
      const serialized = super.serialize(...input);
      // A ground only fills the object that it is given.
      this[DELEGATE].saveTo(serialized ?? input[0]);
      return serialized;
    }

    // The tools that read the surface in place of the input: see surface-readers.ts.

    override get skeleton(): Mesh['skeleton'] {
      this[READERS].noteSkeleton(isDrawing(this.getScene()));
      return super.skeleton;
    }

    override set skeleton(skeleton) {
      super.skeleton = skeleton;
    }

    override get morphTargetManager(): Mesh['morphTargetManager'] {
      this[READERS].noteMorphTargets();
      return super.morphTargetManager;
    }

    override set morphTargetManager(manager) {
      super.morphTargetManager = manager;
    }

    override get geometry(): Mesh['geometry'] {
      this[READERS].noteOther();
      return super.geometry;
    }

    override getWorldMatrix(): ReturnType<Mesh['getWorldMatrix']> {
      this[READERS].noteOther();
      return super.getWorldMatrix();
    }

    override getBoundingInfo(): ReturnType<Mesh['getBoundingInfo']> {
      this[READERS].noteOther();
      return super.getBoundingInfo();
    }

    override getIndices(...input: Arguments<'getIndices'>): IndicesArray | null {
      // These are the arguments that MergeMeshes passes.
      if (input[0] === false && input[1] === false)
        this[DELEGATE].warn(
          'gives MergeMeshes its input triangles. Tessellate the result, or merge the result of bake()',
        );
      return this[READERS].indices(input.length > 0) ?? super.getIndices(...input);
    }

    override getVerticesData(...input: Arguments<'getVerticesData'>): FloatArray | null {
      return this[READERS].vertices(input[0]) ?? super.getVerticesData(...input);
    }

    override enableEdgesRendering(...input: Arguments<'enableEdgesRendering'>): this {
      return this[READERS].during(() => super.enableEdgesRendering(...input)) as this;
    }
  };
  // A proxy is drawn with the source's lights, so its shaders go stale with the source's. The method is private.
  Subclass.prototype['_markSubMeshesAsDirty'] = function (this: Mesh, mark: unknown): void {
    for (const mesh of [this, ...delegateOf(this)!.proxies])
      Base.prototype['_markSubMeshesAsDirty'].call(mesh, mark);
  };
  return 'getHeightAtCoordinates' in Base.prototype
    ? groundClass(Subclass as unknown as typeof GroundMesh)
    : Subclass;
}

const readersOf = ({ sourceMesh }: InstancedMesh): SurfaceReaders => (sourceMesh as Source)[READERS]!;

/** An instance draws through its source. It needs only the surface's bounds, rays and collisions, and its readers. */
function instanceClass(Base: typeof InstancedMesh): typeof InstancedMesh {
  return class extends Base {
    override refreshBoundingInfo(): this {
      setBox(this, delegateOf(this.sourceMesh)!.bounds);
      return this;
    }

    override _processCollisionsForSubMeshes(collider: Collider): AbstractMesh {
      collideWithSurface(this, delegateOf(this.sourceMesh)!, collider);
      return this;
    }

    override intersects(...input: Arguments<'intersects'>): PickingInfo {
      return intersectSurface(
        this,
        delegateOf(this.sourceMesh)!,
        (world) => super.intersects(input[0], true, undefined, true, world),
        input,
      );
    }

    override get morphTargetManager(): Mesh['morphTargetManager'] {
      readersOf(this).noteMorphTargets();
      return super.morphTargetManager;
    }

    override set morphTargetManager(manager) {
      super.morphTargetManager = manager;
    }

    override getWorldMatrix(): ReturnType<Mesh['getWorldMatrix']> {
      readersOf(this).noteOther();
      return super.getWorldMatrix();
    }

    override enableEdgesRendering(...input: Arguments<'enableEdgesRendering'>): this {
      return readersOf(this).during(() => super.enableEdgesRendering(...input)) as this;
    }
  };
}

const subclasses = new WeakMap<object, object>();

function extend<Class>(mesh: AbstractMesh, subclassOf: (base: Class) => Class): void {
  const base = Object.getPrototypeOf(mesh);
  if (!subclasses.has(base)) {
    const { prototype } = subclassOf(base.constructor) as { prototype: object };
    // To everyone else, the mesh keeps its class.
    subclasses.set(base, Object.defineProperty(prototype, 'constructor', { value: base.constructor }));
  }
  Object.setPrototypeOf(mesh, subclasses.get(base)!);
}

const restore = (mesh: AbstractMesh): void => Object.setPrototypeOf(mesh, mesh.constructor.prototype);

export const delegateOf = (mesh: AbstractMesh): SourceDelegate | undefined => (mesh as Source)[DELEGATE];

/** Whether a material needs another shader for the surface than for the mesh itself. */
const changesShaders = ({ skeleton, geometry }: Mesh, delegate: DrawDelegate): boolean =>
  Boolean(skeleton ?? delegate.debugMaterial ?? delegate.overlayMaterial) ||
  !geometry?.isVerticesDataPresent('uv') ||
  geometry.isVerticesDataPresent('normal') !== delegate.hasNormals;

export function attachDelegate(mesh: Source, delegate: SourceDelegate): void {
  mesh[DELEGATE] = delegate;
  mesh[READERS] = new SurfaceReaders(mesh, delegate);
  extend(mesh, sourceClass);
  for (const instance of mesh.instances) extend(instance, instanceClass);
  if (changesShaders(mesh, delegate)) refreshShaders(mesh);
}

/** The mesh is an ordinary one again. */
export function detachDelegate(mesh: Source): void {
  const delegate = mesh[DELEGATE]!;
  for (const own of [mesh, ...mesh.instances]) restore(own);
  mesh[DELEGATE] = undefined;
  if (mesh.isDisposed()) return;
  refreshAllBounds(mesh);
  if (changesShaders(mesh, delegate)) refreshShaders(mesh);
  refreshEdges(mesh);
}

/** For when the attributes that materials may ask for have changed. */
export function refreshShaders(mesh: Mesh): void {
  mesh.resetDrawCache();
  for (const instance of mesh.instances) instance.resetDrawCache();
}

export const hasEdges = (mesh: Mesh): boolean =>
  Boolean(mesh.edgesRenderer) || mesh.instances.some(({ edgesRenderer }) => edgesRenderer);

/** Babylon finds a mesh's edges once, when they are turned on. */
export function refreshEdges(mesh: Mesh): void {
  for (const own of [mesh, ...mesh.instances]) {
    const edges = own._edgesRenderer as unknown as Record<string, never> | null;
    if (!edges) continue;
    own.enableEdgesRendering(
      edges._epsilon,
      edges._checkVerticesInsteadOfIndices,
      edges._options ?? undefined,
    );
    own._edgesRenderer!.isEnabled = edges.isEnabled;
  }
}
