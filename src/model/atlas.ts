/** UVs in which no two parts of a mesh overlap. Joined triangles that face one way make a chart, which is laid flat. */
import { boundsOf, weld } from '../core/mesh/weld.ts';
import { cross, subtract, vec3At } from '../core/vector.ts';

interface Chart {
  /** The axes that become U and V. */
  axes: number[];
  min: number[];
  size: number[];
  /** Its corner in the atlas. */
  place: number[];
}

/** In texels, between two charts. */
const GUTTER = 12;

/** Which of the six directions along the axes a triangle faces most. */
function facingOf(positions: Float32Array, corners: ArrayLike<number>): number {
  const [a, b, c] = Array.from(corners, (vertex) => vec3At(positions, 3 * vertex));
  const normal = cross(subtract(b, a), subtract(c, a));
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return 2 * axis + Number(normal[axis] < 0);
}

/** The chart of each triangle. */
function findCharts(positions: Float32Array, indices: Uint32Array): Chart[] {
  const welded = weld(positions, indices, boundsOf(positions, indices));
  const parents = new Int32Array(indices.length / 3).map((_, triangle) => triangle);
  const rootOf = (triangle: number): number => {
    while (parents[triangle] !== triangle) triangle = parents[triangle] = parents[parents[triangle]];
    return triangle;
  };
  const facings = parents.map((triangle) =>
    facingOf(positions, indices.subarray(3 * triangle, 3 * triangle + 3)),
  );
  const lastAt = new Int32Array(6 * welded.length).fill(-1);
  indices.forEach((vertex, corner) => {
    const triangle = Math.floor(corner / 3);
    const key = 6 * welded[vertex] + facings[triangle];
    if (lastAt[key] >= 0) parents[rootOf(triangle)] = rootOf(lastAt[key]);
    lastAt[key] = triangle;
  });

  const byRoot: Chart[] = [];
  const charts = Array.from(facings, (facing, triangle) => {
    const axes = [1, 2].map((step) => ((facing >> 1) + step) % 3);
    const min = axes.map((axis) => positions[3 * indices[3 * triangle] + axis]);
    return (byRoot[rootOf(triangle)] ??= { axes, min, size: [0, 0], place: [0, 0] });
  });
  indices.forEach((vertex, corner) => {
    const { axes, min, size } = charts[Math.floor(corner / 3)];
    for (let k = 0; k < 2; k++) {
      const value = positions[3 * vertex + axes[k]];
      const max = Math.max(min[k] + size[k], value);
      min[k] = Math.min(min[k], value);
      size[k] = max - min[k];
    }
  });
  return charts;
}

/** Places the charts in rows, the tallest first, and says whether they fit the unit square at this scale. */
function pack(charts: Chart[], scale: number, gutter: number): boolean {
  let [u, v, nextRow] = [0, 0, 0];
  return charts.every((chart) => {
    const [width, height] = chart.size.map((length) => scale * length + gutter);
    if (u + width > 1) [u, v] = [0, nextRow];
    chart.place = [u + gutter / 2, v + gutter / 2];
    [u, nextRow] = [u + width, Math.max(nextRow, v + height)];
    return u <= 1 && nextRow <= 1;
  });
}

/** The UV of each corner, for a map with this many texels a side. */
export function atlasOf(
  positions: Float32Array,
  indices: Uint32Array,
  side: number,
): (corner: number) => [number, number] {
  const ofTriangles = findCharts(positions, indices);
  const charts = [...new Set(ofTriangles)].sort((a, b) => b.size[1] - a.size[1]);
  // The gutters of a noisy scan's countless charts must leave room for the charts.
  const gutter = Math.min(GUTTER / side, 0.5 / Math.sqrt(charts.length));
  let scale = 1 / Math.sqrt(charts.reduce((area, { size }) => area + size[0] * size[1], 1e-30));
  while (!pack(charts, scale, gutter)) scale *= 0.95;
  return (corner) => {
    const { axes, min, place } = ofTriangles[Math.floor(corner / 3)];
    return axes.map((axis, k) => place[k] + scale * (positions[3 * indices[corner] + axis] - min[k])) as [
      number,
      number,
    ];
  };
}
