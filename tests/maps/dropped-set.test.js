import { encode } from 'fast-png';
import { writeArrayBuffer } from 'geotiff';
import { placeImages } from '../../src/editor/scene/maps/dropped-set.ts';
import { MapFiles } from '../../src/editor/scene/maps/map-files.ts';
import { plainMaps } from '../../src/io/project/map-choices.ts';
import { decodeImage } from '../../src/io/images/decode.ts';
import { plainLevels, toHeights } from '../../src/io/images/heights.ts';
import { summarise } from '../../src/io/images/summary.ts';
import { normalTexture, ormTexture } from '../../src/io/images/textures.ts';

/** Opens files, by name, as the editor does. `inSlot` gives a slot's image. */
async function drop(contents, before = plainMaps) {
  const [images, pixels] = [[], {}];
  for (const [name, bytes] of Object.entries(contents)) {
    const file = new File([bytes], name);
    pixels[name] = await decodeImage(file);
    images.push({ file, ...summarise(pixels[name], name) });
  }
  const { maps, warnings } = placeImages(images, new MapFiles(), before);
  const inSlot = (slot) => ({ name: maps.slots[slot], pixels: pixels[maps.slots[slot]] });
  const heights = () => [...toHeights(inSlot('height').pixels, maps).data];
  return { maps, warning: warnings.join(' '), inSlot, heights };
}

const png16 = (values) =>
  encode({ width: values.length, height: 1, channels: 1, depth: 16, data: Uint16Array.from(values) });
const texel = (...values) =>
  encode({ width: 1, height: 1, channels: values.length, data: Uint8Array.from(values) });

function tiff(Type, values, tags) {
  // The writer takes no signed numbers, but it copies their bits.
  const isSigned = Type.name.startsWith('Int');
  const Stored = isSigned ? { 2: Uint16Array, 4: Uint32Array }[Type.BYTES_PER_ELEMENT] : Type;
  const format = isSigned && { SampleFormat: [2] };
  return writeArrayBuffer(Stored.from(values), { width: values.length, height: 1, ...format, ...tags });
}

const slope = (low, step = 100) => [0, 1, 2, 3, 4].map((i) => low + i * step);

test.each([
  ['float32', tiff(Float32Array, slope(400))],
  ['float64, far from zero', tiff(Float64Array, slope(1e12))],
  ['int16 below sea level', tiff(Int16Array, slope(-430))],
  ['int32', tiff(Int32Array, slope(-200))],
  ['uint32', tiff(Uint32Array, slope(400))],
  ['uint32, beyond what a float32 tells apart', tiff(Uint32Array, slope(4e9, 1))],
  ['a 16-bit TIFF', tiff(Uint16Array, slope(400, 300))],
  ['a 16-bit PNG', png16(slope(400, 300))],
  ['a 16-bit PNG in feet', png16(slope(12_000, 300))],
])('a slope as %s fills the range of heights, and says so', async (_, bytes) => {
  const { heights, warning } = await drop({ 'slope.tif': bytes });
  expect(heights()).toEqual([0, 0.25, 0.5, 0.75, 1]);
  expect(warning).toMatch(/^slope.tif runs from .*, so Normalise is on\.$/);
});

test.each([
  ['the lowest float', tiff(Float32Array, [...slope(400), -3.4e38])],
  ['the highest float', tiff(Float32Array, [...slope(400), 3.4e38])],
  ['NaN', tiff(Float32Array, [...slope(400), NaN])],
  ['-9999', tiff(Float32Array, [...slope(400), -9999])],
  ["SRTM's void", tiff(Int16Array, [...slope(400), -32_768])],
  ['white in a PNG of metres', png16([...slope(400), 65_535])],
  ["GDAL's tag", tiff(Uint16Array, [...slope(400), 0], { GDAL_NODATA: '0\0' })],
  ["GDAL's tag, among the heights", tiff(Float32Array, [...slope(400), 555.1], { GDAL_NODATA: '555.1\0' })],
])('a gap marked by %s takes the lowest height', async (_, bytes) => {
  const { heights, warning } = await drop({ 'dem.tif': bytes });
  expect(heights()).toEqual([0, 0.25, 0.5, 0.75, 1, 0]);
  expect(warning).toContain('no data in 1 of its pixels');
});

test('a trench, and white in a texture, are not gaps', async () => {
  const trench = await drop({ 'sea.tif': tiff(Int16Array, [-9999, -9500, -5000]) });
  expect(trench.warning).toBe('sea.tif runs from -9,999 to -5,000, so Normalise is on.');
  const stencil = await drop({ 'logo.png': png16([0, 65_535]) });
  expect([stencil.heights(), stencil.warning]).toEqual([[0, 1], '']);
});

test('a shallow or level texture keeps its values, with a word', async () => {
  const shallow = await drop({ 'paper.png': png16(slope(32_500)) });
  expect([shallow.maps.normalise, shallow.warning]).toEqual([
    false,
    expect.stringContaining('If it looks flat'),
  ]);
  expect((await drop({ 'level.png': texel(9) })).warning).toContain('same height everywhere');
});

test('without Normalise, whole numbers are shares of the largest, as stored projects expect', async () => {
  const pixels = await decodeImage(new Blob([tiff(Int16Array, [-32_767, 0, 32_767])]));
  expect([...toHeights(pixels, plainLevels).data]).toEqual([-1, 0, 1]);
});

test.each([
  ['Rock_ORM.png', [10, 20, 30]],
  ['Rock_RMA.png', [30, 10, 20]],
  ['Rock_MRAO.png', [30, 20, 10]],
  ['Rock_metallicRoughness.png', [255, 20, 30]],
  ['Rock_MaskMap.png', [20, 215, 10]],
  ['Rock_MetallicSmoothness.png', [255, 215, 10]],
  ['Rock_Gloss.png', [255, 245, 0]],
  ['T_Rock_ORDp.png', [10, 20, 0]],
])('%s gives occlusion, roughness and metalness of %j', async (name, expected) => {
  const { maps, inSlot } = await drop({ [name]: texel(10, 20, 30, 40) });
  const slots = Object.keys(maps.slots).filter((slot) => slot !== 'height');
  const { data } = ormTexture(Object.fromEntries(slots.map((slot) => [slot, inSlot(slot)])));
  expect([...data.subarray(0, 3)]).toEqual(expected);
});

test('heights packed in blue are read from there', async () => {
  expect((await drop({ 'T_Rock_ORDp.png': texel(10, 20, 51) })).heights()).toEqual([Math.fround(0.2)]);
});

test('a new packed map takes over from the maps before it', async () => {
  const before = { ...plainMaps, slots: { color: 'a_color.png', roughness: 'a_rough.png' } };
  const { maps } = await drop({ 'b_orm.png': texel(1, 2, 3) }, before);
  expect(maps.slots).toEqual({ color: 'a_color.png', packed: 'b_orm.png' });
});

test("Unreal's normal map has its green flipped", async () => {
  const { maps, inSlot } = await drop({ 'T_Rock_N.png': texel(128, 90, 249) });
  const { data } = normalTexture(inSlot('normal').pixels, maps.normalFormat === 'directx');
  expect([...data]).toEqual([128, 165, 249, 255]);
});

test('a normal map whose name says nothing does not become the heights', async () => {
  const { maps, warning } = await drop({ 'image3.png': texel(128, 90, 249) });
  expect([maps.slots, warning]).toEqual([{}, expect.stringContaining('No slot took image3.png')]);
});
