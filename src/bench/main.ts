/** `npm run bench`. */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { create } from 'webgpu';
import { isSoftware } from '../core/gpu/software.ts';
import type { HeightMap } from '../core/types.ts';
import { openerFor } from '../io/images/decode.ts';
import { formatOf } from '../io/images/formats.ts';
import { readField } from '../io/heightfield/read-field.ts';
import { adapterName, requestBenchDevice, SOFTWARE_NOTICE } from './adapter.ts';
import { bakeTable, bakeTargets, measureBakes } from './bake.ts';
import { checkPatterns } from './checks.ts';
import { measureRivals } from './cpu-rivals.ts';
import { cpuTargets, preparationTable, rivalTable, stallTable } from './cpu.ts';
import { editTable, editTargets, measureEditCost } from './edit-cost.ts';
import { measureFrameCost } from './frame-cost.ts';
import { measure, type Measurement } from './measure.ts';
import { measureCagePreparation, measurePreparation, measurePreparationHere } from './preparation.ts';
import {
  drawTable,
  FLOOR_NOTE,
  milliseconds,
  passTable,
  pipelineTable,
  rerunTable,
  toMarkdown,
  type Table,
} from './report.ts';
import { measureQueries, queryTable, queryTargets } from './queries.ts';
import {
  compareExamplesInBrowser,
  compareTechniquesInBrowser,
  measureScenesInBrowser,
  measureStallsInBrowser,
  walkWorldInBrowser,
} from './scenes/browser.ts';
import {
  imageTable,
  imageTarget,
  sceneTable,
  sceneTargets,
  techniqueTable,
  techniqueTargets,
  worldTable,
  worldTargets,
} from './scenes/report.ts';
import type { TechniqueRow } from './scenes/measurement.ts';
import { Stopwatch } from './stopwatch.ts';
import { cageTargets, targetsOf, targetTable } from './targets.ts';
import { jumpTable, jumpTarget, measureJumps } from './terrain/dolly.ts';
import { fewestTable, fewestTargets, measureFewest } from './terrain/fewest.ts';
import { generatedTerrains, middleOf } from './terrain/maps.ts';
import { workloads } from './workloads.ts';

const USAGE = `Usage: npm run bench -- [--scale=SHARE] [--terrain=FILE]... [--part=FILE] [--only=WHAT] [--json=FILE]

  --scale    The share of the full size, from 0.01 to 1. By default 1, and 0.02 on a software adapter.
  --terrain  A height map, whose middle is measured beside the generated terrains.
  --part     A model to bake, in place of the generated part.
  --only     With bake or cpu, only baking, or the CPU's tessellating, preparing and stalls.
             Neither needs a GPU. With techniques, only the rock's whole frames.
  --json     Writes the JSON to a file, instead of printing it after the tables.`;

interface Options {
  scale?: number;
  terrain?: string[];
  part?: string;
  json?: string;
}

async function readTerrain(path: string): Promise<[string, HeightMap]> {
  const file = new File([readFileSync(path)], basename(path));
  return [file.name, middleOf(await readField(await openerFor(await formatOf(file)), file, {}))];
}

// Dawn crashes if this is collected while a device lives.
let gpu: GPU;

function printJson(figures: object, file?: string): void {
  if (file) writeFileSync(file, JSON.stringify(figures));
  else console.log(`\n${JSON.stringify(figures)}`);
}

function runBakes({ scale = 1, part, json }: Options): void {
  console.log('Baking…');
  const bakes = measureBakes(scale, part);
  const targets = bakeTargets(bakes);
  for (const table of [bakeTable(bakes), targetTable(targets, scale === 1)])
    console.log(`\n${toMarkdown(table)}`);
  printJson({ scale, bakes, targets }, json);
}

async function runCpu({ json }: Options): Promise<void> {
  const preparation = [100_000, 1_000_000].map(measurePreparation);
  const cages = [100_000, 400_000].map(measureCagePreparation);
  const rivals = measureRivals();
  for (const table of [rivalTable(rivals), preparationTable(preparation, cages)])
    console.log(`\n${toMarkdown(table)}`);
  gpu = create([]);
  const software = isSoftware((await gpu.requestAdapter())!.info);
  const stalls = await measureStallsInBrowser(new URL('stall.js', import.meta.url), software);
  const targets = [...cpuTargets(rivals, stalls), ...cageTargets(cages)];
  for (const table of [stallTable(stalls), targetTable(targets, true)]) console.log(`\n${toMarkdown(table)}`);
  printJson({ software, rivals, preparation, cages, stalls, targets }, json);
}

function measureTechniques(software: boolean, scale: number): Promise<TechniqueRow[]> {
  console.log('Drawing a rock with each technique in Chromium…');
  return compareTechniquesInBrowser(new URL('techniques.js', import.meta.url), software, scale);
}

async function runTechniques({ scale: chosenScale, json }: Options): Promise<void> {
  const device = await requestBenchDevice((gpu = create([])));
  const [software, adapter] = [isSoftware(device.adapterInfo), adapterName(device.adapterInfo)];
  device.destroy();
  const scale = chosenScale ?? (software ? 0.02 : 1);
  console.log(`Adapter: ${adapter}. Scale: ${scale}.${software ? ` ${SOFTWARE_NOTICE}` : ''}`);
  const techniques = await measureTechniques(software, scale);
  const targets = techniqueTargets(techniques);
  for (const table of [techniqueTable(techniques), targetTable(targets, !software && scale === 1)])
    console.log(`\n${toMarkdown(table)}`);
  printJson({ adapter, software, scale, techniques, targets }, json);
}

async function run({ terrain: terrainFiles = [], scale: chosenScale, part, json }: Options): Promise<void> {
  // First, since a child process inherits its parent's peak memory.
  const preparation = [100_000, 1_000_000].map(measurePreparation);
  const bakes = measureBakes(chosenScale ?? 1, part);
  const cages = [100_000, 400_000].map(measureCagePreparation);
  const terrains = [...generatedTerrains(), ...(await Promise.all(terrainFiles.map(readTerrain)))];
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
  const fewest = await measureFewest(stopwatch, terrains);
  const jumps = await measureJumps(device, terrains, scale);
  const frame = await measureFrameCost(device);
  const edits = await measureEditCost(device, software ? 3 : 41);
  const error = await device.popErrorScope();
  device.destroy();
  if (error) throw new Error(error.message);

  console.log('Timing Babylon.js and three.js on the CPU…');
  const rivals = measureRivals();
  const queries = await measureQueries();
  console.log('Drawing whole scenes in Chromium…');
  const scenes = await measureScenesInBrowser(new URL('scenes.js', import.meta.url), software, scale);
  // At any scale it takes a million triangles, which a software adapter is slow to draw.
  const stalls =
    scale < 1 ? [] : await measureStallsInBrowser(new URL('stall.js', import.meta.url), software);
  const techniques = await measureTechniques(software, scale);
  console.log('Walking round the tiled world…');
  const world = await walkWorldInBrowser(new URL('world.js', import.meta.url), software, scale);
  // A software adapter would take many minutes over the references.
  if (!software) console.log("Comparing Adaptive with Edge length on the editor's examples…");
  const images = software
    ? undefined
    : await compareExamplesInBrowser(new URL('images.js', import.meta.url), scale);
  const targets = [
    ...targetsOf(rows, preparation, frame),
    ...cpuTargets(rivals, stalls),
    ...cageTargets(cages),
    ...bakeTargets(bakes),
    ...fewestTargets(fewest),
    ...(images ? [imageTarget(images)] : []),
    jumpTarget(jumps),
    ...editTargets(edits),
    ...queryTargets(queries),
    ...sceneTargets(scenes),
    ...techniqueTargets(techniques),
    ...worldTargets(world),
  ];
  const judged = !software && !scenes.software && scale === 1;
  const tables: Table[] = [
    pipelineTable(rows),
    passTable(rows),
    drawTable(rows),
    rerunTable(rows),
    fewestTable(fewest),
    ...(images ? [imageTable(images)] : []),
    jumpTable(jumps),
    sceneTable(scenes),
    techniqueTable(techniques),
    worldTable(world),
    editTable(edits),
    queryTable(queries),
    rivalTable(rivals),
    [
      ...preparationTable(preparation, cages),
      ['Encoding a frame', milliseconds(frame.encodeMilliseconds), ''],
    ],
    ...(stalls.length > 0 ? [stallTable(stalls)] : []),
    bakeTable(bakes),
    targetTable(targets, judged),
  ];
  console.log(`\nTimes are medians. ${FLOOR_NOTE}`);
  for (const table of tables) console.log(`\n${toMarkdown(table)}`);
  if (!judged) console.log('\nTargets are judged only on a GPU, at a scale of 1.');

  const figures = {
    adapter,
    software,
    scale,
    rows,
    fewest,
    images,
    jumps,
    rivals,
    preparation,
    cages,
    stalls,
    frame,
    edits,
    queries,
    scenes,
    techniques,
    world,
    bakes,
    targets,
  };
  printJson(figures, json);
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
  if (values.only !== undefined && !['bake', 'cpu', 'techniques'].includes(values.only))
    throw new Error(`--only is ${values.only}. Use bake, cpu or techniques.`);
  if (values.help) console.log(USAGE);
  else if (values.prepare) console.log(JSON.stringify(measurePreparationHere(Number(values.prepare))));
  else if (values.only === 'cpu') await runCpu({ json: values.json });
  else if (values.only === 'techniques') await runTechniques({ ...values, scale });
  else if (values.only) runBakes({ ...values, scale });
  else await run({ ...values, scale });
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
