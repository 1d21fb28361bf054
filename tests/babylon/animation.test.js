import { readFileSync } from 'node:fs';
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { meshDataOf } from '../../src/babylon/mesh/source-data.ts';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { useScene } from '../support/babylon.js';
import { dataPath, testWithData } from '../support/data.js';
import { fixed, largestDifference, openEdges, raised, randomMap, tuples } from '../support/meshes.js';

const context = useScene();

/** From y = -1 to 1, with an elbow at the origin. */
function tube() {
  const { scene } = context;
  const mesh = CreateCylinder('tube', { height: 2, diameter: 0.5, tessellation: 8, subdivisions: 6 }, scene);
  const weights = tuples(Float32Array.from(mesh.getVerticesData('position'))).flatMap(([, y]) => {
    const share = Math.min(Math.max(0.5 + y, 0), 1);
    return [1 - share, share, 0, 0];
  });
  mesh.setVerticesData('matricesWeights', weights);
  mesh.setVerticesData(
    'matricesIndices',
    weights.map((_, i) => Number(i % 4 === 1)),
  );
  mesh.skeleton = new Skeleton('arm', 'arm', scene);
  const elbow = new Bone('elbow', mesh.skeleton, new Bone('shoulder', mesh.skeleton), Matrix.Identity());
  const bend = (angle) => (elbow.rotationQuaternion = Quaternion.RotationAxis(Vector3.Forward(), angle));
  return { source: Object.assign(mesh, { material: context.whiteMaterial() }), bend };
}

const poseOfTube = ({ skeleton }) => ({ joints: skeleton.getTransformMatrices(null) });

test('a two-bone tube bent by 90 degrees matches the CPU, and Babylon’s own skinning', async () => {
  const { source, bend } = tube();
  bend(Math.PI / 2);
  const skinned = await context.render();
  const mesh = await TessellatedMesh.create(source, { density: fixed(3) });
  // Bounds follow the pose, and silhouettes differ by rounding alone.
  expect(largestDifference([(await context.render()).covered], [skinned.covered])).toBeLessThan(4);
  expect(mesh.getBoundingInfo().minimum.x).toBeLessThanOrEqual(-1);

  const settings = {
    density: fixed(5),
    smoothing: { method: 'pn', strength: 1 },
    displacement: { map: randomMap(8, 8), scale: 0.1 },
  };
  mesh.update(settings);
  await context.render();
  const [gpu, cpu] = [
    await mesh.read(),
    tessellateOnCpu(meshDataOf(source), settings, { pose: poseOfTube(source) }),
  ];
  expect([...gpu.indices]).toEqual([...cpu.indices]);
  expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-4);
  expect(largestDifference(gpu.normals, cpu.normals)).toBeLessThan(1e-2);
  expect(openEdges(gpu)).toBe(0);

  // The end cap has turned to face -X, and is displaced that way.
  mesh.update({ smoothing: undefined, displacement: raised(0.2) });
  await context.render();
  expect(Math.min(...tuples((await mesh.read()).positions).map(([x]) => x))).toBeCloseTo(-1.2, 4);
});

test.each(['with', 'without'])(
  'a morph %s normals turns a quad, and its displacement with it',
  async (kind) => {
    const source = context.ground(2, 1);
    const turned = (values) => tuples(Float32Array.from(values)).flatMap(([x, y, z]) => [x, z, -y]);
    const target = new MorphTarget('turn', 1, context.scene);
    target.setPositions(turned(source.getVerticesData('position')));
    if (kind === 'with') target.setNormals(turned(source.getVerticesData('normal')));
    source.morphTargetManager = new MorphTargetManager(context.scene);
    source.morphTargetManager.addTarget(target);
    const settings = { density: fixed(4), displacement: raised(0.5) };
    const mesh = await TessellatedMesh.create(source, settings);

    for (const [weight, normal] of [
      [1, [0, 0, -1]],
      [0.5, [0, Math.SQRT1_2, -Math.SQRT1_2]],
      [0, [0, 1, 0]],
    ]) {
      target.influence = weight;
      await context.render();
      const gpu = await mesh.read();
      const cpu = tessellateOnCpu(meshDataOf(source), settings, { pose: { morphWeights: [weight] } });
      expect(largestDifference(gpu.positions, cpu.positions)).toBeLessThan(1e-5);
      for (const point of tuples(gpu.positions))
        expect(Vector3.FromArray(point).dot(Vector3.FromArray(normal))).toBeCloseTo(0.5, 4);
      for (const own of tuples(gpu.normals)) expect(largestDifference(own, normal)).toBeLessThan(1e-3);
    }
  },
);

test('with rest density, the pattern stays as the mesh bends', async () => {
  const { source, bend } = tube();
  const mesh = await TessellatedMesh.create(source, { density: { mode: 'edge', pixels: 3 } });
  async function patternAt(angle) {
    bend(angle);
    await context.render();
    return (await mesh.read()).uvs;
  }
  const atRest = await patternAt(0);
  expect(largestDifference(await patternAt(1.5), atRest)).toBeGreaterThan(0.01);
  mesh.update({ restDensity: true });
  expect(largestDifference(await patternAt(1.5), atRest)).toBeLessThan(1e-5);
});

for (const file of ['Fox.glb', 'MorphStressTest.gltf']) {
  testWithData(`${file} follows Babylon’s poses, and opens in none`, async () => {
    const { meshes, animationGroups } = await ImportMeshAsync(
      `data:;base64,${readFileSync(dataPath(`meshes/${file}`)).toString('base64')}`,
      context.scene,
      {
        pluginExtension: file.slice(file.indexOf('.')),
        pluginOptions: { gltf: { skipMaterials: true, animationStartMode: 0 } },
      },
    );
    const tessellated = await TessellatedMesh.createAll(meshes[0], { density: { mode: 'none' } });
    expect(tessellated).toHaveLength(meshes.length - 1);
    const readAll = async (settings) => {
      for (const mesh of tessellated) mesh.update(settings);
      await context.render();
      return Promise.all(tessellated.map((mesh) => mesh.read()));
    };
    const size = meshes.at(-1).getBoundingInfo().diagonalLength;
    const plain = { density: { mode: 'none' }, smoothing: undefined, displacement: undefined };
    const rich = {
      density: fixed(3),
      smoothing: { method: 'pn', strength: 1 },
      displacement: { map: randomMap(16, 16), scale: 0.01 * size },
    };
    const rest = await readAll(plain);

    for (const group of animationGroups) {
      group
        .start()
        .pause()
        .goToFrame(0.4 * group.to);
      const posed = await readAll(plain);
      expect(largestDifference(posed.at(-1).positions, rest.at(-1).positions)).toBeGreaterThan(0.005 * size);
      posed.forEach(({ positions, indices }, part) => {
        const source = tessellated[part].sourceMesh;
        const [theirs, order] = [
          source.getPositionData(true, true),
          source.isUnIndexed ? undefined : source.getIndices(),
        ];
        // A patch's corners may come in another rotation, so compare their sums.
        const sums = (values, at) =>
          Array.from(indices, (_, i) =>
            [0, 1, 2].reduce((sum, k) => sum + values[3 * at(i - (i % 3) + k) + (i % 3)], 0),
          );
        const gap = largestDifference(
          sums(positions, (i) => indices[i]),
          sums(theirs, (i) => order?.[i] ?? i),
        );
        expect(gap).toBeLessThan(1e-4 * size);
      });
      // A border of the input is cut in three.
      expect((await readAll(rich)).map(openEdges)).toEqual(rest.map((mesh) => 3 * openEdges(mesh)));
      group.stop();
    }
    expect(animationGroups.length).toBeGreaterThan(1);
  });
}
