import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import { snowMaps } from '../../src/editor/scripting/kit/maps/snow-maps.ts';
import { createMaterial } from '../../src/editor/scripting/kit/material.ts';
import { createGround } from '../../src/editor/scripting/kit/shapes/ground.ts';
import { Ball } from '../../src/editor/scripting/kit/snow/ball.ts';
import { Steering } from '../../src/editor/scripting/kit/snow/steering.ts';
import { Walker } from '../../src/editor/scripting/kit/snow/walker.ts';
import { WINTER } from '../../src/editor/scene/stage/looks.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const [tileSize, height, depth] = [6, 0.12, 0.17];
  const resolution = 1024; /* low: 512 */
  const maps = await snowMaps(resolution);
  const shape = { radius: 12, patchSize: 0.6, tileSize };
  const ground = createGround('Snow', shape, scene);
  ground.material = createMaterial(
    'Snow',
    maps,
    height / tileSize,
    scene,
  );

  // Fine triangles round a centre, and wherever tracks are.
  const snow = await BabylonTessellation.TessellatedMesh.create(
    ground,
    {
      density: {
        mode: 'local',
        factor: 36 /* low: 14 */,
        center: [0, 0, 0],
        innerRadius: 0.8,
        outerRadius: 1.8,
        keepTracks: true,
      },
      displacement: {
        map: maps.heights,
        scale: height,
        midLevel: 0.5,
        wrap: 'repeat',
        normals: 'base',
      },
    },
  );

  // A trail keeps what its movers press into the surface.
  const trail = await BabylonTessellation.Trail.create(scene, {
    size: 10,
    depth,
    resolution,
  });
  const radius = 0.36;
  const ball = new Ball(scene, radius, depth, 4);
  trail.addMover(ball.mesh, 0.92 * radius);
  trail.shade(ground.material);
  snow.trail = trail;
  snow.densityCenter = ball.mesh;
  play(scene, trail, ball);

  createCamera(scene, {
    target: [0, -0.1, 0],
    alpha: -1.3,
    beta: 1.08,
    radius: 7.2,
    fov: 0.6,
    minRadius: 1.5,
    maxRadius: 9,
    maxBeta: 1.48,
  });
  addSunAndSky(scene, WINTER, 4096 /* low: 2048 */);
  return scene;
};

// The ball wanders until you steer it, and a penguin walks.
function play(scene, trail, ball) {
  const walker = new Walker(scene, trail, 2.6);
  const steering = new Steering(scene);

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
        : new BABYLON.Vector3(x, 0, z);
      ball.roll(target, step);
      walker.walk(step);
    }
  }
  scene.onBeforeRenderObservable.add(() =>
    advance(frameSeconds(engine)),
  );

  // It opens with tracks already laid.
  while (time < 7) {
    advance(0.15);
    trail.flush();
  }
}
