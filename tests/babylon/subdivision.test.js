import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SceneSerializer } from '@babylonjs/core/Misc/sceneSerializer.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { tessellateOnCpu } from '../../src/core/cpu/tessellate-on-cpu.ts';
import { hitMesh } from '../../src/core/cpu/raycast.ts';
import { useScene } from '../support/babylon.js';
import { meshOf, prism, randomCage } from '../support/cages.js';
import { fixed, largestDifference, openEdges, seededRandom } from '../support/meshes.js';

const context = useScene();
const smoothing = { method: 'catmull-clark' };
const highest = ({ positions }) => Math.max(...positions);
const box = () =>
  Object.assign(CreateBox('box', { size: 2 }, context.scene), { material: context.whiteMaterial() });

/** In triangles, as Babylon holds it, with the options that give back its faces. */
function inBabylon(cage) {
  const { positions, faceSizes, creases } = meshOf(cage);
  const mesh = new Mesh('cage', context.scene);
  mesh.setVerticesData('position', positions);
  mesh.setIndices(
    cage.faces.flatMap((face) => face.slice(2).flatMap((point, k) => [face[0], face[k + 1], point])),
  );
  return [mesh, { faceSizes, creases }];
}

test('a box is rounded as six quads, for its instances, clones, rays and bakes too, and comes back', async () => {
  const source = box();
  const surface = await TessellatedMesh.create(source, { density: fixed(4) });
  source.createInstance('instance').position.x = 2.2;
  source.clone('clone').position.x = -2.2;
  context.lookAt([0, 0, -9], [0, 0, 0]);
  const corners = (picture) => [-2.2, 0, 2.2].map((x) => picture.at([x + 0.8, 0.8, 0])[0]);
  expect(corners(await context.render())).toEqual([255, 255, 255]);

  await surface.update({ smoothing });
  const picture = await context.render();
  expect([corners(picture), picture.at([2.2, 0, 0])[0]]).toEqual([[0, 0, 0], 255]);
  expect(surface.statistics.cage).toMatchObject({ quads: 6, triangles: 0, isRecovered: true });
  const result = await surface.read();
  // The middle of a cube's face has this limit.
  expect([highest(result), openEdges(result)]).toEqual([expect.closeTo(68 / 81, 5), 0]);
  expect(result.positions.every((value, i) => value * result.normals[i] >= -1e-6)).toBe(true);
  const pick = context.scene.pickWithRay(new Ray(new Vector3(0.001, 5, 0.002), Vector3.Down()));
  expect([pick.pickedPoint.y, pick.faceId >> 1]).toEqual([expect.closeTo(68 / 81, 2), 4]);
  expect(surface.surfaceAt(0, 0).height).toBeCloseTo(68 / 81, 5);
  const baked = await surface.bake('baked', { density: { mode: 'tolerance', error: 0.01 } });
  expect(Math.max(...baked.getVerticesData('position'))).toBeCloseTo(68 / 81, 5);
  baked.dispose();

  void surface.update({ smoothing: undefined });
  expect(corners(await context.render())).toEqual([255, 255, 255]);
  expect(surface.statistics.cage).toBeUndefined();
});

test('polygons and creases come in as options, and are saved', async () => {
  const cage = { ...prism(5), creases: [[5, 6, 1.5]] };
  const [source, options] = inBabylon(cage);
  const surface = await TessellatedMesh.create(source, { density: fixed(2), smoothing }, options);
  await context.render();
  const sorted = ({ positions }) => positions.toSorted();
  const expected = sorted(tessellateOnCpu(meshOf(cage), { density: fixed(2), smoothing }));
  expect(largestDifference(sorted(await surface.read()), expected)).toBeLessThan(1e-5);

  const [saved] = JSON.parse(JSON.stringify(SceneSerializer.SerializeMesh(source))).meshes;
  surface.dispose();
  source.metadata = saved.metadata;
  const [restored] = await TessellatedMesh.restore(source);
  await context.render();
  expect(largestDifference(sorted(await restored.read()), expected)).toBeLessThan(1e-5);
  await expect(
    TessellatedMesh.create(box(), { density: fixed(2), smoothing }, { faceSizes: [4, 4] }),
  ).rejects.toThrow('faceSizes make 4 triangles');
});

test.each(['true', 'drawn'])(
  'rays meet the %s surface of a creased cage wherever its triangles are',
  async (raySurface) => {
    const random = seededRandom(7);
    const cage = { ...randomCage(random), uvs: undefined };
    const [source, options] = inBabylon(cage);
    const settings = { density: fixed(24), smoothing };
    Object.assign(await TessellatedMesh.create(source, settings, options), { raySurface });
    const triangles = tessellateOnCpu(meshOf(cage), settings);
    const around = (radius) =>
      new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize().scale(radius);
    for (let count = 0; count < 150; count++) {
      const origin = around(6);
      const ray = new Ray(origin, around(0.3).subtract(origin).normalize(), 20);
      const { distance } = hitMesh(triangles, {
        origin: origin.asArray(),
        direction: ray.direction.asArray(),
        length: 20,
      });
      expect(Math.abs(context.scene.pickWithRay(ray).distance - distance)).toBeLessThan(
        raySurface === 'true' ? 0.02 : 1e-4,
      );
    }
  },
);
