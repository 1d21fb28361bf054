/** Runs in a browser, and measures whole frames of Babylon at 1080p. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { deviceOf } from '../../babylon/compat/engine.ts';
import { TessellatedMesh } from '../../babylon/index.ts';
import { isSoftware } from '../../core/gpu/software.ts';
import { adapterName } from '../adapter.ts';
import type { Frames, SceneResults, SceneRow } from './measurement.ts';
import { timeOrbit } from './orbit.ts';
import { MANY_BUDGET, scenesAt, type Built } from './scenes.ts';

const CAMERA_HEIGHT = 3;
const COUNTED_VIEWS = 12;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

async function measure(
  engine: WebGPUEngine,
  build: (scene: Scene) => Built,
  isTessellated: boolean,
  frames: number,
): Promise<Frames> {
  const { queue } = deviceOf(engine);
  const scene = new Scene(engine);
  const camera = new FreeCamera('camera', Vector3.Zero(), scene);
  new HemisphericLight('sky', new Vector3(0.3, 1, 0.2), scene);
  const { sources, settings, radius, isLive } = build(scene);
  const meshes: TessellatedMesh[] = [];
  for (const source of isTessellated ? sources : [])
    meshes.push(await TessellatedMesh.create(source, settings));

  const draw = (turn: number): void => {
    camera.position.set(
      radius * Math.cos(2 * Math.PI * turn),
      CAMERA_HEIGHT,
      radius * Math.sin(2 * Math.PI * turn),
    );
    camera.setTarget(Vector3.Zero());
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };

  // Counting comes first, and so also compiles the shaders and lets the buffers reach their size.
  const triangles: number[] = [];
  const isFinal = (mesh: TessellatedMesh): boolean =>
    isLive ? mesh.statistics?.budget.growing === false : mesh.isSettled;
  for (let view = 0; view < COUNTED_VIEWS; view++) {
    for (let steady = 0; steady < 2; steady = scene.isReady() && meshes.every(isFinal) ? steady + 1 : 0) {
      draw(view / COUNTED_VIEWS);
      await queue.onSubmittedWorkDone();
    }
    const drawn = sum(
      meshes.map(({ statistics }) => statistics!.instances?.triangles ?? statistics!.triangles),
    );
    triangles.push(isTessellated ? drawn : scene.getActiveIndices() / 3);
  }
  await timeOrbit(queue, draw, frames);
  const timed = await timeOrbit(queue, draw, frames);
  const bufferBytes = sum(meshes.map(({ statistics }) => statistics!.memory.bufferBytes));
  scene.dispose();
  return {
    ...timed,
    triangles: sum(triangles) / COUNTED_VIEWS,
    mostTriangles: Math.max(...triangles),
    bufferBytes,
  };
}

async function measureScenes(chosenScale?: number, only?: string): Promise<SceneResults> {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const engine = new WebGPUEngine(canvas, { antialias: false });
  await engine.initAsync();
  const { adapterInfo } = deviceOf(engine);
  const software = isSoftware(adapterInfo);
  const scale = chosenScale ?? (software ? 0.02 : 1);
  engine.setSize(Math.round(1920 * Math.sqrt(scale)), Math.round(1080 * Math.sqrt(scale)));
  const frames = software ? 4 : 360;
  const rows: SceneRow[] = [];
  for (const [name, build] of Object.entries(scenesAt(scale))) {
    if (only && name !== only) continue;
    rows.push({
      name,
      plain: await measure(engine, build, false, frames),
      tessellated: await measure(engine, build, true, frames),
    });
  }
  engine.dispose();
  return { adapter: adapterName(adapterInfo), software, budget: MANY_BUDGET, rows };
}

Object.assign(globalThis, { measureScenes });
