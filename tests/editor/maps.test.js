import { readdirSync, readFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import jpeg from 'jpeg-js';
import { dataPath, testWithData } from '../support/data.js';
import { cube, tuples, unindexed } from '../support/meshes.js';
import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();
const file = (name, contents) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(contents),
});
const png = (name, texel) => {
  const texels = Array.from({ length: 64 * 64 }, (_, i) => texel((i % 64) / 64, Math.floor(i / 64) / 64));
  const data = Uint16Array.from(texels.flat(), (value) => 65_535 * value);
  return file(name, encode({ width: 64, height: 64, data, depth: 16, channels: texels[0].length }));
};
const luma = (rgba, at) => 0.299 * rgba[4 * at] + 0.587 * rgba[4 * at + 1] + 0.114 * rgba[4 * at + 2];
const wave = (t) => Math.sin(2 * Math.PI * t);

testWithData('maps lie where the heights do on a model without UVs, and keep their values', async () => {
  const editor = await open('?example=star&mode=normal-map', { width: 760, height: 480 });
  const hills = png('hills.png', (u, v) => [0.5 + 0.3 * wave(u) + 0.2 * wave(2 * v + 0.2)]);
  const box = file('box.glb', readFileSync(dataPath('meshes/BoxMeshopt.glb')));
  expect(await editor.openFiles([box, hills])).toBe('ready');
  await editor.choose('Mode', 'Fixed');
  await editor.type('Tiling', 3);
  await editor.type('Offset U', 0.3);
  await editor.type('Rotation', 35);
  const derived = await editor.picture();

  // The derived normal map must shade as the displaced surface does by itself.
  await editor.openFiles(png('flat_normal.png', () => [0.5, 0.5, 1]));
  const unshaded = changedShare(derived, await editor.picture());
  await editor.choose('Normals', 'Displaced');
  const mismatch = changedShare(derived, await editor.picture());
  expect(unshaded).toBeGreaterThan(0.02);
  expect(mismatch).toBeLessThan(unshaded / 5);

  const note = editor.page.getByText('Parallax cannot imitate triplanar mapping');
  expect(await editor.choose('Mode', 'Parallax')).toBe('ready');
  expect(await note.count()).toBe(1);
  expect(await editor.choose('Mapping', 'Planar')).toBe('ready');
  expect(await note.count()).toBe(0);

  const folder = dataPath('maps/coast_sand_rocks_02');
  const names = readdirSync(folder);
  expect(await editor.openFiles(names.map((name) => `${folder}/${name}`))).toBe('ready');
  for (const name of names) {
    const url = await editor.page.getByAltText(name).getAttribute('src');
    const thumbnail = decode(Buffer.from(url.split(',')[1], 'base64')).data;
    const { data } = jpeg.decode(readFileSync(`${folder}/${name}`));
    // A thumbnail takes the middle pixel of each 16 by 16. Decoders agree on luma, but stretch chroma differently.
    const errors = Array.from({ length: 64 * 64 }, (_, at) => {
      const [x, y] = [at % 64, at >> 6].map((cell) => 16 * cell + 8);
      return Math.abs(luma(thumbnail, at) - luma(data, 1024 * y + x));
    });
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(1.5);
  }
});

test('the worker reads a set in every format, and what is not used is named', async () => {
  const editor = await open('?example=rock', { width: 760, height: 480 });
  const fixture = (name, source) => file(name, readFileSync(`tests/fixtures/images/${source}`));
  const set = [
    fixture('T_Rock_D.tga', 'rgba-rle.tga'),
    fixture('T_Rock_H.tif', 'grey-bigtiff.tif'),
    fixture('T_Rock_ORM.exr', 'uint-beside-rgb-piz.exr'),
    fixture('T_Rock_M.webp', 'lossless.webp'),
    png('T_Rock_N.png', () => [0.5, 0.5, 1]),
    file('T_Rock_S.dds', 'DDS '),
  ];
  expect(await editor.openFiles(set)).toBe('ready');
  const message = await editor.message();
  expect(message).toContain('T_Rock_H.tif runs from 0 to 92, so Normalise is on.');
  expect(message).toContain('No slot took T_Rock_M.webp.');
  expect(message).toContain('Nothing was read from T_Rock_S.dds.');
  for (const name of ['D.tga', 'H.tif', 'ORM.exr', 'N.png'])
    expect(await editor.page.getByAltText(`T_Rock_${name}`).count()).toBe(1);
});

test('a drag sculpts a model without UVs in one place, and the stroke survives undo and a reload', async () => {
  const editor = await open('?example=star&code=hidden', { width: 760, height: 560 });
  const { positions } = unindexed(cube());
  const facets = tuples(positions, 9).map(
    (corners) =>
      `facet normal 0 0 0\nouter loop\n${[0, 3, 6].map((at) => `vertex ${corners.slice(at, at + 3).join(' ')}\n`).join('')}endloop\nendfacet\n`,
  );
  await editor.openFiles(file('cube.stl', `solid\n${facets.join('')}endsolid`));
  expect(await editor.choose('Brush', 'Raise')).toBe('ready');
  const plain = await editor.picture();

  const { page } = editor;
  const { x, y, width, height } = await page.locator('#scene').boundingBox();
  await page.mouse.move(x + 0.45 * width, y + 0.5 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.45 * width, y + 0.65 * height, { steps: 2 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await editor.settled();
  const sculpted = await editor.picture();
  expect(changedShare(plain, sculpted, [0.3, 0.6])).toBeGreaterThan(0.005);
  // The camera has not turned, and no other part has moved.
  expect(changedShare(plain, sculpted, [0.65, 1])).toBeLessThan(0.002);

  await editor.press('ControlOrMeta+Z');
  expect(changedShare(plain, await editor.picture())).toBeLessThan(0.001);
  await editor.press('ControlOrMeta+Shift+Z');
  await page.reload();
  await editor.settled();
  expect(changedShare(sculpted, await editor.picture())).toBeLessThan(0.001);
});
