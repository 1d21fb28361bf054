import { decode } from 'fast-png';
import { strFromU8, unzipSync } from 'fflate';
import { tessellateOnCpu } from '../../src/core/index.ts';
import { checkModel, writeModel } from '../../src/io/index.ts';
import { parseObj } from '../../src/io/read/obj.ts';
import { cube, openEdges, randomMap, sphere, triangleCount, tuples } from '../support/meshes.js';
import { cornersOf, gltfErrors, parseGlb, readers, volumeOf } from './readers.js';

const formats = Object.keys(readers);
const scaling = (x, y, z) => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1];
const fixed = (factor) => ({ density: { mode: 'fixed', factor } });
const box = tessellateOnCpu(cube(), fixed(2));
const rock = tessellateOnCpu(sphere(12, 8), {
  ...fixed(4),
  displacement: { map: randomMap(8, 8), scale: 0.2 },
});

const modelOf = (mesh, rest) => ({
  name: 'model',
  meshes: [mesh].flat().map((part) => ({
    name: 'part',
    fileFromObject: scaling(1, 1, 1),
    frontFace: 'ccw',
    groupSizes: [triangleCount(part)],
    materials: [],
    ...part,
  })),
  materials: [],
  images: [],
  ...rest,
});

async function bytesOf(format, model, simplification) {
  const { file } = await writeModel(model, format, { simplification });
  return new Uint8Array(await file.arrayBuffer());
}
const throughFile = async (format, mesh, goal) => readers[format](await bytesOf(format, modelOf(mesh), goal));
const boxVolume = volumeOf({ positions: cornersOf(box) });

describe.each(formats)('%s', (format) => {
  test('gives back the same triangles, bit for bit, less those collapsed at the poles', async () => {
    const small = { ...box, positions: box.positions.map((value) => value * 1.2345678e-7) };
    const { positions } = await throughFile(format, [rock, small]);
    const unsigned = (values) => Array.from(values, (value) => value + 0);
    const whole = tuples(Float32Array.from([rock, small].flatMap(cornersOf)), 9).filter(
      (triangle) => new Set(tuples(Float32Array.from(triangle)).map(String)).size === 3,
    );
    expect(unsigned(positions)).toEqual(unsigned(whole.flat()));
  });

  test.each([
    ['ccw', 1],
    ['ccw', -1],
    ['cw', 1],
    ['cw', -1],
  ])('a %s mesh, scaled by %d along X, is closed and faces outward', async (frontFace, x) => {
    const indices = frontFace === 'cw' ? box.indices.toReversed() : box.indices;
    const mesh = await throughFile(format, {
      ...box,
      indices,
      frontFace,
      fileFromObject: scaling(10 * x, 1, 0.2),
    });
    expect(openEdges(mesh)).toBe(0);
    expect(volumeOf(mesh)).toBeCloseTo(2 * Math.abs(boxVolume), 4);
  });

  test('simplifies to a count, and stays closed across seams and materials', async () => {
    const groupSizes = [1000, triangleCount(rock) - 1000];
    const mesh = await throughFile(format, { ...rock, groupSizes }, { triangles: 600 });
    expect(triangleCount(mesh)).toBeLessThanOrEqual(600);
    expect(triangleCount(mesh)).toBeGreaterThan(550);
    expect(openEdges(mesh)).toBe(0);
    expect(volumeOf(mesh) / volumeOf({ positions: cornersOf(rock) })).toBeCloseTo(1, 1);
  });
});

test("an error is in the file's units, and no goal takes a solid away", async () => {
  const count = async (size, goal) =>
    triangleCount(await throughFile('stl', { ...rock, fileFromObject: scaling(size, size, size) }, goal));
  expect(await count(128, { error: 1.28 })).toBe(await count(1, { error: 0.01 }));
  expect(await count(128, { error: 0.01 })).toBeGreaterThan(2 * (await count(1, { error: 0.01 })));
  expect(await count(1, { error: 100 })).toBeGreaterThan(0);
});

test('normals follow a mirror that stretches', async () => {
  const slope = {
    positions: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1),
    normals: new Float32Array(9).fill(Math.sqrt(1 / 3)),
    tangents: Float32Array.from([0, 1, 2].flatMap(() => [Math.SQRT1_2, -Math.SQRT1_2, 0, 1])),
    indices: Uint32Array.of(0, 1, 2),
    fileFromObject: scaling(-2, 1, 1),
  };
  const { primitives, values } = parseGlb(await bytesOf('glb', modelOf(slope)));
  const first = (name, width) => tuples(values(primitives[0].attributes[name]), width)[0];
  expect(first('NORMAL', 3)).toEqual([-1 / 3, 2 / 3, 2 / 3].map((value) => expect.closeTo(value, 6)));
  expect(first('TANGENT', 4)[3]).toBe(-1);
});

test('a GLB keeps materials, images and attributes, and is valid', async () => {
  const vertices = box.positions.length / 3;
  const texture = { image: 0, texCoord: 1, sampler: { wrapS: 10497, wrapT: 33071 } };
  const material = (name, rest) => ({
    name,
    pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] },
    ...rest,
  });
  const dot = { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) };
  const wide = { width: 2, height: 1, data: Uint8Array.of(10, 0, 0, 0, 20, 0, 0, 0) };
  const mesh = {
    ...box,
    colors: new Float32Array(4 * vertices).fill(0.5),
    uvs2: box.uvs,
    groupSizes: [10, 0, triangleCount(box) - 10],
    materials: [1, 1, 0],
  };
  const model = modelOf([mesh, { ...box, normals: undefined, uvs2: box.uvs, materials: [1] }], {
    materials: [
      material('plain'),
      material('bumpy é', {
        normalTexture: { ...texture, transform: { offset: [0.5, 0], rotation: 1, scale: [2, 2] } },
      }),
    ],
    images: [{ channels: [{ image: wide, index: 0, inverted: true }, undefined, { image: dot, index: 1 }] }],
  });
  const bytes = await bytesOf('glb', model);
  expect(await gltfErrors(bytes)).toEqual([]);
  const { json, primitives, view } = parseGlb(bytes);
  expect(primitives.map(({ material }) => json.materials[material].name)).toEqual([
    'bumpy é',
    'plain',
    'bumpy é',
  ]);
  expect(Object.keys(primitives[1].attributes)).toEqual([
    'POSITION',
    'NORMAL',
    'TEXCOORD_0',
    'COLOR_0',
    'TEXCOORD_1',
  ]);
  expect([...decode(view(json.images[0].bufferView)).data]).toEqual([245, 255, 2, 235, 255, 2]);
});

test("an OBJ's colours are sRGB, and come back as they were", async () => {
  const colors = new Float32Array((4 * box.positions.length) / 3).fill(0.2);
  const obj = strFromU8(await bytesOf('obj', modelOf({ ...box, colors })));
  expect(Number(/^v .* (\S+)$/m.exec(obj)[1])).toBeCloseTo(0.4845, 4);
  expect(parseObj(obj).geometry.attributes.color.values[0]).toBeCloseTo(0.2, 6);
});

test('names stay text, and positions are shared across seams', async () => {
  const name = 'a"<b>&\nv 9 9 9 #\\';
  const obj = strFromU8(await bytesOf('obj', modelOf({ ...box, name })));
  expect(obj).toMatch(/^o a"<b>&_v_9_9_9_\n/);
  const xml = strFromU8(unzipSync(await bytesOf('3mf', modelOf(box, { name })))['3D/3dmodel.model']);
  expect(xml).toContain('name="a&#34;&#60;b&#62;&#38; v 9 9 9 #\\"');
  const eulerVertices = triangleCount(box) / 2 + 2;
  expect([obj.match(/^v /gm).length, xml.match(/<vertex /g).length]).toEqual([eulerVertices, eulerVertices]);
});

test('a check finds a hole and a fin, and where they are', () => {
  const checked = (mesh) => checkModel(modelOf(mesh));
  const whole = checked(box);
  expect([whole.open.length, whole.nonManifold.length]).toEqual([0, 0]);

  const [a, b, c] = tuples(Float32Array.from(cornersOf(box)));
  const holed = checked({ ...box, indices: box.indices.slice(3) });
  expect(tuples(holed.open).map(String).sort()).toEqual([a, a, b, b, c, c].map(String).sort());

  const fin = { positions: Float32Array.of(...a, ...b, 9, 9, 9), indices: Uint32Array.of(0, 1, 2) };
  expect(
    tuples(checked([box, fin]).nonManifold)
      .map(String)
      .sort(),
  ).toEqual([a, b].map(String).sort());
});

test('nothing to export is an error', () =>
  expect(bytesOf('stl', modelOf([]))).rejects.toThrow('There are no triangles to write.'));
