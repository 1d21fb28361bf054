import { extensionOf } from '../file-roles.ts';
import { isGltf } from './files.ts';
import { gltfReferences } from './gltf-contents.ts';
import { parseMtl } from './mtl.ts';
import { librariesIn } from './obj.ts';
import { textureFilesIn } from './ply-elements.ts';

const PLY_HEADER_BYTES = 65_536;

/** The paths of the side files that a model or an MTL names, for a caller that can look for them on a disk. */
export async function referencesIn(file: File): Promise<string[]> {
  if (isGltf(file)) return gltfReferences(file);
  switch (extensionOf(file)) {
    case 'obj':
      return [...(await file.text()).matchAll(/^\s?[ \t]*mtllib[ \t]+((?:\\\r?\n|.)*)/gim)].flatMap(
        ([, rest]) => librariesIn(rest.replace(/\\\r?\n/g, ' ').trim()),
      );
    case 'mtl':
      return [...parseMtl(await file.text()).values()].flatMap(
        ({ maps, looseMaps = [], unreadMaps = [] }) => [
          ...Object.values(maps).map(({ path }) => path),
          ...looseMaps,
          ...unreadMaps,
        ],
      );
    case 'ply':
      return textureFilesIn(await file.slice(0, PLY_HEADER_BYTES).text());
    default:
      return [];
  }
}
