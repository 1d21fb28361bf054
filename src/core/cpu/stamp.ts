/** What a stamp does to the surface and to density. gpu/shaders/stamp.wgsl does the same on the GPU. */
import { TRACK_CELLS } from '../settings/resolve.ts';
import type { ResolvedView } from '../settings/view.ts';
import type { ColorMap, Stamp } from '../types.ts';
import { addScaled, dot, scale, unitOr, vec3At, type Vec3 } from '../vector.ts';
import type { SurfacePoint } from './surface.ts';

// Shallower marks count as none, since an 8-bit texture cannot hold an exact mid grey.
const LEAST_MARK = 1 / 128;

const clamp = (value: number, max = 1): number => Math.min(Math.max(value, 0), max);

export class StampField {
  private readonly map: ColorMap;
  private readonly cells: number[][] = [];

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

  /** The greatest depth and bend in any cell that the points' bounding rectangle touches. */
  tracksUnder(points: Vec3[]): number[] {
    const uvs = points.map((point) => this.uvOf(point));
    const [columns, rows] = [0, 1].map((axis) => uvs.map((uv) => Math.floor(TRACK_CELLS * uv[axis])));
    let greatest = [0, 0];
    for (
      let row = Math.max(Math.min(...rows), 0);
      row <= Math.min(Math.max(...rows), TRACK_CELLS - 1);
      row++
    ) {
      for (
        let column = Math.max(Math.min(...columns), 0);
        column <= Math.min(Math.max(...columns), TRACK_CELLS - 1);
        column++
      ) {
        const cell = (this.cells[TRACK_CELLS * row + column] ??= this.measureCell(column, row));
        greatest = greatest.map((value, k) => Math.max(value, cell[k]));
      }
    }
    return greatest;
  }

  hasTracks(points: Vec3[]): boolean {
    return this.tracksUnder(points)[0] > LEAST_MARK;
  }

  texelOf(point: Vec3): Vec3 {
    const [u, v] = this.uvOf(point);
    return [u * this.map.width, v * this.map.height, 0];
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

  private measureCell(x: number, y: number): number[] {
    const edge = (index: number, side: number): number => Math.floor((index * side) / TRACK_CELLS);
    const level = (column: number, row: number): number =>
      (2 * this.texel(column, row, 0) - 1) * this.texel(column, row, 3);
    const { width, height } = this.map;
    let [depth, bend] = [0, 0];
    for (let row = edge(y, height) - 1; row <= edge(y + 1, height) + 1; row++) {
      for (let column = edge(x, width) - 1; column <= edge(x + 1, width) + 1; column++) {
        const own = level(column, row);
        const across = Math.abs(level(column - 1, row) + level(column + 1, row) - 2 * own);
        depth = Math.max(depth, Math.abs(own));
        bend = Math.max(
          bend,
          across / 4,
          Math.abs(level(column, row - 1) + level(column, row + 1) - 2 * own) / 4,
        );
      }
    }
    return [depth, bend].map((value) => Math.round(value * 65_535) / 65_535);
  }
}
