import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { setParallax, TessellatedMesh } from '../../babylon/index.ts';
import type { EditorDocument } from '../state/document.ts';
import { parallaxFor, settingsFor } from '../state/mesh-settings.ts';
import { modes, type ModeName } from '../state/modes.ts';
import type { Part, SceneContent } from './content.ts';
import type { Stage } from './stage/stage.ts';

/** Makes a mesh a child that lies exactly on `parent`, and so goes wherever that does. */
function placeOn(mesh: AbstractMesh, parent: AbstractMesh): void {
  mesh.parent = parent;
  mesh.billboardMode = Mesh.BILLBOARDMODE_NONE;
  mesh.rotationQuaternion = null;
  mesh.position.setAll(0);
  mesh.rotation.setAll(0);
  mesh.scaling.setAll(1);
  mesh.setPivotMatrix(Matrix.Identity());
  mesh.unfreezeWorldMatrix();
}

/** A mesh has one tessellation, so a second mode needs a clone of it, with its instances. */
function cloneInPlace(source: Mesh): Mesh {
  const clone = source.clone(source.name, { doNotCloneChildren: true, clonePhysicsImpostor: false });
  placeOn(clone, source);
  if (source.hasThinInstances) {
    // Thin instances are kept in the geometry, which the clone would share.
    clone.makeGeometryUnique();
    clone.thinInstanceAdd(source.thinInstanceGetWorldMatrices());
  }
  for (const instance of source.instances) placeOn(clone.createInstance(instance.name), instance);
  return clone;
}

/**
 * The scene's tessellated meshes in one mode. The main side is made of the script's own. A spare side, for the left
 * of a split or a row of the comparison, tessellates clones, and is disabled except within `inPlaceOf`.
 */
export class Side {
  private constructor(
    private readonly content: SceneContent,
    private readonly stage: Stage,
    /** One for each of the content's parts. */
    readonly meshes: TessellatedMesh[] = [],
    private readonly clones: Mesh[] = [],
  ) {}

  /** Throws if a setting is out of range. */
  static main(content: SceneContent, document: EditorDocument, stage: Stage): Side {
    const side = new Side(content, stage, [...content.surfaces]);
    side.apply(document, document.mode);
    for (const mesh of side.meshes) stage.add(mesh);
    return side;
  }

  static async spare(
    content: SceneContent,
    document: EditorDocument,
    mode: ModeName,
    stage: Stage,
  ): Promise<Side> {
    const side = new Side(content, stage);
    try {
      for (const part of content.parts) {
        const clone = cloneInPlace(part.mesh);
        side.clones.push(clone);
        side.meshes.push(await side.tessellate(clone, part, document, mode));
      }
      side.apply(document, mode);
    } catch (error) {
      side.dispose();
      throw error;
    }
    side.setEnabled(false);
    return side;
  }

  /** Absent until the first statistics arrive. */
  get triangles(): number | undefined {
    const counts = this.meshes.flatMap((mesh) =>
      mesh.isDisposed() ? 0 : (mesh.statistics?.triangles ?? []),
    );
    return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
  }

  get lines(): number {
    return this.meshes.reduce(
      (sum, mesh) => sum + (mesh.isDisposed() ? 0 : (mesh.statistics?.lines ?? 0)),
      0,
    );
  }

  get isSettled(): boolean {
    return this.meshes.every((mesh) => mesh.isSettled);
  }

  /** Tessellates the parts whose mesh a mapping has replaced. The others keep their tessellation. */
  async followParts(document: EditorDocument): Promise<void> {
    for (const [index, part] of this.content.parts.entries()) {
      const old = this.meshes[index];
      if (old.sourceMesh === part.mesh) continue;
      this.meshes[index] = await this.tessellate(part.mesh, part, document, document.mode);
      old.dispose();
    }
  }

  /** Throws if a setting is out of range. */
  apply(document: EditorDocument, mode: ModeName): void {
    this.meshes.forEach((mesh, index) => {
      // The Inspector lets the user dispose of it.
      if (mesh.isDisposed()) return;
      const part = this.content.parts[index];
      mesh.trail = modes[mode].displaces && !modes[mode].parallax ? part.trail : undefined;
      mesh.name = `${part.mesh.name}: ${modes[mode].label}`;
      // A script's mesh has an `update` of its own, which would record these settings as set by the script.
      TessellatedMesh.prototype.update.call(mesh, settingsFor(document, mode, part, this.content.hooks));
      setParallax(mesh, parallaxFor(document, mode, part));
      mesh.debugView = document.debugView;
      mesh.freezeCamera = document.freezeCamera;
    });
  }

  /** Runs `action` with this spare side in the scene, and in the shadow map, in place of `main`. */
  inPlaceOf<Result>(main: Side, action: () => Result): Result {
    // What the user has changed in the Inspector holds for both sides.
    const enabled = main.meshes.map((mesh) => mesh.isEnabled(false));
    this.clones.forEach((clone, index) => (clone.material = main.meshes[index].sourceMesh.material));
    main.setEnabled(false);
    this.meshes.forEach((mesh, index) => mesh.setEnabled(enabled[index]));
    try {
      return action();
    } finally {
      this.setEnabled(false);
      main.meshes.forEach((mesh, index) => mesh.setEnabled(enabled[index]));
    }
  }

  dispose(): void {
    for (const mesh of [...this.meshes.splice(0), ...this.clones.splice(0)]) mesh.dispose();
  }

  private setEnabled(enabled: boolean): void {
    for (const mesh of this.meshes) mesh.setEnabled(enabled);
  }

  private async tessellate(
    source: Mesh,
    part: Part,
    document: EditorDocument,
    mode: ModeName,
  ): Promise<TessellatedMesh> {
    const mesh = await TessellatedMesh.create(source, settingsFor(document, mode, part), {
      quads: part.quads,
    });
    mesh.densityCenter = part.densityCenter;
    mesh.hookTime = this.content.time;
    this.stage.add(mesh);
    return mesh;
  }
}
