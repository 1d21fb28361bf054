import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decode, encode } from 'fast-png';
import { zipSync } from 'fflate';
import { checkModel, readModel, tessellateModel, writeModel } from '../../src/io/index.ts';
import { parseMtl } from '../../src/io/read/mtl.ts';
import { cornersOf, gltfErrors, parseGlb, readers } from '../export/readers.js';
import { dataPath, testWithData } from '../support/data.js';
import { dataUri, gltf, gltfWith, instanced, layeredMaterial, skinned } from '../support/gltf.js';
import { mapOf, triangleCount, tuples } from '../support/meshes.js';

const read = (name, contents, ...others) => readModel([new File([contents], name), ...others]);
const fixed = (factor) => ({ density: { mode: 'fixed', factor } });
const png = (...data) => encode({ width: 1, height: 1, data: Uint8Array.from(data), channels: data.length });
const bytesOf = async (model, format) =>
  new Uint8Array(await (await writeModel(model, format)).file.arrayBuffer());
const along = ({ positions }, axis) =>
  [...new Set(tuples(positions).map((point) => point[axis]))].sort((a, b) => a - b);

async function validGlb(model) {
  const bytes = await bytesOf(model, 'glb');
  expect(await gltfErrors(bytes)).toEqual([]);
  return parseGlb(bytes);
}

const POINTS = 'v 0 0 0\nv 2 0 0\nv 0 3 0\n';
const CORNERS = [0, 0, 0, 2, 0, 0, 0, 3, 0];
const FACET = 'facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendloop\nendfacet\n';
const ply = (faces) =>
  'ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n' +
  `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n2 0 0\n0 3 0\n${faces.join('\n')}\n`;

function binaryStl(facets, count = facets.length) {
  const bytes = Buffer.alloc(84 + 50 * facets.length);
  bytes.writeUInt32LE(count, 80);
  facets.forEach((corners, facet) =>
    corners.forEach((value, i) => bytes.writeFloatLE(value, 96 + 50 * facet + 4 * i)),
  );
  return bytes;
}

test.each([
  ['a.obj', `${POINTS}vt nan nan\nf 1/1 2/1 3/1\n`, 'opens without 1 UV with a value that is not a number.'],
  [
    'a.obj',
    `${POINTS}vt -1.#IND 0\nf 1/1 2/1 3/1\n`,
    'opens without 1 UV with a value that is not a number.',
  ],
  [
    'a.obj',
    `${POINTS}v nan 0 0\nf 1 2 4\nf 1 2 3\n`,
    'opens without 1 face with a position that is not a number.',
  ],
  ['a.obj', `${POINTS}f 1 2\nf 1\nf 1 2 3\n`, 'opens without 2 faces of fewer than 3 corners.'],
  [
    'a.obj',
    `${POINTS}vt 0 0\nf 1/1/1 2/1/1 3/1/1\n`,
    'opens without the normals that its faces name but it lacks.',
  ],
  ['a.obj', `${POINTS}f 1/1 2/2 3/3\n`, 'opens without the UVs that its faces name but it lacks.'],
  ['a.obj', `o C:\\dir\\\n${POINTS}f 1 2 3\n`],
  ['a.obj', `# From C:\\dir\\\n${POINTS}g a \\\nf 1 2 \\\n3\n`],
  ['a.stl', `solid\n${FACET}`, 'may be cut short: no “endsolid” follows its 1 facet.'],
  ['a.stl', `solid\n${FACET.replaceAll('\n', ' ')}\nendsolid\n`],
  ['a.stl', `solid vertex ${FACET.replaceAll('\n', ' ')} endsolid vertex`],
  ['a.stl', `SOLID\n${FACET.toUpperCase().replaceAll('END', 'END ')}END SOLID\n`],
  ['a.stl', binaryStl([CORNERS, []]), 'may be damaged: it has only zeros for 1 facet.'],
  [
    'a.stl',
    binaryStl([CORNERS, CORNERS], 1),
    'may be damaged: it is long enough for 1 facet more than it counts.',
  ],
  ['a.stl', binaryStl([CORNERS], 0)],
  [
    'a.stl',
    `solid\n${FACET}${'\0'.repeat(FACET.length)}\nendsolid\n`,
    'may be damaged: a part of it is only zeros.',
  ],
  ['a.obj', `mtllib C:\\dir\\\n${POINTS}f 1 2 3\n`],
  ['a.obj', `${POINTS}#MRGB ff102030ff102030ff102030\nf 1 2 3\n`, 'opens without its ZBrush polypaint.'],
  [
    'a.ply',
    ply(['3 0 1 2'])
      .replace('float z', 'float z\nproperty uchar alpha')
      .replace(/^\d \d 0$/gm, '$& 128'),
    'opens without its alpha.',
  ],
  [
    'a.ply',
    ply(['3 0 1 2 0']).replace('end_header', 'property list uchar float texcoord\n$&'),
    'opens without its UVs, which not all faces have.',
  ],
  ['a.ply', ply(['2 0 1', '3 0 1 2']), 'opens without 1 face of fewer than 3 corners.'],
  ['a.ply', `${ply(['3 0 1 2'])}3 2 1 0\n`, 'may be damaged: it holds more than its header counts.'],
])('untidy file %#, %s, gives its triangle, and says what was wrong', async (name, contents, ...expected) => {
  const { model, warnings } = await read(name, contents);
  expect(cornersOf(model.meshes[0])).toEqual(CORNERS);
  expect([...model.meshes[0].normals.subarray(0, 3)]).toEqual([0, 0, 1]);
  expect(warnings).toEqual(expected.map((warning) => `${name} ${warning}`));
});

test("an STL's colours and a PLY's further images are named as left out", async () => {
  const stl = binaryStl([CORNERS, CORNERS.map((value) => value + 5)]).fill(32, 132, 134);
  expect((await read('a.stl', stl)).warnings).toEqual(['a.stl opens without its colours.']);
  expect((await read('a.stl', stl.fill(32, 182, 184))).warnings).toEqual([]);
  const scan = ply(['3 0 1 2']).replace(
    'element',
    'comment TextureFile a.png\ncomment TextureFile b.png\n$&',
  );
  expect((await read('a.ply', scan)).warnings).toContain(
    'a.ply opens without b.png (a PLY takes one image).',
  );
});

test('a flat-shaded cone keeps a normal for each face, at its tip too', async () => {
  const sides = 50_000;
  const lines = ['v 0 0 1', 'vt 0 0'];
  for (let i = 0; i < sides; i++) {
    const [x, y] = [Math.cos, Math.sin].map((f) => f((2 * Math.PI * i) / sides));
    lines.push(`v ${x} ${y} 0`, `vn ${x} ${y} 1`);
  }
  for (let i = 1; i <= sides; i++) lines.push(`f 1/1/${i} ${i + 1}/1/${i} ${(i % sides) + 2}/1/${i}`);
  const [mesh] = (await read('cone.obj', lines.join('\n'))).model.meshes;
  expect([triangleCount(mesh), mesh.positions.length / 3]).toEqual([sides, 3 * sides]);
});

describe('an MTL', () => {
  const material = (lines) => parseMtl(`newmtl a\n${lines}`).get('a');

  test.each([
    ['bump C:\\Normans\\height.png', false],
    ['bump normals/rock.png', false],
    ['bump Norman.png', false],
    ['bump abnormal.png', false],
    ['map_Bump -bm 1 C:\\heights\\rock_normal.png', true],
    ['bump T_Rock_N.png', true],
  ])('tells from the file’s name alone whether “%s” is a normal map', (line, expected) =>
    expect('bump' in material(line).maps).toBe(expected),
  );

  test.each([
    ['Tr 0.25', 0.75],
    ['d 0.5\nTr 0.25', 0.5],
    ['Tr 0.25\nd 0.5 # note', 0.5],
    ['Tr 1', undefined],
  ])('reads %j as an alpha of %s', (lines, alpha) => expect(material(lines).alpha).toBe(alpha));

  test.each([
    ['a.png # note', 'a.png'],
    ['-s 1e-1 1e-1 1 a.png', 'a.png'],
    ['Material #25.png', 'Material #25.png'],
    ['"a b.png" -s 2 2 1 # see b.png', 'a b.png'],
  ])('finds the path in “map_Kd %s”', (rest, path) =>
    expect(material(`map_Kd ${rest}`).maps.albedo.path).toBe(path),
  );

  const obj = `${POINTS}vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n`;
  const withMtl = (lines, ...others) =>
    read('a.obj', `mtllib a.mtl\n${obj}`, new File([`newmtl a\n${lines}`], 'a.mtl'), ...others);
  const image = (name) => new File([png(9)], name);

  test('names each map that it does not read, once', async () => {
    const lines = 'map_Kd c.png\nmap_Ka c.png\nmap_Ks s.png\ndisp gone.png\nbump h.png\nmap_Ke';
    expect((await withMtl(lines, ...['c.png', 's.png', 'h.png'].map(image))).warnings).toEqual([
      expect.stringContaining('a.obj opens without gone.png.'),
      'a.obj opens without s.png (a kind of map that is not read).',
      'a.obj does not use h.png.',
    ]);
  });

  test.each(['rgba-rle.tga', 'tiled-lzw.tif'])('takes %s as a texture', async (name) => {
    const file = new File([readFileSync(`tests/fixtures/images/${name}`)], name);
    const { model, warnings } = await withMtl(`map_Kd ${name}`, file);
    const { json, view } = await validGlb(model);
    const { data } = decode(view(json.images[0].bufferView));
    expect([warnings, [...data.subarray(4, 7)]]).toEqual([[], [1, 33, 65]]);
  });

  test('is read once, however often it is named', async () => {
    const mtl = new File(['newmtl a\n'], 'a.mtl');
    let reads = 0;
    mtl.text = () => (reads++, File.prototype.text.call(mtl));
    await read('a.obj', `mtllib a.mtl\nmtllib ./a.mtl\n${obj}`, mtl);
    expect(reads).toBe(1);
  });

  test('becomes a glTF material, with its separate maps packed', async () => {
    const text = (contents) => new Uint8Array(Buffer.from(contents));
    const zip = zipSync({
      'a.obj': text(`mtllib a.mtl\n${POINTS}vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n`),
      'a.mtl': text(
        'newmtl a\nKd 1 0 0\nmap_Kd -s 2 4 c.png\nmap_d d.png\nmap_Pr r.png\nnorm n.png\nmap_Ke e.png\nmap_Pm gone.png',
      ),
      'c.png': png(1, 2, 3),
      'd.png': png(40),
      'r.png': png(50),
      'n.png': png(128, 128, 255),
      'e.png': text('no image'),
      'notes.txt': text('a'),
    });
    const { model, warnings } = await read('a.zip', zip);
    expect(warnings).toEqual([
      expect.stringContaining('a.obj opens without gone.png.'),
      'a.obj opens without e.png (not a whole PNG, JPEG, WebP, TIFF, EXR or TGA).',
      'a.obj does not use notes.txt.',
    ]);
    const { json, view } = await validGlb(model);
    const texel = ({ index }) => [...decode(view(json.images[json.textures[index].source].bufferView)).data];
    const [{ pbrMetallicRoughness: pbr, normalTexture, alphaMode }] = json.materials;
    expect([pbr.baseColorTexture, pbr.metallicRoughnessTexture, normalTexture].map(texel)).toEqual([
      [1, 2, 3, 40],
      [255, 50, 255],
      [128, 128, 255],
    ]);
    expect([pbr.baseColorFactor, pbr.metallicFactor, pbr.roughnessFactor, alphaMode]).toEqual([
      [1, 1, 1, 1],
      0,
      1,
      'BLEND',
    ]);
    expect(pbr.baseColorTexture.extensions.KHR_texture_transform).toEqual({ scale: [2, 4], offset: [0, -3] });
  });
});

describe('a glTF', () => {
  test('has every instance in place, facing the same way if mirrored', async () => {
    const [mesh] = (await readModel(instanced())).model.meshes;
    expect([along(mesh, 0), along(mesh, 2), triangleCount(mesh)]).toEqual([[10, 11, 18, 20], [5], 4]);
    expect(new Set(tuples(mesh.normals).map(([, , z]) => z))).toEqual(new Set([1]));
  });

  test('is posed by its skin and its default morph weights, which are named as left out', async () => {
    const posed = await readModel(skinned());
    expect([along(posed.model.meshes[0], 1), posed.warnings]).toEqual([
      [3, 4],
      ['square.GLTF opens without its skin.'],
    ]);
    const morphed = await readModel(
      gltf([], {
        meshes: [
          {
            weights: [0.5],
            primitives: [{ mode: 5, attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }] }],
          },
        ],
      }),
    );
    expect([along(morphed.model.meshes[0], 0), morphed.warnings]).toEqual([
      [0, 1.5],
      ['square.GLTF opens without its morph targets.'],
    ]);
  });

  test('has normals made where its own are not numbers', async () => {
    const { model, warnings } = await readModel(
      gltfWith([['VEC3', new Float32Array(12).fill(NaN)]], { NORMAL: 2 }),
    );
    expect(tuples(model.meshes[0].normals)).toEqual(new Array(4).fill([0, 0, 1]));
    expect(warnings).toEqual(['square.GLTF opens without its values that are not numbers.']);
  });

  test('keeps transmission, its other layers and a NEAREST filter', async () => {
    const sampler = { magFilter: 9728, minFilter: 9728, wrapS: 33071 };
    const image = png(1, 2, 3);
    const { model, warnings } = await readModel(
      gltfWith(
        [['VEC2', new Float32Array(8)]],
        { TEXCOORD_0: 2 },
        {
          extensionsUsed: [...Object.keys(layeredMaterial.extensions), 'ACME_glitter'],
          nodes: [{ mesh: 0, scale: [2, 2, 2] }],
          materials: [
            {
              emissiveTexture: { index: 0 },
              extensions: { ...layeredMaterial.extensions, ACME_glitter: {} },
            },
          ],
          textures: [{ source: 0, sampler: 0 }],
          samplers: [sampler],
          images: [{ uri: dataUri(image) }],
        },
      ),
    );
    expect(warnings).toEqual(['square.GLTF opens without its ACME_glitter data.']);
    const { json, primitives, view } = await validGlb(tessellateModel(model, fixed(2)));
    const { extensions, emissiveTexture } = json.materials[primitives[0].material];
    const { KHR_materials_volume } = layeredMaterial.extensions;
    expect(extensions).toEqual({
      ...layeredMaterial.extensions,
      KHR_materials_volume: { ...KHR_materials_volume, thicknessFactor: 0.5 },
    });
    expect(json.samplers[json.textures[emissiveTexture.index].sampler]).toEqual(sampler);
    expect([...view(json.images[0].bufferView)]).toEqual([...image]);
  });

  const accessors = (changes) => ({
    accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 4, ...changes }],
  });
  test.each([
    ['accessor 0 needs 60 bytes of buffer view 0, which has 48', accessors({ count: 5 })],
    ['accessor 0 needs 52 bytes of buffer view 0, which has 48', accessors({ byteOffset: 4 })],
    ['accessor 0 lies in buffer view 9, which it does not have', accessors({ bufferView: 9 })],
    [
      'buffer view 0 needs 96 bytes of buffer 0, which has 48',
      { bufferViews: [{ buffer: 0, byteLength: 96 }] },
    ],
    ['one of its nodes is its own ancestor', { nodes: [{ mesh: 0, children: [1] }, { children: [0] }] }],
    ['it requires the extension ACME_glitter', { extensionsRequired: ['ACME_glitter'] }],
  ])('is refused because %s', (cause, changes) =>
    expect(readModel(gltf([{ mode: 5 }], changes))).rejects.toThrow(
      new RegExp(`^Cannot open square.GLTF: .*${cause}`),
    ),
  );
});

test('tessellating works in the file’s units, keeps an OBJ’s quads, and changes nothing that it is given', async () => {
  const { model } = await read('a.obj', `${POINTS}v 2 3 0\nvt 0 0\nf 1/1 2/1 4/1 3/1\n`);
  model.meshes[0].fileFromObject = [10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 0, 1];
  const before = JSON.stringify(model);
  const fine = tessellateModel(model, {
    ...fixed(4),
    displacement: { map: mapOf(1, 1, () => 1), scale: 0.5 },
  });
  expect([triangleCount(fine.meshes[0]), along(fine.meshes[0], 0), along(fine.meshes[0], 2)]).toEqual([
    32,
    [0, 5, 10, 15, 20],
    [0.5],
  ]);
  expect(checkModel(fine).open).toHaveLength(6 * 16);
  await writeModel(model, 'stl', { simplification: { triangles: 1 } });
  expect(JSON.stringify(model)).toBe(before);
});

test('meshes share the budget', async () => {
  const { model } = await readModel(
    gltf([{ mode: 5 }], { scenes: [{ nodes: [0, 1] }], nodes: [{ mesh: 0 }, { mesh: 0 }] }),
  );
  const { triangles } = checkModel(tessellateModel(model, { ...fixed(64), maxTriangles: 1000 }));
  expect([triangles > 700, triangles <= 1000]).toEqual([true, true]);
});

test('each format is written in its own unit, with its own axis up', async () => {
  const tipIn = async (model, format) =>
    [...readers[format](await bytesOf(model, format)).positions.subarray(6)].map((x) => +x.toPrecision(6));
  const { model: stl } = await read('a.stl', binaryStl([[0, 0, 0, 2, 0, 0, 0, 3, 4]]));
  const { model: glb } = await read('a.glb', await bytesOf(stl, 'glb'));
  const { model: obj } = await read('a.obj', await bytesOf(stl, 'obj'));
  const tips = { stl: [0, 3, 4], '3mf': [0, 3, 4], obj: [0, 4, -3], glb: [0, 0.004, -0.003] };
  for (const model of [stl, glb, obj])
    for (const [format, tip] of Object.entries(tips)) expect(await tipIn(model, format)).toEqual(tip);
  await expect(writeModel({ ...stl, unit: 0 }, 'stl')).rejects.toThrow('model.unit');
});

test('a wrong argument is named', async () => {
  const { model } = await readModel(gltf([{ mode: 5 }]));
  await expect(readModel('a.stl')).rejects.toThrow('takes a File');
  await expect(read('a.fbx', 'Kaydara')).rejects.toThrow('a.fbx: its format is not supported');
  await expect(writeModel(model, 'fbx')).rejects.toThrow(/^format is .fbx./);
  await expect(writeModel(model, 'stl', { simplification: {} })).rejects.toThrow('simplification.error');
  expect(() => tessellateModel(model, { ...fixed(2), isolines: { detail: 1 } })).toThrow('isolines');
});

for (const [path, triangles] of [
  ['Fox.glb', 576],
  ['BoxMeshopt.glb', 12],
  ['suzanne_draco.glb', 14_842],
  ['MorphStressTest.gltf', 2412],
  ['Node_NegativeScale/Node_NegativeScale_01.gltf', 54],
  ['TextureTransformTest/TextureTransformTest.gltf', 24],
  ['sofa_03/sofa_03_1k.gltf', 8004],
]) {
  testWithData(`${path} is read, tessellated and written as a valid GLB`, async () => {
    const [whole, folder] = [dataPath(`meshes/${path}`), dataPath(`meshes/${dirname(path)}`)];
    const paths = path.includes('/')
      ? readdirSync(folder, { recursive: true })
          .filter((name) => name.includes('.'))
          .map((name) => join(folder, name))
      : [whole];
    const { model } = await readModel(paths.map((at) => new File([readFileSync(at)], basename(at))));
    expect(model.meshes.reduce((sum, mesh) => sum + triangleCount(mesh), 0)).toBe(triangles);
    const fine = tessellateModel(model, fixed(2));
    expect(checkModel(fine).open.length).toBeLessThanOrEqual(2 * checkModel(model).open.length);
    await validGlb(fine);
  });
}
