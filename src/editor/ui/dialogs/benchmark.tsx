import { Field, ProgressBar } from '@fluentui/react-components';
import { useEffect, useState, type ReactElement } from 'react';
import { adapterName, requestBenchDevice, SOFTWARE_NOTICE } from '../../../bench/adapter.ts';
import { isSoftware } from '../../../core/gpu/software.ts';
import { measure, type Measurement } from '../../../bench/measure.ts';
import { drawTable, FLOOR_NOTE, passTable, pipelineTable } from '../../../bench/report.ts';
import { Stopwatch } from '../../../bench/stopwatch.ts';
import { workloads } from '../../../bench/workloads.ts';
import type { Page } from '../page.ts';
import { Modal, TextTable } from './modal.tsx';

/** The share of each workload's patches that is used. */
const SCALE = 0.1;
const SOFTWARE_SCALE = 0.01;
// Browsers round timestamps, Chrome to 0.1 ms.
const REPEATS = 20;

async function runBenchmark(
  onStart: (about: string) => void,
  onRow: (row: Measurement) => void,
  signal: AbortSignal,
): Promise<void> {
  const device = await requestBenchDevice(navigator.gpu);
  try {
    const software = isSoftware(device.adapterInfo);
    const stopwatch = software ? new Stopwatch(device, 3) : new Stopwatch(device, 5, REPEATS);
    onStart(
      `Adapter: ${adapterName(device.adapterInfo)}. ${software ? SOFTWARE_NOTICE : ''}\n` +
        `Each result is checked, then timed. ${FLOOR_NOTE}`,
    );
    for (const workload of workloads) {
      if (signal.aborted) return;
      onRow(await measure(stopwatch, workload, software ? SOFTWARE_SCALE : SCALE));
    }
  } finally {
    device.destroy();
  }
}

/** Runs a small form of the benchmark, on a device of its own. */
export default function BenchmarkDialog({ page }: { page: Page }): ReactElement {
  const [about, setAbout] = useState('');
  const [rows, setRows] = useState<Measurement[]>([]);
  const [isRunning, setRunning] = useState(true);
  useEffect(() => {
    const closing = new AbortController();
    void runBenchmark(setAbout, (row) => setRows((done) => [...done, row]), closing.signal)
      .catch((error: Error) => setAbout(error.message))
      .finally(() => setRunning(false));
    return () => closing.abort();
  }, []);
  const progress = (
    <Field
      hint={`Measuring ${Math.min(rows.length + 1, workloads.length)} of ${workloads.length}…`}
      style={{ flex: 1 }}
    >
      <ProgressBar max={workloads.length} value={rows.length} aria-label="Benchmark progress" />
    </Field>
  );
  return (
    <Modal page={page} title="Benchmark" width={1000} footer={isRunning && progress}>
      <p role="status" style={{ whiteSpace: 'pre-line' }}>
        {about}
      </p>
      {rows.length > 0 &&
        [pipelineTable, passTable, drawTable].map((table, index) => (
          <TextTable key={index} rows={table(rows)} />
        ))}
    </Modal>
  );
}
