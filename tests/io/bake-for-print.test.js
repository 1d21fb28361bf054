import { bakeMeshes, bakeModel } from '../../src/io/bake/bake-model.ts';
import { checkModel, readModel } from '../../src/io/index.ts';
import { maskMesh, underMask } from '../../src/model/mask/mask-model.ts';
import { mapOf } from '../support/meshes.js';
import { boundsOfModel } from '../../src/model/measure.ts';
import { asModel, face, open, plate, rectangle, volumeOf } from '../support/solids.js';

const map = mapOf(16, 16, (u, v) => 0.6 + 0.4 * Math.sin(4 * Math.PI * u) * Math.cos(2 * Math.PI * v));
const relief = (changes) => ({
  displacement: { map, scale: 0.4, mapping: 'triplanar', tiling: [0.1, 0.1], ...changes },
});
// prettier-ignore
const bracket = plate([[0, 0], [12, 0], [12, 4], [4, 4], [4, 12], [0, 12]], 6);
const baked = async (model, settings, format) =>
  (await bakeMeshes(model, settings, { workers: 1 }, format)).model;

test('a relief that folds at an inner edge is made ready to print, and keeps its shape', async () => {
  const { model } = await open(bracket);
  const [folded, printed] = [await baked(model, relief(), 'glb'), await baked(model, relief(), 'stl')];
  expect(checkModel(folded).selfIntersections.length).toBeGreaterThan(0);
  expect(checkModel(printed).isPrintable).toBe(true);
  expect(volumeOf(printed) / volumeOf(folded)).toBeCloseTo(1, 2);
});

test('a masked face and a flat base stay where they are', async () => {
  const { model } = await open(bracket);
  model.meshes[0] = maskMesh(model.meshes[0], [{ point: [8, 4, 3], towards: [0, 1, 0], angle: 0 }]);
  const settings = underMask(relief({ flatBelow: 0 }), model.meshes[0].maskGroups);
  const [folded, printed] = await Promise.all(['glb', 'stl'].map((format) => baked(model, settings, format)));
  const onPlanes = ({ meshes: [{ positions }] }) =>
    positions.filter((y, i) => i % 3 === 1 && (y === 0 || y === 4)).length;
  expect(onPlanes(printed)).toBe(onPlanes(folded));
  expect(checkModel(printed).isPrintable).toBe(true);
});

test('a relief that passes through a wall is left for the check to find', async () => {
  const model = asModel(plate(rectangle(10, 10), 0.5));
  const settings = { ...relief({ scale: 1, midLevel: 0.7 }), maxTriangles: 1000 };
  const [folded, printed] = await Promise.all(['glb', 'stl'].map((format) => baked(model, settings, format)));
  expect(printed.meshes[0].positions).toEqual(folded.meshes[0].positions);
  expect(checkModel(printed).selfIntersections.length).toBeGreaterThan(0);
});

test('bakeModel closes a sheet with a base of the thickness that it is given', async () => {
  const settings = { ...relief({ map: mapOf(1, 1, () => 1) }), density: { mode: 'fixed', factor: 2 } };
  const written = async (solid) => {
    const { file } = await bakeModel(asModel(face(rectangle(30, 40))), settings, 'stl', {
      solid,
      workers: 1,
    });
    return (await readModel(new File([file], 'sheet.stl'))).model;
  };
  expect(checkModel(await written(false)).open.length).toBeGreaterThan(0);
  // By default it is a fiftieth of the diagonal.
  for (const [solid, base] of [
    [true, 1],
    [{ base: 3 }, 3],
  ]) {
    const model = await written(solid);
    expect(checkModel(model).isPrintable).toBe(true);
    expect(boundsOfModel(model).min[2]).toBeCloseTo(0.4 - base, 4);
    expect(volumeOf(model)).toBeCloseTo(1200 * base, 1);
  }
});
