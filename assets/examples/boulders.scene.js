import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { Flight } from '../../src/editor/scripting/kit/flight.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import {
  boulderMaps,
  turfMaps,
} from '../../src/editor/scripting/kit/maps/boulder-maps.ts';
import { saturate } from '../../src/editor/scripting/kit/maps/math.ts';
import {
  createRandom,
  solidNoise,
} from '../../src/editor/scripting/kit/maps/noise.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createBall } from '../../src/editor/scripting/kit/shapes/ball.ts';
import { ATLAS_WIDTH } from '../../src/editor/scripting/kit/shapes/cube-atlas.ts';
import { MOUNTAINS } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const height = 0.6;
  const turf = await turfMaps(512);
  const ground = createValley(scene);
  ground.material = createMaterial(
    'Turf',
    turf,
    height / TILE,
    scene,
  );

  // One coarse ball, with a matrix and a colour for each copy.
  const stone = await boulderMaps(256);
  const shape = { segments: 2 /* low: 1 */ };
  const boulder = createBall('Boulder', shape, scene);
  boulder.material = createMaterial(
    'Granite',
    stone,
    height / ATLAS_WIDTH,
    scene,
  );
  const { matrices, colors } = scatter(10_000);
  boulder.thinInstanceSetBuffer('matrix', matrices, 16);
  boulder.thinInstanceSetBuffer('color', colors, 4);

  // Each thin instance gets the density of its own distance.
  const tessellate = (mesh, maps) =>
    BabylonTessellation.TessellatedMesh.create(mesh, {
      smoothing: { method: 'pn', strength: 1 },
      density: { mode: 'edge', pixels: 6 /* low: 14 */ },
      cull: 'coarsen',
      displacement: {
        map: maps.heights,
        scale: height,
        midLevel: 0.5,
        wrap: 'repeat',
        normals: 'base',
        prefilter: true,
      },
    });
  await tessellate(ground, turf);
  await tessellate(boulder, stone);

  // It ends when you take hold of the camera.
  const flight = new Flight(ground, {
    from: [0, 4.5, -72],
    to: [0, 2.6, 25],
    target: [0, 0, 45],
    seconds: 40,
  });
  // A software adapter takes seconds for each frame.
  const isFlying = true; /* low: false */
  if (isFlying)
    scene.onBeforeRenderObservable.add(() =>
      flight.advance(frameSeconds(engine)),
    );

  createCamera(scene, {
    ...flight.framing,
    fov: 0.8,
    maxBeta: 1.55,
  });
  const look = {
    ...MOUNTAINS,
    sun: { ...MOUNTAINS.sun, azimuth: -0.5, elevation: 0.55 },
    haze: { start: 30, end: 300 },
    shadowBox: { min: [-80, -1, -120], max: [80, 40, 120] },
  };
  addSunAndSky(scene, look, 4096 /* low: 2048 */);
  return scene;
};

const [WIDTH, LENGTH, TILE] = [160, 240, 10];
const noise = (x, z, size) => solidNoise(x, 0, z, 1 / size);

// The valley runs along Z, and climbs at its far end.
function heightAt(x, z) {
  const across = (x - 9 * Math.sin(z / 30)) / 42;
  const wall = 1 - Math.exp(-(across ** 2));
  const head = Math.max(z - 50, 0) ** 2 / 400;
  const hills = 7 * noise(x, z, 26) + 2 * noise(x, z, 9);
  return wall * (22 + hills) + head + 0.4 * noise(x, z, 7);
}

function createValley(scene) {
  const ground = BABYLON.MeshBuilder.CreateGround(
    'Valley',
    { width: WIDTH, height: LENGTH, subdivisions: 56 },
    scene,
  );
  const positions = ground.getVerticesData('position');
  const [uvs, tints] = [[], []];
  const grass = new BABYLON.Color3(0.26, 0.36, 0.12);
  const heath = new BABYLON.Color3(0.5, 0.34, 0.2);
  for (let at = 0; at < positions.length; at += 3) {
    const [x, z] = [positions[at], positions[at + 2]];
    positions[at + 1] = heightAt(x, z);
    uvs.push(x / TILE, z / TILE);
    const dry = positions[at + 1] / 25 + 0.5 * noise(x, z, 11);
    const tint = BABYLON.Color3.Lerp(
      grass,
      heath,
      saturate(dry),
    );
    tints.push(...tint.asArray(), 1);
  }
  ground.setVerticesData('position', positions);
  ground.setVerticesData('uv', uvs);
  ground.setVerticesData('color', tints);
  ground.createNormals(false);
  return ground;
}

function scatter(count) {
  const matrices = new Float32Array(16 * count);
  const colors = new Float32Array(4 * count);
  const random = createRandom(3);
  const between = (low, high) => low + (high - low) * random();
  for (let index = 0; index < count;) {
    const x = 0.48 * WIDTH * (random() - random());
    const z = 0.48 * LENGTH * between(-1, 1);
    // They lie in fields, and few are large.
    if (random() > 0.45 + noise(x, z, 14)) continue;
    const room = 0.5 + 0.3 * Math.abs(x);
    const size = Math.min(0.2 / random() ** 0.48, room, 3.2);
    BABYLON.Matrix.Compose(
      new BABYLON.Vector3(1.3, between(0.7, 1), 1).scale(size),
      BABYLON.Quaternion.FromEulerAngles(
        between(-0.5, 0.5) + (index % 2) * Math.PI,
        between(0, 7),
        between(-0.5, 0.5),
      ),
      new BABYLON.Vector3(x, heightAt(x, z) + 0.3 * size, z),
    ).copyToArray(matrices, 16 * index);
    const [light, warmth] = [between(0.6, 1.2), random() / 4];
    const rgb = [1, 1 - warmth / 2, 1 - warmth];
    colors.set([...rgb.map((c) => c * light), 1], 4 * index++);
  }
  return { matrices, colors };
}
