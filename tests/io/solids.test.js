import { readFileSync } from 'node:fs';
import { checkModel, closeIntoSolid, projectModel, readModel, suggestHeight } from '../../src/io/index.ts';
import { tessellateModel, writeModel } from '../../src/io/index.ts';
import { dataPath, testWithData } from '../support/data.js';
import { mapOf, tuples } from '../support/meshes.js';
import { asModel, circle, cube, cup, face, lathe, moved, open, plate, rectangle } from '../support/solids.js';
import { reversed, rod, shifted, turned, volumeOf } from '../support/solids.js';

const FAULTS = ['open', 'nonManifold', 'selfIntersections', 'thinWalls', 'insideOut'];
const faultsOf = (model, options) => {
  const checked = checkModel(model, options);
  const faults = FAULTS.filter((kind) => checked[kind].length > 0);
  expect(checked.isPrintable).toBe(faults.length === 0);
  return faults;
};
const rangeOf = (points, axis) =>
  [Math.min, Math.max].map((pick) =>
    points.reduce((best, point) => pick(best, point[axis]), points[0][axis]),
  );
const pointsOf = ({ meshes }) => meshes.flatMap(({ positions }) => tuples(positions));
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));

describe('a check', () => {
  test.each([
    ['a cup', cup(), []],
    [
      'a tilted plate with a hole',
      turned(plate(rectangle(90, 60), 3, [circle(9, 40, [30, 30])]), 0.4, 1),
      [],
    ],
    ['a body with a cavity', [...cube(10), ...reversed(cube(4, [3, 3, 3]))], []],
    [
      'a cone',
      lathe(
        [
          [0, 0],
          [10, 0],
          [0, 20],
        ],
        32,
      ),
      [],
    ],
    ['a wall at the limit', cup(40, 90, 0.401), []],
    ['a thin cup', cup(40, 90, 0.3), ['thinWalls']],
    ['two bodies in each other', [...cube(10), ...cube(10, [5, 5, 5])], ['selfIntersections']],
    ['a body that is inside out', [...cube(10), ...reversed(cube(4, [20, 0, 0]))], ['insideOut']],
    ['two bodies on one edge', [...cube(10), ...cube(10, [10, 10, 0])], ['nonManifold']],
    ['a sheet', face(rectangle(9, 9)), ['open']],
  ])('judges %s', (_, part, faults) => expect(faultsOf(asModel(part))).toEqual(faults));

  test('says where faces cross, and where a wall is thin', () => {
    const { selfIntersections } = checkModel(asModel([...cube(10), ...shifted(rod(2, 10), [5, 5, 5])]));
    for (const [x, y, z] of tuples(selfIntersections))
      expect([Math.hypot(x - 5, y - 5), z]).toEqual(near([2, 10], 1));
    const { thinWalls, thinnestWall } = checkModel(asModel([...cube(10), ...reversed(cube(4, [3, 3, 5.8]))]));
    expect([thinnestWall, ...rangeOf(tuples(thinWalls), 2)]).toEqual(near([0.2, 9.8, 10]));
  });

  test('measures walls in millimetres whatever the unit, or as it is told', () => {
    const model = asModel(cup());
    expect(faultsOf({ ...model, unit: 1e-4 })).toEqual(['thinWalls']);
    expect(faultsOf(model, { minWall: 2.5 })).toEqual(['thinWalls']);
    expect(() => checkModel(model, { minWall: -1 })).toThrow('minWall');
  });
});

describe('the suggested height', () => {
  test.each([
    ['a plate', plate(rectangle(150, 100), 3), 0.75],
    ['a tilted cup', turned(cup(), 1, 1), 0.5],
    ['a block', cube(100), Math.sqrt(3) * 2],
    ['a sheet', face(rectangle(30, 40)), 1],
  ])('suits %s', (_, part, height) => expect(suggestHeight(asModel(part))).toBeCloseTo(height, 3));

  test('keeps the faces of a plate apart, where a height for its size does not', async () => {
    const { model } = await open(plate(rectangle(150, 100), 3));
    const map = mapOf(16, 16, (x) => Number(x > 0.5));
    const baked = (scale) =>
      tessellateModel(model, {
        density: { mode: 'fixed', factor: 1 },
        displacement: { map, scale, midLevel: 0.5, mapping: 'triplanar', tiling: [0.02, 0.02] },
      });
    expect(faultsOf(baked(suggestHeight(model)))).toEqual([]);
    expect(faultsOf(baked(3.6))).toContain('selfIntersections');
  });

  testWithData('suits a tray of 3.2 mm', async () => {
    const { model } = await readModel(
      new File([readFileSync(dataPath('meshes/1002_tray_bottom.STL'))], 'a.stl'),
    );
    expect(suggestHeight(model)).toBeCloseTo(3.175 / 4, 1);
    expect(faultsOf(model)).toEqual([]);
  });
});

describe('opening turns outward', () => {
  const flipped = (part, ...faces) =>
    part.map((corners, i) => (faces.includes(i) ? corners.toReversed() : corners));
  const [outer, inner, core] = [cube(10), cube(6, [2, 2, 2]), cube(2, [4, 4, 4])];

  test.each([
    ['a few faces', flipped(outer, 0, 5, 6), 3, 1000],
    ['most faces', flipped(reversed(outer), 3), 11, 1000],
    ['the smaller of two bodies', [...outer, ...reversed(cube(2, [20, 0, 0]))], 12, 1008],
    ['a body that overlaps another', [...outer, ...reversed(cube(2, [9, 9, 9]))], 12, 1008],
    ['a body that touches another along an edge', [...outer, ...reversed(cube(10, [10, 10, 0]))], 12, 2000],
    ['a body in a cup', [...cup(9, 9, 2, 4), ...reversed(cube(2, [0, 0, 4]))], 12, 162 * 9 - 98 * 7 + 8],
    ['nothing of a body with a cavity', [...outer, ...reversed(inner)], 0, 784],
    ['a face of a cavity', [...outer, ...flipped(reversed(inner), 0)], 1, 784],
    ['a body, and not its cavity', reversed([...outer, ...inner]), 12, 784],
    ['a mirrored body with its cavity', [...reversed(outer), ...inner], 24, 784],
    ['a body in a cavity', [...outer, ...reversed([...inner, ...core])], 12, 792],
  ])('%s', async (_, part, count, volume) => {
    const { model, warnings } = await open(part);
    expect(warnings).toEqual(
      count ? [expect.stringMatching(`^part.stl had ${count} triangles? facing the wrong way`)] : [],
    );
    expect(volumeOf(model)).toBeCloseTo(volume, 2);
    expect(checkModel(model).open).toHaveLength(0);
  });

  test.each(['obj', 'glb'])('faces of a .%s, with their normals', async (format) => {
    const part = flipped(outer, 0, 7);
    const wrong = { ...asModel(part), unit: undefined, up: undefined };
    wrong.meshes[0].normals = Float32Array.from(
      part.flatMap((corners, i) => {
        const normal = [0, 1, 2].map((axis) =>
          corners.every((at) => at[axis] === corners[0][axis]) ? corners[0][axis] / 5 - 1 : 0,
        );
        return corners.flatMap(() => normal.map((value) => (i % 7 ? value : -value)));
      }),
    );
    const { model, warnings } = await readModel(
      new File([(await writeModel(wrong, format)).file], `a.${format}`),
    );
    expect(warnings).toEqual([expect.stringContaining('2 triangles')]);
    const grown = tessellateModel(model, {
      density: { mode: 'fixed', factor: 4 },
      displacement: { map: mapOf(1, 1, () => 1), scale: 1 },
    });
    expect(pointsOf(grown).filter((point) => point.every((value) => value > 0 && value < 10))).toEqual([]);
  });
});

describe('closing a sheet', () => {
  const hill = mapOf(16, 16, (x, y) => Math.sin(3 * x) * Math.sin(3 * y));
  const settings = {
    density: { mode: 'length', length: 4 },
    displacement: { map: hill, scale: 6, mapping: 'triplanar', tiling: [0.02, 0.02] },
  };
  const ell = [
    [0, 0],
    [60, 0],
    [60, 20],
    [20, 20],
    [20, 60],
    [0, 60],
  ];

  test.each([
    ['a square', face(rectangle(50, 50))],
    ['a concave outline', face(ell)],
    ['a disc with holes', face(circle(30, 40), [circle(5, 12, [11, 1]), rectangle(4, 4)])],
    ['two islands', [...face(rectangle(20, 20)), ...shifted(face(rectangle(20, 20)), [30, 0, 0])]],
  ])('gives %s a flat base', (_, part) => {
    const sheet = tessellateModel(asModel(part), settings);
    const solid = closeIntoSolid(sheet, { base: 2 });
    expect(faultsOf(solid)).toEqual([]);
    const [lowest] = rangeOf(pointsOf(sheet), 2);
    const under = pointsOf(solid).filter((point) => point[2] < lowest);
    expect(rangeOf(under, 2)).toEqual(near([lowest - 2, lowest - 2]));
  });

  test.each([0, Math.PI / 2, Math.PI, 0.7])('puts the base behind a sheet that is tilted by %d', (tilt) => {
    const sheet = tessellateModel(asModel(turned(face(ell), tilt)), {
      density: { mode: 'fixed', factor: 5 },
    });
    const solid = closeIntoSolid(sheet, { base: 3 });
    expect([faultsOf(solid), volumeOf(solid)]).toEqual([[], expect.closeTo(3 * 2000, 1)]);
  });

  test('leaves a solid, and refuses a tube or a base of no thickness', () => {
    const solid = asModel(cup());
    expect(closeIntoSolid(solid)).toBe(solid);
    expect(() =>
      closeIntoSolid(
        asModel(
          lathe(
            [
              [5, 0],
              [5, 9],
            ],
            12,
          ),
        ),
      ),
    ).toThrow('not a sheet');
    expect(() => closeIntoSolid(solid, { base: 0 })).toThrow('base');
  });
});

describe('a projected picture', () => {
  const disc = mapOf(90, 60, (x, y) => Number(Math.hypot(90 * x - 45, 60 * y - 30) < 15));

  /** The points that the disc raises, where they were before. */
  function raised(part, options, length = 1.5) {
    const { model, placementOf } = projectModel(asModel(part), { aspect: 1.5, ...options });
    const bake = (scale) =>
      pointsOf(
        tessellateModel(model, {
          density: { mode: 'fixed', factor: Math.round(96 / length) },
          displacement: { map: disc, scale, ...placementOf(model.meshes[0]) },
        }),
      );
    const [flat, bumped] = [bake(0), bake(1)];
    return flat.filter(
      (point, i) => Math.hypot(...point.map((value, axis) => value - bumped[i][axis])) > 0.5,
    );
  }
  const spans = (points, axes) => axes.map((axis) => rangeOf(points, axis)).map(([low, high]) => high - low);
  const expectRound = (sizes, diameter) =>
    sizes.forEach((size) => expect(Math.abs(size / diameter - 1)).toBeLessThan(0.09));

  test.each([
    [{ mapping: 'planar' }, [150, 100], 50],
    [{ mapping: 'planar' }, [100, 150], 75],
    [{ mapping: 'planar', tileSize: 180 }, [150, 100], 60],
    [{ mapping: 'planar', rotation: Math.PI / 2, offset: [1, 0] }, [100, 150], 50],
    [{ mapping: 'triplanar', tileSize: 150 }, [150, 100], 50],
  ])('is round with %j on a plate of %j', (options, [width, depth], diameter) => {
    expectRound(spans(raised(face(rectangle(width, depth)), options), [0, 1]), diameter);
  });

  test('is round on a cylinder', () => {
    const points = raised(
      lathe(
        [
          [10, 0],
          [10, 40],
        ],
        24,
      ),
      { mapping: 'cylindrical' },
      4,
    );
    const unrolled = points.map(([x, y, z]) => [10 * Math.atan2(x, -y), z]);
    expectRound(spans(unrolled, [0, 1]), (2 * Math.PI * 10) / 3);
  });

  const handle = shifted(plate(rectangle(30, 10), 60, []), [40, -5, 15]);
  test.each([
    ['a roller that lies along X', rod(15, 100), Math.PI / 2, Math.PI / 2],
    ['a roller that lies askew', rod(15, 100), 1.1, 0.6],
    ['a wheel on its rim', rod(40, 8), Math.PI / 2, 0.3],
    ['a drum as wide as it is high', rod(20, 40), 0.8, 2],
    ['a mug on its side', [...cup(), ...handle], Math.PI / 2, 0],
  ])('goes around %s', (_, upright, tilt, spin) => {
    const part = shifted(turned(upright, tilt, spin), [70, -20, 5]);
    const [{ uvs, indices }] = projectModel(asModel(part), { mapping: 'cylindrical' }).model.meshes;
    const radius = upright.flat().find(([x]) => x > 0)[0];
    const wall = upright
      .flat()
      .flatMap((point, slot) =>
        Math.abs(Math.hypot(point[0], point[1]) - radius) < 1e-6
          ? { point, uv: tuples(uvs.subarray(2 * indices[slot], 2 * indices[slot] + 2), 2)[0] }
          : [],
      );
    // V follows the height and U the angle, with square texels.
    for (const { point, uv } of wall) {
      const [first, circumference] = [wall[0], 2 * Math.PI * radius];
      expect(Math.abs(uv[1] - first.uv[1])).toBeCloseTo(point[2] / circumference, 2);
      expect(Math.cos(2 * Math.PI * (uv[0] - first.uv[0]))).toBeCloseTo(point[0] / radius, 1);
    }
  });

  test('takes the axis that it is given, and refuses one without a direction', () => {
    const model = asModel(moved(rod(15, 100), ([x, y, z]) => [z, x, y]));
    const heights = (axis) =>
      new Set(
        tuples(projectModel(model, { mapping: 'cylindrical', axis }).model.meshes[0].uvs, 2).map(([, v]) =>
          v.toFixed(4),
        ),
      ).size;
    expect([heights('auto'), heights('x'), heights([-2, 0, 0]), heights('z')]).toEqual([2, 2, 2, 25]);
    expect(() => heights([0, 0, 0])).toThrow('axis has no direction');
  });
});
