import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { SceneSerializer } from '@babylonjs/core/Misc/sceneSerializer.js';
import { HeightField, TessellatedMesh } from '../../src/babylon/index.ts';
import { textureBytes } from '../../src/bench/edit-cost.ts';
import { useScene } from '../support/babylon.js';
import { fixed, mapOf } from '../support/meshes.js';

const context = useScene();
const heightUnder = (x, z) =>
  context.scene.pickWithRay(new Ray(new Vector3(x, 9, z), Vector3.Down())).pickedPoint?.y;
const highest = ({ positions }) => Math.max(...positions.filter((_, i) => i % 3 === 1));
const middle = { x: 6, y: 6, width: 4, height: 4 };

function raise(field, height) {
  for (let row = 6; row < 10; row++) field.data.fill(height, 16 * row + 6, 16 * row + 10);
  field.changed(middle);
}

test.each([1, 5])(
  'picture, picking and bounds follow an edit, for %d meshes and an instance',
  async (count) => {
    const map = new HeightField(mapOf(16, 16, () => 0));
    const surfaces = [];
    for (let i = 0; i < count; i++) {
      const ground = context.ground();
      ground.position.x = 3 * i;
      surfaces.push(
        await TessellatedMesh.create(ground, { density: fixed(8), displacement: { map, scale: 1 } }),
      );
    }
    const instance = surfaces[0].sourceMesh.createInstance('copy');
    instance.position.x = -3;
    context.lookAt([0, 0.5, -4], [0, 0.5, 0]);
    expect((await context.render()).at([0, 0.7, 0])).toEqual([0, 0, 0]);

    raise(map, 1);
    // Before any frame, and from the side, where the old bounds would miss.
    const across = context.scene.pickWithRay(new Ray(new Vector3(-3.01, 0.9, -5), Vector3.Forward()));
    expect(across.pickedMesh).toBe(instance);
    expect(surfaces.at(-1).sourceMesh.getBoundingInfo().maximum.y).toBeCloseTo(1);
    expect(textureBytes(context.device, () => context.frame())).toBe(4 * 16);
    expect((await context.render()).at([0, 0.7, 0])).toEqual([255, 255, 255]);

    // This one leaves the range as it is.
    map.data[0] = 1;
    map.changed({ x: 0, y: 0, width: 1, height: 1 });
    await context.render();
    expect(heightUnder(0.01, 0.02)).toBeCloseTo(1);
    raise(map, 0.25);
    expect(surfaces[0].isSettled).toBe(false);
    expect(heightUnder(0.01, 0.02)).toBeCloseTo(0.25);
    expect((await context.render()).at([0, 0.7, 0])).toEqual([0, 0, 0]);

    map.data.fill(0.125);
    map.changed();
    await context.render();
    expect(highest(await surfaces.at(-1).read())).toBe(0.125);
    expect(instance.getBoundingInfo().maximum.y).toBeCloseTo(0.125);
  },
);

test('a scene is saved with the heights that it has now', async () => {
  const map = new HeightField(mapOf(16, 16, () => 0));
  const { sourceMesh } = await TessellatedMesh.create(context.ground(), {
    density: fixed(2),
    displacement: { map, scale: 1 },
  });
  const saved = () =>
    SceneSerializer.SerializeMesh(sourceMesh).meshes[0].metadata.babylonTessellation.settings.displacement
      .map;
  const before = saved();
  raise(map, 1);
  expect(saved().id).not.toBe(before.id);
  expect(saved().data).not.toBe(before.data);
});
