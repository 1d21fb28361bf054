/** Runs in a browser, and measures whole frames of one rock under each way to draw its relief. */
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { deviceOf } from '../../babylon/compat/engine.ts';
import { setParallax, TessellatedMesh } from '../../babylon/index.ts';
import { tessellate } from '../../core/gpu/tessellate.ts';
import { isSoftware } from '../../core/gpu/software.ts';
import type { HeightMap } from '../../core/types.ts';
import type { IndexedMesh } from '../shapes.ts';
import { watchGpuMemory } from './gpu-memory.ts';
import type { TechniqueRow } from './measurement.ts';
import { timeOrbit } from './orbit.ts';
import { imageError, rockBall, rockDisplacement, rockHeights, rockSettings, stageRock } from './rock.ts';

const EDGE_PIXELS = 6;
/** The camera draws back this far in each turn, and returns. */
const [NEAREST, FARTHEST] = [4.5, 9];
const PICTURED_TURNS = [0, 0.3, 0.5];
/** The static mesh's tolerance is sought between these, in object units, by halving its logarithm. */
const [TOLERANCES, SEARCH_STEPS] = [[2e-4, 0.25], 7];

interface Technique {
  geometry?: IndexedMesh;
  apply?(rock: Mesh): Promise<TessellatedMesh> | void;
}

interface Bench {
  engine: WebGPUEngine;
  map: HeightMap;
  shadowSize: number;
  gpuBytes(): number;
}

interface Drawn {
  pictures: Uint8Array[];
  triangles: number;
  bytes: number;
  times?: Awaited<ReturnType<typeof timeOrbit>>;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** Takes the technique's pictures, and times it if it is given a number of frames. */
async function draw(
  { engine, map, shadowSize, gpuBytes }: Bench,
  technique: Technique,
  frames = 0,
): Promise<Drawn> {
  const { queue } = deviceOf(engine);
  const before = gpuBytes();
  const scene = new Scene(engine);
  const { rock, camera } = stageRock(scene, map, technique.geometry ?? rockBall(), shadowSize);
  // On some hosts the canvas cannot be read back.
  const size = { width: engine.getRenderWidth(), height: engine.getRenderHeight() };
  const target = (camera.outputRenderTarget = new RenderTargetTexture('picture', size, scene));
  const surface = await technique.apply?.(rock);
  const { alpha } = camera;
  const drawAt = (turn: number): void => {
    camera.alpha = alpha + 2 * Math.PI * turn;
    camera.radius = NEAREST + (FARTHEST - NEAREST) * Math.sin(Math.PI * turn) ** 2;
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };

  const [pictures, triangles]: [Uint8Array[], number[]] = [[], []];
  for (const turn of PICTURED_TURNS) {
    for (
      let steady = 0;
      steady < 2;
      steady = scene.isReady() && surface?.isSettled !== false ? steady + 1 : 0
    ) {
      drawAt(turn);
      await queue.onSubmittedWorkDone();
    }
    pictures.push((await target.readPixels()) as Uint8Array);
    triangles.push(surface?.statistics?.triangles ?? rock.getTotalIndices() / 3);
  }
  if (frames > 0) await timeOrbit(queue, drawAt, frames);
  const times = frames > 0 ? await timeOrbit(queue, drawAt, frames) : undefined;
  const bytes = gpuBytes() - before;
  scene.dispose();
  // Babylon frees its resources at the end of a frame.
  engine.beginFrame();
  engine.endFrame();
  return { pictures, triangles: mean(triangles), bytes, times };
}

/** Adaptive in object space, so that its triangles lie where they do most good from any side. */
async function staticMesh({ engine, map }: Bench, error: number): Promise<Technique> {
  const geometry = await tessellate(deviceOf(engine), rockBall(), {
    density: { mode: 'tolerance', error },
    displacement: rockDisplacement(map),
  });
  return { geometry };
}

async function measureTechniques(scale: number): Promise<TechniqueRow[]> {
  const gpuBytes = watchGpuMemory();
  const engine = new WebGPUEngine(document.body.appendChild(document.createElement('canvas')), {
    antialias: false,
    // The reference has more vertices than a buffer holds by default.
    setMaximumLimits: true,
  });
  await engine.initAsync();
  const scaled = (side: number): number => Math.round(side * Math.sqrt(scale));
  engine.setSize(scaled(1920), scaled(1080));
  const map = rockHeights(scaled(512));
  const bench = { engine, map, shadowSize: scaled(2048), gpuBytes };
  const tessellated = (pixels: number, coarsenBack = false): Technique => ({
    apply: (rock) => TessellatedMesh.create(rock, { ...rockSettings(map, pixels), coarsenBack }),
  });

  const reference = await draw(bench, {
    apply: (rock) =>
      TessellatedMesh.create(rock, {
        density: { mode: 'fixed', factor: scaled(128) },
        displacement: rockDisplacement(map),
        maxFactor: 128,
        maxTriangles: 2e7,
      }),
  });
  const errorOf = ({ pictures }: Drawn): number =>
    mean(pictures.map((picture, view) => imageError(picture, reference.pictures[view])));
  const frames = isSoftware(deviceOf(engine).adapterInfo) ? 4 : 360;
  const rowOf = async (name: string, technique: Technique): Promise<TechniqueRow> => {
    const drawn = await draw(bench, technique, frames);
    return {
      name,
      triangles: drawn.triangles,
      imageError: errorOf(drawn),
      gpuBytes: drawn.bytes,
      ...drawn.times!,
    };
  };

  const whole = await rowOf('Tessellation', tessellated(EDGE_PIXELS));
  let [fine, coarse] = TOLERANCES;
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const middle = Math.sqrt(fine * coarse);
    if (errorOf(await draw(bench, await staticMesh(bench, middle))) <= whole.imageError) fine = middle;
    else coarse = middle;
  }
  const rows = [
    await rowOf('Normal map', {}),
    await rowOf('Parallax occlusion', {
      apply: (rock) => setParallax(rock, { method: 'occlusion', displacement: rockDisplacement(map) }),
    }),
    await rowOf('Static mesh of equal error', await staticMesh(bench, fine)),
    whole,
    await rowOf('Tessellation, with coarsenBack', tessellated(EDGE_PIXELS, true)),
  ];
  engine.dispose();
  return rows;
}

Object.assign(globalThis, { measureTechniques });
