/** Reads a project's images without an engine. */
import type { HeightMap } from '../../core/types.ts';
import { decodeImage } from '../images/decode.ts';
import { plainLevels, toHeights, toVectors } from '../images/heights.ts';
import type { Pixels, Rgba } from '../images/pixels.ts';
import type { Slot } from '../images/slots.ts';
import { colorTexture, normalTexture, ormTexture, type NamedPixels } from '../images/textures.ts';
import { opening } from '../opening.ts';
import { materialsWithSets, type SlotMaps } from './layout.ts';
import { imagesIn, type MapChoices } from './map-choices.ts';
import { ormSlots, readImage, slotImages, type ImageSource } from './slot-images.ts';

/** What most GPUs take, so that tiles are joined as in the editor. */
const MAX_SIDE = 16_384;

/** A texture is made only when a file holds it. */
export type ProjectMaps = SlotMaps<() => Promise<Rgba>>;

/** By the name of each material that has sets of its own, and under none for all others. */
export async function loadMaps(
  choices: MapChoices,
  files: Map<string, File>,
  materialNames: string[],
  notes: Set<string>,
): Promise<Map<string | undefined, ProjectMaps>> {
  const names = imagesIn(choices);
  const decoded: Pixels[] = [];
  for (const name of names) decoded.push(await opening(name, () => decodeImage(files.get(name)!)));
  const imageNamed = (name: string): ImageSource & Pixels => {
    const id = names.indexOf(name);
    return { ...decoded[id], id, file: files.get(name)!, maxSide: MAX_SIDE };
  };
  const read = (source: ImageSource): Promise<Pixels> => readImage(source, ({ id }) => decoded[id]);

  // Materials whose maps are one object are tessellated as one.
  const made = new Map<string, HeightMap>();
  async function mapOf(slot: Slot, source?: ImageSource): Promise<HeightMap | undefined> {
    if (!source) return undefined;
    const key = JSON.stringify([slot, source]);
    if (!made.has(key)) {
      const pixels = await read(source);
      const isVectors = slot === 'height' && choices.vectors !== 'none';
      made.set(
        key,
        isVectors ? toVectors(pixels) : toHeights(pixels, slot === 'mask' ? plainLevels : choices),
      );
    }
    return made.get(key);
  }

  const maps = new Map<string | undefined, ProjectMaps>();
  for (const material of materialsWithSets(choices, materialNames, notes)) {
    const { grid, sourceOf } = slotImages(choices, material, imageNamed, notes);
    const [color, normal] = [sourceOf('color'), sourceOf('normal')];
    const orm = async (): Promise<Rgba> => {
      const images: Record<string, NamedPixels> = {};
      for (const slot of ormSlots) {
        const source = sourceOf(slot);
        if (source) images[slot] = { name: source.file.name, pixels: await read(source) };
      }
      return ormTexture(images);
    };
    maps.set(material, {
      grid,
      heights: await mapOf('height', sourceOf('height')),
      mask: await mapOf('mask', sourceOf('mask')),
      color: color && (async () => colorTexture(await read(color))),
      normals: normal && (async () => normalTexture(await read(normal), choices.normalFormat === 'directx')),
      orm: ormSlots.some(sourceOf) ? orm : undefined,
    });
  }
  return maps;
}
