/** Which tab may write a draft, and whether its code hung the tab that last ran it. */
import { isMarked } from './hang-mark.ts';
import { Watchdog } from './watchdog.ts';

/** How long a page that is being reloaded gets to release its lock, and a live one to answer. */
const TIMEOUT_MILLISECONDS = 700;

const nameOf = (id: string): string => `babylon-tessellation: ${id}`;

/** One tab's lock on one draft. */
export class DraftLock {
  readonly watchdog: Watchdog;
  private readonly ended = new AbortController();

  private constructor(readonly id: string) {
    this.watchdog = new Watchdog(id);
    const channel = new BroadcastChannel(nameOf(id));
    channel.onmessage = ({ data }) => data === 'question' && channel.postMessage('alive');
    this.ended.signal.addEventListener('abort', () => channel.close());
  }

  /** For a new draft, which no other tab can know of yet. */
  static create(id: string): DraftLock {
    const lock = new DraftLock(id);
    // Without HTTPS there are no locks, and every tab then saves a draft of its own.
    lock.acquire({}).catch(() => {});
    return lock;
  }

  /** Absent if another tab has the draft. */
  static async take(id: string): Promise<DraftLock | undefined> {
    const lock = new DraftLock(id);
    const gets = (options: LockOptions): Promise<boolean> => lock.acquire(options).catch(() => false);
    // On a busy page, the time can run out before even a free lock is granted.
    if (await gets({ ifAvailable: true })) return lock;
    if (await gets({ signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) })) return lock;
    lock.ended.abort();
  }

  release(): Promise<void> {
    return this.watchdog.release().finally(() => this.ended.abort());
  }

  private acquire(options: LockOptions): Promise<boolean> {
    const ended = new Promise((resolve) => this.ended.signal.addEventListener('abort', resolve));
    return new Promise((resolve) => {
      const whileHeld = (lock: Lock | null): unknown => {
        resolve(lock !== null);
        return lock && ended;
      };
      navigator.locks.request(nameOf(this.id), options, whileHeld).catch(() => resolve(false));
    });
  }
}

export async function isLocked(id: string): Promise<boolean> {
  return (await navigator.locks?.query())?.held?.some(({ name }) => name === nameOf(id)) ?? false;
}

/** Whether a tab left the draft's hang mark, and does not answer. Ask before taking the draft. */
export async function hasHung(id: string): Promise<boolean> {
  if (!(await isMarked(id))) return false;
  const channel = new BroadcastChannel(nameOf(id));
  const isAlive = await new Promise((resolve) => {
    channel.onmessage = () => resolve(true);
    channel.postMessage('question');
    setTimeout(resolve, TIMEOUT_MILLISECONDS, false);
  });
  channel.close();
  return !isAlive;
}
