import { setParallax, TessellatedMesh } from '../../babylon/index.ts';
import { parallaxFor, settingsFor, type EditorDocument } from '../state/document.ts';
import type { Stage } from '../state/examples.ts';
import { modes, type ModeName } from '../state/modes.ts';
import type { SceneContent } from './content.ts';

/** The scene in one mode. The baseline is a side too, one that adds nothing, so any two can be compared. */
export class Side {
  readonly meshes: TessellatedMesh[] = [];

  private constructor(private readonly content: SceneContent) {}

  static async create(
    content: SceneContent,
    document: EditorDocument,
    mode: ModeName,
    stage: Stage,
  ): Promise<Side> {
    const side = new Side(content);
    // The first side is made of the script's own meshes, so that the script keeps its hold on them.
    const made = content.surfaces;
    try {
      for (const part of content.parts) {
        const mesh =
          made.shift() ??
          (await TessellatedMesh.create(part.mesh, settingsFor(document, mode, part), { quads: part.quads }));
        side.meshes.push(mesh);
        mesh.densityCenter = part.densityCenter;
        mesh.hookTime = content.time;
        stage.add(mesh);
      }
      side.apply(document, mode);
    } catch (error) {
      side.dispose();
      throw error;
    }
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

  /** Throws if a setting is out of range. */
  apply(document: EditorDocument, mode: ModeName): void {
    this.meshes.forEach((mesh, index) => {
      // The Inspector lets the user dispose of it.
      if (mesh.isDisposed()) return;
      const part = this.content.parts[index];
      mesh.trail = modes[mode].displaces && !modes[mode].parallax ? part.trail : undefined;
      mesh.name = `${part.mesh.name}: ${modes[mode].label}`;
      // A script's mesh has an `update` of its own, which takes settings away from the panel.
      TessellatedMesh.prototype.update.call(mesh, settingsFor(document, mode, part, this.content.hooks));
      setParallax(mesh, parallaxFor(document, mode, part));
      mesh.debugView = document.debugView;
      mesh.freezeCamera = document.freezeCamera;
    });
  }

  setEnabled(enabled: boolean): void {
    for (const mesh of this.meshes) mesh.setEnabled(enabled);
  }

  /** Runs `action` with this side in the scene, and the shadow map, in place of `other`. */
  inPlaceOf<Result>(other: Side, action: () => Result): Result {
    // Meshes that the user has turned off stay off, on both sides.
    const enabled = other.meshes.map((mesh) => mesh.isEnabled(false));
    other.setEnabled(false);
    this.meshes.forEach((mesh, index) => mesh.setEnabled(enabled[index]));
    try {
      return action();
    } finally {
      this.setEnabled(false);
      other.meshes.forEach((mesh, index) => mesh.setEnabled(enabled[index]));
    }
  }

  dispose(): void {
    for (const mesh of this.meshes.splice(0)) mesh.dispose();
  }
}
