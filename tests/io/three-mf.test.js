import { strToU8, zipSync } from 'fflate';
import { checkModel, readModel, writeModel } from '../../src/io/index.ts';
import { boundsOf } from '../../src/core/mesh/weld.ts';
import { asModel, cube, rod, volumeOf } from '../support/solids.js';

const SCHEMAS = 'http://schemas.microsoft.com/3dmanufacturing';
const PRODUCTION = `xmlns:p="${SCHEMAS}/production/2015/06" requiredextensions="p"`;

function mesh(part) {
  const vertices = part.flat().map(([x, y, z]) => `<vertex z='${z}' x = "${x}" y="${y}" />`);
  const triangles = part.map(
    (_, i) => `<triangle v1="${3 * i}" v2="${3 * i + 1}" v3="${3 * i + 2}"></triangle>`,
  );
  return `<mesh><vertices>${vertices.join('\r\n')}</vertices><triangles>${triangles.join('')}</triangles></mesh>`;
}
const object = (id, contents, rest = '') => `<object id="${id}" name="a > b" ${rest}>${contents}</object>`;
const components = (...list) =>
  `<components>${list.map((rest) => `<component ${rest}/>`).join('')}</components>`;
const model = (objects, items = ['objectid="1"'], rest = '') =>
  `\uFEFF<?xml version="1.0"?><!-- <build> --><model xmlns="${SCHEMAS}/core/2015/02" ${rest}>` +
  `<resources>${objects}</resources><build>${items.map((item) => `<item ${item}/>`).join('')}</build></model>`;
const BOX = object(1, mesh(cube(2)));

function read(root, others = {}) {
  const files = { ...(root && { '3D/3dmodel.model': root }), ...others };
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
  return readModel(new File([zip], 'a.3mf'));
}
const boxOf = ({ meshes: [{ positions, indices }] }) => Object.values(boundsOf(positions, indices)).flat();

test('our own 3MF opens as it was written', async () => {
  const written = asModel(rod(20, 4, 12));
  const { model, warnings } = await readModel(new File([(await writeModel(written, '3mf')).file], 'a.3mf'));
  expect([model.unit, model.up, boxOf(model), warnings]).toEqual([0.001, 'z', boxOf(written), []]);
  expect(checkModel(model).isPrintable).toBe(true);
});

test.each([
  ['', 2],
  ['unit="micron"', 0.002],
  ['unit="centimeter"', 20],
  ['unit="inch"', 50.8],
  ['unit="foot"', 609.6],
  ['unit="meter"', 2000],
])('a 3MF with <model %s> becomes an STL of %d mm', async (unit, side) => {
  const { file } = await writeModel((await read(model(BOX, undefined, unit))).model, 'stl');
  expect(boxOf((await readModel(new File([file], 'a.stl'))).model)[5] / side).toBeCloseTo(1, 6);
});

test('build items place objects and their components, mirrored or not, and nothing else is built', async () => {
  const pair = object(2, components('objectid="1"', 'objectid="1" transform="-1 0 0 0 1 0 0 0 1 -1 0 0"'));
  const items = ['objectid="2" transform="0 1 0 -1 0 0 0 0 2 10 20 30"', 'objectid="1"'];
  const opened = await read(model(BOX + pair + object(3, mesh(cube(99))), items));
  expect([boxOf(opened.model), opened.warnings]).toEqual([[0, 0, 0, 10, 22, 34], []]);
  expect(volumeOf(opened.model)).toBeCloseTo(40);
});

test('a project in parts opens without its modifiers', async () => {
  const path = 'p:path="/3D/Objects/caf%C3%A9 &amp; co.model"';
  const root = object(
    1,
    components(`${path} objectid="1" transform="1 0 0 0 1 0 0 0 1 5 0 0"`, `${path} objectid="2"`),
  );
  const opened = await read(undefined, {
    '_rels/.rels': `<Relationships><Relationship Target="/3D/Main.model" Type="${SCHEMAS}/2013/01/3dmodel"/></Relationships>`,
    '3D/main.model': model(root, undefined, PRODUCTION),
    '3D/Objects/café & co.model': model(BOX + object(2, mesh(cube(50))), []),
    'Metadata/model_settings.config':
      '<config><object id="1"><part id="1" subtype="normal_part"/><part id="2" subtype="modifier_part"/></object></config>',
  });
  expect([boxOf(opened.model), opened.warnings]).toEqual([
    [5, 0, 0, 7, 2, 2],
    ["a.3mf opens without its slicer's modifiers and negative parts."],
  ]);
});

test('modifiers within one mesh, supports and colours are left out, and named', async () => {
  const volume = (first, type) =>
    `<volume firstid="${first}" lastid="${first + 11}"><metadata key="volume_type" value="${type}"/></volume>`;
  const objects = object(1, mesh([...cube(2), ...cube(9)])) + object(2, mesh(cube(7)), 'type="support"');
  const opened = await read(model(`<m:colorgroup id="9"/>${objects}`, ['objectid="1"', 'objectid="2"']), {
    'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume(0, 'ModelPart')}${volume(12, 'SupportBlocker')}</object></config>`,
  });
  expect(boxOf(opened.model)).toEqual([0, 0, 0, 2, 2, 2]);
  expect(opened.warnings).toEqual([expect.stringMatching(/colours.*modifiers.*supports/)]);
});

const doubling = Array.from({ length: 40 }, (_, i) =>
  object(i + 2, components(`objectid="${i + 1}"`, `objectid="${i + 1}"`)),
);

test.each([
  ['it lacks its part 3D/3dmodel.model', undefined],
  ['is cut short, or not XML', model(BOX).slice(0, -40)],
  ['is not a 3MF model', '<html/>'],
  ['builds nothing', model(BOX, [])],
  ['an object, “7”, that it does not have', model(BOX, ['objectid="7"'])],
  ['a component of itself', model(object(1, components('objectid="1"')))],
  ['not 12 numbers', model(BOX, ['objectid="1" transform="1 0 0"'])],
  ['a vertex that it does not have', model(BOX.replace('v1="0"', 'v1="36"'))],
  ['not a finite number', model(BOX.replace('y="0"', 'y="0,5"'))],
  ['its unit, “parsec”', model(BOX, undefined, 'unit="parsec"')],
  [
    'requires the extension',
    model(BOX, undefined, `xmlns:b="${SCHEMAS}/beamlattice/2017/02" requiredextensions="b"`),
  ],
  ['the limit is 4,000,000', model(BOX + doubling.join(''), ['objectid="41"'])],
])('a 3MF is refused: %s', (cause, root) =>
  expect(read(root, { 'note.txt': 'x' })).rejects.toThrow(new RegExp(`^Cannot open a.3mf: .*${cause}`)),
);
