/** The parts of the benchmark, in the order in which they run. */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { HeightMap } from '../core/types.ts';
import { readField } from '../io/heightfield/read-field.ts';
import { openerFor } from '../io/images/decode.ts';
import { formatOf } from '../io/images/formats.ts';
import { bakeTable, bakeTargets, measureBakes } from './bake.ts';
import { checkPatterns } from './checks.ts';
import { measureRivals } from './cpu-rivals.ts';
import { cageTable, preparationTable, rivalTable, rivalTarget, stallTable, stallTargets } from './cpu.ts';
import { editTable, editTargets, measureEditCost } from './edit-cost.ts';
import { measureFrameCost } from './frame-cost.ts';
import { measure, type Measurement } from './measure.ts';
import { measureCagePreparation, measurePreparation } from './preparation.ts';
import { measureQueries, queryTable, queryTargets } from './queries.ts';
import { drawTable, milliseconds, passTable, pipelineTable, rerunTable, type Table } from './report.ts';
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
import { Stopwatch } from './stopwatch.ts';
import { cageTargets, pipelineTargets, preparationTargets, type Target } from './targets.ts';
import { jumpTable, jumpTarget, measureJumps } from './terrain/dolly.ts';
import { fewestTable, fewestTargets, measureFewest } from './terrain/fewest.ts';
import { generatedTerrains, middleOf } from './terrain/maps.ts';
import { workloads } from './workloads.ts';

export interface Options {
  scale: number;
  software: boolean;
  terrainFiles: string[];
  partFile?: string;
  /** Lends a device, and throws any validation error that it had. */
  withDevice<Result>(work: (device: GPUDevice) => Promise<Result>): Promise<Result>;
}

export interface Findings {
  tables: Table[];
  targets: Target[];
  /** For the JSON. */
  figures: object;
}

type Part = (options: Options) => Promise<Findings>;

const page = (name: string): URL => new URL(`${name}.js`, import.meta.url);
const roundsOn = (software: boolean): number => (software ? 3 : 41);

async function readTerrain(path: string): Promise<[string, HeightMap]> {
  const file = new File([readFileSync(path)], basename(path));
  return [file.name, middleOf(await readField(await openerFor(await formatOf(file)), file, {}))];
}

async function pipeline(device: GPUDevice, { scale, software }: Options): Promise<Findings> {
  const patterns = ['triangle', 'quad-isoline']
    .flatMap((name) => readFileSync(`tests/fixtures/${name}-patterns.jsonl`, 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line))
    .filter(({ domain }) => domain !== 'isoline');
  await checkPatterns(device, patterns);
  console.log(`All ${patterns.length} patterns match the hardware's.`);

  const stopwatch = new Stopwatch(device, roundsOn(software));
  const rows: Measurement[] = [];
  for (const workload of workloads) {
    rows.push(await measure(stopwatch, workload, scale));
    console.log(`${workload.name}: closed, and equal to the CPU's at a hundredth of the full size.`);
  }
  const frame = await measureFrameCost(device);
  const encoding = [
    ['CPU side', 'Time'],
    ['Encoding a frame', milliseconds(frame.encodeMilliseconds)],
  ];
  return {
    tables: [pipelineTable(rows), passTable(rows), drawTable(rows), rerunTable(rows), encoding],
    targets: pipelineTargets(rows, frame),
    figures: { rows, frame },
  };
}

async function terrain(device: GPUDevice, { scale, software, terrainFiles }: Options): Promise<Findings> {
  const terrains = [...generatedTerrains(), ...(await Promise.all(terrainFiles.map(readTerrain)))];
  const fewest = await measureFewest(new Stopwatch(device, roundsOn(software)), terrains);
  const jumps = await measureJumps(device, terrains, scale);
  const edits = await measureEditCost(device, roundsOn(software));
  return {
    tables: [fewestTable(fewest), jumpTable(jumps), editTable(edits)],
    targets: [...fewestTargets(fewest), jumpTarget(jumps), ...editTargets(edits)],
    figures: { fewest, jumps, edits },
  };
}

/** These need no adapter. The first two come first, since a child process inherits its parent's peak memory. */
export const cpuParts: Record<string, Part> = {
  async preparation() {
    const preparation = [100_000, 1_000_000].map(measurePreparation);
    const tables = [preparationTable(preparation)];
    return { tables, targets: preparationTargets(preparation), figures: { preparation } };
  },
  async bake({ scale, partFile }) {
    const bakes = measureBakes(scale, partFile);
    return { tables: [bakeTable(bakes)], targets: bakeTargets(bakes), figures: { bakes } };
  },
  async cpu() {
    const cages = [100_000, 400_000].map(measureCagePreparation);
    const rivals = measureRivals();
    const queries = await measureQueries();
    return {
      tables: [cageTable(cages), rivalTable(rivals), queryTable(queries)],
      targets: [...cageTargets(cages), rivalTarget(rivals), ...queryTargets(queries)],
      figures: { cages, rivals, queries },
    };
  },
};

export const gpuParts: Record<string, Part> = {
  pipeline: (options) => options.withDevice((device) => pipeline(device, options)),
  terrain: (options) => options.withDevice((device) => terrain(device, options)),
  async scenes({ software, scale }) {
    const scenes = await measureScenesInBrowser(page('scenes'), software, scale);
    if (scenes.software && !software)
      throw new Error('Chromium drew on a software adapter, though there is a GPU. Set CHROME_FLAGS.');
    return { tables: [sceneTable(scenes)], targets: sceneTargets(scenes), figures: { scenes } };
  },
  async stalls({ software }) {
    const stalls = await measureStallsInBrowser(page('stall'), software);
    return { tables: [stallTable(stalls)], targets: stallTargets(stalls), figures: { stalls } };
  },
  async techniques({ software, scale }) {
    const rows = await compareTechniquesInBrowser(page('techniques'), software, scale);
    return { tables: [techniqueTable(rows)], targets: techniqueTargets(rows), figures: { techniques: rows } };
  },
  async world({ software, scale }) {
    const world = await walkWorldInBrowser(page('world'), software, scale);
    return { tables: [worldTable(world)], targets: worldTargets(world), figures: { world } };
  },
  async examples({ scale }) {
    const images = await compareExamplesInBrowser(page('images'), scale);
    return { tables: [imageTable(images)], targets: [imageTarget(images)], figures: { images } };
  },
};
