import type { Checked, Job, OnStep, Written } from '../../io/write/write-model.ts';

interface Results {
  write: Written;
  check: Checked;
}

/** Runs a job off the page's thread. The model's arrays move there, and are empty afterwards. */
export function inWorker<Task extends keyof Results>(
  task: Task,
  job: Job,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<Results[Task]> {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./worker.ts', import.meta.url));
  const texels = job.model.images.flatMap<object>((image) =>
    'channels' in image ? image.channels.flatMap((channel) => channel?.image ?? []) : image,
  );
  const arrays = [...job.model.meshes, ...texels].flatMap(Object.values).filter(ArrayBuffer.isView);
  return new Promise<Results[Task]>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) =>
      reject(new Error(message ?? 'The exporter did not load. Reload the page.'));
    worker.onmessage = ({ data }) => {
      if (data.step) onStep(data.step, data.share);
      else if (data.error) reject(data.error);
      else resolve(data.result);
    };
    worker.postMessage({ task, job }, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  }).finally(() => worker.terminate());
}
