/** A page of the benchmark. It walks round the tiled world, in the editor without its panels, and times the frames. */
import { deviceOf } from '../babylon/compat/engine.ts';
import { watchGpuMemory } from '../bench/scenes/gpu-memory.ts';
import { SIXTY_A_SECOND, type Memory, type WorldWalk } from '../bench/scenes/measurement.ts';
import { median } from '../bench/stopwatch.ts';
import { openExample } from './commands.ts';
import { createEditor } from './editor.ts';
import { createGraphics } from './scene/engine.ts';
import { exampleNamed } from './state/examples.ts';

/** The walk warms up for two seconds, and is timed for a hundred. Then laps in long strides record the memory. */
const [WARM_UP_FRAMES, TIMED_FRAMES, LAPS] = [120, 6000, 3];
const LONG_STRIDE_MILLISECONDS = 250;

const gpuBytes = watchGpuMemory();

/** Chromium has these two, given the flags in browser.ts. */
declare const gc: (options: object) => Promise<void>;
declare const performance: Performance & { memory: { usedJSHeapSize: number } };

/** Below a `scale` of 1, the picture is smaller, the stride is long, and a lap is only that share of the way round. */
async function walkWorld(scale: number): Promise<WorldWalk> {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const [width, height] = [1920, 1080].map((side) => Math.round(side * Math.sqrt(scale)));
  canvas.style.cssText = `position: fixed; inset: 0; width: ${width}px; height: ${height}px`;
  const editor = createEditor(await createGraphics(canvas), document.createElement('canvas'));
  const { graphics, status, sync, viewport } = editor;
  const { engine } = graphics;
  const { queue } = deviceOf(engine);
  // This page draws the frames itself, with no display to wait for.
  editor.frames.invalidate = () => {};
  await openExample(editor, exampleNamed('world')!);

  const pending: Promise<unknown>[] = [];
  /** Returns the time of the frame's script. */
  async function draw(milliseconds: number): Promise<number> {
    if (status.message) throw new Error(status.message.text);
    if (pending.length > 1) await pending.shift();
    const start = performance.now();
    engine.getDeltaTime = () => milliseconds;
    engine.beginFrame();
    viewport.draw();
    engine.endFrame();
    pending.push(queue.onSubmittedWorkDone());
    return performance.now() - start;
  }
  for (let steady = 0; steady < 10; steady = viewport.isSettled() ? steady + 1 : 0) await draw(0);

  let tilesLoaded = 0;
  sync.content!.onPartAdded.add(() => tilesLoaded++);
  const angle = (): number => Math.atan2(viewport.pose!.target[2], viewport.pose!.target[0]);
  async function lap(milliseconds: number, frames = Infinity): Promise<Omit<WorldWalk, 'memory'>> {
    const [times, cpuTimes]: number[][] = [[], []];
    let triangles = 0;
    for (let turned = 0, last = performance.now(); turned < 2 * Math.PI * scale && times.length < frames;) {
      const before = angle();
      cpuTimes.push(await draw(milliseconds));
      turned += Math.asin(Math.sin(angle() - before));
      triangles += viewport.triangles.current ?? 0;
      times.push(-last + (last = performance.now()));
    }
    const seconds = times.map((_, first) => times.slice(first, first + 60).reduce((sum, time) => sum + time));
    times.sort((a, b) => a - b);
    return {
      frames: times.length,
      tilesLoaded,
      triangles: triangles / times.length,
      cpuMedian: median(cpuTimes),
      median: median(times),
      percentile99: times[Math.floor(0.99 * times.length)],
      worst: times.at(-1)!,
      slowestSecond: Math.max(...seconds),
      lateFrames: times.filter((time) => time > SIXTY_A_SECOND).length,
    };
  }

  const step = scale < 1 ? LONG_STRIDE_MILLISECONDS : SIXTY_A_SECOND;
  await lap(SIXTY_A_SECOND, WARM_UP_FRAMES * scale);
  const timed = await lap(step, TIMED_FRAMES);
  const memory: Memory[] = [];
  while (memory.length < LAPS) {
    await lap(LONG_STRIDE_MILLISECONDS);
    await gc({ type: 'major', execution: 'async', flavor: 'last-resort' });
    memory.push({ gpuBytes: gpuBytes(), heapBytes: performance.memory.usedJSHeapSize });
  }
  return { ...timed, memory };
}

Object.assign(globalThis, { walkWorld });
