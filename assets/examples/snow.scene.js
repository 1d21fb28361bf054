import { Vector3 } from '@babylonjs/core';
import { TessellatedMesh, Trail } from 'babylon-tessellation';
import {
  kit,
  onDispose,
  onFrame,
  scene,
  settings,
} from 'playground';

const resolution = kit.highQuality ? 1024 : 512;
const [tileSize, depth, ballRadius] = [6, 0.17, 0.36];
const maps = await kit.snowMaps(resolution);
const shape = { radius: 12, patchSize: 0.6, tileSize };
const ground = kit.createGround('Snow', shape, scene);
ground.material = kit.createMaterial('Snow', maps, tileSize);

const trail = await Trail.create(scene, {
  size: 10,
  depth,
  resolution,
});
trail.shade(ground.material);
const ball = new kit.Ball(scene, ballRadius, depth, 4);
trail.addMover(ball.mesh, 0.92 * ballRadius);
const walker = new kit.Walker(scene, trail, 2.6);
const steering = new kit.Steering(scene);
onDispose(() => steering.dispose());

const snow = await TessellatedMesh.create(
  ground,
  settings({ displacement: { map: maps.heights } }),
);
snow.trail = trail;
snow.densityCenter = ball.mesh;

// Short steps give a slow adapter the same paths.
let time = 0;
function advance(seconds) {
  for (let left = seconds; left > 0; left -= 0.05) {
    const step = Math.min(left, 0.05);
    time += step;
    const x = 1.9 * Math.sin(0.62 * time);
    const z = 1.8 * Math.sin(0.87 * time + 2.6);
    const target = steering.active
      ? steering.targetFrom(ball.mesh.position)
      : new Vector3(x, 0, z);
    ball.roll(target, step);
    walker.walk(step);
  }
}
onFrame(advance);

// It opens with tracks already laid.
while (time < 7) {
  advance(0.15);
  trail.flush();
}

kit.setStage({
  framing: {
    target: [0, -0.1, 0],
    alpha: -1.3,
    beta: 1.08,
    radius: 7.2,
    fov: 0.6,
    fitsWidth: false,
    minRadius: 1.5,
    maxRadius: 9,
    maxBeta: 1.48,
  },
  look: kit.looks.winter,
});
