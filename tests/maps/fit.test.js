import { readModel } from '../../src/io/index.ts';
import { completed, readDocument, writeDocument } from '../../src/io/project/format.ts';
import { axisOf, fitOf } from '../../src/io/project/layout.ts';
import { plainMaps } from '../../src/io/project/map-choices.ts';
import { displacementFor } from '../../src/io/project/mesh-settings.ts';
import { startingSettings } from '../../src/editor/state/example.ts';
import { examples } from '../../src/editor/state/examples.ts';
import { identity } from '../../src/core/vector.ts';
import { mapOf } from '../support/meshes.js';
import { rod, stlOf, turned } from '../support/solids.js';

const starting = { ...startingSettings(examples[0].defaults(false)), maps: plainMaps };
const reopened = (maps) => completed(readDocument(writeDocument({ model: 'a.stl', maps })), starting).maps;
const laid = { slots: { height: 'a.png' }, mapping: 'cylindrical' };

function tilingOf(maps) {
  const fit = fitOf({ uvs: maps.mapping }, maps, { min: [0, 0, 0], max: [1, 1, 1] });
  return displacementFor({ scale: 1 }, { map: mapOf(3, 2, () => 0), unit: 1, fit }).tiling;
}

test('a new project keeps proportions and finds the axis, and an older one opens as it looked', () => {
  const [fresh, older] = [reopened({ ...plainMaps, ...laid }), reopened(laid)];
  expect([fresh.axis, tilingOf(fresh)]).toEqual(['auto', [1, 1.5]]);
  expect([older.axis, tilingOf(older)]).toEqual(['upright', [1, 1]]);
  expect(reopened({ slots: {}, mapping: 'triplanar' })).toMatchObject({
    axis: 'auto',
    keepProportions: true,
  });
});

test('each choice of axis gives its line', async () => {
  const { meshes } = (await readModel(stlOf(turned(rod(20, 30, 8), -Math.PI / 2)))).model;
  const directionOf = (choice) => axisOf(choice, meshes, identity)?.direction;
  expect(['auto', 'x', 'upright'].map(directionOf)).toEqual([[0, 1, 0], [1, 0, 0], undefined]);
});
