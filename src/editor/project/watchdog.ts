import { forgetMarks, noteClosing, setMark } from './hang-mark.ts';

/** Keeps one draft's hang mark, for the tab that has its lock. */
export class Watchdog {
  /** Until it is told otherwise, it leaves the mark as an earlier page left it. */
  private state?: 'off' | 'starting' | 'watching' | 'failed';
  private worker?: Worker;
  private readonly onClose = (): void => noteClosing(this.id);

  constructor(private readonly id: string) {}

  /** Await it before the user's code runs. The mark stays until that code has drawn its scene. */
  start(): Promise<void> {
    this.enter('starting');
    return setMark(this.id, Date.now());
  }

  /** Call it whenever one of the two changes. */
  async follow(runsCode: boolean, isSettled: boolean): Promise<void> {
    if (runsCode && (this.state ?? 'off') === 'off') await this.start();
    if (!isSettled) return;
    if (!runsCode) return this.stop();
    if (this.state !== 'starting') return;
    this.enter('watching');
    // If it does not load, the mark stays until the page closes in order.
    const worker = (this.worker = new Worker(new URL('./watchdog-worker.ts', import.meta.url)));
    worker.onmessage = () => worker.postMessage({ id: this.id, time: Date.now() });
  }

  /** Code that hangs the GPU leaves the page alive. Its mark stays however the page ends, until the next Run. */
  async fail(): Promise<void> {
    if (!this.isOn) return;
    this.enter('failed');
    await setMark(this.id, Infinity);
  }

  /** For when the tab leaves the draft. */
  async release(): Promise<void> {
    if (this.isOn) await this.stop();
  }

  private get isOn(): boolean {
    return this.state === 'starting' || this.state === 'watching';
  }

  private async stop(): Promise<void> {
    if (this.state === 'off') return;
    this.enter('off');
    await forgetMarks(this.id);
  }

  private enter(state: Watchdog['state']): void {
    this.worker?.terminate();
    [this.state, this.worker] = [state, undefined];
    if (this.isOn) addEventListener('pagehide', this.onClose);
    else removeEventListener('pagehide', this.onClose);
  }
}
