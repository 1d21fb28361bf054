import type { Tasks } from './tasks.ts';

/** Lends `action` the tasks, run off the page's thread. The worker starts when needed and ends with the action. */
export async function inWorker<Result>(action: (tasks: Tasks) => Promise<Result>): Promise<Result> {
  let worker: Worker | undefined;
  const remote =
    (name: keyof Tasks) =>
    (...input: unknown[]) =>
      new Promise<never>((resolve, reject) => {
        worker ??= new Worker(new URL('./worker.ts', import.meta.url));
        worker.onerror = () => reject(new Error('its reader did not start. Reload the page.'));
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => {
          port1.close();
          if (data.error) reject(data.error);
          else resolve(data.result as never);
        };
        worker.postMessage({ name, input }, [port2]);
      });
  try {
    return await action({ unzip: remote('unzip'), parse: remote('parse'), complete: remote('complete') });
  } finally {
    worker?.terminate();
  }
}
