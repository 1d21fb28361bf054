import type { HeightMap, Stats } from '../../babylon/index.ts';
import { deviceOf } from '../../babylon/compat/engine.ts';
import { parallaxOf } from '../../babylon/parallax/plugin.ts';
import { median, WARM_UP_MILLISECONDS } from '../../bench/stopwatch.ts';
import { isSoftware } from '../../core/gpu/software.ts';
import { patternTables } from '../../core/pattern/tables.ts';
import { mapsIn } from '../../core/settings/maps.ts';
import { shownStatistics } from '../../inspector/total-statistics.ts';
import type { Costs } from './results.ts';
import type { Technique, TechniqueRenderer } from './renderer.ts';

/** Each time is sampled for this long, and at least once. */
const SAMPLING_MILLISECONDS = 400;
// Chrome rounds timestamps to 0.1 ms, so a sample draws the scene often enough to last this long.
const DRAW_SAMPLE_MILLISECONDS = 20;
const MAX_REPEATS = 32;
const MAX_POLLS = 100;

export const hasTimestamps = ({ engine }: TechniqueRenderer): boolean =>
  deviceOf(engine).features.has('timestamp-query');

export const statisticsOf = ({ meshes }: Technique): Stats[] => shownStatistics(meshes);

const total = (technique: Technique, figure: (statistics: Stats) => number): number =>
  statisticsOf(technique).reduce((sum, statistics) => sum + figure(statistics), 0);

export const trianglesOf = ({ counts }: Technique): number => (counts.triangles ?? 0) + counts.lines;

/** Parallax and displacement each upload the maps that they read, once for all meshes. */
function mapBytes({ meshes }: Technique): number {
  const maps = meshes.flatMap((mesh) => {
    const { displacement, groups } = mesh.settings;
    const parallax = parallaxOf.get(mesh.sourceMesh)?.map ?? [];
    return [mapsIn<HeightMap>({ displacement, groups }).map(([, map]) => map), parallax].flat();
  });
  return [...new Set(maps)].reduce((sum, { data }) => sum + Float32Array.BYTES_PER_ELEMENT * data.length, 0);
}

async function sample(take: () => Promise<number>): Promise<number[]> {
  const end = performance.now() + SAMPLING_MILLISECONDS;
  const samples: number[] = [];
  do samples.push(await take());
  while (performance.now() < end);
  // The first half ran while the GPU was raising its clock.
  return samples.slice(samples.length >> 1).filter(Number.isFinite);
}

async function timeGenerating(renderer: TechniqueRenderer, technique: Technique): Promise<number> {
  const samples = await sample(async () => {
    for (const mesh of technique.meshes) {
      // A mesh tessellates again only after a change.
      const { maxFactor } = mesh.settings;
      mesh.update({ maxFactor: maxFactor === 1 ? 2 : 1 });
      mesh.update({ maxFactor });
    }
    await renderer.generate(technique);
    return total(technique, ({ gpuMilliseconds }) => gpuMilliseconds!);
  });
  // Rounding errors cancel in a mean. A median would keep them.
  return samples.reduce((sum, time) => sum + time, 0) / samples.length;
}

async function timeDrawing(renderer: TechniqueRenderer, technique: Technique): Promise<number | undefined> {
  const { engine } = renderer;
  const counter = engine.getGPUFrameTimeCounter();
  let repeats = 1;
  const take = async (): Promise<number> => {
    const { count } = counter;
    // Babylon writes a frame's first timestamp at the flush before it.
    engine.flushFramebuffer();
    await renderer.draw(technique, repeats);
    for (let polls = 0; counter.count === count; polls++) {
      // It drops a frame in which the GPU's clock was reset.
      if (polls === MAX_POLLS) return NaN;
      await renderer.idle();
    }
    const time = counter.current / 1e6 / repeats;
    repeats = Math.min(Math.ceil(DRAW_SAMPLE_MILLISECONDS / time), MAX_REPEATS);
    return time;
  };

  // The first frame on the canvas builds its pipelines.
  await renderer.draw(technique, 1);
  const wasTiming = engine.enableGPUTimingMeasurements;
  engine.enableGPUTimingMeasurements = true;
  try {
    // The Inspector may have left a measurement open, which one frame closes.
    if (wasTiming) await take();
    return median(await sample(take));
  } finally {
    engine.enableGPUTimingMeasurements = wasTiming;
  }
}

const warmedUp = new WeakSet<TechniqueRenderer>();

/** Throws timings away, so that the first technique meets a GPU as busy, and code as well optimized, as the others do. */
async function warmUp(renderer: TechniqueRenderer, technique: Technique): Promise<void> {
  const end =
    performance.now() + (isSoftware(deviceOf(renderer.engine).adapterInfo) ? 0 : WARM_UP_MILLISECONDS);
  do await timeDrawing(renderer, technique);
  while (performance.now() < end);
}

/** The technique must have been captured, so that its buffers have their size and its shaders are compiled. */
export async function measureCosts(renderer: TechniqueRenderer, technique: Technique): Promise<Costs> {
  if (hasTimestamps(renderer) && !warmedUp.has(renderer)) await warmUp(renderer, technique);
  warmedUp.add(renderer);
  // Each mesh counts the pattern's tables, but they share one copy. A batch's small members count only a part of it.
  const tables = patternTables().byteLength;
  const counting = statisticsOf(technique).filter(({ memory }) => memory.bufferBytes >= tables).length;
  const recounted = Math.max(counting - 1, 0) * tables;
  return {
    triangles: trianglesOf(technique),
    megabytes: (total(technique, ({ memory }) => memory.bufferBytes) - recounted + mapBytes(technique)) / 1e6,
    ...(hasTimestamps(renderer) && {
      drawMilliseconds: await timeDrawing(renderer, technique),
      generateMilliseconds: await timeGenerating(renderer, technique),
    }),
  };
}
