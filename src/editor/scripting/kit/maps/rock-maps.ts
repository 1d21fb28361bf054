import type { Rgb } from '../../../state/example.ts';
import type { Vec3 } from '../../../../io/project/document.ts';
import { ATLAS_COLUMNS, ATLAS_ROWS, atlasDirection } from '../shapes/cube-atlas.ts';
import { mix, saturate, smoothMin, smoothstep } from './math.ts';
import { createRandom, solidNoise } from './noise.ts';
import { paintMaps, type Texel, type SurfaceMaps } from './paint.ts';

const BLOCKS = 110;
/** Blocks whose centres are further apart than this on the unit sphere never touch. */
const NEIGHBOURHOOD = 0.68;
const SLATE: Rgb = [0.15, 0.14, 0.135];
const OCHRE: Rgb = [0.36, 0.2, 0.095];
const CHALK: Rgb = [0.44, 0.37, 0.28];
const LICHEN: Rgb = [0.3, 0.33, 0.1];
const CREVICE: Rgb = [0.035, 0.026, 0.02];

interface Block {
  centre: Vec3;
  top: number;
  warmth: number;
  /** Its top is the lowest of a few tilted planes, as if flakes had been struck off. */
  facets: { slope: Vec3; lift: number }[];
  /** The planes halfway to its neighbours, with normals that point inwards. */
  sides: { normal: Vec3; neighbour: Block }[];
}

const dot = (a: Vec3, x: number, y: number, z: number): number => a[0] * x + a[1] * y + a[2] * z;

function splitIntoBlocks(): Block[] {
  const random = createRandom(5);
  const spread = (size: number): Vec3 => [0, 0, 0].map(() => (2 * random() - 1) * size) as Vec3;
  const blocks = Array.from({ length: BLOCKS }, (_, index): Block => {
    // A golden-angle spiral covers the sphere evenly; the jitter hides it.
    const y = 1 - (2 * index + 1) / BLOCKS;
    const angle = index * Math.PI * (3 - Math.sqrt(5));
    const ring = Math.sqrt(1 - y * y);
    const jitter = spread(0.14);
    const point = [Math.cos(angle) * ring + jitter[0], y + jitter[1], Math.sin(angle) * ring + jitter[2]];
    return {
      centre: point.map((value) => value / Math.hypot(...point)) as Vec3,
      top: mix(0.42, 0.9, random()),
      warmth: random(),
      facets: [0.7, 1.8, 2.4, 3].map((slope) => ({ slope: spread(slope), lift: 0.06 * (slope - 0.7) })),
      sides: [],
    };
  });
  for (const block of blocks) {
    for (const neighbour of blocks) {
      const apart = block.centre.map((value, axis) => value - neighbour.centre[axis]);
      const gap = Math.hypot(...apart);
      if (gap === 0 || gap > NEIGHBOURHOOD) continue;
      block.sides.push({ normal: apart.map((value) => value / gap) as Vec3, neighbour });
    }
  }
  return blocks;
}

/** Steps across any side that the point lies beyond, which is rarely needed from one texel to the next. */
function findBlock(start: Block, x: number, y: number, z: number): Block {
  for (const side of start.sides) {
    if (dot(side.normal, x, y, z) < 0) return findBlock(side.neighbour, x, y, z);
  }
  return start;
}

function paintRock(from: Block, point: Vec3, texel: Texel): Block {
  const broad = solidNoise(point[0], point[1], point[2], 5);
  const lumps = solidNoise(point[0], point[1], point[2], 15);
  const chips = solidNoise(point[0], point[1], point[2], 41);
  const grain = solidNoise(point[0], point[1], point[2], 120);
  const x = point[0] + 0.03 * broad + 0.005 * chips;
  const y = point[1] + 0.014 * lumps;
  const z = point[2] - 0.03 * broad + 0.008 * lumps;

  const block = findBlock(from, x, y, z);
  let inset = 1;
  for (const side of block.sides) inset = smoothMin(inset, dot(side.normal, x, y, z), 0.02);
  let top = 1;
  for (const { slope, lift } of block.facets) {
    const rise = dot(slope, x - block.centre[0], y - block.centre[1], z - block.centre[2]);
    top = smoothMin(top, block.top + lift + rise, 0.015);
  }

  const bedding = 9 * y + 3.5 * x + 0.5 * broad;
  const ledges = smoothstep(-0.15, 0.15, solidNoise(bedding, 0.4 * z, 0.4 * x, 2.2) + 0.15 * chips);
  const wall = 1 - saturate(inset / 0.062);
  const rise = 1 - wall * wall * (2 - wall);
  const roughening = 0.03 * ledges + 0.022 * lumps + 0.014 * Math.abs(chips) + 0.004 * grain;
  texel.height = mix(0.06, Math.max(top, 0.2), rise) + roughening;

  texel.coat(SLATE);
  texel.coat(OCHRE, saturate(block.warmth + 0.45 * broad + 0.2 * lumps));
  texel.coat(CHALK, 0.3 * ledges + 0.35 * smoothstep(0.45, 0.95, texel.height));
  texel.coat(
    LICHEN,
    0.8 * smoothstep(0.8, 0.95, 0.5 * y - 0.5 * broad + 0.3 * lumps + 0.3 * chips + 0.2 * grain),
  );
  texel.brighten(0.9 + 0.14 * chips + 0.2 * grain);
  texel.coat(CREVICE, smoothstep(0.6, 0, rise));
  texel.roughness = 0.74 + 0.12 * chips;
  texel.occlusion = mix(0.25, 1, smoothstep(0.05, 0.55, texel.height));
  return block;
}

/** A ball of fractured stone, painted in space so that the atlas's faces agree along their seams. */
export function rockMaps(faceSize: number): Promise<SurfaceMaps> {
  let [block] = splitIntoBlocks();
  return paintMaps(faceSize * ATLAS_COLUMNS, faceSize * ATLAS_ROWS, (u, v, texel) => {
    block = paintRock(block, atlasDirection(u, v), texel);
  });
}
