import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { instancedStrides } from '../../babylon/compat/instancing.ts';
import { joinLayersOf } from '../../babylon/compat/proxy-lists.ts';
import type { TessellatedMesh } from '../../babylon/index.ts';
import { moveClone, thinVersionOf } from '../../babylon/mesh/lookup.ts';
import { override } from './maps/material-overrides.ts';

/** What a script or the Inspector may change in a mesh, besides its place. */
const LOOKS = [
  'material',
  'sideOrientation',
  'visibility',
  'receiveShadows',
  'layerMask',
  'renderingGroupId',
  'applyFog',
  'useVertexColors',
  'hasVertexAlpha',
  'renderOutline',
  'outlineWidth',
  'outlineColor',
  'renderOverlay',
  'overlayColor',
  'edgesWidth',
  'edgesColor',
] as const;

/** Makes a mesh a child that lies exactly on `parent`, and so goes wherever that does. */
export function placeOn(mesh: AbstractMesh, parent: AbstractMesh): void {
  mesh.parent = parent;
  mesh.setEnabled(true);
  mesh.billboardMode = Mesh.BILLBOARDMODE_NONE;
  mesh.rotationQuaternion = null;
  mesh.position.setAll(0);
  mesh.rotation.setAll(0);
  mesh.scaling.setAll(1);
  mesh.setPivotMatrix(Matrix.Identity());
  mesh.unfreezeWorldMatrix();
}

/** A mesh has one tessellation, so a second mode needs a twin of it, and of each clone and instance. They are hidden. */
export class Twins {
  private readonly byOriginal = new Map<AbstractMesh, AbstractMesh>();
  private readonly thinVersions = new WeakMap<Mesh, number | undefined>();

  /** A new twin draws the surface of `tessellation`, or without one that of its original. */
  of(original: Mesh, tessellation?: TessellatedMesh): Mesh {
    const known = this.byOriginal.get(original) as Mesh | undefined;
    if (known) return known;
    // A clone would get copies of the particle systems that its original emits.
    const scene = original.getScene();
    const restore = override(scene, { particleSystems: [] });
    // It shares the geometry, which also holds the buffers of thin instances.
    const twin = original.clone(original.name, { doNotCloneChildren: true, clonePhysicsImpostor: false });
    restore();
    if (tessellation) moveClone(twin, tessellation);
    return this.add(twin, original);
  }

  /** Brings the twins of a mesh and its instances up to date, and returns each original with its twin. */
  follow(original: Mesh, tessellation: TessellatedMesh): [AbstractMesh, AbstractMesh][] {
    const twin = this.of(original, tessellation);
    for (const key of LOOKS) if (twin[key] !== original[key]) Reflect.set(twin, key, original[key]);
    joinLayersOf(original, twin);
    if (twin.geometry !== original.geometry) original.geometry?.applyToMesh(twin);
    if (original.hasThinInstances || twin.hasThinInstances) this.followThinInstances(twin, original);
    for (const [kind, stride] of Object.entries(instancedStrides(original))) {
      if (instancedStrides(twin)[kind] === stride) continue;
      // Registering clears the values, which the twins share with their originals.
      for (const mesh of [twin, ...twin.instances]) mesh.instancedBuffers = {};
      twin.registerInstancedBuffer(kind, stride);
    }
    const pairs: [AbstractMesh, AbstractMesh][] = [[original, twin]];
    for (const instance of original.instances) pairs.push([instance, this.ofInstance(instance, twin)]);
    for (const [one, other] of pairs) other.instancedBuffers = one.instancedBuffers;
    return pairs;
  }

  /** Call it once the tessellated levels of detail have their twins. */
  copyLevelsOfDetail(original: Mesh): void {
    const twin = this.of(original);
    for (const { distanceOrScreenCoverage, mesh } of original.getLODLevels())
      twin.addLODLevel(distanceOrScreenCoverage, mesh && this.of(mesh));
  }

  dispose(): void {
    for (const twin of this.byOriginal.values()) twin.dispose();
    this.byOriginal.clear();
  }

  private followThinInstances(twin: Mesh, original: Mesh): void {
    // Babylon finds the bounds only of thin instances that a mesh has set itself.
    const [bounds, { minimum, maximum }] = [twin.getBoundingInfo(), original.getBoundingInfo()];
    bounds.reConstruct(minimum, maximum, original.computeWorldMatrix(true));
    bounds.isLocked = true;
    const [version, count] = [thinVersionOf(original), original.thinInstanceCount];
    if (version === this.thinVersions.get(twin) && count === twin.thinInstanceCount) return;
    this.thinVersions.set(twin, version);
    twin.thinInstanceCount = count;
    twin.thinInstanceBufferUpdated('matrix');
  }

  private ofInstance(original: InstancedMesh, source: Mesh): AbstractMesh {
    return this.byOriginal.get(original) ?? this.add(source.createInstance(original.name), original);
  }

  private add<Twin extends AbstractMesh>(twin: Twin, original: AbstractMesh): Twin {
    placeOn(twin, original);
    // The last keeps it out of the Inspector's scene explorer.
    Object.assign(twin, { isVisible: false, doNotSerialize: true, reservedDataStore: { hidden: true } });
    this.byOriginal.set(original, twin);
    twin.onDisposeObservable.addOnce(() => this.byOriginal.delete(original));
    return twin;
  }
}
