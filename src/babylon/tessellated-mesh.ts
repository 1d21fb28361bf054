import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Node } from '@babylonjs/core/node.js';
import { checkChoice } from '../core/checks.ts';
import type { Kernel } from '../core/gpu/kernel.ts';
import { compileLines } from '../core/passes/lines.ts';
import { needsCamera, needsWorld } from '../core/settings.ts';
import { Tessellator } from '../core/tessellator.ts';
import type { Result, Settings, Stats, View } from '../core/types.ts';
import { createDebugMaterial, debugViews, WireframeOverlay, type DebugView } from './debug-views.ts';
import { deviceOf, IndirectMesh, type DrawBuffers } from './internals.ts';
import { Replica } from './replica.ts';
import { Runner } from './runner.ts';
import { sameSettings } from './same-settings.ts';
import { sceneTime } from './scene-clock.ts';
import { meshDataOf } from './source-data.ts';
import { StandIn } from './stand-in.ts';
import type { Trail } from './trail/trail.ts';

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
  private readonly runner: Runner;
  private readonly standIn: StandIn;
  private shownTrail?: { trail: Trail; version: number };
  private cameraView?: View;
  private debug?: { view: DebugView; material: ShaderMaterial; overlay?: WireframeOverlay };

  private constructor(
    private readonly original: Mesh,
    tessellator: Tessellator,
    linesKernel: Kernel,
  ) {
    super(
      `${original.name} (tessellated)`,
      original.getScene(),
      original,
      original.subMeshes.map(({ materialIndex }) => materialIndex),
    );
    this.runner = new Runner(this.getEngine(), tessellator, linesKernel, (statistics) => {
      this.reportCounts(statistics.vertices, statistics.groupSizes);
      this.onStatisticsObservable.notifyObservers(statistics);
    });
    this.drawOutput(tessellator.output);
    this.fitBounds();
    this.standIn = new StandIn(original, this);

    // This comes after the application's own updates, and before any shadow map.
    const scene = this.getScene();
    let lastFrame = -1;
    const observer = scene.onBeforeRenderTargetsRenderObservable.add(() => {
      if (lastFrame !== scene.getFrameId()) this.refresh();
      lastFrame = scene.getFrameId();
    });
    this.onDisposeObservable.addOnce(() => {
      observer.remove();
      this.debug?.material.dispose();
      this.debug?.overlay?.dispose();
      this.onStatisticsObservable.clear();
      this.runner.dispose();
    });
  }

  /** The geometry is read once. Bad input rejects with an error that names the field and the remedy. */
  static async create(source: Mesh, settings: Settings): Promise<TessellatedMesh> {
    const device = deviceOf(source.getEngine());
    const linesKernel = await compileLines(device);
    const tessellator = await Tessellator.create(device, meshDataOf(source), settings);
    if (source.isDisposed()) {
      tessellator.dispose();
      throw new Error(`Mesh "${source.name}" was disposed while it was being prepared.`);
    }
    return new TessellatedMesh(source, tessellator, linesKernel);
  }

  /** The mesh that this one stands in for. */
  get sourceMesh(): Mesh {
    return this.original;
  }

  get settings(): Readonly<Settings> {
    return this.runner.tessellator.settings;
  }

  /** Absent until the first arrive. */
  get statistics(): Stats | undefined {
    return this.runner.statistics;
  }

  /** Whether another frame would change neither the surface nor its statistics. */
  get isSettled(): boolean {
    const view = this.currentView();
    return !view || this.runner.isSettled(view);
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
    const { tessellator } = this.runner;
    const before = tessellator.resolved;
    tessellator.update(settings);
    if (sameSettings(before, tessellator.resolved)) return;
    if (!before.poke !== !tessellator.resolved.poke) this.resetDrawCache();
    this.runner.invalidate();
    this.fitBounds();
  }

  /** The surface as it was last drawn, in the source's object space. */
  read(): Promise<Result> {
    return this.runner.tessellator.read();
  }

  /** The copy draws this mesh's surface, at no cost in memory, and is disposed with it. */
  override clone(name = this.name, parent: Node | null = this.parent): Mesh {
    return new Replica(name, this, parent);
  }

  /** Poked triangles share their corners' normals. Without normals, Babylon's materials shade each facet flat. */
  override isVerticesDataPresent(kind: string): boolean {
    return (
      super.isVerticesDataPresent(kind) && !(kind === 'normal' && this.runner?.tessellator.settings.poke)
    );
  }

  override getMaterialForRenderPass(renderPassId: number): Material | undefined {
    const replaces =
      this.debug && !this.debug.overlay && renderPassId === this.getScene().activeCamera?.renderPassId;
    return replaces ? this.debug?.material : super.getMaterialForRenderPass(renderPassId);
  }

  private fitBounds(): void {
    const { min, max } = this.runner.tessellator.bounds(this.computeWorldMatrix().m);
    this.buildBoundingInfo(Vector3.FromArray(min), Vector3.FromArray(max), this.computeWorldMatrix());
  }

  /** Holds only what the settings depend on. Absent while it is not drawn, or needs a camera and there is none. */
  private currentView(): View | undefined {
    if (this.isDisposed() || !this.isEnabled() || !this.isVisible) return undefined;
    this.followCenter();
    this.followTrail();
    const { settings } = this;
    const camera = this.densityCamera ?? this.getScene().activeCamera;
    if (camera && !(this.freezeCamera && this.cameraView)) {
      this.cameraView = {
        view: Array.from(camera.getViewMatrix().m),
        projection: Array.from(camera.getProjectionMatrix().m),
        viewportHeight: Math.max(this.getEngine().getRenderHeight(true) * camera.viewport.height, 1),
      };
    }
    const world = this.computeWorldMatrix().m;
    const time = settings.hooks?.program.usesTime ? (this.hookTime ?? sceneTime(this.getScene())) : 0;
    if (needsCamera(settings)) return this.cameraView && { ...this.cameraView, world, time };
    return needsWorld(settings) ? { world, time } : {};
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

  private refresh(): void {
    this.standIn.follow();
    const view = this.currentView();
    if (view) this.runner.refresh(view);
    if (view && (this.settings.stamp || this.settings.displacement?.units === 'world')) this.fitBounds();
    this.drawOutput(this.runner.tessellator.output);
    this.onOutputObservable.notifyObservers();
  }
}
