import { wrap, type Remote } from 'comlink';
import type { MapJobs } from './worker.ts';

/** The worker keeps the last image that it decoded, which may be large. */
const IDLE_MILLISECONDS = 20_000;

let running: { worker: Worker; jobs: Remote<MapJobs>; failure: Promise<never> } | undefined;
let callers = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function start(): NonNullable<typeof running> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url));
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = () => {
      stop();
      reject(new Error('The image reader did not start. Reload the page.'));
    };
  });
  return { worker, jobs: wrap<MapJobs>(worker), failure };
}

function stop(): void {
  running?.worker.terminate();
  running = undefined;
}

/** Lends `action` the jobs of a worker, which starts when needed and ends when idle. */
export async function withMapWorker<Result>(
  action: (jobs: Remote<MapJobs>) => Promise<Result>,
): Promise<Result> {
  clearTimeout(idleTimer);
  running ??= start();
  callers++;
  try {
    return await Promise.race([action(running.jobs), running.failure]);
  } finally {
    if (--callers === 0) idleTimer = setTimeout(stop, IDLE_MILLISECONDS);
  }
}
