import { initializeWebWorker } from '@babylonjs/core/Meshes/Compression/dracoCompressionWorker.js';
import { DracoDecoder } from '@babylonjs/core/Meshes/Compression/dracoDecoder.js';
import { Tools } from '@babylonjs/core/Misc/tools.js';
import { AutoReleaseWorkerPool } from '@babylonjs/core/Misc/workerPool.js';

const WORKERS = 2;

/** Has Babylon decode Draco in workers that report a failure, which its own do not. */
export function reportDracoFailures(): void {
  const configuration = DracoDecoder.DefaultConfiguration;
  configuration.workerPool ??= new AutoReleaseWorkerPool(WORKERS, async () => {
    const wasm = await Tools.LoadFileAsync(Tools.GetBabylonScriptURL(configuration.wasmBinaryUrl!, true));
    const worker = new Worker(new URL('./draco-worker.ts', import.meta.url));
    // The loader's own listener turns it into a message.
    worker.onerror = (event) => event.preventDefault();
    return initializeWebWorker(worker, wasm, Tools.GetBabylonScriptURL(configuration.wasmUrl!, true));
  });
}
