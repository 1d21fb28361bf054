import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { TessellatedMesh, Trail } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { colorMapOf, tuples } from '../support/meshes.js';
import { differingPixels } from './comparison.js';

const context = useScene();
const DEPTH = 0.2;

async function snowfield() {
  const source = CreateGround('ground', { width: 4, height: 4, subdivisions: 2 }, context.scene);
  source.material = context.whiteMaterial();
  const trail = await Trail.create(context.scene, { size: 4, depth: DEPTH, resolution: 256 });
  const mesh = await TessellatedMesh.create(source, { density: { mode: 'fixed', factor: 48 } });
  mesh.trail = trail;

  const addMover = (x, z, radius) => {
    const node = new TransformNode('mover', context.scene);
    node.position.set(x, 0, z);
    return { node, mover: trail.addMover(node, radius) };
  };
  /** Gives the height of the vertex nearest to a place, in depths. */
  async function surface() {
    await context.render();
    const points = tuples((await mesh.read()).positions);
    const away = (point, x, z) => (point[0] - x) ** 2 + (point[2] - z) ** 2;
    return (x, z) => points.reduce((a, b) => (away(a, x, z) < away(b, x, z) ? a : b))[1] / DEPTH;
  }
  return { trail, mesh, addMover, surface };
}

test('a mover that crosses the ground in one frame leaves a continuous trench with raised rims', async () => {
  const { addMover, surface } = await snowfield();
  const { node } = addMover(-1.5, 0.5, 0.3);
  await context.render();
  node.position.x = 1.5;
  const heightAt = await surface();
  for (let x = -1.4; x <= 1.4; x += 0.1) {
    expect(heightAt(x, 0.5)).toBeLessThan(-0.97);
    expect(Math.min(heightAt(x, 0.13), heightAt(x, 0.87))).toBeGreaterThan(0.3);
    expect(heightAt(x, -0.5)).toBe(0);
  }
});

test('a lifted mover leaves a gap', async () => {
  const { addMover, surface } = await snowfield();
  const { node, mover } = addMover(-1.2, 0, 0.3);
  await context.render();
  mover.pressure = 0;
  await context.render();
  node.position.x = 1.2;
  mover.pressure = 0.5;
  const heightAt = await surface();
  expect([-1.2, 0, 1.2].map((x) => Number(heightAt(x, 0).toFixed(1)))).toEqual([-1, 0, -0.5]);
});

test('32 movers press at once', async () => {
  const { addMover, surface } = await snowfield();
  const places = Array.from({ length: 32 }, (_, i) => [(i % 6) * 0.6 - 1.5, Math.floor(i / 6) * 0.6 - 1.5]);
  for (const place of places) addMover(...place, 0.15);
  const heightAt = await surface();
  expect(Math.max(...places.map((place) => heightAt(...place)))).toBeLessThan(-0.9);
  expect(heightAt(1.5, 1.5)).toBe(0);
});

test('a print lies along its heading, with its dents and its rims', async () => {
  const { trail, surface } = await snowfield();
  const picture = colorMapOf(16, 32, (u, v) => [v > 0.5 ? 0 : 0.75, 0, 0, Number(u < 0.5)]);
  trail.print(picture, new Vector3(0.5, 0, 0.5), 2, Math.PI / 2);
  const heightAt = await surface();
  // Facing +X, the picture's low columns lie towards +Z.
  expect(
    [heightAt(1, 0.75), heightAt(0, 0.75), heightAt(1, 0.25)].map((height) => Number(height.toFixed(2))),
  ).toEqual([-1, 0.5, 0]);
});

test('marks keep their place while the square follows a node, and are forgotten once they leave it', async () => {
  const { trail, addMover, surface } = await snowfield();
  const { mover } = addMover(-1, 0, 0.3);
  await context.render();
  mover.remove();
  trail.center = new TransformNode('player', context.scene);
  trail.center.position.set(0.4, 0, -0.7);
  expect((await surface())(-1, 0)).toBeLessThan(-0.97);
  trail.center.position.x = 2.5;
  await context.render();
  trail.center.position.x = 0;
  expect((await surface())(-1, 0)).toBe(0);
});

test('marks refill in the stated time, after which the trail rests', async () => {
  const { trail, addMover, surface } = await snowfield();
  const { mover } = addMover(0, 0, 0.3);
  await context.render();
  mover.remove();
  trail.refillSeconds = 10;
  const pass = (seconds) => {
    context.engine.getDeltaTime = () => 1000 * seconds;
    context.scene.onAfterRenderObservable.addOnce(() => (context.engine.getDeltaTime = () => 0));
    return surface();
  };
  expect((await pass(4))(0, 0)).toBeCloseTo(-0.6, 1);
  expect((await pass(6.1))(0, 0)).toBe(0);
  const { version } = trail;
  await pass(1);
  expect(trail.version).toBe(version);
  delete context.engine.getDeltaTime;
});

test('disposing the trail smooths the mesh', async () => {
  const { trail, addMover, surface } = await snowfield();
  addMover(0, 0, 0.3);
  expect((await surface())(0, 0)).toBeLessThan(-0.9);
  trail.dispose();
  expect((await surface())(0, 0)).toBe(0);
});

test.each([
  [
    'PBRMaterial',
    () => Object.assign(new PBRMaterial('pbr', context.scene), { metallic: 0, roughness: 1 }),
    2.2,
  ],
  ['StandardMaterial', () => new StandardMaterial('standard', context.scene), 1],
])('on a flat mesh, a shaded %s lights the wall that faces the sun', async (_, createMaterial, gamma) => {
  const ground = CreateGround('ground', { width: 4, height: 4 }, context.scene);
  ground.material = createMaterial();
  new DirectionalLight('sun', new Vector3(1, -1, 0), context.scene).specular.set(0, 0, 0);
  const trail = await Trail.create(context.scene, { size: 4, depth: DEPTH, resolution: 256 });
  trail.shade(ground.material);
  trail.addMover(new TransformNode('mover', context.scene), 0.5);
  const picture = await context.render();
  const [facing, flat, averted] = [0.35, 1.2, -0.35].map((x) => picture.at([x, 0, 0])[0] ** gamma);
  expect(facing).toBeGreaterThan(1.1 * flat);
  expect(averted).toBeLessThan(0.6 * flat);
});

test.each([
  ['at the origin', 0],
  ['far from it', 5000],
])('under large-world rendering, a shaded trail %s looks as it does without', async (_, far) => {
  const pictures = [];
  for (const useFloatingOrigin of [false, true]) {
    const scene = context.newScene({ useFloatingOrigin });
    context.lookAt([far + 0.5, 2, far - 3], [far, 0, far]);
    const ground = CreateGround('ground', { width: 4, height: 4 }, scene);
    ground.position.set(far, 0, far);
    ground.material = new StandardMaterial('standard', scene);
    new DirectionalLight('sun', new Vector3(1, -1, 0), scene).specular.set(0, 0, 0);
    const trail = await Trail.create(scene, { size: 4, depth: DEPTH, resolution: 256 });
    trail.center = ground;
    trail.shade(ground.material);
    trail.addMover(Object.assign(new TransformNode('mover', scene), { parent: ground }), 0.5);
    pictures.push((await context.render()).data);
    expect(scene.floatingOriginOffset.x).toBe(useFloatingOrigin ? far + 0.5 : 0);
  }
  // A flat ground has one shade.
  expect(new Set(pictures[1]).size).toBeGreaterThan(30);
  expect(differingPixels(...pictures)).toBeLessThan(20);
});

test('bad options are refused', async () => {
  await expect(Trail.create(context.scene, { size: 0, depth: 1 })).rejects.toThrow('size is 0');
  await expect(Trail.create(context.scene, { size: 1, depth: 1, resolution: 1000 })).rejects.toThrow(
    'power of two',
  );
});
