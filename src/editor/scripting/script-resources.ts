import type { Observable, Observer } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';

interface Disposable {
  dispose(): void;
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
  readonly things = new Set<Disposable>();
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

  add(thing: Disposable): void {
    if (this.isDisposed) thing.dispose();
    else this.things.add(thing);
  }

  /** Returns a function that claims whatever has been added to the scene since this call. */
  watch(): () => void {
    const { scene } = this;
    const firstId = scene.getUniqueId();
    const known = new Set(observersOf(scene));
    return () => {
      for (const list of lists) {
        for (const thing of scene[list]) {
          // The scene makes these two for whoever first needs them.
          const isShared =
            thing === scene.environmentBRDFTexture || ('name' in thing && thing.name === 'default material');
          if (thing.uniqueId > firstId && !isShared) this.add(thing);
        }
      }
      for (const observer of observersOf(scene)) {
        if (known.has(observer) || this.observers.has(observer)) continue;
        observer.callback = this.guard(observer.callback.bind(observer.scope), () => observer.remove());
        this.observers.add(observer);
      }
    };
  }

  /** A callback of the script's. What it adds is claimed, and if it throws, it is reported and stopped. */
  guard<Input extends unknown[]>(
    callback: (...input: Input) => void,
    stop: () => void,
  ): (...input: Input) => void {
    return (...input) => {
      const claim = this.watch();
      try {
        callback(...input);
      } catch (error) {
        stop();
        this.onError(error);
      } finally {
        claim();
      }
    };
  }

  dispose(): void {
    this.isDisposed = true;
    for (const observer of this.observers) observer.remove();
    for (const thing of this.things) {
      this.scene.stopAnimation(thing);
      thing.dispose();
    }
    this.things.clear();
  }
}
