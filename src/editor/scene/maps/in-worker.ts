import type { Jobs } from './jobs.ts';

/** The worker keeps the last image that it decoded, which may be large. */
const IDLE_MILLISECONDS = 20_000;

let worker: Worker | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function stop(): void {
  worker?.terminate();
  worker = undefined;
}

/** Runs a job off the main thread. Await each before starting the next. */
export function inWorker<Job extends keyof Jobs>(
  job: Job,
  ...input: Parameters<Jobs[Job]>
): ReturnType<Jobs[Job]> {
  clearTimeout(idleTimer);
  return new Promise((resolve, reject) => {
    worker ??= new Worker(new URL('./worker.ts', import.meta.url));
    worker.onerror = () => {
      stop();
      reject(new Error('The image reader did not start. Reload the page.'));
    };
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      idleTimer = setTimeout(stop, IDLE_MILLISECONDS);
      if ('error' in data) reject(new Error(data.error));
      else resolve(data.result);
    };
    worker.postMessage({ job, input }, [port2]);
  }) as ReturnType<Jobs[Job]>;
}
