import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { encode } from 'fast-png';
import { zipSync } from 'fflate';
import { dataPath, testWithData } from '../support/data.js';
import { SMALL } from '../support/editor.js';
import { changedShare, useEditor } from '../support/use-editor.js';

const open = useEditor();
const file = (name, contents) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(contents),
});
const folder = (path) =>
  readdirSync(dataPath(path), { recursive: true })
    .filter((name) => name.includes('.'))
    .map((name) => dataPath(`${path}/${name}`));

test('a height image displaces the example, and a broken file changes nothing', async () => {
  const editor = await open('?example=rock', SMALL);
  const before = await editor.picture();
  const data = new Uint16Array(32 * 32).map((_, i) => 65_535 * (0.5 + 0.5 * Math.sin(i % 32)));
  expect(
    await editor.openFiles(file('ribs.png', encode({ width: 32, height: 32, data, depth: 16, channels: 1 }))),
  ).toBe('ready');
  const ribbed = await editor.picture();
  expect(changedShare(before, ribbed)).toBeGreaterThan(0.1);

  for (const name of ['broken.glb', 'broken.png', 'notes.txt']) {
    expect(await editor.openFiles(file(name, 'not what its name says'))).toBe('error');
    expect(await editor.message()).toContain(name);
  }
  expect(changedShare(ribbed, await editor.picture())).toBe(0);
});

testWithData('real models and a photographed texture set open and are tessellated', async () => {
  const editor = await open('?example=low-poly&mode=normal-map', SMALL);
  expect(await editor.openFiles(folder('meshes/sofa_03'))).toBe('ready');
  expect(await editor.triangles()).toBeGreaterThan(4 * 8004);
  expect(await editor.openFiles(dataPath('meshes/Fox.glb'))).toBe('ready');
  expect(await editor.triangles()).toBeGreaterThan(4 * 576);

  const plain = await editor.picture();
  expect(await editor.openFiles(folder('maps/coast_sand_rocks_02'))).toBe('ready');
  expect(changedShare(plain, await editor.picture())).toBeGreaterThan(0.02);
  await editor.choose('Mode', 'Normal map only');
  expect(await editor.triangles()).toBe(576);
});

testWithData(
  'compressed, mirrored and CAD models open, and so does a zipped OBJ with its texture',
  async () => {
    const editor = await open('?example=low-poly&mode=normal-map', { width: 700, height: 360 });
    const read = (path) => readFileSync(dataPath(`meshes/${path}`));
    const zip = zipSync({
      'vache/vache é.OBJ': Buffer.from(
        `mtllib vache é.mtl\r\nusemtl hide\r\n${read('spot/spot_control_mesh.obj')}`,
      ),
      'vache/vache é.mtl': Buffer.from('newmtl hide\r\nmap_Kd C:\\maps\\Hide é.png'),
      'vache/maps/hide é.png': read('spot/spot_texture.png'),
    });
    for (const [files, triangles] of [
      [file('vache.zip', zip), 372],
      [dataPath('meshes/suzanne_draco.glb'), 14_842],
      [dataPath('meshes/BoxMeshopt.glb'), 12],
      [folder('meshes/Node_NegativeScale'), 54],
      [dataPath('meshes/plate_holes.STL'), 1252],
    ]) {
      expect([await editor.openFiles(files), await editor.message()]).toEqual(['ready', '']);
      expect(await editor.triangles()).toBeGreaterThan(triangles);
    }

    const before = await editor.picture();
    expect(await editor.openFiles(file('half.stl', read('plate_holes.STL').subarray(0, 30_000)))).toBe(
      'error',
    );
    expect(await editor.message()).toContain('half.stl: it is cut short');
    expect(await editor.openFiles(file('worn.glb', read('suzanne_draco.glb').fill(7, 5000, 20_000)))).toBe(
      'error',
    );
    expect(await editor.message()).toMatch(/worn.glb: .* Draco data is damaged/);
    const sofa = folder('meshes/sofa_03').map((path) =>
      file(basename(path), readFileSync(path).subarray(0, path.includes('diff') ? 20_000 : undefined)),
    );
    expect(await editor.openFiles(sofa)).toBe('error');
    expect(await editor.message()).toContain('its texture sofa_03_diff_1k.jpg is cut short');
    expect(changedShare(before, await editor.picture())).toBe(0);
  },
);
