import type { Observable, Observer } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';

interface Disposable {
  dispose(): void;
  onDisposeObservable?: { addOnce(callback: () => void): unknown };
}

const lists = [
  'animationGroups',
  'meshes',
  'skeletons',
  'morphTargetManagers',
  'transformNodes',
  'lights',
  'multiMaterials',
  'materials',
  'textures',
  'geometries',
] as const;

const frameObservables = (scene: Scene): Observable<Scene>[] => [
  scene.onBeforeRenderObservable,
  scene.onAfterRenderObservable,
];

const observersOf = (scene: Scene): Observer<never>[] =>
  [
    ...frameObservables(scene),
    scene.onBeforeAnimationsObservable,
    scene.onAfterAnimationsObservable,
    scene.onPointerObservable,
    scene.onKeyboardObservable,
  ].flatMap(({ observers }) => observers as Observer<never>[]);

/** What one run of a script has added to the scene, so that it can be taken out again. */
export class ScriptResources {
  readonly disposables = new Set<Disposable>();
  private readonly observers = new Set<Observer<never>>();
  private isDisposed = false;

  constructor(
    private readonly scene: Scene,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Whether the script listens for Babylon's frames. */
  get followsFrames(): boolean {
    return frameObservables(this.scene).some(({ observers }) =>
      observers.some((observer) => this.observers.has(observer as Observer<never>)),
    );
  }

  add(item: Disposable): void {
    if (this.isDisposed) item.dispose();
    else if (!this.disposables.has(item)) {
      this.disposables.add(item);
      // A script that streams meshes would otherwise keep all that it ever made.
      item.onDisposeObservable?.addOnce(() => this.disposables.delete(item));
    }
  }

  /** Returns a function that records whatever has been added to the scene since this call. */
  watch(): () => void {
    const { scene } = this;
    const firstId = scene.getUniqueId();
    const known = new Set(observersOf(scene));
    return () => {
      for (const list of lists) {
        for (const item of scene[list]) {
          // The scene makes these two for whoever first needs them.
          const isShared =
            item === scene.environmentBRDFTexture || ('name' in item && item.name === 'default material');
          if (item.uniqueId > firstId && !isShared) this.add(item);
        }
      }
      for (const observer of observersOf(scene)) {
        if (known.has(observer) || this.observers.has(observer)) continue;
        observer.callback = this.guard(observer.callback.bind(observer.scope), () => observer.remove());
        this.observers.add(observer);
      }
    };
  }

  /** Wraps a callback of the script's. What it adds to the scene is recorded, and if it throws, it is reported and stopped. */
  guard<Input extends unknown[]>(
    callback: (...input: Input) => void,
    stop: () => void,
  ): (...input: Input) => void {
    return (...input) => {
      const record = this.watch();
      try {
        callback(...input);
      } catch (error) {
        stop();
        this.onError(error);
      } finally {
        record();
      }
    };
  }

  dispose(): void {
    this.isDisposed = true;
    for (const observer of this.observers) observer.remove();
    for (const item of this.disposables) {
      this.scene.stopAnimation(item);
      item.dispose();
    }
    this.disposables.clear();
  }
}
