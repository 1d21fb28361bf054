import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import { HeightField, SharedBorders, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { passesDuring } from '../support/gpu.js';
import { fixed, largestDifference, randomMap, seededRandom, tuples } from '../support/meshes.js';

const context = useScene(64);

function editHeights(field, random) {
  for (let k = 0; k < 20; k++) field.data[Math.floor(random() * field.data.length)] = random();
  field.changed();
}

test('a batch keeps its plans while no member’s factors can change, and has the bits of fresh runs', async () => {
  const [random, map] = [seededRandom(2), new HeightField(randomMap(8, 8))];
  const meshes = [];
  for (let k = 0; k < 4; k++) {
    const source = context.ground(1);
    source.position.x = k - 1.5;
    const target = new MorphTarget('wider');
    target.setPositions(source.getVerticesData('position').map((value) => 3 * value));
    (source.morphTargetManager = new MorphTargetManager()).addTarget(target);
    const density = k === 0 ? fixed(3) : { mode: 'edge', pixels: 1 };
    const settings = { density, restDensity: k === 1, displacement: { map, scale: 0.1 } };
    meshes.push(await TessellatedMesh.create(source, settings));
  }
  await context.render();

  const morph = (k) => () => (meshes[k].sourceMesh.morphTargetManager.getTarget(0).influence = random());
  const changes = [
    [true, () => editHeights(map, random)],
    [true, () => meshes[2].update({ displacement: { map, scale: random() } })],
    [true, morph(0)],
    [true, morph(1)],
    [false, morph(2)],
    [false, () => (meshes[3].sourceMesh.position.z = 2 * random())],
    [false, () => meshes[0].update({ density: fixed(2 + 5 * random()) })],
  ];
  const shuffled = [...changes, ...changes].map((change) => [random(), ...change]).sort(([a], [b]) => a - b);
  for (const [, keepsPlans, change] of shuffled) {
    change();
    const passes = await passesDuring(context.render);
    if (keepsPlans) expect(passes).toEqual(['deform', 'vertices', 'seams']);
    else expect(passes).toEqual(expect.arrayContaining(['count', 'indices']));
    for (const mesh of meshes) {
      const [kept, fresh] = [await mesh.read(), await mesh.runWith({}).read()];
      expect(largestDifference(kept.indices, fresh.indices)).toBe(0);
      expect(largestDifference(kept.positions, fresh.positions)).toBe(0);
    }
  }
});

test('joined tiles count nothing again for new heights, and one that leaves gets its own triangles back', async () => {
  const [random, borders, map] = [seededRandom(3), new SharedBorders(), new HeightField(randomMap(8, 8))];
  const tiles = [];
  for (let k = 0; k < 2; k++) {
    const source = context.ground(1);
    source.position.x = k;
    const tile = await TessellatedMesh.create(source, {
      density: fixed(2 + k),
      displacement: { map, scale: 0.2 },
    });
    tiles.push(Object.assign(tile, { borders }));
  }
  // Those that stitching adds come in any order.
  const trianglesOf = ({ positions, indices }) =>
    tuples(indices)
      .map((corners) => corners.map((corner) => positions.subarray(3 * corner, 3 * corner + 3)).join())
      .sort();
  const readAll = () => Promise.all(tiles.map(async (tile) => trianglesOf(await tile.read())));
  await context.render();

  editHeights(map, random);
  const passes = await passesDuring(context.render);
  expect(passes).toContain('vertices');
  expect(passes.filter((pass) => /factors|count|budget|scan/.test(pass))).toEqual([]);
  const kept = await readAll();
  for (const tile of tiles) tile.update({ maxFactor: 32 });
  expect(await passesDuring(context.render)).toContain('count');
  expect(kept).toEqual(await readAll());

  tiles[1].borders = undefined;
  editHeights(map, random);
  await context.render();
  const alone = await Promise.all(tiles.map(async (tile) => trianglesOf(await tile.runWith({}).read())));
  expect(await readAll()).toEqual(alone);
  expect(alone[0].length).toBeLessThan(kept[0].length);
});
