import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Node } from '@babylonjs/core/node.js';
import { refuse } from '../core/checks.ts';
import { needsCamera, needsWorld } from '../core/settings/resolve.ts';
import type { Result, Settings, Stats, View } from '../core/types.ts';
import { surfaceBounds } from '../core/settings/view.ts';
import { meshFrom } from './bake.ts';
import { setBounds } from './bounds.ts';
import { DebugViewer, type DebugView } from './debug-views.ts';
import { eachFrame } from './each-frame.ts';
import { IndirectMesh, type DrawBuffers } from './indirect-mesh.ts';
import { thinInstanceMatrices } from './internals.ts';
import { lazySurface, preparePicking } from './lazy-surface.ts';
import { Replica, type CloneParent } from './replica.ts';
import { createRunner } from './runners/create-runner.ts';
import type { Runner } from './runners/runner.ts';
import { sameSettings } from './same-settings.ts';
import { sceneTime } from './scene-clock.ts';
import { recordSnapshotAgain } from './snapshot.ts';
import { poseOf, tessellatableUnder, type SourceOptions } from './source-data.ts';
import { StandIns } from './stand-ins.ts';
import type { Trail } from './trail/trail.ts';
import type { TriangleBudget } from './triangle-budget.ts';
import { camerasFor, closestLook, viewOf, type CameraView } from './viewpoint.ts';

/**
 * Stands in for an ordinary mesh, tessellated and displaced on the GPU. It is a child of that mesh and hides
 * it, so move, parent and disable the original as before.
 */
export class TessellatedMesh extends IndirectMesh {
  /** The camera that density and culling follow. By default, the active one in which the mesh looks largest. */
  densityCamera?: Camera;
  /** Local density is centred on this node, wherever it goes. */
  densityCenter?: TransformNode;
  /** Presses its tracks into the surface. It takes over the `stamp` setting. */
  trail?: Trail;
  /** The `time` that hooks see. By default, it runs with the scene's animations. */
  hookTime?: number;
  /** Keeps tessellating for the camera as it is now. */
  freezeCamera = false;
  /** Fires a frame or two after each tessellation. */
  readonly onStatisticsObservable: Observable<Stats> = new Observable();

  /** @internal */
  readonly currentLines = (): DrawBuffers => this.runner.currentLines();
  /** @internal */
  readonly makesLines = (): boolean => this.runner.resolved.isolines !== undefined;
  /** Clones and instances, which draw this surface elsewhere. @internal */
  readonly replicas = new Set<Replica>();
  /** @internal */
  readonly surface: IndirectMesh['surface'];
  private readonly standIns: StandIns;
  private readonly debug = new DebugViewer(this);
  private sharedBudget?: TriangleBudget;
  private shownTrail?: { trail: Trail; version: number };
  private cameraViews: CameraView[] = [];

  private constructor(
    private readonly original: Mesh,
    private readonly runner: Runner,
  ) {
    super(
      `${original.name} (tessellated)`,
      original.getScene(),
      original,
      original.subMeshes.map(({ materialIndex }) => materialIndex),
    );
    runner.onStatistics = (statistics) => {
      this.draw(runner.drawable);
      this.reportStatistics(statistics);
      this.sharedBudget?.invalidate();
      this.onStatisticsObservable.notifyObservers(statistics);
    };
    this.surface = lazySurface(runner, () => this.viewEvenIfHidden());
    this.standIns = new StandIns(original, this);
    this.draw(runner.drawable);
    this.follow();
    this.fitBounds();
    eachFrame(
      this,
      () => this.follow(),
      () => this.refresh(),
    );
    // After a lost device, Babylon leaves a matrix buffer empty that was last updated in part.
    this.onRebuildObservable.add(
      () => original.hasThinInstances && original.thinInstanceBufferUpdated('matrix'),
    );
    this.onDisposeObservable.addOnce(() => {
      this.budget = undefined;
      this.debugView = 'shaded';
      this.onStatisticsObservable.clear();
      runner.dispose();
    });
  }

  /** The geometry is read once. Bad input rejects with an error that names the field and the remedy. */
  static async create(source: Mesh, settings: Settings, options?: SourceOptions): Promise<TessellatedMesh> {
    return new TessellatedMesh(source, await createRunner(source, settings, options));
  }

  /**
   * Tessellates every triangle mesh at or under a node, such as an imported model's root. A function can give each
   * its own settings, or none to leave it alone. If one is refused, all stay as they were.
   */
  static async createAll(
    root: Node,
    settings: Settings | ((mesh: Mesh) => Settings | undefined),
    options?: { quads?: boolean },
  ): Promise<TessellatedMesh[]> {
    const made: TessellatedMesh[] = [];
    try {
      for (const source of tessellatableUnder(root)) {
        const own = typeof settings === 'function' ? settings(source) : settings;
        if (own) made.push(await TessellatedMesh.create(source, own, options));
      }
    } catch (error) {
      for (const mesh of made) mesh.dispose();
      throw error;
    }
    return made;
  }

  /** The mesh that this one stands in for. */
  get sourceMesh(): Mesh {
    return this.original;
  }

  get settings(): Readonly<Settings> {
    return this.runner.settings;
  }

  /** Absent until the first arrive. */
  get statistics(): Stats | undefined {
    return this.runner.statistics;
  }

  /** Whether another frame would change neither the surface nor its statistics. */
  get isSettled(): boolean {
    const view = this.viewFrom(this.drawers());
    return !view || (this.runner.isSettled(view) && !this.sharedBudget?.isStale && !this.debug.isLoading);
  }

  /** A budget that it shares with other meshes, besides its own `maxTriangles`. */
  get budget(): TriangleBudget | undefined {
    return this.sharedBudget;
  }

  set budget(budget: TriangleBudget | undefined) {
    this.sharedBudget?.setMember(this.runner, false);
    this.sharedBudget = budget;
  }

  get debugView(): DebugView {
    return this.debug.view;
  }

  set debugView(view: DebugView) {
    this.debug.show(view);
  }

  /** Top-level keys replace the current ones, and `undefined` removes one. If it throws, nothing changes. */
  update(settings: Partial<Settings>): void {
    const { runner } = this;
    const before = runner.resolved;
    runner.update(settings);
    if (sameSettings(before, runner.resolved)) return;
    if (!before.poke !== !runner.resolved.poke || !before.isolines !== !runner.resolved.isolines) {
      for (const mesh of [this, ...this.replicas]) mesh.resetDrawCache();
      recordSnapshotAgain(this.getScene());
    }
    runner.invalidate();
    this.sharedBudget?.invalidate();
    this.fitBounds();
  }

  /** The surface as it was last drawn, in the source's object space. */
  read(): Promise<Result> {
    return this.runner.read();
  }

  /** An ordinary mesh of the whole surface as it is now, for physics or export. It has no parent. */
  async bake(name = `${this.original.name} (baked)`): Promise<Mesh> {
    const result = await this.runWith({ cull: 'none' }).read();
    return meshFrom(result, this, name, Boolean(this.settings.poke));
  }

  /** Runs of their own, for the present view with some settings replaced. They leave the mesh alone. @internal */
  runWith(changes: Partial<Settings>): { read(): Promise<Result>; statistics(): Promise<Stats> } {
    const view =
      this.viewEvenIfHidden() ?? refuse('The scene', 'has no camera, which this density needs', 'Add one');
    const settings = { ...this.settings, ...changes };
    return {
      read: () => this.runner.runOnce(settings, view),
      statistics: () => this.runner.countOnce(settings, view),
    };
  }

  /** The copy draws this mesh's surface, and is disposed with it. */
  override clone(name = this.name, parent: CloneParent = this.parent): Mesh {
    return new Replica(name, this, parent);
  }

  override createInstance(): never {
    return refuse(
      `Mesh "${this.name}"`,
      'is generated',
      'Call createInstance on its sourceMesh, and it will be tessellated too',
    );
  }

  /** Poked triangles share their corners' normals. Without normals, Babylon's materials shade each facet flat. */
  override isVerticesDataPresent(kind: string): boolean {
    return super.isVerticesDataPresent(kind) && !(kind === 'normal' && this.runner?.settings.poke);
  }

  override getMaterialForRenderPass(renderPassId: number): Material | undefined {
    const { material } = this.debug;
    const replaces = material && renderPassId === this.getScene().activeCamera?.renderPassId;
    return replaces ? material : super.getMaterialForRenderPass(renderPassId);
  }

  private fitBounds(): void {
    const { mesh, resolved } = this.runner;
    const pose = mesh.deformation && poseOf(this.original, mesh.deformation);
    setBounds(this, surfaceBounds(mesh, resolved, { world: this.computeWorldMatrix().m, pose }));
  }

  private drawers(): Mesh[] {
    return [this, ...this.replicas].filter(
      (mesh) => !mesh.isDisposed() && mesh.isEnabled() && mesh.isVisible,
    );
  }

  private viewEvenIfHidden(): View | undefined {
    const drawers = this.drawers();
    return this.viewFrom(drawers.length > 0 ? drawers : [this]);
  }

  /** Holds only what the settings depend on. Absent where nothing draws it, or it needs a camera and has none. */
  private viewFrom(drawers: Mesh[]): View | undefined {
    if (drawers.length === 0) return undefined;
    this.followCenter();
    this.followTrail();
    const { settings, resolved, mesh } = this.runner;
    if (!this.freezeCamera || this.cameraViews.length === 0) {
      this.cameraViews = (this.densityCamera ? [this.densityCamera] : camerasFor(this)).map(viewOf);
    }
    const view: View = {
      instances: (thinInstanceMatrices(this)?.length ?? 16) / 16,
      time: resolved.hooks?.program.usesTime ? (this.hookTime ?? sceneTime(this.getScene())) : 0,
      pose: mesh.deformation && poseOf(this.original, mesh.deformation),
    };
    if (!needsWorld(settings)) return view;
    const cameras = needsCamera(settings) ? this.cameraViews : [];
    if (needsCamera(settings) && cameras.length === 0) return undefined;
    return { ...view, ...closestLook(cameras, drawers, mesh.bounds) };
  }

  private followTrail(): void {
    const { trail, shownTrail } = this;
    // After a lost device, the settings come back without the stamp.
    const lacksStamp = !this.settings.stamp && trail?.stamp;
    if (trail === shownTrail?.trail && trail?.version === shownTrail?.version && !lacksStamp) return;
    this.shownTrail = trail && { trail, version: trail.version };
    const stamp = trail?.stamp;
    this.update({
      stamp: stamp && { ...stamp, normals: trail.shades(this.material) ? 'base' : 'displaced' },
    });
    this.runner.invalidate();
  }

  private followCenter(): void {
    const { density } = this.settings;
    if (density.mode !== 'local' || !this.densityCenter) return;
    this.update({
      density: { ...density, center: this.densityCenter.computeWorldMatrix().getTranslation().asArray() },
    });
  }

  private follow(): void {
    this.shareThinInstances(this.original);
    this.standIns.follow();
    void preparePicking();
    this.sharedBudget?.setMember(this.runner, this.drawers().length > 0);
  }

  private refresh(): void {
    const view = this.viewFrom(this.drawers());
    this.sharedBudget?.share();
    if (view) this.runner.refresh(view);
    if (view) this.fitBounds();
    this.draw(this.runner.drawable);
    this.onOutputObservable.notifyObservers();
  }
}
