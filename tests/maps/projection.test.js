import { project } from '../../src/model/project-uvs.ts';

// An octahedron, turned so that the seam runs through two faces.
const ring = [1, 3, 5, 7].flatMap((k) => [Math.sin((k * Math.PI) / 4), 0, Math.cos((k * Math.PI) / 4)]);
const positions = Float32Array.from([...ring, 0, 1, 0, 0, -1, 0]);
const indices = Uint32Array.from([0, 1, 2, 3].flatMap((k) => [k, (k + 1) % 4, 4, (k + 1) % 4, k, 5]));
const bounds = { min: [-1, -1, -1], max: [1, 1, 1] };

test.each(['cylindrical', 'spherical'])('%s UVs are split at the seam and the poles', (mapping) => {
  const result = project(positions, indices, { mapping, bounds });
  expect(Array.from(result.indices, (vertex) => result.origins[vertex])).toEqual([...indices]);
  // One more on the ring, and each pole once for each face.
  expect(result.origins).toHaveLength(5 + 8);
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, pole] = [0, 1, 2].map((k) => result.uvs[2 * result.indices[first + k]]);
    expect(Math.abs(a - b)).toBeCloseTo(0.25);
    expect(pole).toBeCloseTo((a + b) / 2);
  }
});

test('planar UVs look along the thinnest side, with square texels', () => {
  const plate = Float32Array.of(0, 0, 0, 4, 0, 0, 4, 0, 2);
  const { uvs } = project(plate, Uint32Array.of(0, 1, 2), {
    mapping: 'planar',
    bounds: { min: [0, 0, 0], max: [4, 0, 2] },
  });
  expect([...uvs]).toEqual([0, 0.75, 1, 0.75, 1, 0.25]);
});
