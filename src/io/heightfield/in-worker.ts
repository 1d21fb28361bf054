import { wrap, type Remote } from 'comlink';
import type { ImageFormat } from '../images/formats.ts';
import type { Service } from './serve.ts';

interface Running {
  worker: Worker;
  service: Remote<Service>;
  failure: Promise<never>;
  callers: number;
}

/** A worker comes as text, so that no bundler needs setting up. Each large decoder has its own. */
function sourceFor(format: ImageFormat): Promise<{ default: string }> {
  if (format === 'exr') return import('./exr.inline.ts');
  if (format === 'tiff') return import('./tiff.inline.ts');
  return format === 'jpeg' ? import('./jpeg.inline.ts') : import('./plain.inline.ts');
}

function start(source: string): Running {
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = () =>
      reject(new Error("its reader did not start. Allow blob: in the page's worker-src."));
  });
  return { worker, service: wrap<Service>(worker), failure, callers: 0 };
}

const workers = new Map<string, Running>();

/** Files that are read at the same time share a worker, which ends with the last of them. */
export const readInWorker: Service = async (format, file, options) => {
  const { default: source } = await sourceFor(format);
  const running = workers.get(source) ?? workers.set(source, start(source)).get(source)!;
  running.callers++;
  try {
    return await Promise.race([running.service(format, file, options), running.failure]);
  } finally {
    if (--running.callers === 0 && workers.delete(source)) running.worker.terminate();
  }
};
