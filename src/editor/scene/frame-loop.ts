import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { deviceOf } from '../../babylon/compat/engine.ts';
import type { Status } from '../state/status.ts';

export interface FrameSource {
  draw(): void;
  /** Whether the last frame and its statistics are final. */
  isSettled(): boolean;
  /** Whether something moves by itself, and so wants frames without end. */
  isAnimating(): boolean;
}

/** A frame rate is counted over this long a time of drawing without a break. */
const RATE_MILLISECONDS = 1000;

/** Draws only until the picture is current, and never runs far ahead of the GPU. */
export class FrameLoop {
  /** Absent unless frames have followed each other for a while: a few after a change say nothing of speed. */
  framesPerSecond?: number;
  private counted?: { since: number; frames: number };
  private lost = false;
  private stale = false;
  private settled = true;
  private running = false;
  private framesInFlight = 0;

  constructor(
    private readonly engine: AbstractEngine,
    private readonly source: FrameSource,
    private readonly maxFramesInFlight: number,
    private readonly status: Status,
  ) {
    engine.onContextLostObservable.add(() => {
      this.lost = true;
      this.invalidate();
    });
    engine.onContextRestoredObservable.add(() => (this.lost = false));
    // Babylon would go on reporting the last frames, which may have waited for their shaders.
    const getFps = engine.getFps.bind(engine);
    engine.getFps = () => (this.running ? getFps() : 0);
  }

  get isIdle(): boolean {
    return !this.running;
  }

  /** Asks for a frame. The store does so by itself; call it after a change that did not go through the store. */
  invalidate(): void {
    this.stale = true;
    this.setSettled(false);
    if (this.running) return;
    this.running = true;
    this.engine.performanceMonitor.enable();
    requestAnimationFrame(this.tick);
  }

  private readonly tick = (): void => {
    try {
      const isHeld = this.status.isWorking || this.lost;
      if (isHeld) this.framesPerSecond = this.counted = undefined;
      if (isHeld || this.step()) requestAnimationFrame(this.tick);
      else this.stop();
    } catch (error) {
      this.status.fail(error);
      this.stop();
    }
  };

  /** Returns whether there is more to do. */
  private step(): boolean {
    if (this.framesInFlight >= this.maxFramesInFlight) return true;
    const current = !this.stale && this.source.isSettled();
    if (current && !this.source.isAnimating()) return this.framesInFlight > 0;
    this.setSettled(current);

    this.stale = false;
    this.engine.beginFrame();
    this.source.draw();
    this.engine.endFrame();
    this.countFrame();
    // With WebGL, the browser itself holds frames back.
    if (!this.engine.isWebGPU) return true;
    this.framesInFlight++;
    const done = (): void => void this.framesInFlight--;
    deviceOf(this.engine).queue.onSubmittedWorkDone().then(done, done);
    return true;
  }

  private countFrame(): void {
    const now = performance.now();
    if (this.counted) {
      const [frames, elapsed] = [++this.counted.frames, now - this.counted.since];
      if (elapsed < RATE_MILLISECONDS) return;
      this.framesPerSecond = (1000 * frames) / elapsed;
    }
    this.counted = { since: now, frames: 0 };
  }

  private stop(): void {
    this.running = false;
    this.framesPerSecond = this.counted = undefined;
    // Otherwise the idle time would count as one long frame, in the frame rate and in the camera's inertia.
    this.engine.performanceMonitor.disable();
    this.setSettled(true);
  }

  private setSettled(settled: boolean): void {
    if (settled === this.settled) return;
    this.settled = settled;
    this.status.setDrawing(!settled);
  }
}
