import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { Trail } from '../../babylon/index.ts';
import type { Activity, Example } from './example.ts';
import { snowMaps } from './maps/snow-maps.ts';
import { createMaterial } from './material.ts';
import { createGround } from './shapes/ground.ts';
import { Ball } from './snow/ball.ts';
import { Steering } from './snow/steering.ts';
import { Walker } from './snow/walker.ts';

const DEPTH = 0.17;
const BALL_RADIUS = 0.36;
/** Longer frames are cut up, so that a slow adapter sees the same paths. */
const LONGEST_STEP = 0.05;
/** It opens with tracks already laid. */
const HEAD_START = 7;

function createActivity(scene: Scene, trail: Trail): Activity {
  const ball = new Ball(scene, BALL_RADIUS, DEPTH, 4);
  const walker = new Walker(scene, trail, 2.6);
  const steering = new Steering(scene);
  trail.addMover(ball.mesh, 0.92 * BALL_RADIUS);

  let time = 0;
  const wander = (): Vector3 =>
    new Vector3(1.9 * Math.sin(0.62 * time), 0, 1.8 * Math.sin(0.87 * time + 2.6));
  function advance(seconds: number): void {
    for (let left = seconds; left > 0; left -= LONGEST_STEP) {
      const step = Math.min(left, LONGEST_STEP);
      time += step;
      ball.roll(steering.active ? steering.targetFrom(ball.mesh.position) : wander(), step);
      walker.walk(step);
    }
  }
  while (time < HEAD_START) {
    advance(0.15);
    trail.flush();
  }

  return {
    mover: ball.mesh,
    trail,
    props: [ball.mesh, walker.mesh],
    advance: (seconds) => advance(Math.min(seconds, 0.3)),
    dispose: () => [steering, trail].forEach((owned) => owned.dispose()),
  };
}

export const snow: Example = {
  name: 'snow',
  title: 'Snow',
  description:
    'Steer the ball with the arrow keys or a click, and it ploughs a real trench with raised rims. ' +
    'The baseline has the same tracks in its normals alone, so the ball sits in flat ground.',
  mode: 'local',

  async build(scene, { quality }) {
    const high = quality === 'high';
    const [tileSize, scale] = [6, 0.12];
    const maps = await snowMaps(high ? 1024 : 512);
    const ground = createGround('Snow', { radius: 12, patchSize: 0.6, tileSize }, scene);
    ground.material = createMaterial('Snow', maps, scale / tileSize, scene);
    const trail = await Trail.create(scene, { size: 10, depth: DEPTH, resolution: high ? 1024 : 512 });
    trail.shade(ground.material);
    const factor = high ? 36 : 14;

    return {
      meshes: [ground],
      activity: createActivity(scene, trail),
      displacement: { map: maps.heights, scale, midLevel: 0.5, wrap: 'repeat', normals: 'base' },
      defaults: {
        fixed: { factor: high ? 24 : 9 },
        distance: { factor, minDistance: 6, maxDistance: 12 },
        edge: { pixels: high ? 4 : 7 },
        phong: { strength: 0.75 },
        local: { factor, center: [0, 0, 0], innerRadius: 0.8, outerRadius: 1.8, keepTracks: true },
        poke: { length: 0.12, target: 'tessellated', factor: 2 },
      },
      framing: {
        target: [0, -0.1, 0],
        alpha: -1.3,
        beta: 1.08,
        radius: 7.2,
        fov: 0.6,
        minRadius: 1.5,
        maxRadius: 9,
        maxBeta: 1.48,
      },
      look: {
        sun: { azimuth: 2.5, elevation: 0.36, color: [1, 0.84, 0.64], intensity: 5 },
        sky: {
          zenith: [0.16, 0.32, 0.75],
          horizon: [0.6, 0.68, 0.82],
          ground: [0.5, 0.55, 0.65],
          intensity: 0.6,
        },
        exposure: 1.55,
        haze: { start: 9, end: 16 },
        shadowBox: { min: [-5, -0.3, -5], max: [5, 0.9, 5] },
      },
    };
  },
};
