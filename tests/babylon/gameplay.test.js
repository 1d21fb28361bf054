// What stands on a surface needs no GPU, so these run on a NullEngine, with the real Havok.
import { readFileSync } from 'node:fs';
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import '@babylonjs/core/Collisions/collisionCoordinator.js';
import { Collider } from '@babylonjs/core/Collisions/collider.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
import {
  PhysicsShape,
  PhysicsShapeGroundMesh,
  PhysicsShapeMesh,
} from '@babylonjs/core/Physics/v2/physicsShape.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import { Scene } from '@babylonjs/core/scene.js';
import loadHavok from '@babylonjs/havok';
import { jest } from '@jest/globals';
import { HeightField, TessellatedMesh } from '../../src/babylon/index.ts';
import { blocksIn } from '../support/manual.js';
import { fixed, largestDifference, mapOf, raised, randomMap, seededRandom } from '../support/meshes.js';

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
let havok, engine, scene, camera;

beforeAll(async () => {
  havok = await loadHavok({
    wasmBinary: readFileSync('node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm'),
  });
});
beforeEach(() => {
  engine = new NullEngine();
  scene = new Scene(engine);
  camera = new FreeCamera('camera', new Vector3(0, 9, -9), scene);
});
afterEach(() => engine.dispose());

const RELIEF = 2;
/**
 * A plateau with a bowl in it, off the middle, and a slope down to the border at the least X. The bowl's floor is level,
 * as Havok never lets a ball that rolls over small triangles stop.
 */
const BOWL = { x: 13, y: 5 + 1.2, z: -1 };
const land = (u, v) =>
  Math.min(4 * u, 1) -
  0.4 * Math.min(Math.max((2.5 - Math.hypot((u - 0.6875) * 16, (v - 0.375) * 8)) / 1.25, 0), 1);

const views = {
  near: [
    [13, 8, -2],
    [13, 6, -1],
  ],
  far: [
    [13, 400, -900],
    [13, 6, -1],
  ],
  'facing away': [
    [13, 8, -9],
    [13, 8, -20],
  ],
};

function look(view) {
  camera.position.fromArray(views[view][0]);
  camera.setTarget(Vector3.FromArray(views[view][1]));
  scene.render();
}

/** 16 by 8 in the world, around (10, 5, 0). */
async function terrain(settings, map = mapOf(32, 32, land)) {
  const ground = CreateGround('ground', { width: 8, height: 8, subdivisions: 2 }, scene);
  ground.position.set(10, 5, 0);
  ground.scaling.set(2, 0.5, 1);
  const mesh = await TessellatedMesh.create(ground, {
    density: { mode: 'edge', pixels: 40 },
    cull: 'drop',
    displacement: { map, scale: 2 * RELIEF, prefilter: true },
    ...settings,
  });
  return { ground, mesh };
}

const down = (x, z) => new Ray(new Vector3(x, 20, z), Vector3.Down());
const expectNear = (value, wanted, within = 0.01 * RELIEF) =>
  expect(Math.abs(value - wanted)).toBeLessThan(within);

/** How far a sphere is above the true surface, or below it, at their nearest. */
function clearance(mesh, center, radius) {
  let least = Infinity;
  for (let dx = -radius; dx <= radius; dx += radius / 20) {
    for (let dz = -radius; dz <= radius; dz += radius / 20) {
      const { height } = mesh.surfaceAt(center.x + dx, center.z + dz);
      least = Math.min(least, Math.hypot(dx, center.y - height, dz) * Math.sign(center.y - height));
    }
  }
  return least - radius;
}

function walker(x, z) {
  const body = CreateSphere('walker', { segments: 2 }, scene);
  body.position.set(x, 9, z);
  body.ellipsoid.setAll(0.5);
  body.walk = (step, count) => {
    for (let frame = 0; frame < count; frame++) {
      body.computeWorldMatrix(true);
      body.moveWithCollisions(Vector3.FromArray(step));
    }
    return body.position;
  };
  return body;
}

function dropBall(x, z) {
  const ball = CreateSphere('ball', { diameter: 0.5, segments: 2 }, scene);
  ball.position.set(x, 8, z);
  const { body } = new PhysicsAggregate(ball, PhysicsShapeType.SPHERE, {
    mass: 1,
    radius: 0.25,
    restitution: 0,
  });
  body.setLinearDamping(1);
  body.setAngularDamping(1);
  for (let step = 0; step < 300; step++) scene.getPhysicsEngine()._step(1 / 60);
  expect(body.getLinearVelocity().length()).toBeLessThan(0.01);
  return ball.position;
}

const enablePhysics = () => scene.enablePhysics(new Vector3(0, -9.8, 0), new HavokPlugin(true, havok));

describe.each(Object.keys(views))('with the camera %s', (view) => {
  test('heights, normals and rays give the true surface', async () => {
    const { ground, mesh } = await terrain();
    look(view);
    // On the slope, which rises by 2 in 4.
    const heights = [
      mesh.surfaceAt(4.3, 1).height,
      ground.getHeightAtCoordinates(4.3, 1),
      scene.pickWithRay(down(4.3, 1)).pickedPoint.y,
      scene.pickWithRay(new Ray(new Vector3(1.3, 10.15, 1), new Vector3(0.6, -0.8, 0))).pickedPoint.y,
    ];
    expect(largestDifference(heights, new Array(4).fill(6.15))).toBeLessThan(1e-5);
    const slope = new Vector3(-1, 2, 0).normalize().asArray();
    const hit = scene.pickWithRay(down(4.3, 1));
    for (const normal of [
      mesh.surfaceAt(4.3, 1).normal,
      ground.getNormalAtCoordinates(4.3, 1),
      hit.getNormal(true),
      hit.getNormal(true, false),
    ])
      expect(largestDifference(normal.asArray(), slope)).toBeLessThan(1e-4);
    expect(largestDifference(hit.getTextureCoordinates().asArray(), [2.3 / 16, 5 / 8])).toBeLessThan(1e-5);
  });

  test('a walker and a camera with gravity come to rest on it', async () => {
    const { ground, mesh } = await terrain();
    ground.checkCollisions = scene.collisionsEnabled = true;
    look(view);
    expectNear(walker(8, 2).walk([0, -0.2, 0], 30).y, 7.5);
    const inBowl = walker(BOWL.x + 1.8, BOWL.z).walk([0, -0.2, 0], 200);
    expectNear(clearance(mesh, inBowl, 0.5), 0);
    expectNear(inBowl.y, BOWL.y + 0.5, 0.1);

    const eye = Object.assign(new FreeCamera('eye', new Vector3(8, 10, 2), scene), {
      checkCollisions: true,
      applyGravity: true,
      needMoveForGravity: false,
    });
    scene.gravity.set(0, -0.2, 0);
    for (let frame = 0; frame < 30; frame++) eye._collideWithWorld(Vector3.Zero());
    expectNear(eye.position.y, 7 + 2 * eye.ellipsoid.y);
  });

  test.each(['MESH', 'HEIGHTFIELD'])('a Havok ball comes to rest on its %s', async (type) => {
    const { ground, mesh } = await terrain();
    enablePhysics();
    look(view);
    new PhysicsAggregate(ground, PhysicsShapeType[type], { mass: 0 });
    expectNear(dropBall(8, 2).y, 7.25);
    const inBowl = dropBall(BOWL.x + 0.2, BOWL.z + 0.3);
    expectNear(clearance(mesh, inBowl, 0.25), 0);
    expectNear(inBowl.y, BOWL.y + 0.25);
    expect(ground.getVerticesData('position')).toHaveLength(27);
  });
});

const shapes = {
  PhysicsShapeMesh: ({ ground }) => new PhysicsShapeMesh(ground, scene),
  PhysicsShapeGroundMesh: ({ ground }) => new PhysicsShapeGroundMesh(ground, scene),
  'a shape of the tessellated mesh': ({ mesh }) => new PhysicsShapeMesh(mesh, scene),
  'a shape with children': ({ ground }) =>
    new PhysicsShape(
      { type: PhysicsShapeType.MESH, parameters: { mesh: ground, includeChildMeshes: true } },
      scene,
    ),
  'a ground that is off its origin': ({ ground }) => {
    ground.setVerticesData(
      'position',
      ground.getVerticesData('position').map((value, i) => value + Number(i % 3 === 0)),
    );
    ground.position.x -= 2;
    return new PhysicsShapeGroundMesh(ground, scene);
  },
};

test.each(Object.keys(shapes))('%s is within 1%% of the relief all over', async (name) => {
  enablePhysics();
  const made = await terrain();
  look('far');
  new PhysicsAggregate(made.ground, shapes[name](made), { mass: 0 });
  scene.getPhysicsEngine()._step(1 / 60);
  const random = seededRandom(2);
  for (let count = 0; count < 300; count++) {
    const [x, z] = [2 + 16 * random(), 8 * random() - 4];
    const hit = scene.getPhysicsEngine().raycast(new Vector3(x, 20, z), new Vector3(x, 0, z));
    expectNear(hit.hitPointWorld.y, made.mesh.surfaceAt(x, z).height);
  }
});

test('a walker climbs a slope, on an instance and on the tessellated mesh itself', async () => {
  const { ground, mesh } = await terrain();
  const copy = Object.assign(ground.createInstance('copy'), { checkCollisions: true });
  copy.position.z = 30;
  mesh.checkCollisions = true;
  look('far');
  for (const z of [2, 32]) {
    const body = walker(3, z);
    body.position.y = 6.1;
    const end = body.walk([0.1, -0.05, 0], 80);
    expect(end.x).toBeGreaterThan(7);
    expectNear(end.y, 7.5);
  }
});

test('a walker on a map far finer than itself meets a bounded number of triangles, and rests on its top', async () => {
  const map = randomMap(64, 64);
  const { ground } = await terrain({ displacement: { map, scale: 0.2, tiling: [400, 200] } });
  ground.checkCollisions = true;
  const body = walker(8, 2);
  body.position.y = 5.8;
  const tests = jest.spyOn(Collider.prototype, '_testTriangle');
  expectNear(body.walk([0, -0.1, 0], 3).y, 5.6, 0.015);
  expect(tests.mock.calls.length).toBeLessThan(40_000);
  tests.mockRestore();
});

test('surfaceAt follows moves, edits, settings and poses at once, with no camera and no frame', async () => {
  camera.dispose();
  const field = new HeightField(mapOf(32, 32, land));
  const { ground, mesh } = await terrain({}, field);
  const height = (x = 8, z = 2) => mesh.surfaceAt(x, z)?.height;
  const slanted = () =>
    scene.pickWithRay(new Ray(new Vector3(7.7, 11, 2), new Vector3(0.07, -1, 0).normalize())).pickedPoint.y;
  expect([height(), height(18, 4), height(18.01, 0)]).toEqual([7, 7, undefined]);
  expect(slanted()).toBeCloseTo(7, 5);
  field.data.fill(0.5, 32 * 20, 32 * 28);
  field.changed({ x: 0, y: 20, width: 32, height: 8 });
  expect(height()).toBe(6);
  expect(slanted()).toBeCloseTo(6, 5);
  ground.parent = new TransformNode('parent', scene);
  ground.parent.position.y = 10;
  expect(height()).toBe(16);
  ground.parent.position.y = 0;
  await mesh.update({ displacement: raised(8) });
  expect(height()).toBe(9);

  ground.morphTargetManager = new MorphTargetManager(scene);
  const target = new MorphTarget('up', 0, scene);
  target.setPositions(ground.getVerticesData('position').map((value, i) => value + 2 * Number(i % 3 === 1)));
  ground.morphTargetManager.addTarget(target);
  expect(height()).toBe(9);
  target.influence = 0.5;
  expect(height()).toBe(9.5);

  expect(() => mesh.surfaceAt(NaN, 0)).toThrow(/^x is NaN/);
  mesh.dispose();
  expect(() => height()).toThrow('disposed');
});

test('surfaceAt gives the top of a turned, mirrored globe', async () => {
  const globe = CreateSphere('globe', { diameter: 2, segments: 8 }, scene);
  globe.rotation.set(1, 2, 3);
  globe.scaling.set(2, -2, 2);
  const mesh = await TessellatedMesh.create(globe, {
    density: fixed(1),
    smoothing: { method: 'pn', strength: 1 },
    displacement: raised(0.5),
  });
  const random = seededRandom(3);
  for (let count = 0; count < 200; count++) {
    const [x, z] = [4 * random() - 2, 4 * random() - 2];
    const { height, normal } = mesh.surfaceAt(x, z);
    expect(height).toBeGreaterThan(0);
    expectNear(Math.hypot(x, height, z), 3, 0.005);
    expect(normal.dot(new Vector3(x, height, z)) / 3).toBeGreaterThan(0.999);
  }
  expect(mesh.surfaceAt(2.2, 2.2)).toBeUndefined();
});

test('raySurface chooses between the true surface and the drawn one', async () => {
  const { mesh } = await terrain({ displacement: { map: mapOf(32, 32, land), scale: 2 * RELIEF } });
  look('far');
  camera.setTarget(new Vector3(5, 6, 1));
  scene.render();
  const isTrue = (hit) =>
    Math.abs(hit.pickedPoint.y - mesh.surfaceAt(hit.pickedPoint.x, hit.pickedPoint.z).height) < 1e-3;
  const ask = (raySurface) => {
    mesh.raySurface = raySurface;
    return [
      scene.pickWithRay(down(BOWL.x, BOWL.z)),
      scene.pick(engine.getRenderWidth() / 2, engine.getRenderHeight() / 2),
    ].map(isTrue);
  };
  expect(['auto', 'true', 'drawn'].map(ask)).toEqual([
    [true, false],
    [true, true],
    [false, false],
  ]);
  await mesh.update({ density: fixed(1) });
  expect(['auto', 'true'].map(ask)).toEqual([
    [false, false],
    [true, true],
  ]);
  expect(() => (mesh.raySurface = 'exact')).toThrow(/^raySurface is "exact"/);
});

test('a bake with a density of its own is the same from every view, and with no camera', async () => {
  const { mesh } = await terrain({
    displacement: { map: mapOf(32, 32, land), scale: 2 * RELIEF },
    maxTriangles: 20,
  });
  const options = { density: { mode: 'tolerance', error: 0.05 } };
  const bakes = [];
  for (const view of Object.keys(views)) {
    look(view);
    bakes.push(await mesh.bake(view, options));
  }
  camera.dispose();
  const baked = await mesh.bake(undefined, options);
  baked.material = new Material('needed for picks', scene);
  const positions = baked.getVerticesData('position');
  expect(bakes.map((other) => largestDifference(other.getVerticesData('position'), positions))).toEqual([
    0, 0, 0,
  ]);
  const random = seededRandom(5);
  for (let count = 0; count < 50; count++) {
    const [x, z] = [2 + 16 * random(), 8 * random() - 4];
    expectNear(down(x, z).intersectsMesh(baked).pickedPoint.y, mesh.surfaceAt(x, z).height, 0.025);
  }
  await expect(mesh.bake('baked', { densty: {} })).rejects.toThrow('options.densty');
  await expect(mesh.bake(options)).rejects.toThrow('name is not a string');
  await expect(mesh.bake()).rejects.toThrow('has no camera');
});

test('the code of docs/gameplay.md runs', async () => {
  enablePhysics();
  const code = blocksIn(readFileSync('docs/gameplay.md', 'utf8'))
    .join('\n')
    .replace(/^import .*/gm, '');
  const ground = CreateGround('ground', { width: 8, height: 8 }, scene);
  const player = walker(1, 1);
  const given = {
    TessellatedMesh,
    Vector3,
    PhysicsAggregate,
    PhysicsShapeType,
    ground,
    player,
    map: raised(1).map,
  };
  const run = new (async () => {}).constructor(...Object.keys(given), `${code}; return { below, solid };`);
  const { below, solid } = await run(...Object.values(given));
  expect([below.height, solid.getBoundingInfo().maximum.y]).toEqual([2, 2]);
  expectNear(dropBall(2, -1).y, 2.25);
});
