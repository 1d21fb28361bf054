// A set for each material, and UDIM tiles.
import { tessellateOnCpu } from '../../src/core/index.ts';
import { packFloats, unpackFloats } from '../../src/core/heightfield/packed.ts';
import { imagesNamedBy, readDocument, writeDocument } from '../../src/io/project/format.ts';
import { readLink, writeLink } from '../../src/editor/project/link.ts';
import { entriesOf, projectFrom } from '../../src/io/project/project-file.ts';
import { placeImages } from '../../src/editor/scene/maps/dropped-set.ts';
import { MapFiles } from '../../src/editor/scene/maps/map-files.ts';
import { plainMaps, setsFilling, setsOf } from '../../src/io/project/map-choices.ts';
import { settingsFor } from '../../src/io/project/mesh-settings.ts';
import { plainLevels, toHeights } from '../../src/io/images/heights.ts';
import { gridAround, joinTiles, tilesIn, tilesOf } from '../../src/io/images/tiles.ts';
import { documentOf } from '../support/scripts.js';

function drop(names, materials, before = plainMaps) {
  const images = names.map((name) => ({
    ...{ file: new File([], name), remarks: [], range: { min: 0, max: 255, gaps: 0 }, white: 255 },
    appearance: /color|photo/i.test(name) ? 'color' : 'grey',
  }));
  return placeImages(images, new MapFiles(), before, materials);
}

const listed = ({ maps }) =>
  setsOf(maps).flatMap(({ material = 'all', tile = '', slots }) =>
    Object.entries(slots).map(([slot, name]) => `${material}${tile} ${slot} ${name}`),
  );

test.each([
  ['Head_Height.png', ['Body', 'Head'], 'Head'],
  ['Robot_head_Displacement_2k.exr', ['M_Body', 'M_Head'], 'M_Head'],
  ['T_Head_H.png', ['BodyMat', 'HeadMat'], 'HeadMat'],
  ['Head_Height.png', ['Body.001', 'Head.001'], 'Head.001'],
  ['Head.001_Height.png', ['Head', 'Head.001'], 'Head.001'],
  ['HeadGear_Height.png', ['Head', 'Head Gear'], 'Head Gear'],
  ['Material_2_Height.png', ['Material_1', 'Material_2'], 'Material_2'],
  ['Kopfstück_height.png', ['Rumpf', 'Kopfstück'], 'Kopfstück'],
  ['Forehead_Height.png', ['Body', 'Head'], undefined],
  ['rock_metal_2k.png', ['Metal', 'Wood'], undefined],
  ['Head_Height.png', ['Head'], undefined],
])('%s, among the materials %j, goes to %s', (name, materials, material) => {
  const sets = setsOf(drop([name], materials).maps).filter(({ slots }) => Object.keys(slots).length > 0);
  expect(sets.map((set) => set.material)).toEqual([material]);
});

const parts = ['Body', 'Head'];
const both = drop(['Head_Height.png', 'Body_Height.png', 'Head_Color.png', 'Body_Color.png'], parts);

test('two sets go to their own materials, and later images replace only what they name', () => {
  expect([listed(both).sort(), both.warnings]).toEqual([
    [
      'Body color Body_Color.png',
      'Body height Body_Height.png',
      'Head color Head_Color.png',
      'Head height Head_Height.png',
    ],
    [],
  ]);
  expect(listed(drop(['Head_Disp.png'], parts, both.maps))).toEqual(
    expect.arrayContaining([
      'Head height Head_Disp.png',
      'Head color Head_Color.png',
      'Body height Body_Height.png',
    ]),
  );
  expect(listed(drop(['rock_height.png', 'rock_color.png'], parts, both.maps)).sort()).toEqual([
    'all color rock_color.png',
    'all height rock_height.png',
  ]);
  expect(drop(['Head_photo.png', 'Body_Height.png'], parts).warnings[0]).toContain(
    'No slot took Head_photo.png',
  );
});

test('a material takes what it lacks from the set for all, but no normals beside heights of its own', () => {
  const { maps } = drop(['rock_color.png', 'rock_normal.png', 'Head_Height.png'], parts);
  const names = (slot, material) => setsFilling(maps, slot, material).map(({ slots }) => slots[slot]);
  expect([
    names('color', 'Head'),
    names('normal', 'Head'),
    names('normal', 'Body'),
    names('height', 'Body'),
  ]).toEqual([['rock_color.png'], [], ['rock_normal.png'], []]);
});

test('numbers are tiles where the set says so, and a further tile joins the others', () => {
  expect(tilesOf(['a_1024.png', 'a.1024.png', 'a_1080.png', 'a.1002.png', 'a.1999.png'])).toEqual([
    ...[undefined, undefined, undefined, 1002, undefined],
  ]);
  expect(tilesOf(['a_1001_height.png', 'a_1024_height.png'])).toEqual([1001, 1024]);
  expect(listed(drop(['skin.1001.png'], []))).toEqual(['all height skin.1001.png']);
  const { maps } = drop(['skin.1001.png', 'skin.1002.png'], [], drop(['old.png'], []).maps);
  expect(listed(drop(['skin.1011.png'], [], maps)).sort()).toEqual(
    [1001, 1002, 1011].map((tile) => `all${tile} height skin.${tile}.png`),
  );
  expect(listed(drop(['new.png'], [], maps))).toEqual(['all height new.png']);
});

const flat = (value, side, white = 255) => ({
  ...{ width: side, height: side, channels: 1, sampleType: 'unsigned', white },
  data: new (white > 255 ? Uint16Array : Uint8Array)(side * side).fill(value),
});

test('each tile displaces its own square of UV, whatever its size and depth, and another material stays', () => {
  const tiles = { 1002: flat(51, 2), 1003: flat(12_345, 4, 65_535), 1013: flat(255, 4) };
  const grid = gridAround(Object.keys(tiles).map(Number));
  const map = toHeights(
    joinTiles(
      tilesIn(grid).map((tile) => tiles[tile]),
      grid,
      8192,
    ),
    plainLevels,
  );
  // A triangle in each tile's middle, and a last one of another material. As in glTF, the second row has v below 0.
  const middles = [
    [1.5, 0.5],
    [2.5, 0.5],
    [2.5, -0.5],
    [1.5, 0.5],
  ];
  const mesh = {
    positions: Float32Array.from(middles.flatMap((_, i) => [2 * i, 0, 0, 2 * i + 1, 0, 0, 2 * i, 1, 0])),
    uvs: Float32Array.from(middles.flatMap((uv) => [uv, uv, uv].flat())),
    groupSizes: [3, 1],
  };
  const document = documentOf('rock', { relief: { scale: 1, midLevel: 0, tiling: [7, 7] } });
  const part = { unit: 1, map, grid, groups: [{ map, grid }, { map: undefined }] };
  const { positions } = tessellateOnCpu(mesh, settingsFor(document, 'vertex-only', part));
  const heights = [];
  for (let at = 0; at < positions.length; at += 3) heights[Math.floor(positions[at] / 2)] = positions[at + 2];
  expect(heights).toEqual([0.2, 12_345 / 65_535, 1, 0].map((height) => expect.closeTo(height, 6)));
  expect(joinTiles([flat(1, 4), flat(2, 4)], gridAround([1001, 1002]), 4)).toMatchObject({
    width: 4,
    height: 2,
  });
});

test('a project keeps its sets, names a missing image, and a link says which it cannot carry', async () => {
  const { maps } = drop(['Body_Height.png', 'Head_Height.1001.png', 'Head_Height.1002.png'], parts);
  const document = documentOf('rock', { maps });
  const names = imagesNamedBy(document);
  expect(names).toHaveLength(3);
  const entries = entriesOf({ model: [], images: new Map(names.map((name) => [name, new File([], name)])) });
  expect(projectFrom(writeDocument(document), entries).document.maps).toEqual(maps);
  expect(() => projectFrom(writeDocument(document), entries.slice(1))).toThrow('Body_Height.png is missing');
  const { project } = await readLink(writeLink(document));
  expect([project.document.maps.sets, project.document.awaited.length]).toEqual([undefined, 3]);
  expect(() => readDocument(writeDocument(document).replace('"tile":1002', '"tile":7'))).toThrow(
    'maps.sets.2.tile',
  );
});

test.each([
  ['16 bits', (i) => Math.round(30_000 + 20_000 * Math.sin(i / 300)) / 65_535, 2],
  ['8 bits, inverted', (i) => 1 - Math.round(128 + 100 * Math.sin(i / 30)) / 255, 0.3],
  ['floats of either sign', (i) => (i === 1 ? -0 : 1e4 * Math.sin(i / 3000)), 4],
])('a map of %s is packed with no loss, into few bytes', async (_, valueAt, bytesPerTexel) => {
  const values = new Float32Array(2 ** 17).map((_, i) => valueAt(i));
  const text = await packFloats(values);
  expect(text.length).toBeLessThan(bytesPerTexel * values.length);
  expect(Buffer.compare(Buffer.from((await unpackFloats(text)).buffer), Buffer.from(values.buffer))).toBe(0);
});
