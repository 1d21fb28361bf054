import type { Rgb } from '../../../state/example.ts';
import { mix, saturate, smoothMin, smoothstep } from './math.ts';
import { createRandom, tilingNoise } from './noise.ts';
import { paintMaps, type Texel, type SurfaceMaps } from './paint.ts';

const COLUMNS = 10;
/** Even, because every second row is shifted by half a stone. */
const ROWS = 12;
/** Neighbours further away than this, in stone widths, never touch a stone. */
const NEIGHBOURHOOD = 1.7;
/** Gaps in the paving, where shadows can stretch out. */
const MISSING_STONES = new Set([44, 45, 54, 55, 35, 98, 99, 11]);
const STONE_COLORS: Rgb[] = [
  [0.2, 0.195, 0.19],
  [0.12, 0.13, 0.15],
  [0.27, 0.22, 0.17],
  [0.21, 0.145, 0.115],
  [0.16, 0.16, 0.155],
  [0.31, 0.285, 0.25],
];
const SOIL: Rgb = [0.15, 0.115, 0.075];
const GRIT: Rgb = [0.26, 0.22, 0.17];
const MOSS: Rgb = [0.075, 0.11, 0.018];

/** Positions are in stone widths. */
interface Stone {
  x: number;
  y: number;
  top: number;
  tiltX: number;
  tiltY: number;
  color: Rgb;
  missing: boolean;
  /** The lines halfway to its neighbours: an outward direction and a distance from the centre. */
  sides: { x: number; y: number; distance: number }[];
}

/** The stone of any row and column; the layout repeats. */
function stoneAt(column: number, row: number): Stone {
  const number = ((column + COLUMNS) % COLUMNS) + ((row + ROWS) % ROWS) * COLUMNS;
  const random = createRandom(7 + number);
  return {
    x: column + 0.25 + (row & 1) * 0.5 + (random() - 0.5) * 0.62,
    y: ((row + 0.5 + (random() - 0.5) * 0.55) * COLUMNS) / ROWS,
    top: mix(0.55, 0.95, random()),
    tiltX: (random() - 0.5) * 0.45,
    tiltY: (random() - 0.5) * 0.45,
    color: STONE_COLORS[Math.floor(random() * STONE_COLORS.length)],
    missing: MISSING_STONES.has(number),
    sides: [],
  };
}

function around(column: number, row: number, reach: number): [column: number, row: number][] {
  const steps = Array.from({ length: 2 * reach + 1 }, (_, step) => step - reach);
  return steps.flatMap((down) => steps.map((across): [number, number] => [column + across, row + down]));
}

function fittedStoneAt(column: number, row: number): Stone {
  const stone = stoneAt(column, row);
  for (const place of around(column, row, 2)) {
    const other = stoneAt(...place);
    const [x, y] = [other.x - stone.x, other.y - stone.y];
    const gap = Math.hypot(x, y);
    if (gap > 0 && gap < NEIGHBOURHOOD) stone.sides.push({ x: x / gap, y: y / gap, distance: gap / 2 });
  }
  return stone;
}

/** For each cell of the grid, the stones that can reach into it. */
function layStones(): Stone[][] {
  return Array.from({ length: COLUMNS * ROWS }, (_, cell) =>
    around(cell % COLUMNS, Math.floor(cell / COLUMNS), 1).map((place) => fittedStoneAt(...place)),
  );
}

function nearestStone(stones: Stone[], x: number, y: number): Stone {
  let nearest = stones[0];
  let least = Infinity;
  for (const stone of stones) {
    const squared = (stone.x - x) * (stone.x - x) + (stone.y - y) * (stone.y - y);
    if (squared < least) {
      least = squared;
      nearest = stone;
    }
  }
  return nearest;
}

function paintCobblestones(cells: Stone[][], u: number, v: number, texel: Texel): void {
  const broad = tilingNoise(u, v, 17);
  const lumps = tilingNoise(u, v, 43);
  const pits = tilingNoise(u, v, 110);
  const grain = tilingNoise(u, v, 290);

  const x = u * COLUMNS + 0.05 * broad + 0.012 * lumps;
  const y = v * COLUMNS + 0.05 * tilingNoise(u, v, 17, 1);
  const stone = nearestStone(cells[Math.floor(v * ROWS) * COLUMNS + Math.floor(u * COLUMNS)], x, y);
  const dx = x - stone.x;
  const dy = y - stone.y;
  let inset = 1;
  for (const side of stone.sides) inset = smoothMin(inset, side.distance - dx * side.x - dy * side.y, 0.17);

  const shoulder = 1 - saturate((inset - 0.008) / 0.36);
  const dome = 1 - shoulder * shoulder * (0.35 + 0.65 * shoulder * shoulder);
  const wear = 0.045 * broad + 0.03 * lumps - 0.02 * smoothstep(0.1, 0.8, pits) + 0.003 * grain;
  const stoneHeight = stone.missing ? 0 : dome * (stone.top + dx * stone.tiltX + dy * stone.tiltY + wear);
  const damp = tilingNoise(u, v, 4);
  const soilHeight = 0.17 + 0.05 * damp + 0.012 * lumps + 0.007 * pits + 0.004 * grain;
  const bare = smoothstep(-0.02, 0.03, stoneHeight - soilHeight);
  const clean = smoothstep(0, 0.35, stoneHeight - soilHeight);
  texel.height = -smoothMin(-stoneHeight, -soilHeight, 0.04);

  texel.coat(stone.color);
  texel.brighten(1 + 0.22 * broad + 0.16 * lumps + 0.14 * pits + 0.3 * grain);
  texel.coat(SOIL, 1 - bare * mix(0.6, 1, clean));
  texel.coat(GRIT, (1 - bare) * smoothstep(0.2, 0.6, grain));
  texel.coat(MOSS, (1 - clean) * smoothstep(0.05, 0.55, damp + 0.4 * lumps + 0.4 * grain));
  texel.roughness = mix(0.95, 0.52 + 0.1 * lumps + 0.08 * grain, clean);
  texel.occlusion = mix(0.45, 1, stone.missing ? dome : smoothstep(0.1, 0.65, texel.height));
}

/** A repeating square of rounded stones, ten across, bedded in soil and moss. */
export function cobblestoneMaps(size: number): Promise<SurfaceMaps> {
  const cells = layStones();
  return paintMaps(size, size, (u, v, texel) => paintCobblestones(cells, u, v, texel));
}
