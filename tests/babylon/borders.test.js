import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { jest } from '@jest/globals';
import { SharedBorders, TessellatedMesh, TriangleBudget } from '../../src/babylon/index.ts';
import { Tessellator } from '../../src/core/gpu/tessellator.ts';
import { useScene } from '../support/babylon.js';
import { fixed, largestDifference, mapOf } from '../support/meshes.js';
import { compareOutlines, outlineOf } from '../support/tiles.js';

const gpu = useScene(64);
let scene, warnings;

/** Each opens a scene that draws nothing, since the meshes are read and not looked at. */
const processors = {
  GPU: () => (scene = gpu.newScene()),
  CPU() {
    scene = new Scene(new NullEngine());
    new FreeCamera('camera', new Vector3(0, 2, -3), scene).setTarget(Vector3.Zero());
  },
};

beforeEach(() => {
  let now = 0;
  // The CPU follows a camera only once it has rested.
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 20));
  warnings = jest.spyOn(Logger, 'Warn').mockImplementation(() => {});
});
afterEach(() => {
  jest.restoreAllMocks();
  if (scene && !scene.getEngine().isWebGPU) scene.getEngine().dispose();
});

async function frame() {
  if (scene.getEngine().isWebGPU) {
    gpu.frame();
    await gpu.device.queue.onSubmittedWorkDone();
  } else scene.render();
  await new Promise((resolve) => setTimeout(resolve));
}

async function settle() {
  for (let frames = 0; frames < 200; frames++) {
    await frame();
    if (scene.meshes.every((mesh) => mesh.isSettled ?? true)) return;
  }
  throw new Error('The scene never settles.');
}

function randomOf(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  for (let turn = 0; turn < 5; turn++) next();
  return Object.assign(next, { pick: (...values) => values[Math.floor(next() * values.length)] });
}

const hills = (size, phase = 0) =>
  mapOf(
    size,
    size,
    (u, v) => 0.5 + 0.3 * Math.sin(7 * u + phase) * Math.cos(9 * v - phase) + 0.1 * Math.sin(31 * u * v),
  );

/** A square of the XZ plane, from (x, z) on. */
async function addTile(
  borders,
  [x, z, side],
  settings,
  { turns = 0, mirror = 1, stretch = 1, quads, prepare, ...grid } = {},
) {
  const mesh = CreateGround(`${x},${z}`, { width: side / stretch, height: side / stretch, ...grid }, scene);
  mesh.position.set(x + side / 2, 0, z + side / 2);
  mesh.rotation.y = (turns * Math.PI) / 2;
  mesh.scaling.set(mirror * stretch, 1, stretch);
  // No camera draws this layer.
  mesh.layerMask = 0x10000000;
  prepare?.(mesh);
  const tile = await TessellatedMesh.create(mesh, settings, { quads });
  return Object.assign(tile, { borders, densityCamera: scene.activeCamera, square: [x, z, side] });
}

const holds = ([x, z, side], point) =>
  Math.max(Math.abs(point.x - x - side / 2), Math.abs(point.z - z - side / 2)) < side / 2 + 1e-5;

async function compare(tiles, isSeen = () => true) {
  const results = await Promise.all(tiles.map((tile) => tile.read()));
  const outlines = results.map((result, k) =>
    outlineOf(result, tiles[k].sourceMesh.computeWorldMatrix(true)),
  );
  const isShared = (point, own) =>
    isSeen(point) && tiles.some(({ square }, k) => k !== own && holds(square, point));
  return { ...compareOutlines(outlines, isShared), results, outlines };
}

async function expectClosed(tiles, isSeen) {
  const found = await compare(tiles, isSeen);
  expect(found.unmatched).toBe(0);
  expect(found.degrees).toBeLessThan(0.05);
  return found;
}

// Four at a corner, one long edge against two and four short ones, and rows that are staggered.
const layouts = [
  [
    [0, 0, 1],
    [1, 0, 1],
    [0, 1, 1],
    [1, 1, 1],
  ],
  [
    [0, 0, 2],
    [2, 0, 1],
    [2, 1, 1],
    [0.5, 2, 2],
  ],
  [
    [0, 0, 2],
    [2, 0, 0.5],
    [2, 0.5, 0.5],
    [2, 1, 0.5],
    [2, 1.5, 0.5],
  ],
  [
    [0, 0, 1],
    [1, 0, 1],
    [0.3, 1, 1],
    [1.3, 1, 1.5],
  ],
];

function randomSettings(random, map) {
  const density = random.pick(
    { mode: 'none' },
    fixed(random.pick(2, 5, 6.5, 12)),
    { mode: 'distance', factor: 14, minDistance: 1, maxDistance: 5 },
    { mode: 'edge', pixels: 5 },
    { mode: 'adaptive', errorPixels: 0.3 },
    { mode: 'local', factor: 12, center: [1, 0, 1], innerRadius: 0.3, outerRadius: 2 },
    { mode: 'length', length: 0.2 },
    { mode: 'tolerance', error: 0.02 },
  );
  return {
    density,
    partitioning: random.pick('integer', 'pow2', 'fractional_odd', 'fractional_even'),
    maxFactor: density.mode === 'none' ? 64 : random.pick(16, 128),
    maxTriangles: random.pick(150, 600, 4000),
    cull: random.pick('none', 'coarsen', 'drop'),
    displacement: {
      map,
      scale: random.pick(0.2, 0.4),
      wrap: random.pick('clamp', 'repeat'),
      prefilter: random() < 0.5,
    },
  };
}

function moveCamera(random) {
  scene.activeCamera.position.set(4 * random() - 1, 0.5 + 2 * random(), 4 * random() - 1);
  scene.activeCamera.setTarget(new Vector3(1 + random(), 0, 0.5 + random()));
}

async function randomWorld(seed, borders) {
  const random = randomOf(seed);
  const budget = random() < 0.4 ? new TriangleBudget(random.pick(300, 1500)) : undefined;
  const oneMap = random() < 0.3 && hills(32);
  const add = async (square) => {
    const settings = randomSettings(random, oneMap || hills(random.pick(9, 16, 33), 6 * random()));
    const options = {
      subdivisions: random.pick(1, 2, 3),
      turns: random.pick(0, 1, 2),
      mirror: random.pick(1, -1),
      stretch: random.pick(1, 3),
      quads: random() < 0.3,
    };
    return Object.assign(await addTile(borders, square, settings, options), { budget });
  };
  const tiles = [];
  for (const square of layouts[seed % layouts.length]) tiles.push(await add(square));
  moveCamera(random);
  return { random, budget, tiles, add };
}

/** A dropped patch has no edge to match, and is out of view. */
function isDrawn(tiles) {
  const clip = scene.activeCamera.getViewMatrix().multiply(scene.activeCamera.getProjectionMatrix());
  if (!tiles.some(({ settings }) => settings.cull === 'drop')) return undefined;
  return (point) => {
    const { x, y, z } = Vector3.TransformCoordinates(point, clip);
    return Math.max(Math.abs(x), Math.abs(y)) < 0.9 && z > 0 && z < 1;
  };
}

// In 25, the demands of bisected tiles depend on their shares of a small budget.
const seeds = [...new Set([...Array(Number(process.env.BORDER_SEEDS ?? 8)).keys(), 25])];

describe.each(Object.keys(processors))('on the %s', (processor) => {
  beforeEach(() => void processors[processor]());

  test('tiles that have not joined are open', async () => {
    const { tiles } = await randomWorld(0);
    await settle();
    const { edges, unmatched } = await compare(tiles);
    expect(unmatched).toBeGreaterThan(edges / 2);
  });

  test.each(seeds)('tiles share every point and normal in every frame, seed %i', async (seed) => {
    const { random, budget, tiles, add } = await randomWorld(seed, new SharedBorders());
    // The CPU's surfaces follow the camera later, and what they have dropped then shows.
    const check = async () => {
      await frame();
      if (processor === 'CPU' && isDrawn(tiles)) await settle();
      return expectClosed(tiles, isDrawn(tiles));
    };
    await check();
    await settle();
    const { results } = await check();
    const counts = results.map(({ indices }) => indices.length / 3);
    expect(tiles.map(({ statistics }) => statistics.triangles)).toEqual(counts);
    tiles.forEach(({ settings }, k) => expect(counts[k]).toBeLessThanOrEqual(settings.maxTriangles));
    expect(counts.reduce((a, b) => a + b)).toBeLessThanOrEqual(budget?.maxTriangles ?? Infinity);

    moveCamera(random);
    await check();
    const [gone] = tiles.splice(Math.floor(random() * tiles.length), 1);
    gone.sourceMesh.dispose();
    await check();
    tiles.push(await add(gone.square));
    await check();
    const isSeen = isDrawn(tiles);
    await tiles[0].update(randomSettings(random, hills(12)));
    await frame();
    await expectClosed(tiles, isSeen ?? isDrawn(tiles));
    await settle();
    await check();
    expect(warnings).not.toHaveBeenCalled();
  });

  test('tiles that are only moved have the very same world points, on the true surface', async () => {
    const [borders, map] = [new SharedBorders(), hills(32)];
    const half = (k, factor) =>
      addTile(borders, [100 + 2 * k, -7, 2], {
        density: fixed(factor),
        displacement: { map, scale: 1, tiling: [0.5, 1], offset: [k / 2, 0] },
      });
    const tiles = [await half(0, 3), await half(1, 32)];
    await settle();
    const { outlines } = await expectClosed(tiles);
    const [left, right] = outlines.map((outline) => {
      const points = outline.flat().filter(({ position }) => position.x === 102);
      return new Map(points.map(({ position }) => [Math.fround(position.z), position.y]));
    });
    expect(left).toEqual(right);
    // The thirds of one side, and the 32nds of the other.
    expect(left.size).toBe(33 + 2);
    for (const [z, y] of left)
      expect(
        Math.abs(y - tiles[1].surfaceAt(102.00001, Math.min(Math.max(z, -6.9999), -5.0001)).height),
      ).toBeLessThan(0.04);
  });

  test('a coarse tile leaves no spikes in the outline of a fine one', async () => {
    const borders = new SharedBorders();
    const level = (height, factor) => ({
      density: fixed(factor),
      displacement: { map: mapOf(2, 2, () => 1), midLevel: 0, scale: height },
    });
    const tiles = [
      await addTile(borders, [0, 0, 1], level(0.1, 64)),
      await addTile(borders, [1, 0, 1], level(0.2, 1), { subdivisions: 3 }),
    ];
    await settle();
    const [outline] = (await expectClosed(tiles)).outlines;
    expect(Math.max(...outline.flat().map(({ position }) => position.y))).toBeCloseTo(0.1, 2);
  });

  test('a tile that moves away or leaves is as it was alone, and so are its neighbours', async () => {
    const { tiles } = await randomWorld(1);
    for (const tile of tiles) tile.budget = undefined;
    await settle();
    const alone = (await compare(tiles)).results;
    const borders = new SharedBorders();
    for (const tile of tiles) tile.borders = borders;
    await settle();
    await expectClosed(tiles, isDrawn(tiles));
    const [last] = tiles.slice(-1);
    last.sourceMesh.position.x -= 0.25;
    last.square = [0.25, 2, 2];
    await settle();
    await expectClosed(tiles, isDrawn(tiles));
    last.sourceMesh.position.x += 0.25;
    tiles[0].borders = undefined;
    tiles[1].borders = new SharedBorders();
    tiles[2].sourceMesh.setEnabled(false);
    await settle();
    for (const k of [0, 1, 3]) expect(await tiles[k].read()).toEqual(alone[k]);
  });

  test('new triangles stay in their material group, with their attributes', async () => {
    const borders = new SharedBorders();
    const prepare = (mesh) => {
      const uvs = mesh.getVerticesData('uv');
      mesh.setVerticesData('uv2', uvs);
      mesh.setVerticesData('own', uvs, false, 2);
      mesh.releaseSubMeshes();
      for (const [k, first, count] of [
        [0, 0, 6],
        [1, 6, 6],
        [2, 12, 12],
      ])
        new SubMesh(k, 0, 9, first, count, mesh);
    };
    const tiles = [await addTile(borders, [0, 0, 1], { density: fixed(2) }, { subdivisions: 2, prepare })];
    const areas = ({ positions, indices, groupSizes }) => {
      const at = (k) => Vector3.FromArray(positions, 3 * indices[k]);
      let next = 0;
      return groupSizes.map((size) => {
        let sum = 0;
        for (; size > 0; size--, next += 3)
          sum += Vector3.Cross(at(next + 1).subtract(at(next)), at(next + 2).subtract(at(next))).length() / 2;
        return Math.round(1e4 * sum) / 1e4;
      });
    };
    await settle();
    const before = await tiles[0].read();
    for (const square of [
      [1, 0, 1],
      [-1, 0, 1],
      [0, 1, 1],
    ]) {
      tiles.push(await addTile(borders, square, { density: fixed(7) }));
      await settle();
    }
    // Only a neighbour runs.
    await tiles[1].update({ density: fixed(9) });
    await settle();
    const [after] = (await expectClosed(tiles)).results;
    after.groupSizes.forEach((size, k) => expect(size).toBeGreaterThan(before.groupSizes[k]));
    expect(areas(after)).toEqual(areas(before));
    expect(largestDifference(after.uvs2, after.uvs)).toBeLessThan(1e-5);
    expect(largestDifference(after.custom, after.uvs)).toBeLessThan(1e-5);
    const fromPositions = after.uvs.map((_, i) => after.positions[3 * (i >> 1) + 2 * (i & 1)] + 0.5);
    expect(largestDifference(after.uvs, fromPositions)).toBeLessThan(1e-4);
  });

  test('walls on the line between two floors, made of clones, share its points and keep their own normals', async () => {
    const borders = new SharedBorders();
    const raised = (factor) => ({
      density: fixed(factor),
      displacement: { map: hills(16, factor), scale: 0.1 },
    });
    const floors = [
      await addTile(borders, [0, 0, 1], raised(3)),
      await addTile(borders, [1, 0, 1], raised(4)),
    ];
    const wall = await addTile(borders, [0.75, 0, 0.5], raised(5));
    wall.sourceMesh.position.y = 0.25;
    wall.sourceMesh.rotation.z = Math.PI / 2;
    wall.sourceMesh.clone('second wall').position.z += 0.5;
    await settle();
    const isFoot = ({ x, y }) => Math.abs(x - 1) < 0.06 && y < 0.07;
    const [first, second, standing] = (await compare([...floors, wall])).outlines;
    const foot = standing.filter(
      ([a, b]) => isFoot(a.position) && isFoot(b.position) && Math.abs(a.position.z - b.position.z) > 0.01,
    );
    expect(
      compareOutlines([first, second], ({ x, z }) => Math.abs(x - 1) < 0.06 && z > 0.01 && z < 0.99),
    ).toMatchObject({ edges: 2 * 14, unmatched: 0, degrees: expect.closeTo(0, 1) });
    const atFoot = compareOutlines([foot, first], (_, index) => index === 0);
    expect(atFoot).toMatchObject({ edges: 7, unmatched: 0 });
    expect(atFoot.degrees).toBeGreaterThan(45);
  });

  test('baked tiles are closed, before any frame', async () => {
    const { tiles } = await randomWorld(5, new SharedBorders());
    for (const options of [undefined, { density: { mode: 'tolerance', error: 0.02 } }]) {
      const read = async (tile) => {
        const mesh = await tile.bake('baked', options);
        const [positions, normals] = ['position', 'normal'].map((kind) => mesh.getVerticesData(kind));
        return { positions, normals, indices: mesh.getIndices() };
      };
      const { edges } = await expectClosed(
        tiles.map((tile) => ({ square: tile.square, sourceMesh: tile.sourceMesh, read: () => read(tile) })),
      );
      expect(edges).toBeGreaterThan(20);
    }
  });
});

test('the GPU and the CPU make the same points', async () => {
  const worlds = [];
  for (const open of Object.values(processors)) {
    open();
    const borders = new SharedBorders();
    const tiles = [];
    for (const [k, square] of layouts[1].entries()) {
      const displacement = { map: hills(9 + 4 * k, k), scale: 0.3, wrap: 'clamp' };
      const settings = {
        density: fixed([40, 3, 6.5, 12][k]),
        partitioning: 'fractional_even',
        displacement,
        maxTriangles: [9000, 90][k % 2],
      };
      tiles.push(await addTile(borders, square, settings, { turns: k, stretch: 1 + k }));
    }
    await settle();
    worlds.push(await expectClosed(tiles));
  }
  const [onGpu, onCpu] = worlds.map(({ outlines }) => outlines.flat());
  expect(compareOutlines([onGpu, onCpu], () => true, 1e-4)).toEqual({
    edges: 2 * onCpu.length,
    unmatched: 0,
    degrees: expect.closeTo(0, 0),
  });
});

describe('on the GPU alone', () => {
  beforeEach(() => void processors.GPU());

  test('a still frame runs nothing, and a tile that leaves runs only those around it', async () => {
    const [borders, displacement] = [new SharedBorders(), { map: hills(8), scale: 0.2 }];
    const tiles = [];
    for (let k = 0; k < 12; k++)
      tiles.push(await addTile(borders, [k, 0, 1], { density: fixed(2 + (k % 3)), displacement }));
    await settle();
    const dispatches = jest.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
    const runs = jest.spyOn(Tessellator.prototype, 'encode');
    await frame();
    expect(dispatches).not.toHaveBeenCalled();
    tiles.splice(5, 1)[0].sourceMesh.dispose();
    expect([tiles[0].isSettled, tiles[4].isSettled]).toEqual([true, false]);
    await settle();
    expect(runs).toHaveBeenCalledTimes(2);
    await expectClosed(tiles);
  });

  test('tiles stay closed while one of them waits for the passes that split', async () => {
    const [borders, displacement] = [new SharedBorders(), { map: hills(8), scale: 0.2 }];
    const tiles = [];
    for (const [k, square] of layouts[0].entries())
      tiles.push(await addTile(borders, square, { density: fixed(3 + 2 * k), displacement }));
    await settle();
    const before = await expectClosed(tiles);
    const updated = tiles[0].update({ density: { mode: 'length', length: 0.1 } });
    gpu.frame();
    expect((await expectClosed(tiles)).edges).toBe(before.edges);
    await updated;
    gpu.frame();
    expect((await expectClosed(tiles)).edges).toBeGreaterThan(before.edges);
  });

  test('tiles in a batch leave it to join', async () => {
    const tiles = [];
    for (const [k, square] of layouts[0].entries())
      tiles.push(await addTile(undefined, square, { density: fixed(2 + k) }));
    await settle();
    const borders = new SharedBorders();
    for (const tile of tiles) tile.borders = borders;
    await frame();
    await expectClosed(tiles);
  });

  test('a border with more points than were expected stays closed while its lists grow', async () => {
    const borders = new SharedBorders();
    const factors = new Float32Array(4 * 2 * 20).map((_, k) => (k % 4 === 3 ? 1 : 64));
    const options = { subdivisionsX: 1, subdivisionsY: 20 };
    const fine = await addTile(
      borders,
      [0, 0, 1],
      { density: { mode: 'perPatch', factors }, partitioning: 'integer' },
      options,
    );
    const tiles = [fine, await addTile(borders, [1, 0, 1], { density: fixed(2) })];
    let edges;
    do {
      await frame();
      ({ edges } = await expectClosed(tiles));
    } while (!tiles.every(({ isSettled }) => isSettled));
    expect(edges).toBe(2 * 20 * 64);
  });
});

describe('what cannot be joined is said', () => {
  beforeEach(() => void processors.CPU());
  const plain = { density: fixed(2) };

  test.each([
    [
      /"1,0" does not share its borders, since it has instances/,
      (tile) => tile.sourceMesh.createInstance('copy'),
    ],
    [/since it has the setting poke/, (tile) => tile.update({ poke: { length: 0.1 } })],
    [/since its world matrix has no inverse/, (tile) => (tile.sourceMesh.scaling.y = 0)],
    [/misses that of "0,0" by a hair, 0.00020 units/, (tile) => (tile.sourceMesh.position.y = 2e-4)],
  ])('%s', async (message, spoil) => {
    const borders = new SharedBorders();
    await addTile(borders, [0, 0, 1], plain);
    spoil(await addTile(borders, [1, 0, 1], plain));
    await settle();
    expect(warnings.mock.calls).toEqual([[expect.stringMatching(message)]]);
  });

  test('a larger tolerance closes a gap', async () => {
    const borders = new SharedBorders({ tolerance: 0.01 });
    const tiles = [
      await addTile(borders, [0, 0, 1], plain),
      await addTile(borders, [1, 0, 1], { density: fixed(3) }),
    ];
    tiles[1].sourceMesh.position.y = 0.005;
    await settle();
    expect((await expectClosed(tiles)).edges).toBe(2 * 4);
  });

  test('bad input', async () => {
    expect(() => new SharedBorders({ tolerance: -1 })).toThrow('options.tolerance is -1');
    expect(() => new SharedBorders({ tolerence: 1 })).toThrow('options.tolerence is not a setting');
    await expect(addTile({}, [0, 0, 1], plain)).rejects.toThrow('borders is not a SharedBorders');
  });
});
