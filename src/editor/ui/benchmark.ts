import { adapterName, requestBenchDevice, SOFTWARE_NOTICE } from '../../bench/adapter.ts';
import { isSoftware } from '../../core/gpu/software.ts';
import { measure, type Measurement } from '../../bench/measure.ts';
import { drawTable, FLOOR_NOTE, passTable, pipelineTable } from '../../bench/report.ts';
import { Stopwatch } from '../../bench/stopwatch.ts';
import { workloads } from '../../bench/workloads.ts';
import { createTable, openDialog } from './dialog.ts';
import { create } from './elements.ts';

const SCALE = 0.1;
const SOFTWARE_SCALE = 0.01;
// Browsers round timestamps, Chrome to 0.1 ms.
const REPEATS = 20;

/** Runs the benchmark's small form in a dialog, on a device of its own. */
export async function showBenchmark(): Promise<void> {
  const { body, footer, signal } = openDialog('Benchmark');
  const [about, tables] = [create('p', { role: 'status' }), create('div')];
  const progress = create('progress', { max: workloads.length, value: 0, ariaLabel: 'Benchmark progress' });
  body.append(about, tables);
  footer.append(progress);

  let device: GPUDevice | undefined;
  try {
    device = await requestBenchDevice(navigator.gpu);
    const software = isSoftware(device.adapterInfo);
    const stopwatch = software ? new Stopwatch(device, 3) : new Stopwatch(device, 5, REPEATS);
    about.innerText =
      `Adapter: ${adapterName(device.adapterInfo)}. ${software ? SOFTWARE_NOTICE : ''}\n` +
      `Each result is checked, then timed. ${FLOOR_NOTE}`;

    const rows: Measurement[] = [];
    for (const workload of workloads) {
      if (signal.aborted) return;
      progress.value = rows.push(await measure(stopwatch, workload, software ? SOFTWARE_SCALE : SCALE));
      tables.replaceChildren(
        ...[pipelineTable, passTable, drawTable].map((table) => createTable(table(rows))),
      );
    }
  } catch (error) {
    about.textContent = (error as Error).message;
  } finally {
    device?.destroy();
    progress.remove();
  }
}
