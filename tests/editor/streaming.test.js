// Meshes that a script tessellates and disposes of after it has ended, and the tiled world that does so.
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { SharedBorders } from '../../src/babylon/index.ts';
import { edit, openDocument } from '../../src/editor/commands.ts';
import { createEditor } from '../../src/editor/editor.ts';
import { useScene } from '../support/babylon.js';
import { advance, provideBrowserGlobals, skipShading } from '../support/example-scenes.js';
import { runExample } from '../support/scripts.js';

const context = useScene(16);
const pause = () => new Promise((resolve) => setTimeout(resolve));
provideBrowserGlobals();
beforeAll(() => skipShading(context.engine));

const SCRIPT = `import { MeshBuilder } from '@babylonjs/core';
import { TessellatedMesh } from 'babylon-tessellation';
import { scene, settings } from 'playground';
globalThis.addBox = (own) => TessellatedMesh.create(MeshBuilder.CreateBox('Box', {}, scene), settings(own));
await addBox();
`;

test('a late mesh follows the panel on both sides, takes a free place, and goes with its script', async () => {
  globalThis.requestAnimationFrame = (callback) => setTimeout(callback, 2);
  const editor = createEditor(
    { engine: context.engine, quality: 'low' },
    { getContext: () => ({ drawImage() {} }) },
  );
  const { status, store, sync, viewport } = editor;
  const open = () => status.run(() => openDocument(editor, { example: 'rock', code: { script: SCRIPT } }));
  const boxes = async () => {
    do await pause();
    while (status.state === 'loading');
    // A box has 12 triangles, and a factor of 3 makes 13 of each.
    return [
      viewport.triangles.current / (12 * 13),
      viewport.triangles.compared / 12,
      sync.content.parts.length,
    ];
  };
  await open();
  const fixed = { ...store.document.densities.fixed, density: { mode: 'fixed', factor: 3 } };
  edit(editor, { densities: { ...store.document.densities, fixed }, split: true });
  expect(await boxes()).toEqual([1, 1, 1]);
  const second = await globalThis.addBox();
  expect(await boxes()).toEqual([2, 2, 2]);
  second.sourceMesh.dispose();
  const third = await globalThis.addBox();
  expect([await boxes(), status.message]).toEqual([[2, 2, 2], undefined]);

  await globalThis.addBox({ maxFactor: -1 }).catch(() => {});
  await boxes();
  expect(status.message.text).toMatch(/^Scene, line 4.*maxFactor/);
  await open();
  await boxes();
  expect(third.sourceMesh.isDisposed()).toBe(true);
  viewport.scene.dispose();
});

test('the world loads and unloads round a hiker who stands on it, and a ball rolls on it', async () => {
  const errors = [];
  const content = await runExample(context, 'world', {}, { onError: (error) => errors.push(error) });
  const { scene } = content;
  const living = () => content.surfaces.filter((surface) => !surface.isDisposed());
  const groundAt = ({ x, z }) => living().flatMap((surface) => surface.surfaceAt(x, z) ?? [])[0];
  const [first, { position }] = [living(), scene.getTransformNodeByName('Hiker')];

  const balls = scene.meshes.filter(({ name }) => name === 'Ball');
  for (let step = 0; step < 150; step++) scene.getPhysicsEngine()._step(1 / 60);
  const gaps = balls.map((ball) => {
    const { height, normal } = groundAt(ball.position);
    return (ball.position.y - height) * normal.y - ball.getBoundingInfo().boundingBox.extendSize.x;
  });
  expect(Math.min(...gaps)).toBeGreaterThan(-0.1);
  expect(gaps.filter((gap) => gap < 0.1).length).toBeGreaterThan(8);

  for (const start = position.clone(); Vector3.Distance(position, start) < 120 && errors.length === 0;) {
    advance(content, 0.3);
    await pause();
    expect(position.y).toBeCloseTo(groundAt(position).height, 3);
  }
  expect(errors).toEqual([]);
  expect(first.filter((surface) => surface.isDisposed()).length).toBeGreaterThan(3);
  expect(living().filter((surface) => !first.includes(surface)).length).toBeGreaterThan(3);
  expect([...new Set(living().map(({ borders }) => borders))]).toEqual([expect.any(SharedBorders)]);
  content.dispose();
  expect([scene.isDisposed, living()]).toEqual([true, []]);
});
