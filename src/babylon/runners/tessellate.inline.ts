/** The worker that tessellates without WebGPU. */
import { createJob } from '../../core/cpu/job.ts';
import { runOnCpu } from '../../core/cpu/report.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import { withMaps, type Reply, type Request, type Shared } from './messages.ts';

const kept = new Map<number, Shared>();
const reply = (message: Reply, transfer: Transferable[] = []): void => postMessage(message, { transfer });

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  if ('keep' in data) return void kept.set(data.keep, data.value);
  if ('forget' in data) return void kept.delete(data.forget);
  try {
    const settings = withMaps(data.settings, (id) => kept.get(id));
    const output = runOnCpu(createJob(kept.get(data.mesh) as PreparedMesh, settings, data.view));
    const arrays = [output.details, ...Object.values(output.result)].filter(ArrayBuffer.isView);
    reply(
      { run: data.run, output },
      arrays.map(({ buffer }) => buffer as ArrayBuffer),
    );
  } catch (error) {
    reply({ run: data.run, error: (error as Error).message });
  }
});

/** To an importer, this module is the text of its own bundle: see scripts/inline-script.cjs. */
export default '' as string;
