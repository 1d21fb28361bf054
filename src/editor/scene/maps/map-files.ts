import type { Scene } from '@babylonjs/core/scene.js';
import { isImage } from '../../../io/file-roles.ts';
import type { ImageSummary } from '../../../io/images/summary.ts';
import { keptCopy } from '../../../io/read/side-files.ts';
import { withMapWorker } from './worker-client.ts';
import type { ImageSource } from '../../../io/project/slot-images.ts';

export type MapFile = ImageSource & ImageSummary & { thumbnail: string };

let nextId = 0;

/** Throws, with the file's name, unless it is an image that the device can hold. */
export async function readMapFile(file: File, maxSide: number): Promise<MapFile> {
  const source = { id: nextId++, file, maxSide };
  const summary = await withMapWorker((jobs) => jobs.summarise(source));
  return { ...source, ...summary, file: await keptCopy(file) };
}

/** Reads the images among `files`. A bad one refuses them all, before anything has changed. */
export async function readImages(scene: Scene, files: File[]): Promise<MapFile[]> {
  const { maxTextureSize } = scene.getEngine().getCaps();
  const images: MapFile[] = [];
  for (const file of files.filter(isImage)) images.push(await readMapFile(file, maxTextureSize));
  return images;
}

/** Every image that has been opened, by the name that documents know it by. A name never changes its meaning. */
export class MapFiles {
  /** The sculpted maps after each stroke, which no slot takes. */
  readonly sculpts = new Map<string, File>();
  private readonly byName = new Map<string, MapFile>();

  get names(): string[] {
    return [...this.byName.keys()];
  }

  get(name: string): MapFile {
    const found = this.byName.get(name);
    if (!found) throw new Error(`${name} is missing. Open it again.`);
    return found;
  }

  /** Returns the file's name, numbered if another file has it. */
  add(image: MapFile): string {
    const { file } = image;
    for (let copy = 1; ; copy++) {
      const name = copy === 1 ? file.name : `${file.name} (${copy})`;
      const other = this.byName.get(name)?.file;
      if (!other) this.byName.set(name, image);
      if (!other || (other.size === file.size && other.lastModified === file.lastModified)) return name;
    }
  }
}
