/** The materials of an OBJ, STL, PLY or 3MF. */
import { IMAGE_FORMATS } from '../file-roles.ts';
import type { ReadReport } from './files.ts';
import { parseMtl, type MtlMap, type MtlMaterial } from './mtl.ts';
import type { ParsedMesh } from './parsed-mesh.ts';
import { baseName, findSideFile } from './side-files.ts';

const CLAY = [0.42, 0.38, 0.33];

export type MapSlot = keyof MtlMaterial['maps'];

/** Its scale and offset suit the mesh's UVs, whose v has been turned to run down. */
export interface FoundMap extends Omit<MtlMap, 'path'> {
  file: File;
}

/** A map replaces its factor, since exporters write both. */
export interface FoundMaterial extends Required<Omit<MtlMaterial, 'maps' | 'looseMaps' | 'unreadMaps'>> {
  name: string;
  maps: Partial<Record<MapSlot, FoundMap>>;
}

export const unreadableMap = ({ name }: File): string => `${name} (not a whole ${IMAGE_FORMATS})`;

/** A material for each of the mesh's groups, from the MTLs and images among `others`. */
export async function findMaterials(
  { geometry, materialNames = [''], materialLibraries = [], colorTexture, ...parsed }: ParsedMesh,
  model: File,
  others: File[],
): Promise<ReadReport & { materials: FoundMaterial[] }> {
  const [used, missing, omitted] = [new Set<File>(), new Set<string>(), new Set(parsed.omitted)];
  const find = (path: string): File | undefined => {
    const file = findSideFile(path, model, others);
    if (file) used.add(file);
    // Exporters write an empty path for a slot without an image.
    else if (baseName(path)) missing.add(baseName(path));
    return file;
  };
  const sources = new Map<string, MtlMaterial>();
  if (colorTexture)
    sources.set('', { maps: { albedo: { path: colorTexture, scale: [1, 1], offset: [0, 0] } } });
  // Joined OBJs name their MTL again for each part.
  for (const file of new Set(materialLibraries.map(find))) {
    if (file) parseMtl(await file.text()).forEach((source, name) => sources.set(name, source));
  }
  const hasWholeLibrary = used.size > 0 && missing.size === 0;

  const materials = materialNames.map((name): FoundMaterial => {
    if (name && hasWholeLibrary && !sources.has(name)) omitted.add(`the material ${name} (not in its MTL)`);
    const source = sources.get(name) ?? { maps: {} };
    const maps: FoundMaterial['maps'] = {};
    for (const [slot, { path, scale, offset }] of Object.entries(source.maps)) {
      const file = find(path);
      if (file && !geometry.attributes.uv) omitted.add(`${file.name} (the model has no UVs)`);
      else if (file) maps[slot as MapSlot] = { file, scale, offset: [offset[0], 1 - scale[1] - offset[1]] };
    }
    for (const path of source.looseMaps ?? [])
      if (baseName(path) && !findSideFile(path, model, others)) missing.add(baseName(path));
    const read = Object.values(source.maps).map(({ path }) => path);
    for (const path of source.unreadMaps ?? []) {
      // The ambient map is mostly the colour map again.
      if (read.includes(path) || !baseName(path)) continue;
      omitted.add(`${baseName(path)} (a kind of map that is not read)`);
      // It would otherwise be free to become the heights.
      const file = findSideFile(path, model, others);
      if (file) used.add(file);
    }
    const { color = CLAY, emissive = [0, 0, 0], alpha = 1, metallic = 0, roughness = 0.7 } = source;
    return {
      name: name || model.name,
      color: geometry.attributes.color ? [1, 1, 1] : color,
      ...{ emissive, alpha, metallic, roughness, maps },
    };
  });
  return {
    materials,
    used: [...used],
    missing: [...missing],
    omitted: [...omitted],
    remarks: parsed.remarks,
  };
}
