import { createCamera } from '../../src/editor/scripting/kit/camera.ts';
import { frameSeconds } from '../../src/editor/scripting/kit/frame-seconds.ts';
import { Hiker } from '../../src/editor/scripting/kit/hiker.ts';
import { paintLandscape } from '../../src/editor/scripting/kit/maps/landscape.ts';
import { smoothstep } from '../../src/editor/scripting/kit/maps/math.ts';
import {
  createRandom,
  tilingNoise,
} from '../../src/editor/scripting/kit/maps/noise.ts';
import { pause } from '../../src/editor/scripting/kit/maps/paint.ts';
import {
  createLandscapeMaterial,
  createPlainMaterial,
} from '../../src/editor/scripting/kit/material.ts';
import {
  createFir,
  createStripes,
} from '../../src/editor/scripting/kit/props.ts';
import { Steering } from '../../src/editor/scripting/kit/snow/steering.ts';
import { moveShadows } from '../../src/editor/scene/stage/shadow-fit.ts';
import { addSunAndSky } from '../../src/editor/scene/stage/sun-and-sky.ts';

export const createScene = async function () {
  const scene = new BABYLON.Scene(engine);
  const havok = new BABYLON.HavokPlugin(
    true,
    await HavokPhysics(),
  );
  scene.enablePhysics(new BABYLON.Vector3(0, -9.8, 0), havok);
  const hiker = new Hiker(scene);
  const { position } = hiker.root;

  // Each tile is tessellated when it comes into sight, with a
  // map of its own. Shared borders stitch it to the others.
  const borders = new BabylonTessellation.SharedBorders();
  async function tessellate(tile, map) {
    const surface =
      await BabylonTessellation.TessellatedMesh.create(tile, {
        density: {
          mode: 'adaptive',
          errorPixels: 1 /* low: 2 */,
        },
        maxFactor: 256,
        cull: 'coarsen',
        displacement: {
          map,
          scale: RELIEF,
          midLevel: -SEA_BED / RELIEF,
          wrap: 'clamp',
          normals: 'base',
          prefilter: true,
        },
      });
    surface.borders = borders;
    surface.densityCenter = hiker.root;
    shadows.addShadowCaster(tile, false);
    tile.receiveShadows = true;
    return surface;
  }

  const island = createIsland(scene, position, tessellate);
  const balls = createBalls(scene, hiker, island);
  const shadows = addSunAndSky(scene, NOON, 2048);
  position.copyFrom(onTrail(1.5));
  hiker.root.rotation.y = -Math.PI / 2;
  await island.loadInSight();
  position.y = island.heightAt(position.x, position.z);
  balls.scatter();

  const steering = new Steering(scene);
  const follow = createFollower(hiker, island, shadows);
  scene.onBeforeRenderObservable.add(() => {
    const seconds = frameSeconds(engine);
    walk(hiker, steering, island, seconds);
    island.update(seconds);
    balls.update();
    follow(steering.active ? 0 : seconds);
  });
  return scene;
};

// In metres. A map's 0 to 1 is from -10 to 70.
const [TILES, TILE, SEA_BED, RELIEF] = [8, 64, -10, 80];
const [SIGHT, SOLID] = [165, 55];
const CELLS = 256; /* low: 64 */
// A map runs on past its tile, so that slopes agree there.
const APRON = 2;
const SIDE = CELLS + 1 + 2 * APRON;
const random = createRandom(1);

// The island: a trail round it, with hills and lakes beside.
const noise = (x, z, cells) =>
  tilingNoise(x / 512, z / 512, cells, 5);
const trailRadius = (angle) =>
  135 + 22 * Math.sin(3 * angle) + 3 * Math.sin(13 * angle);
const offTrail = (x, z) =>
  Math.abs(
    Math.sqrt(x * x + z * z) - trailRadius(Math.atan2(z, x)),
  );

function altitude(x, z, off) {
  const bend = 5 * noise(x, z, 13);
  let ridges = 0;
  for (let cells = 6, weight = 0.6; cells < 500; cells *= 2) {
    const ridge =
      (1 - Math.abs(noise(x + bend, z - bend, cells))) ** 2;
    ridges += weight * ridge;
    weight *= 0.36 + 0.2 * ridge;
  }
  const hilly = smoothstep(-0.45, 0.25, noise(x, z, 5));
  const wild = hilly * (36 * ridges + 13) - 14;
  const meadow =
    6 +
    5 * noise(x, z, 7) +
    0.16 * bend +
    0.12 * noise(x, z, 170);
  const land = meadow + smoothstep(-4, 60, off) * wild;
  const coast = smoothstep(180, 250, Math.sqrt(x * x + z * z));
  return land + coast * (SEA_BED - land);
}

// Slow work is a generator, to be spread over frames.
function* makeMaps({ x, z }) {
  const spacing = TILE / CELLS;
  const origin = [x, z].map(
    (at) => (at - TILE / 2) / spacing - APRON,
  );
  const map = {
    width: SIDE,
    height: SIDE,
    data: new Float32Array(SIDE * SIDE),
  };
  const trodden = new Float32Array(SIDE * SIDE);
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const x = (origin[0] + column) * spacing;
      const z = (origin[1] + row) * spacing;
      const off = offTrail(x, z);
      map.data[row * SIDE + column] =
        (altitude(x, z, off) - SEA_BED) / RELIEF;
      trodden[row * SIDE + column] = smoothstep(2, 0.3, off);
    }
    yield;
  }
  const colors = yield* paintLandscape(map, {
    spacing: [spacing / RELIEF, spacing / RELIEF],
    zones: [-0.25, 1.35],
    seaLevel: -SEA_BED / RELIEF,
    origin,
    trodden,
  });
  return { map, colors };
}

const NOON = {
  sun: {
    azimuth: -1,
    elevation: 0.6,
    color: [1, 0.86, 0.66],
    intensity: 6.5,
  },
  sky: {
    zenith: [0.13, 0.3, 0.68],
    horizon: [0.42, 0.57, 0.8],
    ground: [0.08, 0.1, 0.05],
    clouds: [1.1, 1.05, 1],
    intensity: 0.85,
    dip: -0.03,
  },
  exposure: 1.2,
  haze: { start: 105, end: SIGHT + 10 },
  shadowBox: { min: [-90, -20, -90], max: [90, 60, 90] },
};

// Tiles, their physics shapes and their firs come and go
// around a position.
function createIsland(scene, position, tessellate) {
  const grain = createGrain(scene);
  const tiles = Array.from(
    { length: TILES * TILES },
    (_, i) => ({
      x: TILE * ((i % TILES) - (TILES - 1) / 2),
      z: TILE * (Math.floor(i / TILES) - (TILES - 1) / 2),
    }),
  );
  const distanceTo = (tile, { x, z } = position) =>
    Math.hypot(
      Math.max(Math.abs(x - tile.x) - TILE / 2, 0),
      Math.max(Math.abs(z - tile.z) - TILE / 2, 0),
    );

  function* load(tile) {
    const { map, colors } = yield* makeMaps(tile);
    const name = `Tile ${tiles.indexOf(tile)}`;
    const shape = {
      width: TILE,
      height: TILE,
      subdivisions: 4,
    };
    const mesh = BABYLON.MeshBuilder.CreateGround(
      name,
      shape,
      scene,
    );
    mesh.position.set(tile.x, 0, tile.z);
    const uvs = mesh.getVerticesData('uv');
    mesh.setVerticesData(
      'uv',
      uvs.map((uv) => (APRON + 0.5 + uv * CELLS) / SIDE),
    );
    mesh.material = createLandscapeMaterial(
      name,
      colors,
      map,
      scene,
    );
    Object.assign(mesh.material.detailMap, {
      texture: grain,
      isEnabled: true,
      diffuseBlendLevel: 0.35,
      bumpLevel: 0.4,
    });
    // It is flat until it is tessellated.
    mesh.setEnabled(false);
    tile.mesh = mesh;
    yield;
    yield tessellate(mesh, map)
      .then((surface) => {
        mesh.setEnabled(true);
        tile.surface = surface;
      })
      .catch((error) => {
        // The scene may end while a tile is on its way.
        if (!scene.isDisposed) throw error;
      });
  }

  function unload(tile) {
    unsolidify(tile);
    // The grain serves all tiles.
    tile.mesh.material.detailMap.texture = null;
    tile.mesh.dispose(false, true);
    tile.mesh = tile.surface = undefined;
    tile.firs = tile.plantedAt = undefined;
  }

  // The true surface, however finely it is drawn.
  const surfaceOn = ({ surface } = {}, x, z) =>
    surface?.isDisposed()
      ? undefined
      : surface?.surfaceAt(x, z);
  const heightOn = (tile, x, z) =>
    surfaceOn(tile, x, z)?.height;
  const heightAt = (x, z) =>
    heightOn(
      tiles.find((tile) => distanceTo(tile, { x, z }) === 0),
      x,
      z,
    );

  // A PhysicsAggregate of the mesh would sample it at once.
  function* solidify(tile) {
    const count = Math.max(CELLS / 2, 64) + 1;
    const at = (i) => (TILE - 0.001) * (i / (count - 1) - 0.5);
    const centre = heightOn(tile, tile.x, tile.z);
    const heights = new Float32Array(count * count);
    for (let i = 0; i < heights.length; i++) {
      const [x, z] = [
        at(i % count),
        -at(Math.floor(i / count)),
      ];
      heights[i] =
        heightOn(tile, tile.x + x, tile.z + z) ?? SEA_BED;
      if (i % 32 === 0) yield;
    }
    unsolidify(tile);
    const shape = new BABYLON.PhysicsShapeHeightField(
      TILE,
      TILE,
      count,
      count,
      heights,
      scene,
    );
    tile.ground = new BABYLON.PhysicsAggregate(
      tile.mesh,
      shape,
      {
        mass: 0,
      },
    );
    tile.solidAt = centre;
  }

  function unsolidify(tile) {
    tile.ground?.dispose();
    tile.ground?.shape.dispose();
    tile.ground = tile.solidAt = undefined;
  }

  // The firs of all loaded tiles are thin instances of one.
  const FIRS = 70;
  const fir = createFir(scene);
  fir.thinInstanceSetBuffer(
    'matrix',
    new Float32Array(16 * FIRS * tiles.length),
    16,
    false,
  );
  fir.alwaysSelectAsActiveMesh = true;

  function* plant(tile) {
    const random = createRandom(tiles.indexOf(tile));
    const matrices = [];
    tile.plantedAt = heightOn(tile, tile.x, tile.z);
    for (let i = 0; i < FIRS; i++) {
      const [x, z] = [tile.x, tile.z].map(
        (at) => at + TILE * (random() - 0.5),
      );
      const size = 0.6 + 0.7 * random();
      const { height, normal } = surfaceOn(tile, x, z) ?? {};
      const isWood =
        noise(x, z, 11) > -0.05 && offTrail(x, z) > 9;
      if (
        isWood &&
        height > 1.5 &&
        height < 24 &&
        normal.y > 0.75
      )
        BABYLON.Matrix.Scaling(size, size, size)
          .setTranslationFromFloats(x, height, z)
          .copyToArray(matrices, matrices.length);
      yield;
    }
    tile.firs = matrices;
    const all = new Float32Array(16 * FIRS * tiles.length);
    let end = 0;
    for (const { firs = [] } of tiles) {
      all.set(firs, end);
      end += firs.length;
    }
    fir.thinInstancePartialBufferUpdate('matrix', all, 0);
    // With a count of 0, the fir itself would be drawn.
    fir.thinInstanceCount = Math.max(end / 16, 1);
  }

  // The most urgent work. New settings can change
  // the surface, and so outdate firs and physics shapes.
  function nextJob() {
    for (const tile of tiles.toSorted(
      (a, b) => distanceTo(a) - distanceTo(b),
    )) {
      const distance = distanceTo(tile);
      if (distance < SIGHT + 10 && !tile.mesh)
        return load(tile);
      const centre = heightOn(tile, tile.x, tile.z);
      if (distance < SOLID && tile.solidAt !== centre)
        return solidify(tile);
      if (tile.mesh && tile.plantedAt !== centre)
        return plant(tile);
    }
  }

  // Works for so long, and says whether there was work.
  let job, waiting;
  function stream(milliseconds) {
    const end = performance.now() + milliseconds;
    if (!job) {
      const far = tiles.find(
        (tile) => tile.surface && distanceTo(tile) > SIGHT + 25,
      );
      if (far) unload(far);
      job = nextJob();
    }
    if (!job) return false;
    while (job && !waiting && performance.now() < end) {
      const { done, value } = job.next();
      if (done) job = undefined;
      waiting = value?.then(() => (waiting = undefined));
    }
    return true;
  }

  const sea = BABYLON.MeshBuilder.CreateGround(
    'Sea',
    { width: 1200, height: 1200 },
    scene,
  );
  sea.position.y = -0.2;
  sea.material = createPlainMaterial(
    'Sea',
    [0.01, 0.09, 0.13],
    0.18,
    scene,
  );

  let idleSeconds = 0;
  return {
    heightAt,
    async loadInSight() {
      while (stream(40)) await (waiting ?? pause());
    },
    update(seconds) {
      // Looking for work takes time too.
      if (!job && (idleSeconds += seconds) <= 0.2) return;
      const hadWork = stream(Math.max(2, 120 * seconds));
      idleSeconds = hadWork ? Infinity : 0;
    },
  };
}

// Grain for the ground close by: its red is brightness.
function createGrain(scene) {
  const specks = new Uint8Array(4 * 128 * 128).map((_, i) =>
    i % 4 === 2 ? 128 : 98 + 60 * random(),
  );
  const grain = BABYLON.RawTexture.CreateRGBATexture(
    specks,
    128,
    128,
    scene,
  );
  return Object.assign(grain, {
    uScale: 9,
    vScale: 9,
    wrapU: 1,
    wrapV: 1,
  });
}

// Beach balls, and an unseen boot that kicks them.
function createBalls(scene, hiker, { heightAt }) {
  const { position } = hiker.root;
  const boot = BABYLON.MeshBuilder.CreateSphere(
    'Boot',
    { diameter: 1.3 },
    scene,
  );
  boot.isVisible = false;
  new BABYLON.PhysicsAggregate(
    boot,
    BABYLON.PhysicsShapeType.SPHERE,
    {
      mass: 0,
    },
  );
  boot.physicsBody.setMotionType(
    BABYLON.PhysicsMotionType.ANIMATED,
  );

  const stripes = createStripes(scene);
  const balls = Array.from({ length: 12 }, (_, i) => {
    const ball = BABYLON.MeshBuilder.CreateSphere(
      'Ball',
      { diameter: 0.9 + 0.8 * random(), segments: 16 },
      scene,
    );
    ball.material = stripes[i % stripes.length];
    ball.position.y = 10 * SEA_BED;
    new BABYLON.PhysicsAggregate(
      ball,
      BABYLON.PhysicsShapeType.SPHERE,
      {
        mass: 1,
        restitution: 0.45,
      },
    );
    // Lets a ball be put somewhere else.
    ball.physicsBody.disablePreStep = false;
    return ball;
  });

  // A ball that is left behind or sunk falls again, ahead.
  function drop(ball, fall) {
    const angle =
      hiker.root.rotation.y + 1.8 * (random() - 0.5);
    const reach = 8 + 28 * random();
    const x = position.x + reach * Math.sin(angle);
    const z = position.z + reach * Math.cos(angle);
    ball.position.set(x, (heightAt(x, z) ?? 0) + fall, z);
    ball.physicsBody.setLinearVelocity(BABYLON.Vector3.Zero());
  }
  const isLost = ({ position: { x, y, z } }) =>
    y < -2 ||
    Math.hypot(x - position.x, z - position.z) > SOLID - 15;

  return {
    scatter() {
      boot.position.copyFrom(position);
      for (const ball of balls) drop(ball, 0.9 + random());
    },
    update() {
      boot.physicsBody.setTargetTransform(
        position.add(new BABYLON.Vector3(0, 0.5, 0)),
        boot.rotationQuaternion,
      );
      for (const ball of balls.filter(isLost)) drop(ball, 18);
    },
  };
}

const onTrail = (angle) =>
  new BABYLON.Vector3(
    Math.cos(angle),
    0,
    Math.sin(angle),
  ).scale(trailRadius(angle));

// The hiker keeps to the trail until you steer.
function walk(hiker, steering, { heightAt }, seconds) {
  const { position } = hiker.root;
  const before = position.clone();
  const target = steering.active
    ? steering.targetFrom(position)
    : onTrail(Math.atan2(position.z, position.x) + 0.05);
  hiker.walk(target, 5, seconds);
  const height = heightAt(position.x, position.z);
  // No wading into deep water, or onto a tile yet to come.
  if (height > Math.min(-0.7, before.y)) position.y = height;
  else position.copyFrom(before);
  steering.level = position.y;
}

// Makes the camera. What it returns takes that and the shadows
// along, and turns the camera after the hiker for some seconds.
function createFollower({ root }, { heightAt }, shadows) {
  const scene = root.getScene();
  const eyes = () =>
    root.position.add(new BABYLON.Vector3(0, 3.5, 0));
  const camera = createCamera(scene, {
    target: eyes().asArray(),
    alpha: 0.1,
    beta: 1.3,
    radius: 19,
    fov: 0.8,
    minRadius: 4,
    maxRadius: 60,
    maxBeta: 1.55,
  });

  // It stays above the ground.
  camera.onAfterCheckInputsObservable.add(() => {
    // This brings its position up to date.
    camera.getViewMatrix();
    const floor =
      heightAt(camera.position.x, camera.position.z) + 1.5;
    const rise = (floor - camera.target.y) / camera.radius;
    if (Math.cos(camera.beta) < rise)
      camera.beta = Math.acos(Math.min(rise, 0.95));
  });

  // Near things first, and the sea and the sky last, so that
  // hidden pixels are not shaded.
  function farSide(part) {
    const { centerWorld, radiusWorld } =
      part.getBoundingInfo().boundingSphere;
    return (
      BABYLON.Vector3.Distance(centerWorld, camera.position) +
      radiusWorld
    );
  }
  scene.setRenderingOrder(0, (a, b) => farSide(a) - farSide(b));

  const sun = shadows.getLight();
  const sunOffset = sun.position.clone();
  return (seconds) => {
    camera.target.copyFrom(eyes());
    moveShadows(sun, shadows, sunOffset.add(camera.target));
    const turn = -Math.PI / 2 - root.rotation.y - camera.alpha;
    camera.alpha += 0.5 * seconds * Math.sin(turn);
  };
}
