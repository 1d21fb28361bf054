/** A displacement with layers or UDIM tiles becomes one list of maps, each blended onto the height of those before it. */
import { checkChoice, checkFiniteArray, checkKeys, checkObject, refuse, warnOnce } from '../checks.ts';
import { SPACING_COUNT } from '../heightfield/error-pyramid.ts';
import type { Displacement, Layer } from '../types.ts';
import { isTileSet } from './maps.ts';

const MAX_LAYERS = 8;
/** Layers' errors are summed as if a piece's edges were this many texels long, the last spacing of an error pyramid. */
export const WHOLE_SPACING = 2 ** (SPACING_COUNT - 1);
/** A point this close to the tile of its patch's centre belongs to that tile, since exporters round UVs. */
export const TILE_SLACK = 1e-4;

export const blendModes = ['add', 'mix', 'max'] as const;
export const colorChannels = ['r', 'g', 'b', 'a'] as const;

export interface Blending extends Pick<Layer, 'vertexColor' | 'byHeight'> {
  blend: (typeof blendModes)[number];
  /** The column and row of the UDIM tile that it is confined to. The layer's `offset` is that of the whole set. */
  tile?: [number, number];
  /** It is another tile of the same set as the layer before. */
  isNextTile?: boolean;
}

/** It rises with `below` and with `own`, so it takes ranges to ranges. gpu/shaders/layers.wgsl does the same. */
export function blended({ blend }: Blending, below: number, own: number, weight: number): number {
  const target = blend === 'add' ? below + own : blend === 'mix' ? own : Math.max(below, own);
  return below + weight * (target - below);
}

/** A layer's weight by height is `slope * height + intercept`, clamped. */
export function heightRamp({ byHeight }: Blending): [slope: number, intercept: number] {
  return byHeight ? [1 / (byHeight[1] - byHeight[0]), byHeight[0] / (byHeight[0] - byHeight[1])] : [0, 1];
}

/** A tile's map, placed so that it covers its tile. */
export const inTile = <Placed extends Blending & { offset: number[] }>(layer: Placed): Placed =>
  layer.tile ? { ...layer, offset: layer.offset.map((value, axis) => value - layer.tile![axis]) } : layer;

/** Runs a check whose errors begin with the field `from`, and names the field `to` in its place. */
export function renaming<Value>(from: string, to: string, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    const { message } = error as Error;
    throw message.startsWith(from) ? new Error(to + message.slice(from.length)) : error;
  }
}

const layerKeys = 'map scale midLevel wrap tiling rotation offset mapping mask blend vertexColor byHeight';

function resolveBlending({ blend, vertexColor, byHeight }: Layer, hasColors?: boolean): Blending {
  if (vertexColor !== undefined) {
    checkChoice('displacement.vertexColor', vertexColor, [...colorChannels]);
    if (hasColors === false)
      refuse('displacement.vertexColor', 'needs a mesh with colours', 'Give it some, or use a mask');
  }
  if (byHeight !== undefined) {
    checkFiniteArray('displacement.byHeight', byHeight, 2);
    if (!(Math.abs(byHeight[1] - byHeight[0]) > 1e-18))
      refuse('displacement.byHeight', `is ${byHeight}`, 'Pass two different heights');
  }
  return {
    blend: checkChoice('displacement.blend', blend ?? 'add', [...blendModes]),
    vertexColor,
    byHeight: byHeight && [byHeight[0], byHeight[1]],
  };
}

function resolveTiles<Resolved>(
  given: Displacement,
  blending: Blending,
  resolveMap: (given: Displacement) => Resolved,
): (Resolved & Blending)[] {
  if (!isTileSet(given.map)) return [{ ...resolveMap(given), ...blending }];
  if (given.mapping === 'triplanar')
    refuse('displacement.mapping', 'is "triplanar", and UDIM tiles need UVs', "Use mapping: 'uv'");
  if ((given.wrap ?? 'clamp') !== 'clamp') warnOnce('wrap is ignored for UDIM tiles, which are clamped.');
  return Object.entries(given.map).map(([name, map], index) => {
    const field = `displacement.map[${name}]`;
    if (!/^1\d{3}$/.test(name) || name === '1000') refuse(field, 'is no UDIM tile', 'Use 1001 to 1999');
    const place = Number(name) - 1001;
    return {
      ...renaming('displacement.map', field, () => resolveMap({ ...given, map, wrap: 'clamp' })),
      ...blending,
      tile: [place % 10, Math.floor(place / 10)],
      isNextTile: index > 0,
    };
  });
}

/** The first of the resolved `layers` is the displacement's own map. There are none for a single map. */
export function resolveLayers<Resolved extends object>(
  { layers, ...own }: Displacement,
  resolveMap: (given: Displacement) => Resolved,
  hasColors?: boolean,
): Resolved & { layers?: (Resolved & Blending)[] } {
  layers ||= [];
  if (!Array.isArray(layers)) refuse('displacement.layers', 'is not a list', 'Pass [{ map, scale }]');
  if (layers.length === 0 && !isTileSet(own.map)) return resolveMap(own);
  if (layers.length > MAX_LAYERS)
    refuse('displacement.layers', `has ${layers.length} layers`, `Pass at most ${MAX_LAYERS}`);
  if ((own.vectors ?? 'none') !== 'none')
    refuse('displacement.vectors', 'cannot have layers or UDIM tiles', 'Use one map for each material group');

  const { prefilter, normals, units } = own;
  const base = resolveTiles({ ...own, mask: undefined }, { blend: 'add' }, resolveMap);
  const upper = Array.from(layers, (layer, index) =>
    renaming('displacement', `displacement.layers[${index}]`, () => {
      checkObject('displacement', layer, '{ map, scale }');
      checkKeys('displacement.', layer, layerKeys.split(' '));
      const placed = Object.entries(layer).filter(([key]) => !/^(blend|vertexColor|byHeight)$/.test(key));
      const given = { ...(Object.fromEntries(placed) as Layer), prefilter, normals, units };
      return resolveTiles(given, resolveBlending(layer, hasColors), resolveMap);
    }),
  );
  const first = isTileSet(own.map) ? { ...own, map: Object.values(own.map)[0] } : own;
  return { ...resolveMap(first), layers: [...base, ...upper.flat()] };
}
