// What `create` returns was once the mesh that drew, and programs use it so.
import { GlowLayer } from '@babylonjs/core/Layers/glowLayer.js';
import { HighlightLayer } from '@babylonjs/core/Layers/highlightLayer.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { Effect } from '@babylonjs/core/Materials/effect.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { jest } from '@jest/globals';
import { setParallax, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { randomMap } from '../support/meshes.js';
import { differingPixels, expectSame, hill, litScene, observe, square } from './comparison.js';
import { aside, box, checker, downAt, hitOf, operations, painted, shadowsIn } from './operations.js';

const context = useScene(64);
Effect.PersistentMode = true;
afterEach(() => jest.restoreAllMocks());

const parallax = { method: 'simple', displacement: { map: randomMap(8, 8, 1), scale: 0.3 } };

const asOnAnyMesh = [
  ...['position, rotation and scaling', 'rotationQuaternion', 'a mirroring scale', 'parent', 'a child'],
  ...['billboardMode', 'freezeWorldMatrix', 'beginDirectAnimation', 'isVisible', 'visibility', 'layerMask'],
  ...['removeMesh and addMesh', 'PBRMaterial', 'wireframe', 'sideOrientation', 'setMaterialForRenderPass'],
  ...['renderOverlay', 'renderOutline', 'renderingGroupId', 'excludedMeshes', 'fog and applyFog'],
  ...['enableEdgesRendering', 'a selection outline'],
];

const uses = {
  ...Object.fromEntries(asOnAnyMesh.map((name) => [name, operations[name]])),
  async setEnabled(mesh, { look }) {
    mesh.setEnabled(false);
    await look();
    mesh.setEnabled(true);
  },
  async 'moving away and back'(mesh, { scene, look }) {
    shadowsIn(scene).addShadowCaster(mesh);
    mesh.position.x = -0.7;
    await look();
    mesh.position.x = 0;
  },
  async 'a shadow caster'(mesh, { scene, look }) {
    const shadows = shadowsIn(scene).addShadowCaster(mesh);
    await look();
    shadows.removeShadowCaster(mesh);
  },
  async includedOnlyMeshes(mesh, { scene, look }) {
    const light = Object.assign(new PointLight('red', new Vector3(1, 2, -1), scene), {
      diffuse: Color3.Red(),
    });
    light.includedOnlyMeshes.push(box(scene, 0.1, 0, 9, 0), mesh);
    await look();
    light.includedOnlyMeshes.pop();
  },
  async 'a highlight'(mesh, { scene, look }) {
    const layer = new HighlightLayer('highlight', scene);
    for (const color of [Color3.Red(), Color3.Green()]) {
      layer.addMesh(mesh, color);
      await look();
    }
    layer.removeMesh(mesh);
  },
  async 'a glow'(mesh, { scene, look }) {
    mesh.material = painted(scene, 0.5, 0, 0);
    const layer = new GlowLayer('glow', scene, { blurKernelSize: 8 });
    layer.addIncludedOnlyMesh(mesh);
    // The scene is ready before the layer's blur is.
    await look(null);
    await look();
    layer.addExcludedMesh(mesh);
    await look();
    layer.removeExcludedMesh(mesh);
  },
  async 'a render list that names it and its source'(mesh, { scene, look }) {
    const target = new RenderTargetTexture('target', 64, scene);
    scene.customRenderTargets.push(target);
    mesh.visibility = 0.5;
    const both = [...new Set([mesh, mesh.sourceMesh ?? mesh])];
    for (target.renderList of [both, both.toReversed(), [mesh]]) await look(target);
  },
  clone(mesh, { scene }) {
    Object.assign(aside(mesh.clone('clone', null), 1), { material: painted(scene, 0, 1, 0) }).position.y = 1;
  },
  async 'picks that ask for it'(mesh, { scene, note }) {
    mesh.metadata = { isGround: true };
    const predicates = [
      (own) => own === mesh,
      (own) => own.name === mesh.name,
      (own) => own.metadata?.isGround,
      (own) => own instanceof mesh.constructor,
    ];
    note(predicates.map((predicate) => scene.multiPickWithRay(downAt(0.1, -0.3), predicate).map(hitOf)));
    note(hitOf(downAt(0.1, -0.3).intersectsMesh(mesh)));
  },
};

test.each(Object.keys(uses))('%s works on it as on an ordinary mesh', async (name) => {
  const onProxy = (source, tools) => uses[name](tools.tessellatedOf(source), tools);
  expectSame(await observe(context, 'tessellated', onProxy), await observe(context, 'ordinary', uses[name]));
});

test('under another parent, it leaves its source’s place, and is picked where it is', async () => {
  const source = square(litScene(context));
  const mesh = await TessellatedMesh.create(source, hill);
  source.position.x = 50;
  mesh.parent = new TransformNode('parent', context.scene);
  expect((await context.render()).covered).toBeGreaterThan(1000);
  expect(context.scene.multiPickWithRay(downAt(0.1, -0.3)).map(hitOf)).toEqual([
    ['mesh', expect.stringMatching(/^0\.[6-9]/)],
  ]);
  expect(context.scene.pickWithRay(downAt(50, 0)).hit).toBe(false);
});

test('when it is disposed, its source has its own looks and geometry again', async () => {
  const source = square(litScene(context));
  source.thinInstanceAdd([Matrix.Identity(), Matrix.Translation(1, 0, 2)]);
  const before = await context.render();
  const mesh = await TessellatedMesh.create(source, hill);
  Object.assign(mesh, { material: new StandardMaterial('own', context.scene), visibility: 0.5 });
  mesh.material.diffuseTexture = checker(context.scene);
  setParallax(mesh, parallax);
  context.scene.lights[0].excludedMeshes.push(mesh);
  await context.render();
  mesh.dispose();
  expect(differingPixels((await context.render()).data, before.data)).toBe(0);
  expect(Object.getPrototypeOf(source)).toBe(Mesh.prototype);
});

test('setParallax on it gives what it gives on its source', async () => {
  const source = square(litScene(context));
  source.material.diffuseTexture = checker(context.scene);
  const mesh = await TessellatedMesh.create(source, hill);
  const pictures = [(await context.render()).data];
  for (const target of [mesh, source]) {
    setParallax(target, parallax);
    pictures.push((await context.render()).data);
    setParallax(target, undefined);
  }
  expect(differingPixels(pictures[1], pictures[0])).toBeGreaterThan(20);
  expect(differingPixels(pictures[1], pictures[2])).toBe(0);
});

test.each([
  ['poke', (mesh) => mesh.update({ poke: { length: 0.05 } })],
  ['isolines', (mesh) => mesh.update({ isolines: { detail: 2, length: 0.2 } })],
  ['debug view', (mesh) => (mesh.debugView = 'normals')],
  ['material', (mesh) => (mesh.material = painted(context.scene, 0, 1, 0))],
])('two on one source, with different %s, each look as they do alone', async (_, change) => {
  jest.spyOn(Logger, 'Warn').mockImplementation(() => undefined);
  const source = square(litScene(context));
  const alone = await TessellatedMesh.create(source, hill);
  const plain = await context.render();
  change(alone);
  const changed = await context.render();
  alone.dispose();
  expect(differingPixels(plain.data, changed.data)).toBeGreaterThan(50);

  for (const changedIndex of [0, 1]) {
    const pair = [await TessellatedMesh.create(source, hill), await TessellatedMesh.create(source, hill)];
    change(pair[changedIndex]);
    const differences = [];
    for (const shown of [0, 1, 0]) {
      pair.forEach((mesh, index) => mesh.setEnabled(index === shown));
      const { data } = await context.render();
      differences.push(differingPixels(data, (shown === changedIndex ? changed : plain).data));
    }
    expect(differences).toEqual([0, 0, 0]);
    for (const mesh of pair) mesh.dispose();
  }
});
