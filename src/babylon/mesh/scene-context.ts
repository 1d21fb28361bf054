import type { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { mapsIn } from '../../core/settings/maps.ts';
import type { HookProgram } from '../../core/types.ts';
import type { GpuScheduler } from '../../runtime/gpu/gpu-scheduler.ts';
import type { Scheduler } from '../../runtime/surface.ts';
import { deviceOf } from '../compat/engine.ts';
import { isFollowed } from '../textures/is-followed.ts';
import type { SceneTextures } from '../textures/scene-textures.ts';
import { Cameras } from './cameras.ts';
import { uploadAhead } from './streams.ts';

/** Each settles once its program is compiled again, after a lost device. */
export const hookRenewals = new WeakMap<HookProgram, Promise<unknown>>();

let sorting: typeof import('./sorting.ts') | null | undefined;
let sortingDownload: Promise<unknown> | undefined;

/** What all the tessellated meshes of a scene share: one scheduler, the cameras and a clock. */
export class SceneContext {
  readonly cameras: Cameras;
  /** Absent while a lost device is being replaced. */
  scheduler?: Scheduler;
  /** Fires when the scheduler is gone with its device, and again when there is another. */
  readonly onSchedulerObservable = new Observable<void>();
  /** Absent until a mesh has a texture for a map. */
  textures?: SceneTextures;
  /** By their unique ids. */
  readonly proxies = new Map<number, Mesh>();
  /** The programs in use, which must be compiled again before a new device can take over. */
  programs: () => HookProgram[] = () => [];
  /** In seconds. It runs with the scene's animations, from when the first mesh is tessellated. */
  time = 0;
  /** Whether Babylon is choosing the meshes of the camera's own picture. */
  isChoosingActiveMeshes = false;

  private ready: Promise<void>;
  private hasDrawn = false;
  /** The render passes that have drawn a surface that may yet turn out unfinished. */
  private readonly unconfirmedPasses = new Set<number>();
  private readonly observers: { remove(defer: boolean): void }[];
  private disposed = false;

  constructor(readonly scene: Scene) {
    const engine = scene.getEngine();
    this.cameras = new Cameras(scene);
    this.ready = this.start();
    this.observers = [
      scene.onAfterAnimationsObservable.add(() => {
        if (scene.animationsEnabled) this.time += (scene.animationTimeScale * engine.getDeltaTime()) / 1000;
      }),
      scene.onBeforeActiveMeshesEvaluationObservable.add(() => (this.isChoosingActiveMeshes = true)),
      scene.onAfterActiveMeshesEvaluationObservable.add(() => (this.isChoosingActiveMeshes = false)),
      engine.onEndFrameObservable.add(() => (this.hasDrawn = false)),
      engine.onContextLostObservable.add(() => this.stop()),
      engine.onContextRestoredObservable.add(() => {
        this.stop();
        this.ready = this.start();
        this.ready.catch((error) => Logger.Error(String(error)));
      }),
    ];
  }

  get gpu(): GpuScheduler | undefined {
    return this.scheduler?.isImmediate ? (this.scheduler as GpuScheduler) : undefined;
  }

  /** The code for instances. Absent until `loadSorting` has ended, and null if that failed. */
  get sorting(): typeof sorting {
    return sorting;
  }

  loadSorting(): Promise<unknown> {
    return (sortingDownload ??= import('./sorting.ts').then(
      (module) => (sorting = module),
      (error) => {
        sorting = null;
        Logger.Error(
          `The levels of instances did not load, so all copies of a mesh share one surface: ${error}`,
        );
      },
    ));
  }

  /** Waits for the first scheduler, or for the next where the device is lost. */
  async whenReady(): Promise<Scheduler> {
    await this.ready;
    while (!this.scheduler && !this.disposed)
      await new Promise((resolve) => this.onSchedulerObservable.addOnce(resolve));
    if (this.disposed) throw new Error('The scene was disposed while a mesh was being prepared.');
    return this.scheduler!;
  }

  /** Whether the settings' textures can be used at once. */
  hasTexturesOf(settings: object): boolean {
    if (this.textures) return !this.textures.isLoading(settings);
    return !mapsIn(settings).some(([field, map]) => isFollowed(map, field));
  }

  /** Rejects with the name of a texture that fails. A page that uses none does not download the code for them. */
  async loadTextures(settings: object): Promise<void> {
    // One after the other: jest cannot link two imports at once that share a module.
    const { SceneTextures } = await import('../textures/scene-textures.ts');
    const Reader = this.scene.getEngine().isWebGPU
      ? (await import('../textures/gpu-reader.ts')).GpuReader
      : (await import('../textures/webgl-reader.ts')).WebGlReader;
    await (this.textures ??= new SceneTextures(this, Reader)).whenLoaded(settings);
  }

  noteDraw(isConfirmed: boolean): void {
    this.hasDrawn = true;
    if (!isConfirmed) this.unconfirmedPasses.add(this.scene.getEngine().currentRenderPassId);
  }

  /** A target that renders once, such as a still shadow map, renders again if it drew a surface that was unfinished. */
  noteReport(wasUnfinished: boolean): void {
    const passes = this.unconfirmedPasses;
    if (passes.size === 0) return;
    for (const target of wasUnfinished ? (this.scene.textures as RenderTargetTexture[]) : [])
      if (target.refreshRate === 0 && target.renderPassIds?.some((id) => passes.has(id)))
        target.resetRefreshCounter();
    if (wasUnfinished) passes.clear();
  }

  /** Draws that Babylon has recorded in this frame must reach the GPU before their buffers change. */
  flush(): void {
    const engine = this.scene.getEngine();
    if (this.hasDrawn && engine.isWebGPU && !engine.isDisposed) engine.flushFramebuffer();
    this.hasDrawn = false;
  }

  dispose(): void {
    this.disposed = true;
    for (const observer of this.observers) observer.remove(true);
    this.stop();
  }

  private stop(): void {
    const { scheduler } = this;
    this.scheduler = undefined;
    this.hasDrawn &&= this.disposed;
    this.textures?.stop();
    this.onSchedulerObservable.notifyObservers();
    scheduler?.dispose();
  }

  /** A page downloads only the scheduler that its engine needs. */
  private async start(): Promise<void> {
    const engine = this.scene.getEngine();
    const device = engine.isWebGPU && deviceOf(engine);
    const said = new Set<string>();
    const once = (log: (message: string) => void) => (message: string) => {
      if (!said.has(message)) log(message);
      said.add(message);
    };
    const [warn, error] = [once((message) => Logger.Warn(message)), once((message) => Logger.Error(message))];
    const host = { flush: () => this.flush(), warn, error };
    const scheduler = device
      ? await (await import('../../runtime/gpu/gpu-scheduler.ts')).GpuScheduler.create(device, host)
      : new (await import('../../runtime/cpu/cpu-scheduler.ts')).CpuScheduler(error, (run) =>
          uploadAhead(engine, run),
        );
    await Promise.all(this.programs().map((program) => hookRenewals.get(program)));
    if (this.disposed || this.scheduler || (device && device !== deviceOf(engine)))
      return scheduler.dispose();
    this.scheduler = scheduler;
    this.onSchedulerObservable.notifyObservers();
  }
}
