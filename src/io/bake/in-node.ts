/** The `browser` field of package.json keeps this file out of a page's bundle. */
import { availableParallelism } from 'node:os';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import type { Platform } from './thread.ts';

export const platform: Platform = {
  cores: availableParallelism(),
  start(source, onFailure) {
    const { port1, port2 } = new MessageChannel();
    const worker = new Worker(`globalThis.port = require('node:worker_threads').workerData;\n${source}`, {
      eval: true,
      // The program's own flags might make a module of the text.
      execArgv: [],
      // Nothing that a worker allocates lives long, and by default this alone would take 48 MB.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
      workerData: port2,
      transferList: [port2],
    }).on('error', onFailure);
    return { endpoint: port1 as unknown as Endpoint, stop: () => worker.terminate() };
  },
};
