/**
 * The mesh that `TessellatedMesh.create` returns. The source draws the surface, so this one mostly does not: what is set
 * on it goes to the source. It draws only in a render list that names it without the source, or once it
 * differs from the source in place or looks.
 */
import type { BoundingInfo } from '@babylonjs/core/Culling/boundingInfo.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { DELEGATE, drawingClass, type Arguments, type DrawDelegate } from './drawing-mesh.ts';

export interface ProxyDelegate extends DrawDelegate {
  /** Whether the list that Babylon is going through should leave the proxy out. */
  readonly isLeftOut: boolean;
  /** Whether the source has no other proxy. */
  readonly isOnly: boolean;
}

/** What the proxy and the source have in common. */
const looks =
  'material sideOrientation layerMask receiveShadows renderingGroupId visibility alphaIndex applyFog useVertexColors ' +
  'hasVertexAlpha isPickable enablePointerMoveEvents alwaysSelectAsActiveMesh thinInstanceEnablePicking renderOutline ' +
  'outlineWidth outlineColor renderOverlay overlayColor overlayAlpha showBoundingBox overrideRenderingFillMode ' +
  'edgesWidth edgesColor';
const events =
  'onBeforeRenderObservable onBeforeBindObservable onBeforeDrawObservable onAfterRenderObservable';
/** What Babylon needs to draw the proxy as it would the source. */
const internals =
  '_geometry _unIndexed _thinInstanceDataStorage _userThinInstanceBuffersStorage lightSources';

/** It has the bounds of the whole mesh. */
class Group extends SubMesh {
  override get IsGlobal(): boolean {
    return true;
  }
}

const LINK = Symbol('source');

interface Link {
  source: Mesh;
  /** What was set on it while the source had another proxy. */
  own: Map<string, unknown>;
  /** What the source had before it was set through the proxy, and what it was set to. */
  replaced: Map<string, [before: unknown, after: unknown]>;
  /** Whether the application took it out of the scene and left the source in. */
  wasRemoved?: boolean;
}

export class ProxyMesh extends drawingClass(Mesh) {
  /** @internal */
  declare [DELEGATE]: ProxyDelegate;
  /** Absent while Babylon constructs or disposes of the mesh, so that it leaves the source alone. @internal */
  declare [LINK]: Link | undefined;

  /** @internal */
  protected link(source: Mesh, delegate: ProxyDelegate): void {
    this.doNotSerialize = true;
    this.doNotSyncBoundingInfo = true;
    this[DELEGATE] = delegate;
    this[LINK] = { source, own: new Map(), replaced: new Map() };
    this.copySubMeshes();
  }

  /** @internal */
  copySubMeshes(): void {
    this.releaseSubMeshes();
    for (const { materialIndex, verticesCount, indexCount } of this[LINK]!.source.subMeshes ?? [])
      new Group(materialIndex, 0, verticesCount, 0, indexCount, this, undefined, false);
  }

  /** Whether it lies anywhere but exactly on the source. @internal */
  get isMoved(): boolean {
    const { position, rotation, rotationQuaternion: turn, scaling } = this;
    const isTurned = turn ? turn.x !== 0 || turn.y !== 0 || turn.z !== 0 : !rotation.equalsToFloats(0, 0, 0);
    const isPlaced =
      !position.equalsToFloats(0, 0, 0) || !scaling.equalsToFloats(1, 1, 1) || this.billboardMode !== 0;
    return isTurned || isPlaced || this.parent !== this[LINK]?.source;
  }

  /** Whether it draws in its source's stead, since the source cannot show what it should. @internal */
  get isApart(): boolean {
    return this[LINK]?.own.size !== 0 || this.isMoved;
  }

  /** Whether the application has left it shown. @internal */
  get isOn(): boolean {
    const link = this[LINK];
    if (link?.wasRemoved) link.wasRemoved = !this.getScene().meshes.includes(this);
    return this.isVisible && this.isEnabled(false) && !link?.wasRemoved;
  }

  /** @internal */
  noteRemoved(): void {
    const link = this[LINK];
    if (link) link.wasRemoved = this.getScene().meshes.includes(link.source);
  }

  override get isBlocked(): boolean {
    return !this[LINK] || this[DELEGATE].isLeftOut;
  }

  /** Exporters find nothing to save here. */
  override get geometry(): null {
    return null;
  }

  override isReady(...input: Arguments<'isReady'>): boolean {
    if (!this[LINK]) return false;
    return this.isBlocked || !this.getScene()._isInRenderingMeshEvaluation()
      ? this[DELEGATE].isReady
      : super.isReady(...input);
  }

  override getBoundingInfo(): BoundingInfo {
    const theirs = this[LINK]?.source.getBoundingInfo();
    if (!theirs || !this.isMoved) return theirs ?? super.getBoundingInfo();
    return this.buildBoundingInfo(theirs.minimum, theirs.maximum, this.computeWorldMatrix());
  }

  override refreshBoundingInfo(): this {
    return this;
  }

  /** Babylon reads the visibility past its accessor here. */
  override transferToEffect(...input: Arguments<'transferToEffect'>): void {
    this._internalAbstractMeshDataInfo._visibility = this.visibility;
    super.transferToEffect(...input);
  }

  override setMaterialForRenderPass(...input: Arguments<'setMaterialForRenderPass'>): void {
    super.setMaterialForRenderPass(...input);
    if (this[DELEGATE]?.isOnly) this[LINK]?.source.setMaterialForRenderPass(...input);
  }

  override enableEdgesRendering(...input: Arguments<'enableEdgesRendering'>): this {
    const source = this[LINK]?.source.enableEdgesRendering(...input);
    this.onDisposeObservable.addOnce(() => source?.disableEdgesRendering());
    return this;
  }

  override disableEdgesRendering(): this {
    this[LINK]?.source.disableEdgesRendering();
    return this;
  }

  override instantiateHierarchy(): null {
    return null;
  }

  override dispose(doNotRecurse?: boolean, disposesMaterials?: boolean): void {
    const link = this[LINK];
    const { material } = this;
    this[LINK] = undefined;
    for (const [name, [before, after]] of link?.replaced ?? [])
      if (Reflect.get(link!.source, name) === after) Reflect.set(link!.source, name, before);
    if (disposesMaterials) this.material = material;
    super.dispose(doNotRecurse, disposesMaterials);
  }
}

function forward(name: string, set?: (link: Link, value: unknown, isOnly: boolean) => void): void {
  const unlinked = Symbol(name);
  const inherited = (mesh: ProxyMesh): unknown =>
    name in Mesh.prototype ? Reflect.get(Mesh.prototype, name, mesh) : Reflect.get(mesh, unlinked);
  Object.defineProperty(ProxyMesh.prototype, name, {
    get(this: ProxyMesh) {
      const link = this[LINK];
      return !link
        ? inherited(this)
        : link.own.has(name)
          ? link.own.get(name)
          : Reflect.get(link.source, name);
    },
    set(this: ProxyMesh, value: unknown) {
      if (this[LINK]) set?.(this[LINK], value, this[DELEGATE].isOnly);
      else if (name in Mesh.prototype && !Object.getOwnPropertyDescriptor(Mesh.prototype, name)?.writable)
        Reflect.set(Mesh.prototype, name, value, this);
      else Reflect.set(this, unlinked, value);
      if (this[LINK]?.own.has(name)) this.resetDrawCache();
    },
  });
}

for (const name of `${events} ${internals}`.split(' ')) forward(name);
for (const name of looks.split(' ')) {
  forward(name, ({ source, own, replaced }, value, isOnly) => {
    if (!isOnly) return void own.set(name, value);
    own.delete(name);
    replaced.set(name, [replaced.has(name) ? replaced.get(name)![0] : Reflect.get(source, name), value]);
    Reflect.set(source, name, value);
  });
}

/** The source of a proxy, and any other mesh itself. */
export const sourceBehind = <Other extends AbstractMesh>(mesh: Other): Other | Mesh =>
  (mesh as { [LINK]?: Link })[LINK]?.source ?? mesh;
