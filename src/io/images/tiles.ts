/** UDIM sets: images whose number says which square of UV they cover. */
import { limits } from '../limits.ts';
import { channelReader, type Channel, type Pixels, type Samples, type Size } from './pixels.ts';

export const [FIRST_TILE, LAST_TILE] = [1001, 1100];
const TILES_PER_ROW = 10;

/** The rectangle of tiles that a set covers. Rows count up from that of 1001, against v, which runs down. */
export interface TileGrid {
  left: number;
  top: number;
  columns: number;
  rows: number;
}

/** Each name's tile, if it has one. A number may also be a size, as in "rock_1024.png", so the set must agree. */
export function tilesOf(names: string[]): (number | undefined)[] {
  const found = names.map((name) => {
    const [, separator, digits] = [...name.matchAll(/([._-])(1\d{3})(?=[._-])/g)].at(-1) ?? [];
    const tile = Number(digits);
    return tile >= FIRST_TILE && tile <= LAST_TILE
      ? { tile, isSure: separator === '.' && tile !== 1024 }
      : undefined;
  });
  const hasFirst = found.some((one) => one?.tile === FIRST_TILE);
  return found.map((one) => (one && (one.isSure || hasFirst) ? one.tile : undefined));
}

export function gridAround(tiles: number[]): TileGrid {
  const columns = tiles.map((tile) => (tile - FIRST_TILE) % TILES_PER_ROW);
  const rows = tiles.map((tile) => Math.floor((tile - FIRST_TILE) / TILES_PER_ROW));
  const [left, top] = [Math.min(...columns), Math.max(...rows)];
  return { left, top, columns: Math.max(...columns) - left + 1, rows: top - Math.min(...rows) + 1 };
}

/** Row by row, from the top. */
export const tilesIn = ({ left, top, columns, rows }: TileGrid): number[] =>
  Array.from(
    { length: columns * rows },
    (_, cell) => FIRST_TILE + TILES_PER_ROW * (top - Math.floor(cell / columns)) + left + (cell % columns),
  );

/** That of the largest tile, or less where the whole would not fit. */
export function cellSize(tiles: Size[], { columns, rows }: TileGrid, maxSide: number): Size {
  const [width, height] = (['width', 'height'] as const).map((side) =>
    Math.max(...tiles.map((tile) => tile[side])),
  );
  const [across, down] = [columns * width, rows * height];
  const share = Math.min(1, maxSide / across, maxSide / down, Math.sqrt(limits.pixels / (across * down)));
  return { width: Math.max(Math.floor(share * width), 1), height: Math.max(Math.floor(share * height), 1) };
}

/** Where a cell's texel lies between two of its tile's. */
function between(at: number, cell: number, tile: number): [first: number, second: number, share: number] {
  const exact = cell === tile ? at : Math.min(Math.max(((at + 0.5) * tile) / cell - 0.5, 0), tile - 1);
  return [Math.floor(exact), Math.ceil(exact), exact % 1];
}

/** One image of the tiles that `tilesIn` lists, as precise as the best. A missing one is like the first one's corner. */
export function joinTiles(cells: (Pixels | undefined)[], grid: TileGrid, maxSide: number): Pixels {
  const tiles = cells.filter((cell) => cell !== undefined);
  const precision = ({ sampleType, white }: Pixels): number => (sampleType === 'float' ? Infinity : white);
  const best = tiles.reduce((best, tile) => (precision(tile) > precision(best) ? tile : best));
  const channels = Math.max(...tiles.map((tile) => tile.channels));
  const names: Channel[] = channels < 3 ? ['red', 'alpha'] : ['red', 'green', 'blue', 'alpha'];
  const cell = cellSize(tiles, grid, maxSide);
  const [width, height] = [grid.columns * cell.width, grid.rows * cell.height];
  const data = new (best.data.constructor as new (length: number) => Samples)(channels * width * height);
  const round = best.sampleType === 'float' ? Number : Math.round;
  cells.forEach((given, index) => {
    const tile = given ?? { ...tiles[0], width: 1, height: 1 };
    const start =
      Math.floor(index / grid.columns) * cell.height * width + (index % grid.columns) * cell.width;
    const columns = Array.from({ length: cell.width }, (_, x) => between(x, cell.width, tile.width));
    for (let k = 0; k < channels; k++) {
      const read = channelReader(tile, names[k], tile.white / best.white);
      const along = (row: number, [left, right, share]: number[]): number =>
        (1 - share) * read(row * tile.width + left) + share * read(row * tile.width + right);
      for (let y = 0; y < cell.height; y++) {
        const [upper, lower, share] = between(y, cell.height, tile.height);
        for (let x = 0; x < cell.width; x++) {
          const value = along(upper, columns[x]);
          data[channels * (start + y * width + x) + k] = round(
            share === 0 ? value : (1 - share) * value + share * along(lower, columns[x]),
          );
        }
      }
    }
  });
  return { ...best, width, height, channels, data };
}
