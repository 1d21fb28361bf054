/** How large a map of the ground is, from a GeoTIFF's tags or from the name of a tile. */
import type { Georeference, Size } from './pixels.ts';

const EARTH_RADIUS = 6_371_009;
/** Web Mercator's sphere has the equator's radius. */
const MERCATOR_RADIUS = 6_378_137;
const MERCATOR_CODES = [3857, 3785];
const DEGREE = Math.PI / 180;
const ModelType = { projected: 1, geographic: 2 };
/** In metres, by EPSG code: the metre, the foot, the US survey foot and the kilometre. */
const UNITS: Record<number, number> = { 9001: 1, 9002: 0.3048, 9003: 1200 / 3937, 9036: 1000 };

/** By their names in OGC GeoTIFF 1.1. */
export interface GeoTags {
  pixelScale?: ArrayLike<number>;
  tiepoint?: ArrayLike<number>;
  transformation?: ArrayLike<number>;
  keys: Record<string, number | undefined>;
}

const checked = (spacing: [number, number], heightUnit = 1): Georeference | undefined =>
  spacing.every((length) => length > 0 && length < Infinity) ? { spacing, heightUnit } : undefined;

function inDegrees([x, y]: number[], latitude: number, radius = EARTH_RADIUS): [number, number] {
  return [x * DEGREE * radius * Math.cos(latitude * DEGREE), y * DEGREE * radius];
}

/** Where lengths on a map are not true, they are taken at the image's middle. */
export function georeferenceOfTags(size: Size, tags: GeoTags): Georeference | undefined {
  const { pixelScale: scale, tiepoint: tie, transformation: matrix, keys } = tags;
  const [column, row] = [size.width / 2, size.height / 2];
  let steps: number[], northing: number;
  if (scale) {
    steps = [Math.abs(scale[0]), Math.abs(scale[1])];
    northing = tie ? tie[4] - (row - tie[1]) * scale[1] : 0;
  } else if (matrix) {
    steps = [Math.hypot(matrix[0], matrix[4]), Math.hypot(matrix[1], matrix[5])];
    northing = matrix[4] * column + matrix[5] * row + matrix[7];
  } else return undefined;

  const heightUnit = UNITS[keys.VerticalUnitsGeoKey!];
  if (keys.GTModelTypeGeoKey === ModelType.geographic)
    return checked(inDegrees(steps, northing, keys.GeogSemiMajorAxisGeoKey), heightUnit);
  if (keys.GTModelTypeGeoKey !== ModelType.projected) return undefined;
  const unit = UNITS[keys.ProjLinearUnitsGeoKey!] ?? 1;
  const isMercator = MERCATOR_CODES.includes(keys.ProjectedCSTypeGeoKey!);
  const length = isMercator ? 1 / Math.cosh(northing / MERCATOR_RADIUS) : unit;
  // A survey in feet has its heights in feet too.
  return checked([steps[0] * length, steps[1] * length], heightUnit ?? Math.min(unit, 1));
}

/** An SRTM tile covers one degree each way, from the south-west corner that names it, as in N45E006.hgt. */
export function georeferenceOfHgt({ width, height }: Size, name: string): Georeference | undefined {
  const [, side, degrees] = /([NS])(\d\d)[EW]\d{3}/i.exec(name) ?? [];
  const latitude = Number(degrees) * (/s/i.test(side) ? -1 : 1) + 0.5;
  return checked(inDegrees([1 / (width - 1), 1 / (height - 1)], latitude));
}

/** A web map's tile, named by its zoom, column and row, as in 12-2126-1459.png. */
export function georeferenceOfTile({ width, height }: Size, name: string): Georeference | undefined {
  const match = /(?<!\d)(\d\d?)[-_](\d+)[-_](\d+)(?:@2x)?\.\w+$/.exec(name);
  const [zoom, column, row] = match?.slice(1).map(Number) ?? [];
  const count = 2 ** zoom;
  if (!(zoom <= 24 && column < count && row < count && width === height)) return undefined;
  const side = (2 * Math.PI * MERCATOR_RADIUS) / count / Math.cosh(Math.PI * (1 - (2 * row + 1) / count));
  return checked([side / width, side / width]);
}
