/** The one place that knows where settings hold maps. It takes them as given, valid or not, or resolved. */
import type { Tiles } from '../types.ts';

/** `field` is the map's path, such as `groups[1].displacement.mask`. `owner` is the copy that will hold it. */
type Exchange = (map: never, field: string, owner: Fields) => unknown;
type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** Whether a `map` is a set of UDIM tiles, by their numbers. */
export const isTileSet = <Kind>(map: Kind | Tiles<Kind>): map is Tiles<Kind> =>
  isObject(map) && !(Symbol.iterator in map) && /^\d+$/.test(Object.keys(map)[0] ?? '');

function exchangeIn(part: unknown, path: string, exchange: Exchange): unknown {
  if (!isObject(part)) return part;
  const copy = { ...part };
  for (const key of ['map', 'mask']) {
    const map = part[key];
    if (isTileSet(map)) {
      const tiles = Object.entries(map).map(([tile, value]) => [
        tile,
        value && exchange(value as never, `${path}${key}[${tile}]`, copy),
      ]);
      copy[key] = Object.fromEntries(tiles);
    } else if (map) copy[key] = exchange(map as never, path + key, copy);
  }
  if (isObject(part.textures)) {
    const textures = Object.entries(part.textures).map(([name, map]) => [
      name,
      map && exchange(map as never, `${path}textures.${name}`, copy),
    ]);
    copy.textures = Object.fromEntries(textures);
  }
  for (const key of ['displacement', 'stamp', 'hooks'])
    if (part[key]) copy[key] = exchangeIn(part[key], `${path}${key}.`, exchange);
  for (const key of ['groups', 'layers']) {
    const list = part[key];
    if (Array.isArray(list))
      copy[key] = list.map((item, index) => exchangeIn(item, `${path}${key}[${index}].`, exchange));
  }
  return copy;
}

/** A copy of the settings in which each map, mask, tile, stamp and hook's texture is what `exchange` returns for it. */
export const withMaps = <Given extends object>(settings: Given, exchange: Exchange): Given =>
  exchangeIn(settings, '', exchange) as Given;

/** Every one of those, by its path. */
export function mapsIn<Kind>(settings: object): [field: string, map: Kind][] {
  const found: [string, Kind][] = [];
  withMaps(settings, (map, field) => found.push([field, map]));
  return found;
}

/** How many of a texture's channels are read where it has this place. */
export const channelsOf = (field: string, { vectors = 'none' }: Fields): 1 | 4 =>
  /^(stamp|hooks)\./.test(field) || (vectors !== 'none' && /\.map(\[\d+])?$/.test(field)) ? 4 : 1;
