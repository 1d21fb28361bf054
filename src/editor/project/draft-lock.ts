/** Which tab may write a draft, and whether its code hung the tab that last ran it. */

const NAME = 'babylon-tessellation';
/** How long a page that is being reloaded gets to release its lock, and a live one to answer. */
const TIMEOUT_MILLISECONDS = 700;

const markOf = (id: string): string => `${NAME}: running ${id}`;

/** One tab's lock on one draft. */
export class DraftLock {
  /** Leaves the draft marked as running when the page closes, so that the next load does not run its code. */
  keepsRunningMark = false;
  private readonly ended = new AbortController();
  private readonly onClose = (): void => void (this.keepsRunningMark || this.mark(false));

  private constructor(readonly id: string) {
    const { signal } = this.ended;
    const channel = new BroadcastChannel(`${NAME}: ${id}`);
    channel.onmessage = ({ data }) => data === 'question' && channel.postMessage('alive');
    signal.addEventListener('abort', () => channel.close());
  }

  /** For a new draft, which no other tab can know of yet. */
  static create(): DraftLock {
    const lock = new DraftLock(crypto.getRandomValues(new BigUint64Array(1))[0].toString(36));
    // Without HTTPS there are no locks, and every tab then saves a draft of its own.
    lock.acquire().catch(() => {});
    return lock;
  }

  /** Absent if another tab has the draft. */
  static async take(id: string): Promise<DraftLock | undefined> {
    const lock = new DraftLock(id);
    if (await lock.acquire().catch(() => false)) return lock;
    lock.ended.abort();
  }

  /** Notes whether the user's own code is running. */
  mark(isRunning: boolean): void {
    if (!isRunning) return localStorage.removeItem(markOf(this.id));
    localStorage.setItem(markOf(this.id), '');
    // A page that hangs never gets this event, and so leaves its mark behind.
    addEventListener('pagehide', this.onClose, { signal: this.ended.signal });
  }

  release(): void {
    this.ended.abort();
    this.onClose();
  }

  private acquire(): Promise<boolean> {
    const ended = new Promise((resolve) => this.ended.signal.addEventListener('abort', resolve));
    return new Promise((resolve) => {
      const options = { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) };
      const whileHeld = (): Promise<unknown> => {
        resolve(true);
        return ended;
      };
      navigator.locks.request(`${NAME}: ${this.id}`, options, whileHeld).catch(() => resolve(false));
    });
  }
}

/** Whether a tab ran the draft's code, did not close in order, and does not answer. Ask before taking the draft. */
export async function hasHung(id: string): Promise<boolean> {
  if (localStorage.getItem(markOf(id)) === null) return false;
  const channel = new BroadcastChannel(`${NAME}: ${id}`);
  const isAlive = await new Promise((resolve) => {
    channel.onmessage = () => resolve(true);
    channel.postMessage('question');
    setTimeout(resolve, TIMEOUT_MILLISECONDS, false);
  });
  channel.close();
  return !isAlive;
}
