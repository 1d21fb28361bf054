/** Hands the shares of a mesh to workers, or works through them here where that is quicker. */
import { wrap } from 'comlink';
import { checkNumber } from '../../core/checks.ts';
import type { Input, Tasks } from './tasks.ts';
import { browserPlatform, type Platform, type Thread } from './thread.ts';

type Name = 'vertices' | 'splits' | 'leaves';

/** A thread's tasks, here or in a worker. */
export type Hands = {
  [Task in Name]: (
    ...args: Parameters<Tasks[Task]>
  ) => ReturnType<Tasks[Task]> | Promise<ReturnType<Tasks[Task]>>;
};

interface Service {
  load(input: Input): Promise<void>;
  tasks: Hands;
}

/** A share takes some tens of milliseconds. A worker's start is paid for by a few. */
const [SHARE_TRIANGLES, WORKER_TRIANGLES] = [25_000, 100_000];

/** Lets events through, such as a cancellation. Timers would crawl in a hidden tab. */
function pause(): Promise<void> {
  if (typeof setImmediate === 'function') return new Promise((resolve) => setImmediate(resolve));
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export class Pool {
  private platform?: Platform;
  private readonly threads: (Thread & { service: Service })[] = [];
  private hands: Hands[] = [];
  private fail!: (reason: unknown) => void;
  private readonly failure = new Promise<never>((_, reject) => (this.fail = reject));
  private readonly onAbort = (): void => this.fail(this.signal!.reason);

  /** Without a number of `workers`, a mesh gets as many as its size is worth, up to one for each core. */
  constructor(
    private readonly workers?: number,
    private readonly signal?: AbortSignal,
  ) {
    if (workers !== undefined) checkNumber('workers', workers, { min: 1, max: 256 });
    this.failure.catch(() => {});
    signal?.addEventListener('abort', this.onAbort);
  }

  /** Starts on a mesh of about so many triangles, and cuts its `count` patches or roots into ranges. */
  async share(tasks: Tasks, count: number, triangles: number, staysHere = false): Promise<number[][]> {
    this.platform ??=
      typeof Worker === 'undefined' ? (await import('./in-node.ts')).platform : browserPlatform();
    const worthwhile = Math.min(this.platform.cores, triangles / WORKER_TRIANGLES);
    const workers = staysHere ? 1 : Math.floor(Math.min(this.workers ?? worthwhile, count));
    if (workers > 1) await this.load(tasks.input, workers);
    else this.hands = [tasks];
    const shares = Math.min(Math.max(Math.ceil(triangles / SHARE_TRIANGLES), 4 * workers, 1), count);
    return Array.from({ length: shares }, (_, share) =>
      [share, share + 1].map((end) => Math.floor((end * count) / shares)),
    );
  }

  /** Calls `work` once for each share, in any order. */
  async each(
    count: number,
    work: (hands: Hands, share: number) => Promise<void>,
    onProgress: (done: number) => void,
  ): Promise<void> {
    let [next, done] = [0, 0];
    // With two lanes, a worker has its next share at hand when it ends one.
    const all = this.hands.length > 1 ? [...this.hands, ...this.hands] : this.hands;
    const lanes = all.map(async (hands) => {
      while (next < count) {
        await this.checkpoint();
        if (next < count) await work(hands, next++).then(() => onProgress(++done / count));
      }
    });
    await Promise.race([Promise.all(lanes), this.failure]).finally(() => (next = count));
  }

  /** Rejects once the bake has been cancelled. */
  async checkpoint(): Promise<void> {
    await pause();
    this.signal?.throwIfAborted();
  }

  async close(): Promise<void> {
    this.signal?.removeEventListener('abort', this.onAbort);
    await Promise.all(this.threads.splice(0).map((thread) => thread.stop()));
  }

  private async load(input: Input, workers: number): Promise<void> {
    const { default: source } = await import('./worker.inline.ts');
    while (this.threads.length < workers) {
      const thread = this.platform!.start(source, this.fail);
      this.threads.push({ ...thread, service: wrap(thread.endpoint) as unknown as Service });
    }
    const services = this.threads.slice(0, workers).map(({ service }) => service);
    this.hands = services.map(({ tasks }) => tasks);
    await Promise.race([Promise.all(services.map((service) => service.load(input))), this.failure]);
  }
}
