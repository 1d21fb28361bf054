/** Runs the slow parts of opening and exporting off the page's thread. */
import { wrap, type Remote } from 'comlink';
import type { ExportTasks } from './export/tasks.ts';
import type { Tasks } from './import/tasks.ts';

/** Lends `action` what the worker exposes. The worker ends with the action, or as soon as `signal` aborts. */
function withWorker<Api, Result>(
  worker: Worker,
  action: (api: Remote<Api>) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) =>
      reject(new Error(message ?? 'A part of the editor did not load. Reload the page.'));
    action(wrap<Api>(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}

export const inImportWorker = <Result>(action: (tasks: Tasks) => Promise<Result>): Promise<Result> =>
  withWorker<Tasks, Result>(new Worker(new URL('./import/worker.ts', import.meta.url)), action);

export const inExportWorker = <Result>(
  action: (tasks: Remote<ExportTasks>) => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> => withWorker(new Worker(new URL('./export/worker.ts', import.meta.url)), action, signal);
