// Elevation files: how they are told from a material's heights, and the terrain that they become.
import { readFileSync } from 'node:fs';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { encode } from 'fast-png';
import { writeArrayBuffer } from 'geotiff';
import { defaultViewChoices } from '../../src/io/project/document.ts';
import { startingDocument } from '../../src/editor/scene/scene-input.ts';
import { runScript } from '../../src/editor/scripting/run-script.ts';
import { opensAsTerrain, possibleTerrain } from '../../src/editor/terrain/choose.ts';
import { terrainMaps } from '../../src/editor/terrain/maps.ts';
import { terrainModel } from '../../src/editor/terrain/model.ts';
import { decodeImage } from '../../src/io/images/decode.ts';
import { summarise } from '../../src/io/images/summary.ts';
import { useScene } from '../support/babylon.js';
import { dataPath, testWithData } from '../support/data.js';
import { tuples } from '../support/meshes.js';

const context = useScene();

async function read(name, bytes) {
  const file = new File([bytes], name);
  const pixels = await decodeImage(file);
  return { file, pixels, ...summarise(pixels, name) };
}

const grid = (Type, width, height, at) =>
  Type.from({ length: width * height }, (_, i) => at((i % width) / width, Math.floor(i / width) / height));
const png = (name, at, side = 64) => {
  const data = grid(Uint16Array, side, side, (u, v) => 65_535 * at(u, v));
  return read(name, encode({ width: side, height: side, data, depth: 16, channels: 1 }));
};
/** 41 by 21 pixels, which rise from 100 in the south-west to 400 in the north-east. */
const geoTiff = (tags) => {
  const data = grid(Float32Array, 41, 21, (u, v) => 300 + 2.5 * 41 * u - 10 * 21 * v);
  const format = { width: 41, height: 21, BitsPerSample: [32], SampleFormat: [3] };
  return read('map.tif', writeArrayBuffer(data, { ...format, ...tags }));
};
const projected = { GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: 32_632, ModelPixelScale: [30, 20, 0] };
const slope = (u, v) => (u + v) / 2;
const waves = (u, v) => 0.5 + 0.25 * (Math.sin(6 * Math.PI * u) + Math.cos(4 * Math.PI * v));

/** Whether it becomes a terrain on an example, and on the user's own model. */
const readings = (...images) =>
  [false, true].map((isUsers) => {
    const heights = possibleTerrain(images);
    return heights !== undefined && opensAsTerrain(heights, isUsers);
  });

test('only a file that says what it is takes the place of the user’s model', async () => {
  expect(readings(await geoTiff(projected))).toEqual([true, true]);
  expect(readings(await read('N45E006.hgt', new Uint8Array(2 * 11 * 11)))).toEqual([true, true]);
  expect(readings(await png('a.png', slope))).toEqual([true, false]);
  expect(readings(await png('MyIsland.png', waves))).toEqual([true, false]);
  for (const [name, at, side] of [
    ['a.png', waves],
    ['demo.png', waves],
    ['trim.png', (u, v) => waves(u, 0) * v],
    ['wall_roughness.png', slope],
    ['a.png', slope, 32],
  ])
    expect([name, readings(await png(name, at, side))]).toEqual([name, [false, false]]);
  expect(readings(await png('a.png', slope), await png('b.png', slope))).toEqual([false, false]);
});

testWithData('real terrain is told from a real material', async () => {
  const reading = async (path) => readings(await read('a', readFileSync(dataPath(`maps/${path}`))))[0];
  expect(await reading('alps-montblanc.png')).toBe(true);
  expect(await reading('dem_shackridge_200m_256x256.exr')).toBe(true);
  expect(await reading('coast_sand_rocks_02/coast_sand_rocks_02_disp_1k.jpg')).toBe(false);
});

test('tags and names give the spacing and the heights in metres', async () => {
  const expectMetres = ({ elevation }, spacing, altitudes) => {
    expect(elevation.spacing).toEqual(spacing.map((length) => expect.closeTo(length, 1)));
    if (altitudes) expect(elevation.altitudes).toEqual(altitudes.map((height) => expect.closeTo(height, 1)));
  };
  expectMetres(await geoTiff(projected), [30, 20], [100, 400]);
  expectMetres(await geoTiff({ ...projected, ProjLinearUnitsGeoKey: 9002 }), [9.14, 6.1], [30.48, 121.92]);
  // An arc-second of latitude is 30.9 m, and one of longitude is half of that at 60°.
  const degrees = { GTModelTypeGeoKey: 2, GeographicTypeGeoKey: 4326, ModelTiepoint: [0, 0, 0, 10, 60, 0] };
  expectMetres(await geoTiff({ ...degrees, ModelPixelScale: [1 / 3600, 1 / 3600, 0] }), [15.45, 30.89]);
  const mercator = { ProjectedCSTypeGeoKey: 3857, ModelTiepoint: [0, 0, 0, 0, 8_399_738, 0] };
  expectMetres(await geoTiff({ ...projected, ...mercator }), [15, 10]);
  const hgt = (name) => read(name, new Uint8Array(2 * 121 * 121));
  expectMetres(await hgt('N60E010.hgt'), [456.3, 926.6]);
  expectMetres(await hgt('s61w070.SRTMGL1.hgt'), [456.3, 926.6]);
  expect((await hgt('tile.hgt')).elevation.spacing).toBeUndefined();
  expect((await geoTiff({ ...projected, ModelPixelScale: [0, 0, 0] })).elevation.spacing).toBeUndefined();

  const data = new Uint8Array(3 * 64 * 64).map(
    (_, i) => (110_000 + 7 * Math.floor(i / 3)) >> (16 - 8 * (i % 3)),
  );
  const tile = await read('12-2048-2047.png', encode({ width: 64, height: 64, data, channels: 3 }));
  expectMetres(tile, [152.87, 152.87], [1000, 3866.5]);
});

test('a GeoTIFF is laid once with north at +Z, and exported in metres', async () => {
  const image = await geoTiff(projected);
  const model = terrainModel(context.scene, image, terrainMaps(image.pixels, image), 'low');
  expect(model.caption).toContain('1,200 m by 400 m, and rises from 100 m to 400 m, in true proportion');
  const document = { ...startingDocument(model, defaultViewChoices, 'low'), mode: 'vertex-only' };
  const { surfaces } = await runScript(model, { engine: context.engine, quality: 'low', document });
  const { positions } = await surfaces[0].runWith({ maxFactor: 1 }).read();
  const points = tuples(positions).map((point) =>
    Vector3.TransformCoordinates(Vector3.FromArray(point), model.fileFromWorld),
  );
  expect(Math.max(...points.map(({ x }) => x))).toBeCloseTo(600, 1);
  expect(Math.max(...points.map(({ y }) => y))).toBeCloseTo(200, 1);
  for (const { x, y, z } of points) expect(z).toBeCloseTo(250 + x / 12 + y / 2, 0);
});
