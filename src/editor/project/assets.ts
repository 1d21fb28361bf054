import type { Scene } from '@babylonjs/core/scene.js';
import { keptCopy } from '../../io/read/side-files.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { imagesIn, setsOf, withSlots } from '../../io/project/map-choices.ts';
import { exampleNamed } from '../state/examples.ts';
import type { Quality } from '../state/example.ts';
import { MapFiles, readMapFile } from '../scene/maps/map-files.ts';
import { exampleInput } from '../scene/scene-input.ts';
import { loadTerrain } from '../terrain/model.ts';
import { readFiles } from './open-files.ts';
import type { SceneInput } from '../scene/content.ts';
import { imagesNamedBy, type Project, type StoredDocument } from '../../io/project/format.ts';

/** The files that documents name. None is forgotten, since an undo may bring its document back. */
export class Assets {
  readonly images = new MapFiles();
  /** A link's document, which waits for the user to open its model, and the files that have come so far. */
  awaited?: { document: StoredDocument; files: File[] };
  private readonly models = new Map<string, File[]>();

  constructor(
    private readonly viewport: { scene: Scene },
    private readonly quality: Quality,
  ) {}

  /** Returns the name for a document to know it by. */
  addModel(files: File[]): string {
    const name = `${this.models.size}/${files[0].name}`;
    this.models.set(name, files);
    return name;
  }

  /** Takes a project's files in, and returns its document with the names that they have here. */
  async add({ document, model, images }: Project): Promise<StoredDocument> {
    const { maxTextureSize } = this.viewport.scene.getEngine().getCaps();
    const names = new Map<string, string>();
    for (const name of imagesIn(document.maps)) {
      const file = images.get(name);
      if (file) names.set(name, this.images.add(await readMapFile(file, maxTextureSize)));
    }
    let maps = { ...document.maps };
    for (const set of setsOf(maps)) {
      const found = Object.entries(set.slots).filter(([, name]) => names.has(name));
      maps = withSlots(maps, set, Object.fromEntries(found.map(([slot, name]) => [slot, names.get(name)])));
    }
    for (const name of Object.values(document.maps?.sculpt?.files ?? {}))
      this.images.sculpts.set(name, await keptCopy(images.get(name)!));
    return {
      ...document,
      model: document.model === undefined ? undefined : this.addModel(model),
      maps,
    };
  }

  projectOf(document: EditorDocument): Project {
    const model = this.models.get(document.model ?? '') ?? [];
    const names = imagesNamedBy(document);
    return {
      document: { ...document, model: model[0]?.name },
      model,
      images: new Map(
        names.map((name) => [name, this.images.sculpts.get(name) ?? this.images.get(name).file]),
      ),
    };
  }

  /** A model is read again, since a script may have changed it. The caller owns the result. */
  async inputOf({ example, model }: StoredDocument): Promise<SceneInput> {
    if (model === undefined) return exampleInput(exampleNamed(example)!, this.quality);
    const opened = await readFiles(this.viewport.scene, this.models.get(model)!, this.quality);
    if (opened.model) return opened.model;
    if (opened.images.length === 0) throw new Error('its model is missing.');
    return loadTerrain(this.viewport.scene, opened.images[0], this.quality);
  }
}
