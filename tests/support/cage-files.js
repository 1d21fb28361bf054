const CORNERS = [0, 1, 2, 3, 4].map((k) => [Math.cos(0.4 * Math.PI * k), Math.sin(0.4 * Math.PI * k)]);

/** Two pentagons and five quads, counted from 0. From a length of about 8, its triangles are thin enough to be refined. */
export function prism(length) {
  const points = [0, length].flatMap((z) => CORNERS.map((corner) => [...corner, z]));
  const sides = CORNERS.map((_, k) => [k, (k + 1) % 5, 5 + ((k + 1) % 5), 5 + k]);
  return { points, faces: [[4, 3, 2, 1, 0], ...sides, [5, 6, 7, 8, 9]] };
}

/** Its faces take turns between two materials. */
export const objOf = ({ points, faces }, ...tags) =>
  [
    ...points.map((point) => `v ${point.join(' ')}`),
    ...faces.map((face, k) => `usemtl m${k % 2}\nf ${face.map((vertex) => vertex + 1).join(' ')}`),
    ...tags,
    '',
  ].join('\n');

export const plyOf = ({ points, faces }) =>
  [
    `ply\nformat ascii 1.0\nelement vertex ${points.length}\nproperty float x\nproperty float y\nproperty float z`,
    `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header`,
    ...points.map((point) => point.join(' ')),
    ...faces.map((face) => `${face.length} ${face.join(' ')}`),
    '',
  ].join('\n');
