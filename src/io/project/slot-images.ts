/** Finds the images that fill a material's slots. */
import type { Pixels, Size } from '../images/pixels.ts';
import { slotNames, type Slot } from '../images/slots.ts';
import { cellSize, gridAround, joinTiles, tilesIn, type TileGrid } from '../images/tiles.ts';
import { setsFilling, type MapChoices } from './map-choices.ts';

export interface ImageSource {
  /** A `File` loses its identity on the way to a worker. */
  id: number;
  file: File;
  maxSide: number;
  /** Makes it an image of these UDIM tiles, side by side. */
  tiles?: { grid: TileGrid; cells: (ImageSource | undefined)[] };
}

export const ormSlots = ['occlusion', 'roughness', 'metalness', 'packed'] as const;

type Image = ImageSource & Size;
const plain = (image?: Image): ImageSource | undefined =>
  image && { id: image.id, file: image.file, maxSide: image.maxSide };

/** Without a material, they are those for all. `notes` takes what is lost. */
export function slotImages(
  choices: MapChoices,
  material: string | undefined,
  imageNamed: (name: string) => Image,
  notes: Set<string>,
): { grid?: TileGrid; sourceOf(slot: Slot): ImageSource | undefined } {
  const tiles = slotNames.flatMap((slot) =>
    slot === 'mask' ? [] : setsFilling(choices, slot, material).flatMap(({ tile }) => tile ?? []),
  );
  const grid = tiles.length > 0 ? gridAround(tiles) : undefined;

  function sourceOf(slot: Slot): ImageSource | undefined {
    const sets = setsFilling(choices, slot, material);
    const imageAt = (tile?: number): Image | undefined => {
      const set = sets.find((set) => set.tile === tile) ?? sets.find((set) => set.tile === undefined);
      return set && imageNamed(set.slots[slot]!);
    };
    if (slot === 'mask' && sets.some(({ tile }) => tile))
      notes.add('A mask is one image, so those of tiles are not used.');
    if (!grid || slot === 'mask' || sets.length === 0) return plain(imageAt());

    const cells = tilesIn(grid).map(imageAt);
    const images = cells.filter((cell) => cell !== undefined);
    const { width, height } = cellSize(images, grid, images[0].maxSide);
    if (images.some((image) => image.width > width || image.height > height))
      notes.add(`The tiles are reduced to ${width} × ${height}, to fit one texture together.`);
    return { ...plain(images[0])!, tiles: { grid, cells: cells.map(plain) } };
  }
  return { grid, sourceOf };
}

/** `decode` reads one file. */
export async function readImage(
  source: ImageSource,
  decode: (one: ImageSource) => Pixels | Promise<Pixels>,
): Promise<Pixels> {
  if (!source.tiles) return decode(source);
  const cells: (Pixels | undefined)[] = [];
  for (const cell of source.tiles.cells) cells.push(cell && (await decode(cell)));
  return joinTiles(cells, source.tiles.grid, source.maxSide);
}
