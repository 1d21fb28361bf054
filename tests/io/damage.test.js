// Whatever is done to a file, it opens or is refused in words. Where it has a checksum, it never opens changed.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { readLink } from '../../src/editor/project/link.ts';
import { readDocument } from '../../src/io/project/format.ts';
import { readProjectFile } from '../../src/io/project/project-file.ts';
import { checkModel, readModel, writeModel } from '../../src/io/index.ts';
import { unzip } from '../../src/io/read/unzip.ts';
import { instanced, skinned } from '../support/gltf.js';

const RUNS = 300;

const damage = fc.record({
  kind: fc.constantFrom('cut', 'flip', 'swap', 'zeros'),
  at: fc.noBias(fc.nat(2 ** 20)),
  other: fc.noBias(fc.nat(2 ** 20)),
});

function damaged(original, { kind, at, other }) {
  const bytes = Buffer.from(original);
  const first = at % bytes.length;
  if (kind === 'cut') return bytes.subarray(0, first);
  if (kind === 'zeros') return bytes.fill(0, first, Math.min(first + 1 + (other % 64), bytes.length));
  if (kind === 'flip') return bytes.fill(bytes[first] ^ (1 << (other % 8)), first, first + 1);
  const lines = bytes.toString('latin1').split('\n');
  const [a, b] = [at % lines.length, other % lines.length];
  [lines[a], lines[b]] = [lines[b], lines[a]];
  return Buffer.from(lines.join('\n'), 'latin1');
}

/** A refusal is a plain Error with a whole sentence. A fault in the reader would be a TypeError or the like. */
function expectRefusal(error) {
  const cause = error.message.startsWith('Cannot open') ? error.cause : error;
  expect([cause.name, cause.message]).toEqual(['Error', expect.stringMatching(/\.$/)]);
}

/** Hands `check` whatever opens. */
async function fuzz(bytes, open, check) {
  let refusals = 0;
  const property = fc.asyncProperty(damage, (how) =>
    open(damaged(bytes, how)).then(check, (error) => {
      expectRefusal(error);
      refusals++;
    }),
  );
  await fc.assert(property, { seed: 11, numRuns: RUNS });
  return refusals;
}

const OBJ =
  'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0.5 0.5 1\nvt 0 0\nvt 1 0.5\nvn 0 0 -1\nusemtl a\n' +
  'f 4/1/1 3/2/1 2/1/1 1/2/1\nusemtl b\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf -2 -5 -1\n';
const MTL =
  'newmtl a\nKd 1 0.5 0\nTr 0.25\nNs 200\nmap_Kd -s 2 2 1 -o 0.5 0 a b.png\nnewmtl b\nKe 1 1 1\nbump -bm 2 n_normal.png\n';
const plyHeader = (format) =>
  `ply\nformat ${format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\n` +
  'property uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n';
const SQUARE = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
];
const FACETS = [
  [0, 1, 2],
  [0, 2, 3],
].map(
  (face) =>
    `facet normal 0 0 1\nouter loop\n${face.map((at) => `vertex ${SQUARE[at].join(' ')}\n`).join('')}endloop\nendfacet\n`,
);
const STL = `solid a\n${FACETS.join('')}endsolid a\n`;

const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());
const written = async (format) =>
  bytesOf((await writeModel((await readModel(new File([OBJ], 'a.obj'))).model, format)).file);
const indented = async (file) => JSON.stringify(JSON.parse((await file.text()).trim()), null, 1);
const binary = (values) => Buffer.from(values.buffer);

test.each([
  ['a.obj', () => OBJ],
  ['a.mtl', () => MTL, new File([OBJ], 'a.obj')],
  ['text.stl', () => STL],
  ['binary.stl', () => written('stl')],
  [
    'text.ply',
    () => `${plyHeader('ascii')}${SQUARE.map((point) => `${point.join(' ')} 255 0 9\n`).join('')}4 0 1 2 3\n`,
  ],
  [
    'binary.ply',
    () =>
      Buffer.concat([
        Buffer.from(plyHeader('binary_little_endian')),
        ...SQUARE.flatMap((point) => [binary(Float32Array.from(point)), Buffer.of(255, 0, 9)]),
        Buffer.of(4),
        binary(Int32Array.of(0, 1, 2, 3)),
      ]),
  ],
  ['a.glb', () => written('glb')],
  ['instanced.gltf', () => indented(instanced())],
  ['skinned.gltf', () => indented(skinned())],
])('%s gives a sound model or a refusal', async (name, contents, ...others) => {
  const open = (bytes) => readModel([new File([bytes], name), ...others]);
  const bytes = await contents();
  await open(bytes);
  await fuzz(Buffer.from(bytes), open, async ({ model }) => {
    for (const { positions, normals, uvs = [], colors = [], indices } of model.meshes) {
      expect([...positions, ...normals, ...uvs, ...colors].every(Number.isFinite)).toBe(true);
      expect(indices.every((vertex) => 3 * vertex < positions.length)).toBe(true);
    }
    checkModel(model);
    await writeModel(model, 'glb').catch(expectRefusal);
  });
});

test('a text STL that is cut anywhere before its end is refused, or opens with a warning', async () => {
  for (let length = 1; length < STL.indexOf('endsolid') + 'endsolid'.length; length++) {
    const said = await readModel(new File([STL.slice(0, length)], 'a.stl')).then(
      ({ warnings }) => warnings.join(),
      ({ message }) => message,
    );
    expect([length, said]).toEqual([length, expect.stringContaining('a.stl')]);
  }
});

const texts = (entries) =>
  Promise.all([...entries].map(async ([path, blob]) => [path, (await bytesOf(blob)).toString('hex')]));

test.each([0, 6])('a zip of level %i never opens changed', async (level) => {
  const zip = zipSync(
    { 'a/a.obj': Buffer.from(OBJ), 'a/a.mtl': Buffer.from(MTL) },
    { level, mtime: '2020-01-01' },
  );
  const open = async (bytes) => texts(await unzip(new Blob([bytes])));
  const whole = await open(zip);
  expect(await fuzz(zip, open, (entries) => expect(entries).toEqual(whole))).toBeGreaterThan(RUNS / 2);
});

const project = readFileSync('tests/fixtures/format-1.tessellation');

test('a project file never opens changed', async () => {
  const open = async (bytes) => {
    const { document, model, images } = await readProjectFile(new File([bytes], 'a.tessellation'), unzip);
    return [document, await texts(model.map((file) => [file.name, file])), await texts(images)];
  };
  const whole = await open(project);
  expect(await fuzz(project, open, (opened) => expect(opened).toEqual(whole))).toBeGreaterThan(RUNS / 2);
});

test('a link never opens changed', async () => {
  const link = readFileSync('tests/fixtures/format-1.link', 'utf8').trim();
  const open = (bytes) => readLink(bytes.toString('latin1'));
  const whole = await readLink(link);
  const check = (opened) => expect(opened).toEqual(whole);
  expect(await fuzz(link, open, check)).toBeGreaterThan(RUNS / 2);
  // The checksum is in its last characters.
  for (let cut = 2; cut < 12; cut++) await expect(readLink(link.slice(0, -cut))).rejects.toThrow('cut short');
});

test('a document gives one that reads back, or a refusal', async () => {
  const [, json] = (await unzip(new Blob([project]))).find(([path]) => path === 'project.json');
  const open = async (bytes) => readDocument(bytes.toString());
  await fuzz(await indented(json), open, (document) => {
    const stored = JSON.stringify({ format: 'babylon-tessellation', version: 1, document });
    expect(readDocument(stored)).toEqual(document);
  });
});
