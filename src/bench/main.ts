/** `npm run bench`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { create } from 'webgpu';
import { isSoftware } from '../core/gpu/software.ts';
import { adapterName, requestBenchDevice, SOFTWARE_NOTICE } from './adapter.ts';
import { checkPatterns } from './checks.ts';
import { measureRivals } from './cpu-rivals.ts';
import { editTable, editTargets, measureEditCost } from './edit-cost.ts';
import { measureFrameCost } from './frame-cost.ts';
import { measure, type Measurement } from './measure.ts';
import { measurePreparation, measurePreparationHere } from './preparation.ts';
import {
  count,
  drawTable,
  FLOOR_NOTE,
  milliseconds,
  passTable,
  pipelineTable,
  rate,
  toMarkdown,
  type Table,
} from './report.ts';
import { measureScenesInBrowser } from './scenes/browser.ts';
import { sceneTable, sceneTargets } from './scenes/report.ts';
import { Stopwatch } from './stopwatch.ts';
import { targetsOf } from './targets.ts';
import { workloads } from './workloads.ts';

const USAGE = `Usage: npm run bench -- [--scale=SHARE] [--json=FILE]

  --scale  The share of the full size, from 0.01 to 1. By default 1, and 0.02 on a software adapter.
  --json   Writes the JSON to a file, instead of printing it after the tables.`;

// Dawn crashes if this is collected while a device lives.
let gpu: GPU;

async function run(chosenScale?: number, jsonFile?: string): Promise<void> {
  // First, since a child process inherits its parent's peak memory.
  const preparation = [100_000, 1_000_000].map(measurePreparation);
  gpu = create(['disable-dawn-features=timestamp_quantization']);
  const device = await requestBenchDevice(gpu);
  device.pushErrorScope('validation');
  const software = isSoftware(device.adapterInfo);
  const scale = chosenScale ?? (software ? 0.02 : 1);
  const adapter = adapterName(device.adapterInfo);
  console.log(`Adapter: ${adapter}. Scale: ${scale}.${software ? ` ${SOFTWARE_NOTICE}` : ''}`);

  const patterns = ['triangle', 'quad-isoline']
    .flatMap((name) => readFileSync(`tests/fixtures/${name}-patterns.jsonl`, 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line))
    .filter(({ domain }) => domain !== 'isoline');
  await checkPatterns(device, patterns);
  console.log(`All ${patterns.length} patterns match the hardware's.`);

  const stopwatch = new Stopwatch(device, software ? 3 : 41);
  const rows: Measurement[] = [];
  for (const workload of workloads) {
    rows.push(await measure(stopwatch, workload, scale));
    console.log(`${workload.name}: closed, and equal to the CPU's at a hundredth of the full size.`);
  }
  const frame = await measureFrameCost(device);
  const edits = await measureEditCost(device, software ? 3 : 41);
  const error = await device.popErrorScope();
  device.destroy();
  if (error) throw new Error(error.message);

  console.log('Timing Babylon.js and three.js on the CPU…');
  const rivals = measureRivals();
  console.log('Drawing whole scenes in Chromium…');
  const scenes = await measureScenesInBrowser(new URL('scenes.js', import.meta.url), software, scale);
  const targets = [...targetsOf(rows, preparation, frame), ...editTargets(edits), ...sceneTargets(scenes)];
  const judged = !software && !scenes.software && scale === 1;
  const verdict = (met: boolean): string => (!judged ? 'not judged' : met ? 'met' : 'MISSED');
  const tables: Table[] = [
    pipelineTable(rows),
    passTable(rows),
    drawTable(rows),
    sceneTable(scenes),
    editTable(edits),
    [
      ['On one CPU core', 'Triangles', 'Time', 'Triangles a second'],
      ...rivals.map(({ name, triangles, milliseconds: time }) => [
        name,
        count(triangles),
        milliseconds(time),
        rate(triangles, time),
      ]),
    ],
    [
      ['CPU side', 'Time', 'Peak memory'],
      ...preparation.map((row) => [
        `Preparing ${count(row.triangles)} triangles`,
        milliseconds(row.milliseconds),
        `${count(row.peakBytes / 1e6)} MB`,
      ]),
      ['Encoding a frame', milliseconds(frame.encodeMilliseconds), ''],
    ],
    [
      ['Target', 'Measured', 'At most', 'Verdict'],
      ...targets.map(({ name, value, limit }) => [
        name,
        `${Number(value.toPrecision(3))}`,
        `${limit}`,
        verdict(value <= limit),
      ]),
    ],
  ];
  console.log(`\nTimes are medians. ${FLOOR_NOTE}`);
  for (const table of tables) console.log(`\n${toMarkdown(table)}`);
  if (!judged) console.log('\nTargets are judged only on a GPU, at a scale of 1.');

  const json = JSON.stringify({
    adapter,
    software,
    scale,
    rows,
    rivals,
    preparation,
    frame,
    edits,
    scenes,
    targets,
  });
  if (jsonFile) writeFileSync(jsonFile, json);
  else console.log(`\n${json}`);
}

try {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { scale: text, json: text, prepare: text, help: { type: 'boolean' } },
  });
  const scale = values.scale === undefined ? undefined : Number(values.scale);
  if (scale !== undefined && !(scale >= 0.01 && scale <= 1))
    throw new Error(`--scale is ${values.scale}. Use 0.01 to 1.`);
  if (values.help) console.log(USAGE);
  else if (values.prepare) console.log(JSON.stringify(measurePreparationHere(Number(values.prepare))));
  else await run(scale, values.json);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
