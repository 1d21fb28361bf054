import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { TessellatedMesh } from '../../src/babylon/index.ts';
import { imageError, rockBall, rockHeights, rockSettings, stageRock } from '../../src/bench/scenes/rock.ts';
import { useScene } from '../support/babylon.js';
import { fixed, largestDifference } from '../support/meshes.js';

const context = useScene(256);

test('the rock loses a third of its triangles, and keeps its outline and its shadow', async () => {
  const map = rockHeights(64);
  const { rock } = stageRock(context.scene, map, rockBall(), 512);
  const mesh = await TessellatedMesh.create(rock, rockSettings(map, 2));
  const shoot = async (settings) => {
    mesh.update(settings);
    return { ...(await context.render()), triangles: mesh.statistics.triangles };
  };
  const whole = await shoot({});
  const coarsened = await shoot({ coarsenBack: true });
  const longerEdges = await shoot({ ...rockSettings(map, 2.45), coarsenBack: false });
  const [inShadow, inSun] = [whole.at([0.6, -1.12, 0.2]), whole.at([-0.5, -1.12, -0.9])];
  expect(inShadow[0]).toBeLessThan(inSun[0] / 2);

  const changed = whole.data.filter((value, i) => i % 4 === 0 && Math.abs(value - coarsened.data[i]) > 32);
  expect(coarsened.triangles / whole.triangles).toBeLessThan(2 / 3);
  expect(changed.length / 256 ** 2).toBeLessThan(0.001);
  expect(longerEdges.triangles).toBeGreaterThan(coarsened.triangles);
  expect(imageError(coarsened.data, whole.data)).toBeLessThan(imageError(longerEdges.data, whole.data) / 2);
});

test('a batch coarsens as its meshes would alone, follows the camera, and spares what a second camera sees', async () => {
  const { scene, camera } = context;
  const meshes = [];
  for (let k = 0; k < 4; k++) {
    const source = context.ground(0.5);
    source.position.set(k / 2 - 1, k % 2 ? 0.5 : -0.5, 0);
    meshes.push(
      await TessellatedMesh.create(source, { density: fixed(8), cull: 'coarsen', coarsenBack: true }),
    );
  }
  const countFrom = async (eye) => {
    context.lookAt(eye, [0, 0, 0]);
    await context.render();
    return meshes.map(({ statistics }) => statistics.triangles / 8);
  };
  expect(await countFrom([0, 3, -3])).toEqual([96, 96, 96, 96]);
  expect(await countFrom([0, -3, -3])).toEqual([6, 6, 6, 6]);
  const [lower, upper] = await countFrom([0, 0, -4]);
  expect([lower, upper > 6 && upper < 96]).toEqual([96, true]);
  const [batched, alone] = [await meshes[1].read(), await meshes[1].runWith({}).read()];
  expect(largestDifference(batched.positions, alone.positions)).toBe(0);

  const above = new FreeCamera('above', new Vector3(0, 6, -6), scene);
  above.setTarget(Vector3.Zero());
  scene.activeCameras = [camera, above];
  expect(await countFrom([0, -3, -3])).toEqual([96, 96, 96, 96]);
});
