/** Babylon decides whether, where and how a mesh is drawn. These subclasses hand only the geometry to a delegate. */
import type { Collider } from '@babylonjs/core/Collisions/collider.js';
import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { _InstancesBatch, Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Bounds } from '../../core/types.ts';
import { collideWithSurface, type Collidable } from './collisions.ts';
import { DrawCall } from './draw-call.ts';
import { isDrawing } from './engine.ts';

/** What draws in a mesh's place. */
export interface DrawDelegate extends Collidable {
  draw(call: DrawCall): void;
  /** False while a lost device is being replaced. */
  readonly isReady: boolean;
  readonly makesLines: boolean;
  readonly hasNormals: boolean;
  /** Whether the surface carries joints, for the sake of velocity. It is skinned already. */
  readonly hasJoints: boolean;
  /** What the camera draws with in place of the mesh's material, or over it. */
  readonly debugMaterial?: Material;
  readonly overlayMaterial?: Material;
  readonly bounds: Bounds;
  /** The ray is in the space of `mesh`, which is the source or one of its instances. */
  pick(ray: Ray, world: Matrix, mesh: AbstractMesh): PickingInfo;
  /** Where the true surface of `mesh` is highest, over a point of the world. */
  surfaceAt(mesh: AbstractMesh, x: number, z: number): { height: number; normal: Vector3 } | undefined;
  warn(problem: string): void;
}

export const DELEGATE = Symbol('tessellation');

export type Arguments<Name extends keyof Mesh> = Mesh[Name] extends (...input: infer Input) => unknown
  ? Input
  : never;
export type Delegating<Delegate> = { [DELEGATE]: Delegate };

// What `_processRendering` knows and `_draw` is not told.
let effect: Effect;
let batch: _InstancesBatch | undefined;
let overlay: Material | undefined;
let overlaid: SubMesh | undefined;
let readinessChecks = 0;

const overlaySubMeshes = new WeakMap<SubMesh, SubMesh>();

/** A second sub-mesh keeps the overlay's compiled effect apart from the material's. */
function overlayOf(subMesh: SubMesh): SubMesh {
  if (!overlaySubMeshes.has(subMesh)) {
    const Same = subMesh.constructor as typeof SubMesh;
    const copy = new Same(0, 0, 0, 0, 0, subMesh.getMesh(), subMesh.getRenderingMesh(), false, false);
    overlaySubMeshes.set(subMesh, Object.assign(copy, { _id: subMesh._id }));
  }
  return overlaySubMeshes.get(subMesh)!;
}

/** A sub-mesh's id is its index, until the application takes an earlier one out of the list. */
function indexOf(subMesh: SubMesh): number {
  const { subMeshes } = subMesh.getMesh();
  return subMeshes[subMesh._id] === subMesh ? subMesh._id : subMeshes.indexOf(subMesh);
}

export function intersectSurface(
  mesh: AbstractMesh,
  delegate: DrawDelegate,
  intersectBounds: (world: Matrix) => PickingInfo,
  [ray, , trianglePredicate, onlyBounds, world = mesh.getWorldMatrix(), skipsBounds]: Arguments<'intersects'>,
): PickingInfo {
  const inBounds = intersectBounds(world);
  if (onlyBounds) return skipsBounds ? new PickingInfo() : inBounds;
  if (trianglePredicate) delegate.warn('is picked without the trianglePredicate that was given');
  return inBounds.hit || skipsBounds ? delegate.pick(ray, world, mesh) : inBounds;
}

/** The overrides that make a mesh draw its delegate's surface. */
export function drawingClass(Base: typeof Mesh): typeof Mesh {
  return class extends Base {
    declare [DELEGATE]: DrawDelegate;

    override _processRendering(...input: Arguments<'_processRendering'>): Mesh {
      effect = input[2];
      batch = input[5] ? input[4] : undefined;
      return super._processRendering(...input);
    }

    override _draw(subMesh: SubMesh, fillMode: number, instances = 0): Mesh {
      const count = this.forcedInstanceCount || instances || 0;
      const call = new DrawCall(this, subMesh, indexOf(overlaid ?? subMesh), effect, fillMode, count, batch);
      this['_internalMeshDataInfo']._onBeforeDrawObservable?.notifyObservers(this);
      if (call.group >= 0) this[DELEGATE].draw(call);
      return this;
    }

    /** Keeps Babylon from replaying a recorded draw, which would skip `_draw`. */
    override _hasDrawObservers(): boolean {
      return true;
    }

    /** Isolines are a line list in every pass, whatever the material's mode. */
    override _getRenderingFillMode(fillMode: number): number {
      const mode = super._getRenderingFillMode(fillMode);
      return this[DELEGATE]?.makesLines && mode !== Material.PointFillMode ? Material.LineListDrawMode : mode;
    }

    override render(subMesh: SubMesh, enableAlphaMode: boolean, replacement?: AbstractMesh): Mesh {
      super.render(subMesh, enableAlphaMode, replacement);
      const material = this[DELEGATE].overlayMaterial;
      const engine = this.getEngine();
      if (!material || engine.currentRenderPassId !== this.getScene().activeCamera?.renderPassId) return this;
      const [alphaMode, writesDepth] = [engine.getAlphaMode(), engine.getDepthWrite()];
      overlay = material;
      overlaid = subMesh;
      try {
        super.render(overlayOf(subMesh), true, replacement);
      } finally {
        overlay = overlaid = undefined;
        engine.setAlphaMode(alphaMode, true);
        engine.setDepthWrite(writesDepth);
      }
      return this;
    }

    override getMaterialForRenderPass(renderPassId: number): Material | undefined {
      const material = overlay ?? this[DELEGATE]?.debugMaterial;
      const replaces = material && renderPassId === this.getScene().activeCamera?.renderPassId;
      return replaces ? material : super.getMaterialForRenderPass(renderPassId);
    }

    override resetDrawCache(...input: Arguments<'resetDrawCache'>): void {
      super.resetDrawCache(...input);
      for (const subMesh of this.subMeshes ?? []) overlaySubMeshes.get(subMesh)?.resetDrawCache(...input);
    }

    override releaseSubMeshes(...input: Arguments<'releaseSubMeshes'>): AbstractMesh {
      for (const subMesh of this.subMeshes ?? []) overlaySubMeshes.get(subMesh)?.resetDrawCache();
      return super.releaseSubMeshes(...input);
    }

    override isReady(...input: Arguments<'isReady'>): boolean {
      if (!this[DELEGATE].isReady) return false;
      readinessChecks++;
      try {
        return super.isReady(...input);
      } finally {
        readinessChecks--;
      }
    }

    /** A material asks about the surface, which always has UVs and mostly normals. All others ask about the input. */
    override isVerticesDataPresent(kind: string, bypassInstanceData?: boolean): boolean {
      const isAboutSurface =
        (kind === 'normal' || kind === 'uv') && (readinessChecks > 0 || isDrawing(this.getScene()));
      if (isAboutSurface) return kind === 'uv' || this[DELEGATE].hasNormals;
      return super.isVerticesDataPresent(kind, bypassInstanceData);
    }

    override get useBones(): boolean {
      return Boolean(this[DELEGATE]?.hasJoints) && super.useBones;
    }

    override applySkeleton(): Mesh {
      return this;
    }

    override _processCollisionsForSubMeshes(collider: Collider): AbstractMesh {
      collideWithSurface(this, this[DELEGATE], collider);
      return this;
    }

    override intersects(...input: Arguments<'intersects'>): PickingInfo {
      return intersectSurface(
        this,
        this[DELEGATE],
        (world) => super.intersects(input[0], true, undefined, true, world),
        input,
      );
    }
  };
}
