import {
  Color3,
  Matrix,
  MeshBuilder,
  Quaternion,
  Scalar,
  Vector3,
} from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { kit, onFrame, scene, settings } from 'playground';

const [COUNT, WIDTH, LENGTH, TILE] = [10_000, 160, 240, 10];
const noise = (x, z, size) => kit.solidNoise(x, 0, z, 1 / size);

// The valley runs along Z, and climbs at its far end.
function heightAt(x, z) {
  const across = (x - 9 * Math.sin(z / 30)) / 42;
  const wall = 1 - Math.exp(-(across ** 2));
  const head = Math.max(z - 50, 0) ** 2 / 400;
  const hills = 7 * noise(x, z, 26) + 2 * noise(x, z, 9);
  return wall * (22 + hills) + head + 0.4 * noise(x, z, 7);
}

const ground = MeshBuilder.CreateGround(
  'Valley',
  { width: WIDTH, height: LENGTH, subdivisions: 56 },
  scene,
);
const positions = ground.getVerticesData('position');
const [uvs, tints] = [[], []];
const grass = new Color3(0.26, 0.36, 0.12);
const heath = new Color3(0.5, 0.34, 0.2);
for (let at = 0; at < positions.length; at += 3) {
  const [x, z] = [positions[at], positions[at + 2]];
  positions[at + 1] = heightAt(x, z);
  uvs.push(x / TILE, z / TILE);
  const dry = positions[at + 1] / 25 + 0.5 * noise(x, z, 11);
  const tint = Color3.Lerp(grass, heath, Scalar.Clamp(dry));
  tints.push(...tint.asArray(), 1);
}
ground.setVerticesData('position', positions);
ground.setVerticesData('uv', uvs);
ground.setVerticesData('color', tints);
ground.createNormals(false);
const maps = await kit.turfMaps(512);
ground.material = kit.createMaterial('Turf', maps, TILE);

// One coarse ball, and a matrix and a colour for each boulder.
const boulder = kit.createBall(
  'Boulder',
  { segments: kit.highQuality ? 2 : 1 },
  scene,
);
const stone = await kit.boulderMaps(256);
boulder.material = kit.createMaterial(
  'Granite',
  stone,
  kit.ATLAS_WIDTH,
);
const matrices = new Float32Array(16 * COUNT);
const colors = new Float32Array(4 * COUNT);
const random = kit.createRandom(3);
const between = (low, high) => low + (high - low) * random();
for (let index = 0; index < COUNT;) {
  const x = 0.48 * WIDTH * (random() - random());
  const z = 0.48 * LENGTH * between(-1, 1);
  // They lie in fields, and few are large.
  if (random() > 0.45 + noise(x, z, 14)) continue;
  const room = 0.5 + 0.3 * Math.abs(x);
  const size = Math.min(0.2 / random() ** 0.48, room, 3.2);
  Matrix.Compose(
    new Vector3(1.3, between(0.7, 1), 1).scale(size),
    Quaternion.FromEulerAngles(
      between(-0.5, 0.5) + (index % 2) * Math.PI,
      between(0, 7),
      between(-0.5, 0.5),
    ),
    new Vector3(x, heightAt(x, z) + 0.3 * size, z),
  ).copyToArray(matrices, 16 * index);
  const [light, warmth] = [between(0.6, 1.2), random() / 4];
  const rgb = [1, 1 - warmth / 2, 1 - warmth];
  colors.set([...rgb.map((c) => c * light), 1], 4 * index++);
}
boulder.thinInstanceSetBuffer('matrix', matrices, 16);
boulder.thinInstanceSetBuffer('color', colors, 4);

// Each boulder gets the density of its own distance.
await TessellatedMesh.create(
  ground,
  settings({ displacement: { map: maps.heights } }),
);
await TessellatedMesh.create(
  boulder,
  settings({ displacement: { map: stone.heights } }),
);

// It ends when you take hold of the camera.
const flight = new kit.Flight(ground, {
  from: [0, 4.5, -72],
  to: [0, 2.6, 25],
  target: [0, 0, 45],
  seconds: 40,
});
// A software adapter takes seconds for each frame.
if (kit.highQuality) onFrame((time) => flight.advance(time));

kit.setStage({
  framing: { ...flight.framing, fov: 0.8, maxBeta: 1.55 },
  look: {
    ...kit.looks.mountains,
    sun: {
      ...kit.looks.mountains.sun,
      azimuth: -0.5,
      elevation: 0.55,
    },
    haze: { start: 30, end: 300 },
    shadowBox: { min: [-80, -1, -120], max: [80, 40, 120] },
  },
});
