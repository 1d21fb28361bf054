import { BoxGeometry, CylinderGeometry } from 'three';
import { findEdgeFaults } from '../../src/core/mesh/edge-faults.ts';
import { bakeMeshes } from '../../src/io/bake/bake-model.ts';
import { maskMesh, underMask } from '../../src/model/mask/mask-model.ts';
import { tessellateModel } from '../../src/model/tessellate.ts';
import { largestDifference, mapOf, tuples } from '../support/meshes.js';

const meshOf = ({ attributes, index }) => ({
  name: 'part',
  positions: attributes.position.array,
  uvs: attributes.uv.array,
  normals: attributes.normal.array,
  indices: Uint32Array.from(index.array),
  groupSizes: [index.count / 3],
  materials: [undefined],
});
const plate = meshOf(new BoxGeometry(40, 2, 30));
const roller = meshOf(new CylinderGeometry(10, 10, 20, 24));
const UP = [0, 1, 0];

/** The corners of each masked triangle. */
function maskedIn({ positions, indices, groupSizes, maskGroups = [] }) {
  const corners = tuples(positions);
  const triangles = tuples(indices).map((triangle) => triangle.map((vertex) => corners[vertex]));
  return maskGroups.at(-1)?.isMasked ? triangles.slice(-groupSizes.at(-1)) : [];
}
const areaFromAbove = (triangles) =>
  triangles.reduce(
    (sum, [a, b, c]) => sum + ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2,
    0,
  );

function displaced(mesh, changes) {
  const displacement = { map: mapOf(1, 1, () => 1), scale: 0.5, mapping: 'triplanar' };
  const settings = underMask(
    { density: { mode: 'length', length: 3 }, displacement, ...changes },
    mesh.maskGroups,
  );
  const [result] = tessellateModel({ name: 'part', meshes: [mesh] }, settings).meshes;
  const { open, nonManifold } = findEdgeFaults(result);
  expect([open.length, nonManifold.length]).toEqual([0, 0]);
  return { ...result, maskGroups: mesh.maskGroups };
}

test('a fill stops at edges that fold by more than its angle', () => {
  const fromWall = (angle) =>
    maskedIn(maskMesh(roller, [{ point: [0, 0, 10], towards: [0, 0, 1], angle }])).length;
  expect([0, 14, 16, 91].map(fromWall)).toEqual([2, 2, 48, 96]);
});

test('a filled face stays where it was, and the rest moves', () => {
  const result = displaced(maskMesh(plate, [{ point: [3, 1, 2], towards: UP, angle: 20 }]));
  expect(new Set(maskedIn(result).flatMap((corners) => corners.map(([, y]) => y)))).toEqual(new Set([1]));
  expect(areaFromAbove(maskedIn(result))).toBeCloseTo(1200, 3);
  expect(Math.min(...tuples(result.positions).map(([, y]) => y))).toBe(-1.5);
});

test.each([
  ['wall', [0, 0, 10], [0, 0, 1]],
  ['cap', [1, 10, 1], UP],
])('smoothing does not round a masked %s', (_, point, towards) => {
  const mesh = maskMesh(roller, [{ point, towards, angle: 20 }]);
  const result = displaced(mesh, { smoothing: { method: 'pn', strength: 1 } });
  const step = Math.PI / 12;
  for (const [x, y, z] of maskedIn(result).flat()) {
    const facing = (Math.floor(Math.atan2(x, z) / step) + 0.5) * step;
    const beyondFacet = x * Math.sin(facing) + z * Math.cos(facing) - 10 * Math.cos(step / 2);
    expect(Math.max(beyondFacet, Math.abs(y) - 10)).toBeCloseTo(0, 5);
  }
});

test('a stroke masks its own shape on a face of two triangles, and not the far side', () => {
  const points = [-10, 0, 10].map((x) => [x, 1, 0]);
  const mesh = maskMesh(plate, [{ points, radius: 4, towards: UP }]);
  expect(areaFromAbove(maskedIn(mesh)) / (160 + 16 * Math.PI)).toBeCloseTo(1, 1.7);
  const heights = maskedIn(displaced(mesh)).flatMap((corners) => corners.map(([, y]) => y));
  expect(new Set(heights)).toEqual(new Set([1]));
});

test('later marks erase earlier ones, across an edge too', () => {
  const filled = { point: [3, 1, 2], towards: UP, angle: 20 };
  const erased = { points: [[20, 1, 0]], radius: 6, towards: [1, 1, 0], erases: true };
  const mesh = maskMesh(plate, [filled, erased]);
  expect(1200 - areaFromAbove(maskedIn(displaced(mesh)))).toBeCloseTo(18 * Math.PI, -0.5);
  expect(maskMesh(plate, [filled, { ...filled, erases: true }])).toBe(plate);
});

test('marks lie in the file’s space, and pass over other meshes', () => {
  const mirrored = { ...plate, fileFromObject: [2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 2, 0, 0, 50, 0, 1] };
  const marks = [{ point: [3, 52, 2], towards: UP, angle: 20 }];
  expect(maskedIn(maskMesh(mirrored, marks)).map(([[, y]]) => y)).toEqual([-1, -1]);
  expect(maskMesh(plate, marks)).toBe(plate);
});

const TOP = { point: [3, 1, 2], towards: UP, angle: 20 };

async function bake(mesh, displacement, density) {
  const settings = underMask({ displacement, density }, mesh.maskGroups);
  return (await bakeMeshes({ name: 'part', meshes: [mesh] }, settings)).model.meshes[0];
}

test.each(['triplanar', 'uv'])(
  'a bake with %s mapping bisects a masked mesh, and keeps its map and UVs',
  async (mapping) => {
    const map = mapOf(16, 16, (u, v) => 0.5 + 0.5 * Math.sin(2 * Math.PI * u) * Math.sin(2 * Math.PI * v));
    const tiling = mapping === 'uv' ? [0.9, 1.3] : [0.04, 0.04];
    const displacement = { map, scale: 0.25, mapping, tiling, rotation: 0.3 };
    const mesh = maskMesh(plate, [TOP]);
    const [plain, masked] = [await bake(plate, displacement), await bake(mesh, displacement)];
    expect(masked.indices.length).toBeLessThan(5 * plain.indices.length);
    expect(findEdgeFaults(masked).open).toHaveLength(0);
    expect(new Set(maskedIn(masked).flatMap((corners) => corners.map(([, y]) => y)))).toEqual(new Set([1]));

    const density = { mode: 'fixed', factor: 3 };
    const [whole, part] = [await bake(plate, displacement, density), await bake(mesh, displacement, density)];
    const awayFromEdges = ({ positions, uvs }) =>
      tuples(positions)
        .map((point, vertex) => [...point, uvs[2 * vertex], uvs[2 * vertex + 1]])
        .filter(([x, , z]) => Math.abs(x) < 15 && Math.abs(z) < 12);
    const underside = (result) =>
      awayFromEdges(result)
        .filter(([, y]) => y < 0)
        .flat();
    expect(underside(part).length).toBeGreaterThan(0);
    expect(largestDifference(underside(part), underside(whole))).toBeLessThan(1e-5);
    for (const [x, , , u] of awayFromEdges(part)) expect(u).toBeCloseTo(0.5 + x / 40, 5);
  },
);

test.each(['triplanar', 'uv'])(
  'a level %s map rises close to the border, however few triangles it takes',
  async (mapping) => {
    const mesh = maskMesh(plate, [{ point: [20, 0, 2], towards: [1, 0, 0], angle: 20 }]);
    const { positions } = await bake(
      mesh,
      { map: mapOf(1, 1, () => 1), scale: 0.25, mapping },
      { mode: 'none' },
    );
    const raised = tuples(positions).filter(([, y]) => y > 1.1);
    expect(Math.max(...raised.map(([x]) => x))).toBeGreaterThan(19.4);
  },
);

test('a triplanar relief that cuts in fades towards the mask, and leaves no lip', async () => {
  const block = meshOf(new BoxGeometry(8, 4, 8, 4, 2, 4));
  const displacement = { map: mapOf(1, 1, () => 1), scale: -0.4, mapping: 'triplanar' };
  const mesh = maskMesh(block, [{ ...TOP, point: [0.3, 2, 0.1] }]);
  const { positions } = await bake(mesh, displacement, { mode: 'length', length: 0.3 });
  const wall = tuples(positions).filter(([x, y, z]) => x > 3 && y > -1 && y < 2 && Math.abs(z) < 2);
  for (const [x, y] of wall) expect(4 - x).toBeLessThan(Math.min(0.75 * (2 - y), 0.4) + 1e-5);
  expect(Math.min(...wall.map(([x]) => x))).toBeCloseTo(3.6, 5);
});
