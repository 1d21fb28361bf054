import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { gltfErrors, parseGlb } from '../export/readers.js';
import { boxOf, pngOf, solidOf, waves } from '../support/baked.js';
import { useCommand } from '../support/command.js';
import { dataPath, testWithData } from '../support/data.js';
import { plate, rectangle, shifted, stlOf } from '../support/solids.js';

const { at, bake, bytes, list, mesh, put } = useCommand();
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

/** 20 by 10, facing up. */
const SHEET =
  'v 0 0 0\nv 20 0 0\nv 20 0 -10\nv 0 0 -10\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 3/3 4/4\n';
const white = pngOf(2, 2, () => 1);
const stored = (document) =>
  zipSync({
    'project.json': strToU8(JSON.stringify({ format: 'babylon-tessellation', version: 1, document })),
    'model/sheet.obj': strToU8(SHEET),
  });

beforeEach(async () => {
  await put('sheet.obj', SHEET);
  await put('white.png', white);
  await put(
    'ramp.png',
    pngOf(64, 2, (u) => u),
  );
});

test('heights are in the model’s unit, and a log gets one line and no progress', async () => {
  expect(
    await bake('@sheet.obj -o @a.obj --height @white.png --scale -2 --mid-level 0.25 --factor 3'),
  ).toEqual({
    status: 0,
    stdout: 'a.obj: 26 triangles\n',
    stderr: 'Warning: white.png has the same height everywhere.\n',
  });
  expect(boxOf(mesh('a.obj')).max).toEqual(near([20, -1.5, 0]));
});

test.each([
  ['a.stl', '', [20, 10, 0]],
  ['a.3mf', ' --unit in', [508, 254, 0]],
  ['a.stl', ' --up z', [20, 0, 10]],
  ['a.stl', ' --size 100', [100, 50, 0]],
  ['a.glb', ' --unit cm', [0.2, 0, 0.1]],
])('%s%s measures %j', async (name, flags, size) => {
  expect(await bake(`@sheet.obj -q -o @${name}${flags}`)).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(boxOf(mesh(name)).size).toEqual(near(size));
});

test.each(['', ' --mid-level 0.5'])(
  'the default height%s moves a plate of 4 mm by an eighth of that',
  async (flag) => {
    await put('plate.stl', stlOf(plate(rectangle(100, 80), 4)));
    await bake(`@plate.stl -o @a.stl --height @white.png --factor 1${flag}`);
    expect(boxOf(mesh('a.stl')).size[2]).toBeCloseTo(5, 3);
  },
);

test.each(['planar', 'triplanar'])('a %s tile is as wide as it is told', async (mapping) => {
  await put(
    'ribs.png',
    pngOf(32, 32, (u) => waves(u, 0)),
  );
  await bake(
    `@sheet.obj -o @a.obj --height @ribs.png --scale 1 --mapping ${mapping} --tile-size 5 --factor 64`,
  );
  const { positions } = mesh('a.obj');
  const heights = new Map();
  for (let i = 0; i < positions.length; i += 3)
    if (positions[i + 2] === 0) heights.set(positions[i], positions[i + 1]);
  const edge = [...heights].sort(([a], [b]) => a - b).map(([, height]) => height > 0.5);
  expect(edge.filter((isHigh, i) => i > 0 && isHigh !== edge[i - 1]).length).toBe(8);
});

test('a sheet becomes a checked solid, and is refused while it is open or thin', async () => {
  const line = '@sheet.obj -o @a.stl --height @white.png --scale 1 --factor 2';
  expect((await bake(`${line} --check`)).stderr).toMatch(
    /^Cannot bake sheet.obj: it is not ready to print: it has 8 open edges/,
  );
  expect((await bake(`${line} --base 2 --min-wall 3`)).stderr).toMatch(/as thin as 2 where the least is 3/);
  expect(list()).not.toContain('a.stl');
  expect((await bake(`${line} --base 2 --check`)).stdout).toMatch(/ready to print\n$/);
  expect((await solidOf(mesh('a.stl'))).volume).toBeCloseTo(20 * 10 * 2, 2);
});

test("a fault's place is in the model's own unit and axes, whatever the format", async () => {
  await put('thin.stl', stlOf(shifted(plate(rectangle(3, 2), 0.2), [10, 20, 30])));
  for (const format of ['stl', 'glb']) {
    const { stderr } = await bake(`@thin.stl -o @a.${format} --check`);
    expect(stderr).toMatch(/near \(1[0-3][\d.]*, 2[0-2][\d.]*, 30[\d.]*\)/);
  }
});

test('an elevation file is a terrain, with the north at +Y', async () => {
  await put(
    'hill.png',
    pngOf(33, 17, (_, v) => Number(v === 0)),
  );
  expect((await bake('@hill.png -o @a.stl --size 100 --scale 2 --base 1 --factor 4')).status).toBe(0);
  const { positions } = mesh('a.stl');
  expect(boxOf({ positions }).size).toEqual(near([100, 50, 30]));
  expect(positions[positions.findIndex((z, i) => i % 3 === 2 && z > 19) - 1]).toBeCloseTo(25);
});

test('a budget warns, and simplifying reaches its count', async () => {
  const line = '@sheet.obj -o @a.stl --height @ramp.png --factor 30';
  expect((await bake(`${line} --max-triangles 100`)).stderr).toMatch(
    /^Warning: sheet.obj: The budget is too small/,
  );
  expect(mesh('a.stl').indices.length / 3).toBeLessThanOrEqual(100);
  await bake(`${line} --simplify 200`);
  expect(mesh('a.stl').indices.length / 3).toBeLessThanOrEqual(200);
});

test('many models go into a folder, and one that is refused does not stop the others', async () => {
  await put('bad.ply', 'ply');
  await put('packed.zip', zipSync({ 'in/sheet.obj': strToU8(SHEET) }));
  const { status, stderr } = await bake('@bad.ply @sheet.obj @packed.zip -o @out');
  expect([status, stderr]).toEqual([1, 'Cannot open bad.ply: it is cut short, or not a PLY.\n']);
  await bake('@sheet.obj -o @out --format 3mf');
  expect(list().filter((name) => name.startsWith('out/'))).toEqual([
    'out/packed.glb',
    'out/sheet.3mf',
    'out/sheet.obj',
  ]);
});

test('side files are found where they are said to be, or else nearby', async () => {
  await put('model/a.obj', `mtllib A b.MTL\nusemtl wood\n${SHEET}`);
  await put('model/a b.mtl', 'newmtl wood\nmap_Kd C:\\work\\wood.png\nmap_Ke ../white.png');
  await put('model/maps/wood.png', white);
  expect(await bake('@model/a.obj -q -o @a.glb')).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(parseGlb(bytes('a.glb')).json.images).toHaveLength(2);
});

test('a side file that is missing, or of no kind that a model needs, is named', async () => {
  await put('a.obj', `mtllib a.mtl\nusemtl wood\n${SHEET}`);
  await put('a.mtl', 'newmtl wood\nmap_Kd gone.png\nmap_Ke private.key');
  await put('private.key', white);
  expect((await bake('@a.obj -o @a.glb')).stderr).toBe(
    "Warning: a.obj opens without gone.png and private.key. Put its side files in the model's folder.\n",
  );
  expect(parseGlb(bytes('a.glb')).json.images).toBeUndefined();
});

test('a texture set’s zip and a WebP give heights', async () => {
  await put('set.zip', zipSync({ 'Rock_Color.png': pngOf(2, 2, () => 0), 'Rock_Displacement.png': white }));
  await bake('@sheet.obj -o @a.obj --height @set.zip --scale 3');
  expect(boxOf(mesh('a.obj')).min[1]).toBeCloseTo(3);
  await bake(
    '@sheet.obj -o @a.obj --height tests/fixtures/images/lossless.webp --scale 3 --normalize on --factor 40',
  );
  expect(boxOf(mesh('a.obj')).size[1]).toBeGreaterThan(2.5);
});

testWithData('Draco, meshopt and side files open', async () => {
  const names = ['suzanne_draco.glb', 'BoxMeshopt.glb', 'sofa_03/sofa_03_1k.gltf'];
  const { status, stderr } = await bake(
    '-o @out --height @ramp.png --factor 1',
    ...names.map((name) => dataPath(`meshes/${name}`)),
  );
  expect([status, /side files/.test(stderr)]).toEqual([0, false]);
  for (const name of ['suzanne_draco', 'BoxMeshopt', 'sofa_03_1k'])
    expect(await gltfErrors(bytes(`out/${name}.glb`))).toEqual([]);
  expect(parseGlb(bytes('out/sofa_03_1k.glb')).json.images).toHaveLength(4);
});

test('a project of format 1 is baked, and flags take the place of its settings', async () => {
  const line = 'tests/fixtures/format-1.tessellation -o @a.stl --factor 2';
  expect(await bake(line)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Its shader is left out'),
  });
  const displaced = await solidOf(mesh('a.stl'));
  await bake(`${line} --scale 0`);
  expect((await solidOf(mesh('a.stl'))).volume).toBeCloseTo(1 / 6, 4);
  expect(displaced.volume).not.toBeCloseTo(1 / 6, 4);
});

test.each([
  ['@absent.stl -o @a.stl', 'Cannot open absent.stl: there is no such file.'],
  ['@sheet.obj -o @a.stl --height @sheet.obj', 'Cannot open sheet.obj: it is not a whole PNG'],
  ['@empty.stl -o @a.stl', 'Cannot open empty.stl: it is empty.'],
  ['@sheet.obj -o @a.stl --height @empty.stl', 'Cannot open empty.stl: it is empty.'],
  ['@sheet.obj -o @sheet.obj', 'Cannot write sheet.obj: it is an input.'],
  ['@sheet.obj -o @link/', 'Cannot write link/sheet.obj: it is an input.'],
  ['@sheet.obj @link/sheet.obj -o @out', 'both sheet.obj and link/sheet.obj would go there.'],
  ['@sheet.obj @script.tessellation -o @a.stl', 'there are 2 models. Give -o a folder.'],
  ['@sheet.obj -o @a.fbx', 'Cannot write a.fbx: its extension is not one of glb, stl, obj, 3mf.'],
  ['@sheet.obj -o @white.png/a.stl', 'Cannot write white.png/a.stl: a part of its path is not a folder.'],
  ['@sheet.obj -o @a.stl --length 0.00001', 'Cannot bake sheet.obj: This density would make'],
  ['@sheet.obj', 'Say where to write'],
  ['@sheet.obj -o @a.stl --factor 0', '--factor is 0. Use a number from 1 to 65536.'],
  ['@sheet.obj -o @a.stl --length 0,5', '--length is "0,5".'],
  ['@sheet.obj -o @a.stl --factor 2 --error 1', '--factor and --error exclude each other.'],
  ['@sheet.obj -o @a.stl --height --solid', '--height has no value.'],
  ['@sheet.obj -o @a.stl --smoothing loop', 'Use one of "phong", "pn", "catmull-clark".'],
  ['@sheet.obj -o @a.stl --hieght a.png', 'Did you mean --height?'],
  ['@sheet.obj -o @a.stl --scale 2', '--scale would do nothing, as there is no --height.'],
  [
    '@script.tessellation -o @a.stl',
    'Cannot bake script.tessellation: its scene is a script, and scripts are never run',
  ],
  ['@example.tessellation -o @a.stl', 'its scene is the script of the example "star"'],
  ['@shader.tessellation -o @a.stl', 'its shader displaces the surface'],
])('%s is refused in one line, and nothing is written', async (line, message) => {
  symlinkSync(at(''), at('link'));
  await put('empty.stl', '');
  await put(
    'script.tessellation',
    stored({ model: 'sheet.obj', code: { script: 'throw new Error("It ran")' } }),
  );
  await put('shader.tessellation', stored({ model: 'sheet.obj', code: { hooks: 'fn displace() {}' } }));
  await put('example.tessellation', stored({ example: 'star' }));
  const before = readdirSync(at(''));
  const { status, stdout, stderr } = await bake(line);
  expect([status, stdout, stderr.split('\n')]).toEqual([1, '', [expect.stringContaining(message), '']]);
  expect([readdirSync(at('')), readFileSync(at('sheet.obj'), 'utf8')]).toEqual([before, SHEET]);
});
