/** What gameplay's questions about a surface cost. They need no GPU. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import '@babylonjs/core/Collisions/collisionCoordinator.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { NullEngine, NullEngineOptions } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { TessellatedMesh } from '../babylon/mesh/tessellated-mesh.ts';
import type { HeightMap } from '../core/types.ts';
import { count, type Table } from './report.ts';
import { randomMap, seededRandom } from './shapes.ts';
import type { Target } from './targets.ts';

export interface QueryCost {
  name: string;
  /** The mean of one call, by the clock and in the process's CPU time. */
  microseconds: number;
  cpuMicroseconds: number;
  /** The most that it may take, where there is a goal. */
  limit?: number;
}

const [SIZE, TEXELS, RELIEF] = [1000, 2048, 100];
/** In microseconds of CPU time, so that a busy machine warms the code up no less. */
const ROUND = 700_000;

function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Eight octaves of waves, from 0 to 1. The finest is 10 texels long. */
function mountains(): HeightMap {
  const wave = (octave: number, phase: number): Float32Array =>
    new Float32Array(TEXELS).map((_, i) => Math.sin((10 * 2 ** octave * i) / TEXELS + phase * octave));
  const data = new Float32Array(TEXELS ** 2).fill(0.5);
  for (let octave = 0; octave < 8; octave++) {
    const [across, down, size] = [wave(octave, 1), wave(octave, 2.3), 0.25 / 2 ** octave];
    for (let i = 0; i < data.length; i++) data[i] += size * across[i % TEXELS] * down[Math.floor(i / TEXELS)];
  }
  return { width: TEXELS, height: TEXELS, data };
}

/** `ask` says whether it found the surface. The first of two rounds only warms the code up. */
function time(name: string, ask: () => unknown, limit?: number): QueryCost {
  const round = (): QueryCost => {
    const [start, cpuStart] = [performance.now(), cpuTime()];
    let [calls, misses] = [0, 0];
    for (; cpuTime() < cpuStart + ROUND; calls += 20)
      for (let call = 0; call < 20; call++) misses += Number(!ask());
    // A ray that only grazes a crest may pass.
    if (misses > calls / 100) throw new Error(`${name} misses the surface ${misses} times in ${calls}.`);
    const microseconds = (1000 * (performance.now() - start)) / calls;
    return { name, microseconds, cpuMicroseconds: (cpuTime() - cpuStart) / calls, limit };
  };
  round();
  return round();
}

export async function measureQueries(): Promise<QueryCost[]> {
  Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
  const engine = new NullEngine(
    Object.assign(new NullEngineOptions(), { renderWidth: 1920, renderHeight: 1080 }),
  );
  const scene = new Scene(engine);
  const camera = new FreeCamera('camera', new Vector3(0, RELIEF, -SIZE / 2), scene);
  camera.setTarget(Vector3.Zero());
  const random = seededRandom(1);
  const place = (): number => 0.8 * SIZE * (random() - 0.5);
  const displacement = { map: mountains(), scale: RELIEF };
  const ground = CreateGround('ground', { width: SIZE, height: SIZE, subdivisions: 32 }, scene);
  const mesh = await TessellatedMesh.create(ground, { density: { mode: 'edge', pixels: 8 }, displacement });
  const rayAt = (slope: number) => (): boolean => {
    const target = new Vector3(place(), 0, place());
    const direction = new Vector3(Math.cos(target.x), -slope, Math.sin(target.x)).normalize();
    target.y = mesh.surfaceAt(target.x, target.z)!.height;
    const origin = target.subtract(direction.scale((1.2 * RELIEF) / -direction.y));
    return scene.pickWithRay(new Ray(origin, direction))!.hit;
  };
  const costs = [
    time('surfaceAt, anywhere on a terrain', () => mesh.surfaceAt(place(), place()), 10),
    time('A steep ray', rayAt(3), 500),
    time('A ray at 6°', rayAt(0.1), 500),
  ];

  ground.checkCollisions = true;
  const walker = CreateSphere('walker', { segments: 1 }, scene);
  walker.isPickable = false;
  let steps = 0;
  costs.push(
    time('A step of moveWithCollisions', () => {
      if (steps++ % 500 === 0) walker.position.set(place(), 0, place());
      const { height } = mesh.surfaceAt(walker.position.x, walker.position.z)!;
      if (walker.position.y === 0) walker.position.y = height + 1.5;
      walker.computeWorldMatrix(true);
      return walker.moveWithCollisions(new Vector3(0.05, -0.15, 0.03)).position.y > height;
    }),
  );

  mesh.raySurface = 'drawn';
  costs.push(time('A steep ray at the triangles as drawn, 8 pixels long', rayAt(3)));
  costs.push(
    time('A pick of those in the foreground, as the camera moves', () => {
      camera.position.x = 10 * random();
      scene.updateTransformMatrix();
      return scene.pick(960, 1000).hit;
    }),
  );

  const layers = [{ map: randomMap(256, 256), scale: 0.2, tiling: [20, 20] as [number, number] }];
  await mesh.update({ displacement: { ...displacement, layers, mask: randomMap(16, 16) } });
  costs.push(time('surfaceAt, with a layer and a mask', () => mesh.surfaceAt(place(), place()), 10));

  await mesh.update({ displacement });
  ground.rotation.x = 0.2;
  costs.push(time('surfaceAt, with the terrain tilted', () => mesh.surfaceAt(place(), place())));

  const planet = await TessellatedMesh.create(CreateSphere('planet', { diameter: 1.2 * SIZE }, scene), {
    density: { mode: 'none' },
    smoothing: { method: 'pn', strength: 1 },
    displacement,
  });
  costs.push(time('surfaceAt, anywhere on a smoothed planet', () => planet.surfaceAt(place(), place())));
  costs.push(
    time('surfaceAt, along a walk on that planet', () =>
      planet.surfaceAt(100, ((steps++ % 8000) - 4000) / 20),
    ),
  );
  engine.dispose();
  return costs;
}

export const queryTable = (costs: QueryCost[]): Table => [
  [`On one CPU core, with a ${count(TEXELS)}² map`, 'Time', 'CPU time', 'Calls a second'],
  ...costs.map(({ name, microseconds, cpuMicroseconds }) => [
    name,
    `${microseconds.toFixed(1)} µs`,
    `${cpuMicroseconds.toFixed(1)} µs`,
    count(1e6 / microseconds),
  ]),
];

export const queryTargets = (costs: QueryCost[]): Target[] =>
  costs.flatMap(({ name, microseconds, limit }) =>
    limit ? { name: `${name}: microseconds`, value: microseconds, limit } : [],
  );
