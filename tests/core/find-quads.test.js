import { readFileSync } from 'node:fs';
import { jest } from '@jest/globals';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinderVertexData } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateGroundVertexData } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateIcoSphereVertexData } from '@babylonjs/core/Meshes/Builders/icoSphereBuilder.js';
import { CreatePolyhedronVertexData } from '@babylonjs/core/Meshes/Builders/polyhedronBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { CreateTorusVertexData } from '@babylonjs/core/Meshes/Builders/torusBuilder.js';
import { CreateTorusKnotVertexData } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js';
import { prepareCage } from '../../src/core/subdivision/prepare-cage.ts';
import { meshOf, prism, subdivide } from '../support/cages.js';
import { dataPath, testWithData } from '../support/data.js';
import { seededRandom } from '../support/meshes.js';

const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
const statsOf = (mesh) => prepareCage(mesh, { boundary: 'smooth', creaseAngle: Math.PI }).subdivision.stats;

test.each([
  ['a box', CreateBoxVertexData({}), 6, 0],
  ['a ground', CreateGroundVertexData({ width: 9, height: 1, subdivisions: 5 }), 25, 0],
  ['a torus', CreateTorusVertexData({ tessellation: 6 }), 36, 0],
  ['a knot', CreateTorusKnotVertexData({ radialSegments: 32, tubularSegments: 6 }), 192, 0],
  ['a sphere', CreateSphereVertexData({ segments: 4 }), 48, 24],
  ['a coarse sphere', CreateSphereVertexData({ segments: 2 }), 16, 16],
  ['a cylinder', CreateCylinderVertexData({ tessellation: 8 }), 8, 16],
  ['an octahedron', CreatePolyhedronVertexData({ type: 1 }), 0, 8],
  ['an icosphere', CreateIcoSphereVertexData({ subdivisions: 3, flat: false }), 0, 180],
])('%s from a builder gets its own faces back', (_, { positions, uvs, indices }, quads, triangles) => {
  const mesh = {
    positions: Float32Array.from(positions),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
  expect(statsOf(mesh)).toMatchObject({ quads, triangles, isRecovered: true });
  expect(statsOf({ ...mesh, faceSizes: 3 }).quads).toBe(0);
});

/** As an exporter would cut them, and perhaps as an optimiser would then reorder them. */
function triangulated({ points, faces, uvs, faceUvs }, isShuffled) {
  const random = seededRandom(1);
  const cut = (list) =>
    list.flatMap((face) => face.slice(2).map((point, k) => [face[0], face[k + 1], point]));
  const order = cut(faces)
    .map((_, k) => [isShuffled ? random() : k, k])
    .sort((a, b) => a[0] - b[0]);
  const arranged = (list) => order.map(([, k]) => cut(list)[k]);
  return {
    ...meshOf({ points, uvs, faces: arranged(faces), faceUvs: uvs && arranged(faceUvs) }),
    faceSizes: undefined,
  };
}

test.each([false, true])('a modelled cage gets its quads back, shuffled: %s', (isShuffled) => {
  expect(statsOf(triangulated(subdivide(subdivide(prism(5))), isShuffled))).toMatchObject({
    quads: 120,
    triangles: 0,
  });
});

test('a warning says how many faces stayed triangles', () => {
  statsOf(triangulated(prism(3)));
  expect(warn).toHaveBeenLastCalledWith(
    expect.stringMatching(/3 quads were recovered.* 2 faces stayed triangles/),
  );
  const faces = [
    [0, 1, 2],
    [0, 3, 1],
    [1, 3, 2],
    [2, 3, 0],
  ];
  statsOf(
    triangulated({
      points: [
        [1, 1, 1],
        [1, -1, -1],
        [-1, 1, -1],
        [-1, -1, 1],
      ],
      faces,
    }),
  );
  expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('shows no quads, so its 4 triangles'));
});

testWithData('most of the quads of Spot come back', () => {
  const spot = JSON.parse(
    readFileSync(dataPath('catmull-clark-limits.jsonl'), 'utf8').trim().split('\n').at(-1),
  );
  const quads = new Set(spot.faces.filter((face) => face.length === 4).map((face) => face.toSorted().join()));
  for (const [isShuffled, least] of [
    [false, 0.98],
    [true, 0.8],
  ]) {
    const { patches, controls } = prepareCage(triangulated(spot, isShuffled), {
      boundary: 'smooth',
      creaseAngle: Math.PI,
    });
    const pointOf = (control) =>
      spot.points.findIndex((point) =>
        point.every((value, axis) => Math.fround(value) === controls[8 * control + axis]),
      );
    let right = 0;
    for (let at = 0; at < patches.length; at += 4)
      if (patches[at + 3] >>> 30 === 1)
        right += quads.has(
          [0, 1, 2, 4]
            .map((k) => pointOf(patches[at + k]))
            .sort()
            .join(),
        );
    expect(right / quads.size).toBeGreaterThan(least);
  }
});
