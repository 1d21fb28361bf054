/** `npm run bench`. */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { create } from 'webgpu';
import { isSoftware } from '../core/gpu/software.ts';
import { adapterName, requestBenchDevice, SOFTWARE_NOTICE } from './adapter.ts';
import { cpuParts, gpuParts, type Options } from './parts.ts';
import { measurePreparationHere } from './preparation.ts';
import { FLOOR_NOTE, toMarkdown } from './report.ts';
import { targetTable, type Target } from './targets.ts';

const partNames = Object.keys({ ...cpuParts, ...gpuParts });

const USAGE = `Usage: npm run bench -- [--scale=SHARE] [--only=PARTS] [--terrain=FILE]... [--part=FILE] [--json=FILE]

  --scale    The share of the full size, from 0.01 to 1. By default 1, and for the GPU's parts 0.02 on a software adapter.
  --only     The parts to run, with commas between them. The first three need no GPU:
             ${partNames.join(', ')}.
  --terrain  A height map, whose middle is measured beside the generated terrains.
  --part     A model to bake, in place of the generated part.
  --json     Writes the JSON to a file, instead of printing it after the tables.`;

interface Arguments {
  scale?: number;
  only?: string[];
  terrain?: string[];
  part?: string;
  json?: string;
}

// Dawn crashes if this is collected while a device lives.
let gpu: GPU;

async function withDevice<Result>(work: (device: GPUDevice) => Promise<Result>): Promise<Result> {
  const device = await requestBenchDevice((gpu ??= create(['disable-dawn-features=timestamp_quantization'])));
  try {
    device.pushErrorScope('validation');
    const result = await work(device);
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    return result;
  } finally {
    device.destroy();
  }
}

/** Unless it is named, a part is left out where it would take many minutes. */
function reasonToSkip(name: string, { software, scale }: Options): string | undefined {
  if (name === 'stalls' && scale < 1) return 'It takes a million triangles at any scale.';
  return name === 'examples' && software ? 'Its references need a GPU.' : undefined;
}

async function run({ scale, only, terrain = [], part, json }: Arguments): Promise<void> {
  const options = { scale: scale ?? 1, software: false, terrainFiles: terrain, partFile: part, withDevice };
  const [figures, targets]: [object, Target[]] = [{}, []];
  let adapter: string | undefined;
  console.log(`Times are medians. ${FLOOR_NOTE}`);
  for (const [name, measure] of Object.entries({ ...cpuParts, ...gpuParts })) {
    if (only && !only.includes(name)) continue;
    if (name in gpuParts && !adapter) {
      await withDevice(async ({ adapterInfo }) => {
        [adapter, options.software] = [adapterName(adapterInfo), isSoftware(adapterInfo)];
      });
      options.scale = scale ?? (options.software ? 0.02 : 1);
      const notice = options.software ? ` ${SOFTWARE_NOTICE}` : '';
      console.log(`\nAdapter: ${adapter}. Scale: ${options.scale}.${notice}`);
    }
    const reason = only ? undefined : reasonToSkip(name, options);
    console.log(`\n## ${name}${reason ? `\n\nSkipped. ${reason}` : ''}`);
    if (reason) continue;
    // A part that fails does not cost the others' results.
    try {
      const findings = await measure(options);
      for (const table of findings.tables) console.log(`\n${toMarkdown(table)}`);
      Object.assign(figures, findings.figures);
      targets.push(...findings.targets);
    } catch (error) {
      console.error(`This part failed. ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }

  const isJudged = !options.software && options.scale === 1;
  console.log(`\n## Targets\n\n${toMarkdown(targetTable(targets, isJudged))}`);
  if (!isJudged) console.log('\nTargets are judged only at a scale of 1, and not on a software adapter.');
  const text = JSON.stringify({
    adapter,
    software: options.software,
    scale: options.scale,
    ...figures,
    targets,
  });
  if (json) writeFileSync(json, text);
  else console.log(`\n${text}`);
}

try {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: {
      scale: text,
      terrain: { ...text, multiple: true },
      json: text,
      part: text,
      only: text,
      prepare: text,
      help: { type: 'boolean' },
    },
  });
  const scale = values.scale === undefined ? undefined : Number(values.scale);
  if (scale !== undefined && !(scale >= 0.01 && scale <= 1))
    throw new Error(`--scale is ${values.scale}. Use 0.01 to 1.`);
  const only = values.only?.split(',');
  if (only?.some((name) => !partNames.includes(name)))
    throw new Error(`--only is ${values.only}. Use some of ${partNames.join(', ')}.`);
  if (values.help) console.log(USAGE);
  else if (values.prepare) console.log(JSON.stringify(measurePreparationHere(Number(values.prepare))));
  else await run({ ...values, scale, only });
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
