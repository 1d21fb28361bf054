import { keptCopy } from '../../../io/read/side-files.ts';
import { inWorker } from './in-worker.ts';
import type { ImageSource, ImageSummary } from './jobs.ts';

export type MapFile = ImageSource & ImageSummary;

let nextId = 0;

/** Throws, with the file's name, unless it is an image that the device can hold. */
export async function readMapFile(file: File, maxSide: number): Promise<MapFile> {
  const source = { id: nextId++, file, maxSide };
  return { ...source, ...(await inWorker('summarise', source)), file: await keptCopy(file) };
}

/** Every image that has been opened, by the name that documents know it by. A name never changes its meaning. */
export class MapFiles {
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
