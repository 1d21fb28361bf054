/** What a stamp does to the surface and to density. shaders/stamp.wgsl is its GPU form. */
import type { ColorMap, Stamp } from '../types.ts';
import { addScaled, dot, scale, unitOr, vec3At, type Vec3 } from '../vector.ts';
import type { ResolvedView } from '../view.ts';
import type { SurfacePoint } from './surface.ts';

/** Tracks are looked for in this many cells a side. */
export const TRACK_CELLS = 64;
// Above what an 8-bit mid grey gives.
const LEAST_MARK = 1 / 128;

const clamp = (value: number, max = 1): number => Math.min(Math.max(value, 0), max);

export class StampField {
  private readonly map: ColorMap;
  private marks?: boolean[];

  constructor(
    private readonly stamp: Required<Stamp>,
    private readonly view: ResolvedView,
  ) {
    this.map = stamp.map as ColorMap;
  }

  press(point: SurfacePoint): SurfacePoint {
    const { stampU, stampV, stampLift } = this.view;
    const [u, v] = this.uvOf(point.position);
    if (u < 0 || u > 1 || v < 0 || v > 1) return point;
    const position = addScaled(point.position, stampLift, this.levelAt(u, v));
    if (this.stamp.normals === 'base') return { ...point, position };

    const [du, dv] = [0.5 / this.map.width, 0.5 / this.map.height];
    const slopeU = (this.levelAt(u + du, v) - this.levelAt(u - du, v)) / (2 * du);
    const slopeV = (this.levelAt(u, v + dv) - this.levelAt(u, v - dv)) / (2 * dv);
    const gradient = addScaled(scale(vec3At(stampU, 0), slopeU), vec3At(stampV, 0), slopeV);
    const normal = unitOr(addScaled(point.normal, gradient, -dot(stampLift, point.normal)), point.normal);
    return { ...point, position, normal };
  }

  /** Whether there is a mark in any cell that the points' bounding rectangle touches. */
  hasTracks(points: Vec3[]): boolean {
    this.marks ??= Array.from({ length: TRACK_CELLS ** 2 }, (_, cell) => this.isMarked(cell));
    const uvs = points.map((point) => this.uvOf(point));
    const [columns, rows] = [0, 1].map((axis) => uvs.map((uv) => Math.floor(TRACK_CELLS * uv[axis])));
    for (
      let row = Math.max(Math.min(...rows), 0);
      row <= Math.min(Math.max(...rows), TRACK_CELLS - 1);
      row++
    ) {
      const [first, end] = [Math.min(...columns), Math.max(...columns) + 1].map(
        (column) => TRACK_CELLS * row + clamp(column, TRACK_CELLS),
      );
      if (this.marks.slice(first, end).includes(true)) return true;
    }
    return false;
  }

  private uvOf(point: Vec3): number[] {
    return [this.view.stampU, this.view.stampV].map((row) => dot(vec3At(row, 0), point) + row[3]);
  }

  private texel(column: number, row: number, channel: number): number {
    const { width, height, data } = this.map;
    return clamp(data[4 * (clamp(row, height - 1) * width + clamp(column, width - 1)) + channel]);
  }

  private levelAt(u: number, v: number): number {
    const [x, y] = [u * this.map.width - 0.5, v * this.map.height - 0.5];
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const [red, alpha] = [0, 3].map((channel) => {
      const along = (line: number): number =>
        this.texel(column, line, channel) * (column + 1 - x) +
        this.texel(column + 1, line, channel) * (x - column);
      return along(row) * (row + 1 - y) + along(row + 1) * (y - row);
    });
    return (2 * red - 1) * alpha;
  }

  private isMarked(cell: number): boolean {
    const edge = (index: number, side: number): number => Math.floor((index * side) / TRACK_CELLS);
    const [x, y] = [cell % TRACK_CELLS, Math.floor(cell / TRACK_CELLS)];
    const { width, height } = this.map;
    for (let row = edge(y, height) - 1; row <= edge(y + 1, height) + 1; row++) {
      for (let column = edge(x, width) - 1; column <= edge(x + 1, width) + 1; column++) {
        if (Math.abs(2 * this.texel(column, row, 0) - 1) * this.texel(column, row, 3) > LEAST_MARK)
          return true;
      }
    }
    return false;
  }
}
