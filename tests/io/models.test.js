import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { findEdgeFaults } from '../../src/core/mesh/edge-faults.ts';
import { measureFaces } from '../../src/core/mesh/faces.ts';
import { distance, nextSlot } from '../../src/model/geometry.ts';
import { parseMtl } from '../../src/io/read/mtl.ts';
import { findSideFile, withPath } from '../../src/io/read/side-files.ts';
import { parseMeshFile } from '../../src/io/read/mesh-file.ts';
import { unzip } from '../../src/io/read/unzip.ts';
import { withNormals } from '../../src/model/normals.ts';
import { refine } from '../../src/model/refine.ts';
import { dataPath, testWithData } from '../support/data.js';

const parse = async (name, ...contents) => (await parseMeshFile(new File(contents, name))).geometry;
const parseData = (path) => parse(path, readFileSync(dataPath(`meshes/${path}`)));
const solid = ({ attributes, indices }) => ({ positions: attributes.position.values, indices });
const corners = ({ attributes, indices }, kind = 'position') => {
  const { width, values } = attributes[kind];
  return [...indices].flatMap((vertex) => [...values.subarray(width * vertex, width * (vertex + 1))]);
};

/** Each triangle's area as seen from +Z, negative if it faces away, and the volume under it. */
function measure(geometry) {
  const all = corners(geometry);
  const [areas, volumes] = [[], []];
  for (let i = 0; i < all.length; i += 9) {
    const [ax, ay, az, bx, by, bz, cx, cy, cz] = all.slice(i, i + 9);
    areas.push(((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2);
    volumes.push((areas.at(-1) * (az + bz + cz)) / 3);
  }
  return { areas, volume: sum(volumes) };
}
const sum = (values) => values.reduce((a, b) => a + b);

// A fan from the first corner would cover the notch.
const ELL = ['2 1 0', '1 1 0', '1 2 0', '0 2 0', '0 0 0', '2 0 0'];
const plyHeader = (format, vertices, extra = '') =>
  `ply\nformat ${format} 1.0\nelement vertex ${vertices}\nproperty float x\nproperty float y\nproperty float z\n${extra}` +
  'element face 1\nproperty list uchar int vertex_indices\nend_header\n';
const samples = {
  'a.obj': `${ELL.map((point) => `v ${point}\n`).join('')}f 1 2 3 4 5 6\n`,
  'a.ply': `${plyHeader('ascii', 6)}${ELL.join('\n')}\n6 0 1 2 3 4 5\n`,
  'a.stl':
    'solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2e0 0 0\nvertex 0 3 0\nendloop\nendfacet\nendsolid a\n',
};

function binaryStl(count, facets = count) {
  const bytes = Buffer.alloc(84 + 50 * facets);
  bytes.write('solid, but binary');
  bytes.writeUInt32LE(count, 80);
  [0, 0, 0, 2, 0, 0, 0, 3, 0].forEach((value, i) => bytes.writeFloatLE(value, 96 + 4 * i));
  return bytes;
}

test.each(Object.entries(samples))('%s gives the same triangles however it is saved', async (name, text) => {
  const clean = await parse(name, text);
  const { areas } = measure(clean);
  expect(sum(areas)).toBe(3);
  expect(Math.min(...areas)).toBeGreaterThan(0);
  const variants = [
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('\n', '\r'),
    `\uFEFF${text}`,
    text.replaceAll(' ', '\t'),
    text.replaceAll('\n', ' \n\n  '),
    text.trimEnd(),
  ];
  for (const variant of variants) expect(await parse(`É ${name.toUpperCase()}`, variant)).toEqual(clean);
});

test('a concave face keeps its winding either way round, and OBJ indices may be relative', async () => {
  const points = ELL.map((point) => `v ${point}\n`).join('');
  expect(await parse('a.obj', points, 'f -6 -5 -4 \\\n-3 -2 -1 # note')).toEqual(
    await parse('a.obj', samples['a.obj']),
  );
  const { areas } = measure(await parse('a.obj', points, 'f 6 5 4 3 2 1'));
  expect([sum(areas), Math.max(...areas) < 0]).toEqual([-3, true]);
});

test("an OBJ's convex quads are known by their first triangles, in the order of the groups", async () => {
  const points = 'v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0.5 0.5 0\n';
  const faces = 'usemtl a\nf 1 2 3\nusemtl b\nf 1 2 5 4\nf 4 3 2 1\nusemtl a\nf 1 2 3 4\n';
  expect([...(await parse('a.obj', points, faces)).quads]).toEqual([1, 5]);
});

test('an OBJ has a group for each material, and v runs down', async () => {
  const text = 'mtllib my é.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\n';
  const faces = ['red', 'dark blue', 'red'].map((name) => `usemtl ${name}\nf 1/1 2/1 3/1\n`);
  const model = await parseMeshFile(new File([text, ...faces], 'a.obj'));
  expect(model).toMatchObject({ materialNames: ['red', 'dark blue'], materialLibraries: ['my é.mtl'] });
  expect(model.geometry.groupSizes).toEqual([2, 1]);
  expect(corners(model.geometry, 'uv').slice(0, 2)).toEqual([0.5, 0.75]);
});

test('an MTL map may have options, and spaces in its path', () => {
  const text =
    'newmtl a b\r\n\tKd 1 0.5 0\r\nmap_Kd -s 2 3 1 -clamp on C:\\maps\\1 é.png\r\nbump -bm 2 height.png';
  expect(parseMtl(text).get('a b')).toEqual({
    color: [1, 0.5, 0],
    looseMaps: ['height.png'],
    maps: { albedo: { path: 'C:\\maps\\1 é.png', scale: [2, 3], offset: [0, 0] } },
  });
});

test('a side file is found by the end of its path, in any case and either spelling of an accent', () => {
  const files = ['m/a/É.png', 'm/b/É.png'].map((path) =>
    withPath(new File([], 'É.png'), path.normalize('NFD')),
  );
  const find = (path) => files.indexOf(findSideFile(path, new File([], 'm.obj'), files));
  expect(['a/é.png', 'D:\\work\\B\\é.PNG', 'é.png', 'a/e.png'].map(find)).toEqual([0, 1, 0, -1]);
});

test('a name in a Windows code page still finds its file', () => {
  const files = ['pre.png', 'prè.png', 'caf\uFFFD.png'].map((name) => new File([], name));
  const find = (path) => files.indexOf(findSideFile(path, new File([], 'm.obj'), files));
  expect(['pr\uFFFD.png', 'café.png', 'pré.png'].map(find)).toEqual([1, 2, -1]);
});

test.each(Object.entries(samples))('%s keeps its precision in map coordinates', async (name, text) => {
  // A 32-bit float would round each Y to a half.
  const far = text
    .replaceAll('float', 'double')
    .replace(
      /^(v |vertex |)(\d\S*) (\d) 0$/gm,
      (_, start, x, y) => `${start}${5e5 + +x} ${42e5 + 1.1 * y} 0`,
    );
  const { geometry, origin } = await parseMeshFile(new File([far], name));
  expect(origin).toEqual([5e5, 42e5, 0]);
  const expected = corners(await parse(name, text)).map((value, i) => (i % 3 === 1 ? 1.1 : 1) * value);
  expect(corners(geometry)).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

test('an OBJ that is cut inside an index is refused, but stray vertices alone are not', async () => {
  const text = `${'v 0 0 0\nv 1 0 0\nv 0 1 0\n'.repeat(10)}f 1 2 3`;
  await expect(parse('a.obj', text)).rejects.toThrow('cut short: its last line has no end, and 27 vertices');
  expect((await parse('a.obj', text, '\n')).indices).toHaveLength(3);
});

test('a closed mesh that is inside out is turned, and an open one is left', async () => {
  const points = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 6\n';
  const inward = ['f 1 2 3\n', 'f 1 4 2\n', 'f 1 3 4\n', 'f 2 4 3\n'];
  expect(measure(await parse('a.obj', points, ...inward)).volume).toBe(1);
  expect(measure(await parse('a.obj', points, ...inward.toSpliced(1, 1))).volume).toBe(-1);
});

test('a PLY names its texture', async () => {
  const text = samples['a.ply'].replace('element', 'comment TextureFile scan é.png\r\nelement');
  expect((await parseMeshFile(new File([text], 'a.ply'))).colorTexture).toBe('scan é.png');
});

test('a binary STL may begin with "solid"', async () => {
  expect(await parse('a.stl', binaryStl(1))).toEqual(await parse('a.stl', samples['a.stl']));
});

test.each(['little', 'big'])('a %s-endian PLY keeps its colours', async (order) => {
  const end = order === 'big' ? 'BE' : 'LE';
  const body = Buffer.alloc(3 * 15 + 13);
  body[`writeFloat${end}`](2, 15);
  body[`writeFloat${end}`](3, 34);
  body.set([255, 128, 0], 12);
  body[45] = 3;
  [0, 1, 2].forEach((vertex) => body[`writeInt32${end}`](vertex, 46 + 4 * vertex));
  const colors = 'property uchar red\nproperty uchar green\nproperty uchar blue\n';
  const geometry = await parse('a.ply', plyHeader(`binary_${order}_endian`, 3, colors), body);
  expect(corners(geometry)).toEqual([0, 0, 0, 2, 0, 0, 0, 3, 0]);
  expect(corners(geometry, 'color').slice(0, 3)).toEqual([1, expect.closeTo(0.2159, 4), 0]);
});

test.each([
  ['a.obj', 'v 0 0 0\nv 1 0', 'line 2 (“v 1 0”) needs 3 numbers'],
  ['a.obj', 'v 0,5 0 0', 'line 1'],
  ['a.obj', 'v 0 0 0\nf 1 2 3', 'line 2 (“f 1 2 3”) uses a vertex that is missing'],
  ['a.obj', 'some notes', 'no faces'],
  ['a.stl', samples['a.stl'].slice(0, -24), 'cut short'],
  ['a.stl', binaryStl(2, 1), 'cut short'],
  ['a.ply', samples['a.ply'].slice(0, -4), 'cut short'],
  ['a.ply', plyHeader('binary_little_endian', 3), 'cut short'],
  ['a.ply', samples['a.ply'].replace('4 5', '4 6'), 'a vertex that it does not have'],
  ['a.ply', samples['a.ply'].replace('face 1', 'face 0'), 'point cloud'],
  ['a.ply', samples['a.ply'].replace('face 1', 'face 4000001'), 'the limit is 4,000,000'],
])('bad file %#, %s, is refused with its cause', (name, contents, cause) =>
  expect(parse(name, contents)).rejects.toThrow(cause),
);

test('a zip is refused if it is cut short, or from its directory if it is too large', async () => {
  const zip = Buffer.from(
    zipSync({ 'a/b.obj': Buffer.from('text'), '__MACOSX/a/._b.obj': Buffer.from('x') }, { level: 0 }),
  );
  const unpack = (bytes) => unzip(new File([bytes], 'a.zip'));
  expect((await unpack(zip)).map(([path, { size }]) => [path, size])).toEqual([['a/b.obj', 4]]);
  await expect(unpack(zip.subarray(0, -30))).rejects.toThrow('cut short');
  zip.writeUInt32LE(2e9, zip.indexOf('PK\x01\x02') + 24);
  await expect(unpack(zip)).rejects.toThrow('the limit is 1,000 MB');
});

test('a zip in a zip is unpacked, and counts towards the limit', async () => {
  const inner = Buffer.from(zipSync({ 'b.obj': Buffer.from('text') }, { level: 0 }));
  const unpack = () => unzip(new File([zipSync({ 'source/b.zip': inner })], 'a.zip'));
  expect((await unpack()).map(([path, { size }]) => [path, size])).toEqual([['source/b.zip/b.obj', 4]]);
  inner.writeUInt32LE(1e9, inner.indexOf('PK\x01\x02') + 24);
  await expect(unpack()).rejects.toThrow('the limit is 1,000 MB');
});

test('a name in a zip keeps its accent, though it is not flagged as UTF-8', async () => {
  const zip = Buffer.from(zipSync({ 'é.obj': Buffer.from('text') }));
  zip.writeUInt16LE(0, zip.indexOf('PK\x01\x02') + 8);
  expect((await unzip(new File([zip], 'a.zip')))[0][0]).toBe('é.obj');
});

test.each([
  [30, 4],
  [45, 6],
])('two faces folded by %d° get %d normals', async (degrees, count) => {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  const text = `v 0 0 0\nv 0 1 0\nv -1 0 0\nv ${cos} 0 ${sin}\nf 1 2 3\nf 2 1 4`;
  const { values } = withNormals(await parse('a.obj', text)).attributes.normal;
  expect(values).toHaveLength(3 * count);
  expect(values[2]).toBeCloseTo(count === 4 ? Math.cos(Math.PI / 12) : 1, 5);
});

for (const [path, triangles, maxEdge, broadAxis] of [
  ['plate_holes.STL', 1252, 7.6, 2],
  ['1002_tray_bottom.STL', 4520, 10, 1],
]) {
  testWithData(`${path} is refined into the same closed solid, with even flat faces`, async () => {
    const coarse = await parseData(path);
    // Turn the part's broad faces towards Z.
    const { position } = coarse.attributes;
    position.values = position.values.map((_, i, all) => all[i - (i % 3) + ((i + broadAxis + 1) % 3)]);
    expect(coarse.groupSizes).toEqual([triangles]);
    const fine = refine(withNormals(coarse), maxEdge);
    const { positions, indices } = solid(fine);
    expect(findEdgeFaults(solid(fine))).toEqual({ open: [], nonManifold: [] });
    expect(measure(fine).volume / measure(coarse).volume).toBeCloseTo(1, 5);
    const lengths = [...indices].map((vertex, slot) => distance(positions, vertex, indices[nextSlot(slot)]));
    expect(lengths.reduce((a, b) => Math.max(a, b))).toBeLessThan(1.5 * maxEdge);
    expect(indices.length / 3).toBeLessThan(40_000);

    const faces = measureFaces(positions, new Int32Array(indices)).normals;
    const normals = corners(fine, 'normal');
    const { areas } = measure(fine);
    const level = [...areas.keys()].filter((face) => faces[3 * face + 2] > 0.999999);
    const share = (holds) =>
      sum(level.map((face) => areas[face] * holds(face))) / sum(level.map((face) => areas[face]));
    expect(share((face) => [2, 5, 8].every((k) => normals[9 * face + k] > 0.99999))).toBeGreaterThan(0.99);
    expect(
      share((face) => Math.max(...lengths.slice(3 * face, 3 * face + 3)) ** 2 < 12 * areas[face]),
    ).toBeGreaterThan(0.9);
  });
}

testWithData('quads and pentagons give a closed mesh', async () => {
  const geometry = await parseData('spot/spot_control_mesh.obj');
  expect(geometry.groupSizes).toEqual([372]);
  expect(findEdgeFaults(solid(geometry))).toEqual({ open: [], nonManifold: [] });
});
