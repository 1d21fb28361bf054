/**
 * A script uses the page's own timers and listeners, and Babylon's own observables. These wrappers notice the calls
 * that a script makes, and hand them to its run. All other calls pass through.
 */
import { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Observable, type Observer } from '@babylonjs/core/Misc/observable.js';

export type Callback = (this: unknown, ...input: unknown[]) => unknown;

/** What takes over the calls of one run of a script. */
export interface LiveRun {
  readonly script: { file: string };
  defines(callback: unknown): boolean;
  onDispose(ending: () => void): () => void;
  guard(callback: Callback, stop: () => void): Callback;
  observe(
    observable: Observable<unknown>,
    callback: Callback,
    add: (guarded: Callback) => Observer<unknown>,
  ): Observer<unknown>;
  addLoop(loop: Callback): void;
  removeLoop(loop?: Callback): void;
  noteActivity(): void;
}

/** The newest comes first. For the time of a run, there are two. */
export const liveRuns: LiveRun[] = [];

type Handler = (
  run: LiveRun,
  call: (...input: unknown[]) => unknown,
  input: unknown[],
  self: unknown,
) => unknown;

const wrappers = new WeakSet<object>();

function wrap(
  target: object | undefined,
  name: string,
  ownerOf: (input: unknown[]) => LiveRun | undefined,
  handle: Handler,
): void {
  const original: Callback | undefined = target && Reflect.get(target, name);
  if (!original || wrappers.has(original)) return;
  function wrapper(this: unknown, ...input: unknown[]): unknown {
    const run = liveRuns.length > 0 ? ownerOf(input) : undefined;
    const call = (...given: unknown[]): unknown => original!.apply(this, given);
    return run ? handle(run, call, input, this) : call(...input);
  }
  wrappers.add(wrapper);
  Reflect.set(target!, name, Object.assign(wrapper, original));
}

/** The stack holds this function, the wrapper, and then the caller. What Babylon does for a script is Babylon's to end. */
function byCaller(): LiveRun | undefined {
  const caller = new Error().stack?.split('\n').filter((line) => /:\d+:\d+/.test(line))[2];
  return liveRuns.find(({ script }) => caller?.includes(script.file));
}

/** Babylon hands a script's callback on, as in `registerBeforeRender`, so here the caller says nothing. */
const byCallback = ([callback]: unknown[]): LiveRun | undefined =>
  liveRuns.find((run) => run.defines(callback));

function interceptTimer(start: string, cancel: string, repeats: boolean): void {
  wrap(globalThis, start, byCaller, (run, call, [callback, ...rest]) => {
    if (typeof callback !== 'function') return call(callback, ...rest);
    const stop = (): void => Reflect.get(globalThis, cancel)(id);
    const forget = run.onDispose(stop);
    const guarded = run.guard(callback as Callback, stop);
    const fire = (...input: unknown[]): void => {
      // While a newer run builds its scene, that is where Babylon would put what this one makes.
      if (liveRuns[0] !== run && liveRuns.includes(run)) {
        if (!repeats) id = call(fire, ...(start === 'setTimeout' ? [100, ...rest.slice(1)] : []));
        return;
      }
      if (!repeats) forget();
      guarded(...input);
    };
    let id = call(fire, ...rest);
    return id;
  });
}

/** Call it before each run. It wraps nothing twice. */
export function intercept(body: string): void {
  interceptTimer('setTimeout', 'clearTimeout', false);
  interceptTimer('setInterval', 'clearInterval', true);
  interceptTimer('requestAnimationFrame', 'cancelAnimationFrame', false);

  wrap(Observable.prototype, 'add', byCallback, (run, call, [callback, ...rest], observable) =>
    run.observe(
      observable as Observable<unknown>,
      callback as Callback,
      (guarded) => call(Object.assign(guarded, { original: callback }), ...rest) as never,
    ),
  );
  wrap(Observable.prototype, 'removeCallback', byCallback, (_, call, [callback, ...rest], observable) => {
    const { observers } = observable as Observable<unknown>;
    const guarded = observers.find((one) => Reflect.get(one.callback, 'original') === callback)?.callback;
    return call(guarded ?? callback, ...rest);
  });

  // The editor draws the frames, and calls a script's own loops after each.
  wrap(AbstractEngine.prototype, 'runRenderLoop', byCaller, (run, _, [loop]) =>
    run.addLoop(loop as Callback),
  );
  wrap(AbstractEngine.prototype, 'stopRenderLoop', byCaller, (run, _, [loop]) =>
    run.removeLoop(loop as Callback),
  );

  // React makes these calls by the thousand, so they are left alone until a script needs them.
  if (body.includes('addEventListener'))
    wrap(globalThis.EventTarget?.prototype, 'addEventListener', byCaller, (run, call, input, self) => {
      const target = (self ?? globalThis) as EventTarget;
      const [type, listener, options] = input as Parameters<EventTarget['addEventListener']>;
      const redraw = (): void => run.noteActivity();
      call(...input);
      call(type, redraw, { passive: true });
      run.onDispose(() => {
        target.removeEventListener(type, listener, options);
        target.removeEventListener(type, redraw);
      });
    });
  if (body.includes('createElement'))
    wrap(globalThis.Document?.prototype, 'createElement', byCaller, (run, call, input) => {
      const element = call(...input) as Element;
      const held = new WeakRef(element);
      run.onDispose(() => held.deref()?.remove());
      return element;
    });
}
