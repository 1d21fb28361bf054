import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { joinLayersOf } from '../../babylon/compat/proxy-lists.ts';
import { setParallax, SharedBorders, TessellatedMesh, TriangleBudget } from '../../babylon/index.ts';
import { heirOf, meshesOf } from '../../babylon/mesh/lookup.ts';
import type { Creases } from '../../core/types.ts';
import { drawnBy, shownStatistics } from '../../inspector/total-statistics.ts';
import { creasesOf, optionsOf } from '../cage/creases.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { settingsFor } from '../../io/project/mesh-settings.ts';
import { parallaxFor } from '../state/parallax.ts';
import { modes, type ModeName } from '../../io/project/modes.ts';
import type { Part, SceneContent } from './content.ts';
import { joinListsOf } from './render-lists.ts';
import { Twins } from './twins.ts';

/** What all copies of a side's meshes draw. Triangles are absent until the first statistics arrive. */
export interface Counts {
  triangles?: number;
  lines: number;
}

/** The scene's tessellated meshes in one mode. The main side is made of the script's own. */
export class Side {
  private budget?: TriangleBudget;
  /** What each mesh was last given. A script may have set others since. */
  private readonly creases = new WeakMap<TessellatedMesh, Creases | undefined>();
  /** Whether parts have other meshes than its surfaces, which their settings would not suit. */
  private isBehind = false;

  /** `surfaces` are by the index of their part. */
  constructor(
    protected readonly content: SceneContent,
    protected readonly surfaces = new Map(content.surfaces.entries()),
  ) {}

  /** The Inspector lets the user dispose of a mesh. Its clones, if it has any, carry on. */
  get meshesByPart(): Map<number, TessellatedMesh> {
    const heirs = Array.from(this.surfaces, ([index, mesh]) => [index, heirOf(mesh)] as const);
    return new Map(heirs.filter(([, mesh]) => !mesh.isDisposed()));
  }

  get meshes(): TessellatedMesh[] {
    return [...this.meshesByPart.values()];
  }

  get counts(): Counts {
    const { meshes } = this;
    const isCounted = meshes.length === 0 || meshes.some((mesh) => mesh.statistics);
    const shown = shownStatistics(meshes).map(drawnBy);
    const sum = (key: keyof Counts): number => shown.reduce((total, drawn) => total + drawn[key], 0);
    return { triangles: isCounted ? sum('triangles') : undefined, lines: sum('lines') };
  }

  get isSettled(): boolean {
    const { meshes } = this;
    // A side that was hidden for a frame has had to join its budget again, which need not change any share.
    for (const { budget } of meshes) budget?.share();
    return meshes.every((mesh) => mesh.isSettled);
  }

  /** Gives shadows to the sources, and to the clones and instances that they have by now. */
  followCopies(): void {
    const { stage } = this.content;
    if (!stage) return;
    for (const mesh of this.meshes.flatMap(meshesOf)) {
      stage.add(mesh);
      for (const instance of mesh.instances) stage.add(instance);
    }
  }

  /** Tessellates the parts whose mesh a mapping has replaced. The others keep their tessellation. */
  followParts(document: EditorDocument): Promise<void> {
    this.isBehind = true;
    return this.replaceSurfaces(document).finally(() => (this.isBehind = false));
  }

  private async replaceSurfaces(document: EditorDocument): Promise<void> {
    for (const [index, old] of this.surfaces) {
      const part = this.content.parts[index];
      if (old.sourceMesh === part.mesh || part.mesh.isDisposed()) continue;
      const mesh = await this.tessellate(part.mesh, part, document, document.mode);
      mesh.borders = old.borders;
      joinListsOf(old.sourceMesh, part.mesh);
      joinLayersOf(old.sourceMesh, part.mesh);
      this.surfaces.set(index, mesh);
      old.dispose();
    }
  }

  /** Takes in a part that the script has added. */
  addPart(index: number, document: EditorDocument, mode: ModeName): void {
    this.adopt(index, this.content.surfaces[index], document, mode);
  }

  /** Throws if a setting is out of range. */
  apply(document: EditorDocument, mode: ModeName, meshes = this.meshesByPart): void {
    if (this.isBehind) return;
    if (this.content.sharesBudget)
      (this.budget ??= new TriangleBudget(document.maxTriangles)).maxTriangles = document.maxTriangles;
    for (const [index, mesh] of meshes) {
      const part = this.content.parts[index];
      mesh.trail = modes[mode].displaces && !modes[mode].parallax ? part.trail : undefined;
      mesh.name = `${part.mesh.name}: ${modes[mode].label}`;
      const creases = creasesOf(part, document.creases?.[index]);
      if (creases !== (this.creases.get(mesh) ?? part.creases)) mesh.creases = creases;
      this.creases.set(mesh, creases);
      // A script's mesh has an `update` of its own, which would record these settings as set by the script.
      TessellatedMesh.prototype.update.call(mesh, settingsFor(document, mode, part, this.content.hooks));
      mesh.budget ??= this.budget;
      const parallax = parallaxFor(document, mode, part);
      setParallax(mesh, parallax);
      for (const clone of meshesOf(mesh)) if (clone !== mesh.sourceMesh) setParallax(clone, parallax);
      mesh.debugView = document.debugView;
      mesh.freezeCamera = document.freezeCamera;
    }
  }

  dispose(): void {
    for (const mesh of this.meshes) mesh.dispose();
    this.surfaces.clear();
  }

  protected adopt(index: number, mesh: TessellatedMesh, document: EditorDocument, mode: ModeName): void {
    this.surfaces.set(index, mesh);
    // The first such part also makes the others share the budget.
    this.apply(document, mode, this.budget && new Map([[index, mesh]]));
  }

  protected async tessellate(
    source: Mesh,
    part: Part,
    document: EditorDocument,
    mode: ModeName,
  ): Promise<TessellatedMesh> {
    const mesh = await TessellatedMesh.create(source, settingsFor(document, mode, part), optionsOf(part));
    mesh.densityCenter = part.densityCenter;
    mesh.hookTime = this.content.time;
    return mesh;
  }
}

/** The left of a split, or a row of the comparison. It tessellates twins of the main side's meshes. */
export class SpareSide extends Side {
  /** The twins that it last showed. */
  shown: AbstractMesh[] = [];
  private readonly twins = new Twins();
  private readonly listed = new WeakSet<AbstractMesh>();
  private readonly borders = new Map<SharedBorders, SharedBorders>();
  /** Whether a mesh was left out, as its source was disposed and its clones get their new tessellation only in a frame. */
  private wasIncomplete = false;

  private constructor(
    private readonly main: Side,
    content: SceneContent,
  ) {
    super(content, new Map());
  }

  static async create(
    main: Side,
    content: SceneContent,
    document: EditorDocument,
    mode: ModeName,
  ): Promise<SpareSide> {
    // A script may have told Babylon to draw the same meshes in every frame.
    content.scene.unfreezeActiveMeshes();
    content.scene.renderingManager.maintainStateBetweenFrames = false;
    content.scene.getEngine().snapshotRendering &&= false;
    const side = new SpareSide(main, content);
    try {
      // The script may add a part meanwhile.
      for (const index of content.parts.keys()) {
        const twin = await side.tessellateTwin(index, document, mode);
        if (twin) side.surfaces.set(index, twin);
      }
      side.show()();
      for (const mesh of main.meshes.flatMap(meshesOf)) side.twins.copyLevelsOfDetail(mesh);
      side.apply(document, mode);
    } catch (error) {
      side.dispose();
      throw error;
    }
    return side;
  }

  /** Call it after the main side has taken the part in. */
  override async addPart(index: number, document: EditorDocument, mode: ModeName): Promise<void> {
    const twin = await this.tessellateTwin(index, document, mode);
    if (twin) this.adopt(index, twin, document, mode);
  }

  override get isSettled(): boolean {
    return !this.wasIncomplete && super.isSettled;
  }

  /** Puts it into the scene, and into the shadow map, in place of the main side. Returns the undo. */
  show(): () => void {
    const own = this.meshesByPart;
    this.wasIncomplete = [...this.surfaces].some(
      ([index, mesh]) => !own.has(index) && meshesOf(mesh).length > 0,
    );
    const pairs = [...this.main.meshesByPart].flatMap(([index, theirs]) => {
      const mesh = own.get(index);
      if (!mesh) return [];
      mesh.setEnabled(theirs.isEnabled(false) && theirs.isVisible);
      return meshesOf(theirs).flatMap((original) => this.twins.follow(original, mesh));
    });
    // Unlike `setEnabled`, this leaves a mesh's children alone.
    const visible = pairs.filter(([original]) => original.isVisible);
    const swap = (isShown: boolean): void => {
      for (const [original, twin] of visible) [original.isVisible, twin.isVisible] = [!isShown, isShown];
    };
    for (const [original, twin] of this.content.stage ? [] : visible) {
      if (!this.listed.has(twin)) joinListsOf(original, twin);
      this.listed.add(twin);
    }
    this.shown = visible.map(([, twin]) => twin);
    this.followCopies();
    swap(true);
    return () => swap(false);
  }

  /** Babylon finds edges on the CPU, which is too slow for the rows of a comparison. So only a split calls this. */
  followEdges(): void {
    for (const twin of this.shown) {
      const isWanted = Boolean((twin.parent as AbstractMesh).edgesRenderer);
      if (isWanted && !twin.edgesRenderer) twin.enableEdgesRendering();
      else if (!isWanted && twin.edgesRenderer) twin.disableEdgesRendering();
    }
  }

  whileShown<Result>(action: () => Result): Result {
    const hide = this.show();
    try {
      return action();
    } finally {
      hide();
    }
  }

  override dispose(): void {
    super.dispose();
    this.twins.dispose();
  }

  private async tessellateTwin(
    index: number,
    document: EditorDocument,
    mode: ModeName,
  ): Promise<TessellatedMesh | undefined> {
    const original = this.main.meshesByPart.get(index);
    if (!original) return undefined;
    const twin = this.twins.of(original.sourceMesh);
    const mesh = await this.tessellate(twin, this.content.parts[index], document, mode);
    // Twins lie on their originals, so they share their borders only with each other.
    if (original.borders) {
      if (!this.borders.has(original.borders)) this.borders.set(original.borders, new SharedBorders());
      mesh.borders = this.borders.get(original.borders);
    }
    return mesh;
  }
}
