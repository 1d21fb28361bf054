import type { Endpoint } from 'comlink';

export interface Thread {
  endpoint: Endpoint;
  stop(): unknown;
}

export interface Platform {
  cores: number;
  start(source: string, onFailure: (error: Error) => void): Thread;
}

export const browserPlatform = (): Platform => ({
  cores: navigator.hardwareConcurrency,
  start(source, onFailure) {
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const worker = new Worker(url);
    URL.revokeObjectURL(url);
    worker.onerror = () =>
      onFailure(new Error("A worker did not start. Allow blob: in the page's worker-src."));
    return { endpoint: worker, stop: () => worker.terminate() };
  },
});
