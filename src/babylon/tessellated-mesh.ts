import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { PickingInfo } from '@babylonjs/core/Collisions/pickingInfo.js';
import type { Ray } from '@babylonjs/core/Culling/ray.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { Vector3, type Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Node } from '@babylonjs/core/node.js';
import { checkChoice, refuse } from '../core/checks.ts';
import { transformedBounds } from '../core/pose.ts';
import { needsCamera, needsWorld } from '../core/settings.ts';
import type { Result, Settings, Stats, View } from '../core/types.ts';
import { surfaceBounds } from '../core/view.ts';
import { meshFrom } from './bake.ts';
import { createDebugMaterial, debugViews, WireframeOverlay, type DebugView } from './debug-views.ts';
import { Instances } from './instances.ts';
import { IndirectMesh, thinInstanceMatrices, type DrawBuffers } from './internals.ts';
import { createPicker, type Picker } from './picking.ts';
import { Replica } from './replica.ts';
import { CpuRunner } from './runners/cpu-runner.ts';
import { GpuRunner } from './runners/gpu-runner.ts';
import type { Runner } from './runners/runner.ts';
import { sameSettings } from './same-settings.ts';
import { sceneTime } from './scene-clock.ts';
import { meshDataOf, poseOf, tessellatableUnder } from './source-data.ts';
import { StandIn } from './stand-in.ts';
import type { Trail } from './trail/trail.ts';
import type { TriangleBudget } from './triangle-budget.ts';
import { camerasFor, closestLook, placesOf, viewOf, type CameraView } from './viewpoint.ts';

/**
 * Stands in for an ordinary mesh, tessellated and displaced on the GPU. It is a child of that mesh and hides
 * it, so move, parent and disable the original as before.
 */
export class TessellatedMesh extends IndirectMesh {
  /** The camera that density and culling follow. By default, the scene's active one. */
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
  readonly onStatisticsObservable = new Observable<Stats>();

  /** @internal */
  readonly currentLines = (): DrawBuffers => this.runner.currentLines();
  /** Clones and instances, which draw this surface elsewhere. @internal */
  readonly replicas = new Set<Replica>();
  private readonly standIn: StandIn;
  private readonly sourceInstances: Instances;
  private readonly picker: Picker;
  private sharedBudget?: TriangleBudget;
  private shownTrail?: { trail: Trail; version: number };
  private cameraViews: CameraView[] = [];
  private debug?: { view: DebugView; material: ShaderMaterial; overlay?: WireframeOverlay };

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
      this.reportCounts(statistics.vertices, statistics.groupSizes);
      this.sharedBudget?.invalidate();
      this.onStatisticsObservable.notifyObservers(statistics);
    };
    this.standIn = new StandIn(original, this);
    this.sourceInstances = new Instances(original, this);
    this.picker = createPicker(runner, () => this.viewFrom([this]));
    this.draw(runner.drawable);
    this.follow();
    this.fitBounds();

    // These come after the application's own updates, and before any shadow map. Every mesh takes the first step
    // before any takes the second, so that a shared budget knows all its members.
    const scene = this.getScene();
    let lastFrame = -1;
    const observers = [
      scene.onBeforeRenderTargetsRenderObservable.add(
        () => lastFrame !== scene.getFrameId() && this.follow(),
        undefined,
        true,
      ),
      scene.onBeforeRenderTargetsRenderObservable.add(() => {
        if (lastFrame !== scene.getFrameId()) this.refresh();
        lastFrame = scene.getFrameId();
      }),
    ];
    this.onDisposeObservable.addOnce(() => {
      for (const observer of observers) observer.remove();
      this.budget = undefined;
      this.debug?.material.dispose();
      this.onStatisticsObservable.clear();
      runner.dispose();
    });
  }

  /** The geometry is read once. Bad input rejects with an error that names the field and the remedy. */
  static async create(source: Mesh, settings: Settings): Promise<TessellatedMesh> {
    if (!(source instanceof Mesh) || source instanceof IndirectMesh) {
      refuse(
        'source',
        'is not an ordinary Mesh',
        'Pass one, such as the sourceMesh of an instance, or use createAll',
      );
    }
    const [engine, data] = [source.getEngine(), meshDataOf(source)];
    const runner = await (engine.isWebGPU
      ? GpuRunner.create(engine, data, settings)
      : CpuRunner.create(data, settings));
    if (source.isDisposed()) {
      runner.dispose();
      throw new Error(`Mesh "${source.name}" was disposed while it was being prepared.`);
    }
    return new TessellatedMesh(source, runner);
  }

  /**
   * Tessellates every triangle mesh at or under a node, such as an imported model's root. A function can give each
   * its own settings, or none to leave it alone. If one is refused, all stay as they were.
   */
  static async createAll(
    root: Node,
    settings: Settings | ((mesh: Mesh) => Settings | undefined),
  ): Promise<TessellatedMesh[]> {
    const made: TessellatedMesh[] = [];
    try {
      for (const source of tessellatableUnder(root)) {
        const own = typeof settings === 'function' ? settings(source) : settings;
        if (own) made.push(await TessellatedMesh.create(source, own));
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
    return !view || (this.runner.isSettled(view) && !this.sharedBudget?.isStale);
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
    return this.debug?.view ?? 'shaded';
  }

  set debugView(view: DebugView) {
    if (checkChoice('debugView', view, [...debugViews]) === this.debugView) return;
    this.debug?.overlay?.dispose();
    this.debug?.material.dispose();
    this.debug =
      view === 'shaded' ? undefined : { view, material: createDebugMaterial(view, this.getScene()) };
    this.resetDrawCache();
    if (this.debug?.view === 'wireframe')
      this.debug.overlay = new WireframeOverlay(this, this.debug.material);
  }

  /** Top-level keys replace the current ones, and `undefined` removes one. If it throws, nothing changes. */
  update(settings: Partial<Settings>): void {
    const { runner } = this;
    const before = runner.resolved;
    runner.update(settings);
    if (sameSettings(before, runner.resolved)) return;
    if (!before.poke !== !runner.resolved.poke)
      for (const mesh of [this, ...this.replicas]) mesh.resetDrawCache();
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
    const view =
      this.viewFrom([this]) ?? refuse('The scene', 'has no camera, which this density needs', 'Add one');
    const result = await this.runner.runOnce({ ...this.settings, cull: 'none' }, view);
    return meshFrom(result, this, name, this.settings.poke !== undefined);
  }

  /** The copy draws this mesh's surface, and is disposed with it. */
  override clone(name = this.name, parent: Node | null = this.parent): Mesh {
    return new Replica(name, this, parent);
  }

  override createInstance(): never {
    return refuse(
      `Mesh "${this.name}"`,
      'is generated',
      'Call createInstance on its sourceMesh, and it will be tessellated too',
    );
  }

  override intersects(...[ray, , , onlyBounds, world]: Parameters<Mesh['intersects']>): PickingInfo {
    return this.pick(this, ray, onlyBounds, world);
  }

  /** For this mesh or a replica. @internal */
  pick(mesh: Mesh, ray: Ray, onlyBounds = false, world: Matrix = mesh.getWorldMatrix()): PickingInfo {
    // With thin instances, the bounds are those of them all, and the ray is in one's own space.
    const missesBounds =
      (onlyBounds || !mesh.hasThinInstances) && !ray.intersectsBox(mesh.getBoundingInfo().boundingBox);
    if (missesBounds || onlyBounds)
      return Object.assign(new PickingInfo(), { hit: !missesBounds, pickedMesh: missesBounds ? null : mesh });
    return this.picker(mesh, ray, world);
  }

  /** Poked triangles share their corners' normals. Without normals, Babylon's materials shade each facet flat. */
  override isVerticesDataPresent(kind: string): boolean {
    return super.isVerticesDataPresent(kind) && !(kind === 'normal' && this.runner?.settings.poke);
  }

  override getMaterialForRenderPass(renderPassId: number): Material | undefined {
    const replaces =
      this.debug && !this.debug.overlay && renderPassId === this.getScene().activeCamera?.renderPassId;
    return replaces ? this.debug?.material : super.getMaterialForRenderPass(renderPassId);
  }

  private fitBounds(): void {
    const { mesh, resolved } = this.runner;
    const world = this.computeWorldMatrix();
    const own = surfaceBounds(mesh, resolved, {
      world: world.m,
      pose: mesh.deformation && poseOf(this.original, mesh.deformation),
    });
    const thin = thinInstanceMatrices(this);
    const { min, max } = thin.length > 0 ? transformedBounds(thin.map((matrix) => [own, matrix])) : own;
    this.getBoundingInfo().reConstruct(Vector3.FromArray(min), Vector3.FromArray(max), world);
  }

  private drawers(): Mesh[] {
    return [this, ...this.replicas].filter(
      (mesh) => !mesh.isDisposed() && mesh.isEnabled() && mesh.isVisible,
    );
  }

  /** Holds only what the settings depend on. Absent where nothing draws it, or it needs a camera and has none. */
  private viewFrom(drawers: Mesh[]): View | undefined {
    if (drawers.length === 0) return undefined;
    this.followCenter();
    this.followTrail();
    const { settings, mesh } = this.runner;
    if (!this.freezeCamera || this.cameraViews.length === 0) {
      this.cameraViews = (this.densityCamera ? [this.densityCamera] : camerasFor(this)).map(viewOf);
    }
    const view: View = {
      instances: thinInstanceMatrices(this).length || 1,
      time: settings.hooks?.program.usesTime ? (this.hookTime ?? sceneTime(this.getScene())) : 0,
      pose: mesh.deformation && poseOf(this.original, mesh.deformation),
    };
    if (!needsWorld(settings)) return view;
    const places = drawers.flatMap(placesOf);
    if (!needsCamera(settings)) return { ...view, world: places[0].m };
    if (this.cameraViews.length === 0) return undefined;

    const [min, max] = [mesh.bounds.min, mesh.bounds.max].map((corner) => Vector3.FromArray(corner));
    const { camera, world } = closestLook(
      this.cameraViews,
      places,
      Vector3.Center(min, max),
      Vector3.Distance(min, max),
    );
    const { projection, viewportHeight } = camera;
    return {
      ...view,
      view: camera.view,
      projection,
      viewportHeight,
      world: world.m,
      shared: places.length * this.cameraViews.length > 1,
    };
  }

  private followTrail(): void {
    const { trail, shownTrail } = this;
    if (trail === shownTrail?.trail && trail?.version === shownTrail?.version) return;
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
    this.standIn.follow();
    this.shareThinInstances(this.original);
    this.sourceInstances.follow();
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
