import { baseName } from './side-files.ts';
import { nameIn, pathIn, statements } from './text.ts';

export interface MtlMap {
  path: string;
  scale: number[];
  offset: number[];
}

/** An MTL material in metallic-roughness terms. */
export interface MtlMaterial {
  color?: number[];
  emissive?: number[];
  alpha?: number;
  roughness?: number;
  metallic?: number;
  maps: {
    albedo?: MtlMap;
    emissive?: MtlMap;
    opacity?: MtlMap;
    bump?: MtlMap;
    roughness?: MtlMap;
    metallic?: MtlMap;
  };
  /** The paths of images that no material takes, but that could be heights or other maps of a texture set. */
  looseMaps?: string[];
  /** The paths of images that nothing takes. */
  unreadMaps?: string[];
}

const OPTION = /^-(?:([sot])((?:\s+[-+]?[\d.]+(?:e[-+]?\d+)?(?=\s)){1,3})|mm\s+\S+\s+\S+|\w+\s+\S+)\s+/;

const OPTIONS_AFTER_PATH = /(?<=\.[a-z]\w{1,3}"?)\s+(?=-[a-z]+\s)/i;

/** Options belong before the path, which may hold spaces. Some exporters put them after it. */
function parseMap(rest: string): MtlMap {
  const [path, ...options] = pathIn(rest).split(OPTIONS_AFTER_PATH);
  const map = { path: [...options, path].join(' '), scale: [1, 1], offset: [0, 0] };
  for (let option; (option = OPTION.exec(map.path)); map.path = map.path.slice(option[0].length)) {
    const values = option[2]?.trim().split(/\s+/).map(Number);
    if (option[1] === 's') map.scale = [values[0], values[1] ?? 1];
    if (option[1] === 'o') map.offset = [values[0], values[1] ?? 0];
  }
  return { ...map, path: map.path.replace(/^"(.*)"$/, '$1') };
}

/** By `bump` the format means a height map, but Blender writes normal maps there. The file's name tells which. */
function isNormalMap({ path }: MtlMap): boolean {
  const stem = baseName(path)
    .replace(/\.\w+$/, '')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();
  const kinds = stem.match(/(?<!ab)normal|nrm|ddn|(?<![a-z])norm?(?![a-z])|[-_]n$|height|disp/g);
  return kinds !== null && !['height', 'disp'].includes(kinds.at(-1)!);
}

const MAPS = new Map<string, keyof MtlMaterial['maps']>([
  ['map_kd', 'albedo'],
  ['map_ke', 'emissive'],
  ['map_d', 'opacity'],
  ['map_pr', 'roughness'],
  ['map_pm', 'metallic'],
  ['norm', 'bump'],
]);

/** Blender writes roughness as `map_Ns`, and metalness as `map_refl`. */
const LOOSE_MAP = /^((map_)?(bump|disp|refl)|map_ns)$/;

export function parseMtl(text: string): Map<string, MtlMaterial> {
  const materials = new Map<string, MtlMaterial>();
  let material: MtlMaterial = { maps: {} };
  for (const { keyword, rest } of statements(text)) {
    const values = rest.replace(/#.*/, '').match(/\S+/g)?.map(Number) ?? [NaN];
    const [first, second = first, third = first] = values;
    if (keyword === 'newmtl') materials.set(nameIn(rest), (material = { maps: {} }));
    else if (MAPS.has(keyword)) material.maps[MAPS.get(keyword)!] = parseMap(rest);
    else if (keyword.endsWith('bump') && isNormalMap(parseMap(rest))) material.maps.bump ??= parseMap(rest);
    else if (LOOSE_MAP.test(keyword)) (material.looseMaps ??= []).push(parseMap(rest).path);
    else if (/^(map_(?!aat)|decal$)/.test(keyword)) (material.unreadMaps ??= []).push(parseMap(rest).path);
    else if (!values.every(Number.isFinite)) continue;
    else if (keyword === 'kd') material.color = [first, second, third];
    else if (keyword === 'ke') material.emissive = [first, second, third];
    else if (keyword === 'd') material.alpha = first;
    // The opposite of `d`, which wins. Some exporters write "Tr 1" for an opaque material.
    else if (keyword === 'tr' && first < 1) material.alpha ??= 1 - first;
    else if (keyword === 'pr') material.roughness = first;
    else if (keyword === 'pm') material.metallic = first;
    // The inverse of what Blender writes.
    else if (keyword === 'ns') material.roughness ??= 1 - Math.sqrt(Math.min(Math.max(first / 1000, 0), 1));
  }
  return materials;
}
