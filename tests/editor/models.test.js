import { readFileSync } from 'node:fs';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { zipSync } from 'fflate';
import { encode } from 'fast-png';
import { meshDataOf } from '../../src/babylon/mesh/source-data.ts';
import { remappedMesh } from '../../src/editor/scene/maps/remapped-mesh.ts';
import { readFilesWith } from '../../src/editor/project/open-files.ts';
import { tasks } from '../../src/editor/import/tasks.ts';
import { readModel } from '../../src/io/index.ts';
import { useScene } from '../support/babylon.js';
import { dataPath, testWithData } from '../support/data.js';
import { dataUri, gltf, instanced, lit } from '../support/gltf.js';
import { startingMapping } from '../../src/editor/scene/scene-input.ts';
import { cube, plate, rectangle, stlOf } from '../support/solids.js';

const context = useScene();
const open = (...files) => readFilesWith(tasks, context.scene, files, 'low');

/** A data file, less its textures, which Node cannot decode. */
function untextured(name) {
  const bytes = readFileSync(dataPath(`meshes/${name}`));
  const json = name.endsWith('.glb') ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes;
  json.write(json.toString('latin1').replaceAll('Texture"', 'Ignored"'), 'latin1');
  return new File([bytes], name);
}

test('a strip and a fan become one mesh with two materials, and lines are left out', async () => {
  const colored = { POSITION: 0, COLOR_0: 0 };
  const { model, warnings } = await open(
    gltf([{ mode: 5, material: 0 }, { mode: 6, material: 1, indices: 1, attributes: colored }, { mode: 1 }]),
  );
  expect(warnings).toEqual(['square.GLTF opens without its points and lines.']);
  expect(model.parts).toHaveLength(1);
  const { mesh } = model.parts[0];
  expect(mesh.material.subMaterials.map(({ name }) => name)).toEqual(['first', 'second']);
  const { groupSizes, normals, colors, positions, uvs } = meshDataOf(mesh);
  expect([groupSizes, uvs]).toEqual([[2, 2], undefined]);
  expect(normals.filter((_, i) => i % 3 === 2).every((z) => z === 1)).toBe(true);
  expect([...colors.subarray(0, 4), ...colors.subarray(-4)]).toEqual([
    1,
    1,
    1,
    1,
    ...positions.subarray(-3),
    1,
  ]);

  model.dispose();
  const { meshes, multiMaterials, geometries, transformNodes } = context.scene;
  expect([meshes, multiMaterials, geometries, transformNodes].map(({ length }) => length)).toEqual([
    0, 0, 0, 0,
  ]);
});

test('a lone strip is unrolled with its winding', async () => {
  const { model } = await open(gltf([{ mode: 5 }]));
  expect([...meshDataOf(model.parts[0].mesh).indices]).toEqual([0, 1, 2, 1, 3, 2]);
});

test('a zipped STL stands upright, and the model knows the way back to its millimetres', async () => {
  const points = [
    [10, 0, 0],
    [30, 0, 0],
    [10, 5, 40],
  ];
  const text = `solid\nfacet\n${points.map((point) => `vertex ${point.join(' ')}\n`).join('')}endfacet\nendsolid`;
  const { model } = await open(new File([zipSync({ 'pièce 1/pièce.STL': Buffer.from(text) })], 'a.ZIP'));
  expect(model.files.map(({ name }) => name)).toEqual(['pièce.STL']);
  const { mesh } = model.parts[0];
  const tip = Vector3.TransformCoordinates(new Vector3(10, 5, 40), mesh.computeWorldMatrix(true));
  const near = (values) => values.map((value) => expect.closeTo(value, 3));
  expect(tip.asArray()).toEqual(near([-20 / 45, 40 / 45, 5 / 45]));
  expect(Vector3.TransformCoordinates(tip, model.fileFromWorld).asArray()).toEqual(near([10, 5, 40]));
  expect(Vector3.TransformCoordinates(tip, model.gltfFromWorld).asArray()).toEqual(near([10, 40, -5]));
});

test('a missing MTL or texture is a warning', async () => {
  const obj = new File(['mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3'], 'a.obj');
  expect((await open(obj)).warnings[0]).toContain('without a.mtl');
  const { model, warnings } = await open(obj, new File(['newmtl red\nKd 1 0 0\nmap_Kd red.png'], 'A.MTL'));
  expect(warnings[0]).toContain('without red.png');
  expect(model.parts[0].mesh.material.albedoColor.asArray()).toEqual([1, 0, 0]);

  const textured = { materials: [{ normalTexture: { index: 0 } }], textures: [{ source: 0 }] };
  const file = gltf([{ mode: 5, material: 0 }], { ...textured, images: [{ uri: 'maps/caf%C3%A9%201.png' }] });
  expect((await open(file)).warnings[0]).toContain('without café 1.png');
});

test("an MTL's TGA becomes a texture, and its specular map does not become the heights", async () => {
  const { model, images, warnings } = await open(
    new File(['mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1'], 'a.obj'),
    new File(['newmtl a\nmap_Kd c.tga\nmap_Ks s.png'], 'a.mtl'),
    new File([readFileSync('tests/fixtures/images/bottom-up.tga')], 'c.tga'),
    new File([encode({ width: 1, height: 1, data: new Uint8Array(4) })], 's.png'),
  );
  expect([images, warnings]).toEqual([[], ['a.obj opens without s.png (a kind of map that is not read).']]);
  const texels = await model.parts[0].mesh.material.albedoTexture.readPixels();
  expect([...texels.subarray(4, 8)]).toEqual([1, 33, 65, 255]);
});

test('an OBJ whose faces stop early is a warning', async () => {
  const obj = new File(['v 0 0 0\nv 1 0 0\nv 0 1 0\n'.repeat(10), 'f 1 2 3\n'], 'a.obj');
  expect((await open(obj)).warnings).toEqual(['a.obj may be cut short: 90% of its vertices are in no face.']);
});

const outside = { buffers: [{ uri: 'data/square.bin', byteLength: 48 }] };
const hugePng = Buffer.from(encode({ width: 1, height: 1, data: new Uint8Array(4) }))
  .fill(1, 17, 18)
  .fill(1, 21, 22);
test.each([
  ['a.obj: it is empty', [new File([], 'a.obj')]],
  ['a.zip: it is cut short', [new File(['PK'], 'a.zip')]],
  ['a.fbx: its format is not supported', [new File(['Kaydara'], 'a.fbx')]],
  ['a.stl: it has 501 MB, and the limit is 500 MB', [{ name: 'a.stl', size: 501e6 }]],
  ['square.GLTF: it needs square.bin', [gltf([{}], outside)]],
  ['square.GLTF: square.bin is cut short', [gltf([{}], outside), new File(['1'], 'square.bin')]],
  ['square.GLTF: it has at least 5,000,000 triangles', [gltf([{}], { accessors: [{ count: 15e6 }] })]],
  [
    'square.GLTF: its texture skin is too large',
    [gltf([{}], { images: [{ name: 'skin', uri: dataUri(hugePng) }] })],
  ],
  ['square.GLTF: it has no faces', [gltf([{ mode: 0 }])]],
  ['square.GLTF: it is not valid glTF', [gltf([{ mode: 5 }, { indices: 7 }])]],
])('refuses %s, and leaves nothing behind', async (message, files) => {
  await expect(open(...files)).rejects.toThrow(`Cannot open ${message}`);
  expect([context.scene.meshes.length, context.scene.materials.length]).toEqual([0, 0]);
});

testWithData('merged primitives keep their morph targets, animations and second UVs', async () => {
  const { model } = await open(untextured('MorphStressTest.gltf'));
  const [{ mesh }] = model.parts;
  expect([model.parts.length, mesh.getTotalIndices() / 3, mesh.subMeshes.length]).toEqual([1, 2412, 2]);
  expect(meshDataOf(mesh).uvs2).toHaveLength(2 * 1528);
  const targets = Array.from({ length: 8 }, (_, index) => mesh.morphTargetManager.getTarget(index));
  for (const target of targets) {
    expect(target.getPositions()).toHaveLength(3 * 1528);
    const offsets = target.getPositions().map((value, i) => value - mesh.getVerticesData('position')[i]);
    expect(Math.max(...offsets)).toBeCloseTo(1, 1);
  }
  const animated = new Set(
    model.animations.flatMap((group) => group.targetedAnimations.map(({ target }) => target)),
  );
  expect([...animated].map((target) => targets.indexOf(target)).sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

testWithData('a skinned mesh keeps its skin when it is given normals', async () => {
  const { model } = await open(untextured('Fox.glb'));
  const [{ mesh }] = model.parts;
  expect([mesh.skeleton.bones.length, model.animations.length, mesh.getTotalIndices() / 3]).toEqual([
    24, 3, 576,
  ]);
  const weights = mesh.getVerticesData('matricesWeights');
  expect(weights.reduce((sum, weight) => sum + weight)).toBeCloseTo(
    mesh.getVerticesData('normal').length / 3,
    1,
  );
  expect(Math.max(...mesh.getVerticesData('matricesIndices'))).toBe(23);
});

test("an OBJ's quads reach the tessellator, beside its triangles", async () => {
  const points = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 2 1 0\nvt 0 0\n';
  const faces = 'f 2/1 5/1 6/1\nf 2/1 6/1 3/1\nf 1/1 2/1 3/1 4/1\n';
  const [part] = (await open(new File([points, faces], 'a.obj'))).model.parts;
  expect(meshDataOf(part.mesh, { quads: part.quads }).faceSizes).toEqual([3, 3, 4]);
});

testWithData('the copy of a mesh that maps make keeps its skin, and follows its morph targets', async () => {
  const [{ mesh: fox }] = (await open(untextured('Fox.glb'))).model.parts;
  expect(meshDataOf(await remappedMesh(fox)).skin).toEqual(meshDataOf(fox).skin);

  const [{ mesh }] = (await open(untextured('MorphStressTest.gltf'))).model.parts;
  const copy = await remappedMesh(mesh);
  expect(meshDataOf(copy).morphs[7].positions).toEqual(meshDataOf(mesh).morphs[7].positions);
  mesh.morphTargetManager.getTarget(7).influence = 0.25;
  expect(copy.morphTargetManager.getTarget(7).influence).toBe(0.25);
});

/** Each triangle's corners in the file's space, as the editor shows them. */
const cornersInFile = ({ parts, fileFromWorld }) =>
  parts.flatMap(({ mesh }) => {
    const { positions, indices } = meshDataOf(mesh);
    const toFile = mesh.computeWorldMatrix(true).multiply(fileFromWorld);
    return [...indices].flatMap((vertex) =>
      Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * vertex), toFile).asArray(),
    );
  });

test.each([
  ['lights', lit, ['square.GLTF opens without its lights.']],
  ['instances', instanced, []],
])('a glTF that requires %s opens as it does without an engine', async (_, file, warnings) => {
  const [shown, read] = [await open(file()), await readModel(file())];
  expect([shown.warnings, read.warnings]).toEqual([warnings, warnings]);
  const [{ positions, indices }] = read.model.meshes;
  const expected = [...indices].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]);
  expect(cornersInFile(shown.model)).toEqual(expected.map((value) => expect.closeTo(value, 4)));
  expect(context.scene.lights).toEqual([]);
});

test('a thin part starts by rising an eighth of its wall, and a bulky one a hundredth of its diagonal', async () => {
  const heights = [];
  for (const part of [plate(rectangle(30, 20), 1), cube(100)]) {
    const { model } = await open(stlOf(part));
    heights.push(startingMapping(model).relief.scale * Math.hypot(...model.fileFromWorld.m.slice(0, 3)));
  }
  expect(heights).toEqual([expect.closeTo(0.125, 4), expect.closeTo(Math.sqrt(3), 4)]);
});

test('the relief starts by only rising on a part for printing, and lies both ways on another model', async () => {
  const midLevelOf = async (file) => startingMapping((await open(file)).model).relief.midLevel;
  expect([await midLevelOf(stlOf(cube(10))), await midLevelOf(gltf([{ mode: 5 }]))]).toEqual([0, 0.5]);
});
