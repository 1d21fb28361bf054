/** Runs in a browser, and finds the longest that the main thread is busy while a large mesh is created and first drawn. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { Scene } from '@babylonjs/core/scene.js';
import { deviceOf } from '../../babylon/compat/engine.ts';
import { TessellatedMesh, type MeshSettings } from '../../babylon/index.ts';
import { randomMap, torus } from '../shapes.ts';
import type { Stall } from './measurement.ts';

const settings: MeshSettings = {
  density: { mode: 'edge', pixels: 8 },
  displacement: { map: randomMap(256, 256), scale: 0.001 },
};

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** The longest time between two ticks of a timer, until `action` settles. */
async function longestGap(action: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = (): void => {
    const now = performance.now();
    [last, longest] = [now, Math.max(longest, now - last)];
  };
  const timer = setInterval(tick);
  await action().finally(() => clearInterval(timer));
  tick();
  return longest;
}

async function measureStall(backend: Stall['backend'], triangles: number): Promise<Stall> {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const engine = backend === 'WebGPU' ? await WebGPUEngine.CreateAsync(canvas) : new Engine(canvas);
  const scene = new Scene(engine);
  new FreeCamera('camera', new Vector3(0, 2, -3), scene).setTarget(Vector3.Zero());
  const source = new Mesh('torus', scene);
  Object.assign(new VertexData(), torus(triangles / 500, 250)).applyToMesh(source);
  const draw = async (): Promise<void> => {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    // No frame starts before the last has ended, so that a slow GPU does not count as script.
    await (engine instanceof Engine ? fenceOf(canvas) : deviceOf(engine).queue.onSubmittedWorkDone());
  };
  // The mesh is on show already, as a loaded model is.
  await scene.whenReadyAsync();
  await draw();

  let mesh!: TessellatedMesh;
  const start = performance.now();
  const creating = await longestGap(async () => (mesh = await TessellatedMesh.create(source, settings)));
  const createMilliseconds = performance.now() - start;
  const firstFrames = await longestGap(async () => {
    do await nextTask().then(draw);
    while (!mesh.isSettled);
  });
  const drawn = mesh.statistics!.triangles;
  engine.dispose();
  return { backend, triangles, drawn, createMilliseconds, creating, firstFrames };
}

async function fenceOf(canvas: HTMLCanvasElement): Promise<void> {
  const gl = canvas.getContext('webgl2')!;
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
  gl.flush();
  while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await nextTask();
  gl.deleteSync(fence);
}

Object.assign(globalThis, { measureStall });
