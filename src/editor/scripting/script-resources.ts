import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Observable, Observer } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { dropLoadingScreen, prepareForRun } from '../../babylon/compat/shared-state.ts';
import type { CodeError } from '../state/code.ts';
import { locate, type Script } from './compile.ts';
import { intercept, liveRuns, type Callback, type LiveRun } from './interception.ts';

/** After a timer or a listener of the script's, frames go on for this long, as another often follows. */
const ACTIVE_MILLISECONDS = 250;

const PATIENCE_MILLISECONDS = 3000;

const frameObservables = (scene: Scene): unknown[] => [
  scene.onBeforeAnimationsObservable,
  scene.onAfterAnimationsObservable,
  scene.onBeforeRenderObservable,
  scene.onAfterRenderObservable,
];

/** Returns what gives the engine these settings again. */
function settingsOf(engine: AbstractEngine): () => void {
  const { useReverseDepthBuffer, snapshotRendering, enableOfflineSupport } = engine;
  const scaling = engine.getHardwareScalingLevel();
  return () => {
    if (engine.useReverseDepthBuffer !== useReverseDepthBuffer)
      Object.assign(engine, { useReverseDepthBuffer });
    if (engine.snapshotRendering !== snapshotRendering) Object.assign(engine, { snapshotRendering });
    if (engine.getHardwareScalingLevel() !== scaling) engine.setHardwareScalingLevel(scaling);
    Object.assign(engine, { enableOfflineSupport });
    dropLoadingScreen(engine);
  };
}

const usualSettings = new WeakMap<AbstractEngine, () => void>();

/** What one run of a script has started outside its scene, so that all of it ends with the run. */
export class ScriptResources implements LiveRun {
  /** Those that the script has made. */
  readonly scenes: Scene[] = [];
  /** True until the script has ended. Its callbacks go on after that. */
  isRunning = true;
  /** Frame observers run only while this is set: once for each frame, and not in a pause. */
  isAdvancing = false;
  private failedAt = Infinity;
  private readonly endings = new Set<() => void>();
  private readonly frameObservers = new Set<Observer<unknown>>();
  private readonly loops = new Map<Callback, Callback>();
  private readonly restoreEngine: () => void;
  private isDisposed = false;
  private isInFrame = false;
  private ranInFrame = false;
  private isUndrawn = false;
  private lastActive = -Infinity;

  constructor(
    private readonly engine: AbstractEngine,
    readonly script: Script,
    private readonly listener: { onError(error: CodeError): void; onActivity(): void },
  ) {
    this.restoreEngine = settingsOf(engine);
    if (!usualSettings.has(engine)) usualSettings.set(engine, this.restoreEngine);
    usualSettings.get(engine)!();
    prepareForRun(engine, script.body);
    intercept(script.body);
    this.listen(engine.onNewSceneAddedObservable, (scene) => {
      const isOwn = this.isRunning || new Error().stack?.includes(script.file);
      if (isOwn) this.scenes.push(scene);
    });
    this.listen(engine.onBeginFrameObservable, () => {
      [this.isInFrame, this.ranInFrame, this.isUndrawn] = [true, false, false];
    });
    this.listen(engine.onEndFrameObservable, () => (this.isInFrame = false));
    liveRuns.unshift(this);
  }

  /** Whether the script has code that runs in each frame. */
  get followsFrames(): boolean {
    return this.frameObservers.size > 0 || this.loops.size > 0 || this.ranInFrame;
  }

  /** Whether its timers or listeners have just run, and may have changed the scene. */
  get isActive(): boolean {
    return this.isUndrawn || performance.now() - this.lastActive < ACTIVE_MILLISECONDS;
  }

  /** Whether it has failed, and the rest of its scene has had time to load. */
  get isHopeless(): boolean {
    return performance.now() - this.failedAt > PATIENCE_MILLISECONDS;
  }

  defines(callback: unknown): boolean {
    if (typeof callback !== 'function') return false;
    const bound = /^bound (.+)/.exec(callback.name)?.[1];
    return this.script.body.includes(bound ? `${bound}.bind(` : String(callback));
  }

  /** Returns the way to take it back. */
  onDispose(ending: () => void): () => void {
    if (this.isDisposed) ending();
    else this.endings.add(ending);
    return () => this.endings.delete(ending);
  }

  /** Observes until the run ends. */
  listen<Value>(observable: Observable<Value>, callback: (value: Value) => void): void {
    const observer = observable.add(callback);
    this.onDispose(() => observer.remove());
  }

  report(error: unknown, call?: Error): void {
    if (this.isDisposed) return;
    this.failedAt = Math.min(this.failedAt, performance.now());
    this.listener.onError(locate(error, this.script, call));
  }

  noteActivity(): void {
    if (this.isInFrame) this.ranInFrame = true;
    else if (!this.isRunning && !this.isDisposed) {
      this.listener.onActivity();
      [this.isUndrawn, this.lastActive] = [true, performance.now()];
    }
  }

  /** Wraps a callback of the script's. If it throws, it is reported and stopped. */
  guard(callback: Callback, stop: () => void): Callback {
    const attempt = (self: unknown, input: unknown[]): unknown => {
      try {
        return callback.apply(self, input);
      } catch (error) {
        stop();
        return this.report(error);
      } finally {
        this.noteActivity();
      }
    };
    return function (...input) {
      return attempt(this, input);
    };
  }

  /** `add` puts the guarded callback on the observable. */
  observe(
    observable: Observable<unknown>,
    callback: Callback,
    add: (guarded: Callback) => Observer<unknown>,
  ): Observer<unknown> {
    const isPerFrame = this.engine.scenes.some((scene) => frameObservables(scene).includes(observable));
    // What fails in a frame would fail in every frame.
    const guarded = this.guard(callback, () => (this.isInFrame || isPerFrame) && observer.remove(true));
    const isDue = (): boolean => !isPerFrame || this.isAdvancing || observer.unregisterOnNextCall;
    const observer = add(function (...input) {
      return isDue() ? guarded.apply(this, input) : undefined;
    });
    // A scene that streams its meshes must not keep the observers of all that it ever had.
    const held = new WeakRef(observer);
    this.onDispose(removerOf(held));
    if (isPerFrame) this.frameObservers.add(observer);
    return observer;
  }

  addLoop(loop: Callback): void {
    this.loops.set(
      loop,
      this.guard(loop, () => this.loops.delete(loop)),
    );
  }

  /** Without one, it removes them all. */
  removeLoop(loop?: Callback): void {
    if (loop) this.loops.delete(loop);
    else this.loops.clear();
  }

  /** Draws the one frame in which the script's time moves on. */
  advance(draw: () => void): void {
    this.isAdvancing = true;
    try {
      draw();
    } finally {
      this.isAdvancing = false;
    }
    for (const loop of this.loops.values()) loop();
    const live = new Set(
      this.engine.scenes.flatMap(frameObservables).flatMap((one) => (one as Observable<unknown>).observers),
    );
    for (const observer of this.frameObservers) if (!live.has(observer)) this.frameObservers.delete(observer);
  }

  /** `ending` is a scene that is being disposed of already. */
  dispose(ending?: Scene): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    // The script's own `onDispose` observers still hear of this.
    for (const scene of this.scenes) if (!scene.isDisposed && scene !== ending) scene.dispose();
    for (const end of this.endings) end();
    this.endings.clear();
    this.removeHandlers();
    // If it was the newest, it has failed, and the run before it goes on.
    if (liveRuns[0] === this) this.restoreEngine();
    liveRuns.splice(liveRuns.indexOf(this), 1);
  }

  /** Those such as `window.onkeydown`. */
  private removeHandlers(): void {
    const { window, document } = globalThis;
    if (!document || !/\.on[a-z]+\s*=/.test(this.script.body)) return;
    for (const target of [window, document, document.body, this.engine.getRenderingCanvas()!]) {
      for (const key in target) {
        const handler: unknown = key.startsWith('on') && Reflect.get(target, key);
        const isNewer = liveRuns[0] !== this && liveRuns[0].defines(handler);
        if (this.defines(handler) && !isNewer) Reflect.set(target, key, null);
      }
    }
  }
}

/** Made apart from `observe`, whose closures hold the observer. */
const removerOf = (held: WeakRef<Observer<unknown>>) => (): void => held.deref()?.remove();
