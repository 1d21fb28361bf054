import type { Part } from '../scene/content.ts';
import type { MapFiles } from '../scene/maps/map-files.ts';
import { hasUvs } from '../scene/maps/measures.ts';
import { sideFor, type SculptChoices } from '../../io/project/sculpt.ts';
import { SculptLayer } from './layer.ts';

/** A scene's sculpted maps, which follow the files that its document names. */
export class Sculpture {
  /** By the index of their part. A mesh without UVs has none. */
  readonly layers = new Map<number, SculptLayer>();

  constructor(private readonly files: MapFiles) {}

  /** Gives each part its layer. */
  async follow(parts: Part[], choices?: SculptChoices): Promise<void> {
    for (const [index, part] of parts.entries()) {
      if (!choices || !hasUvs(part.mesh)) {
        this.layers.delete(index);
        continue;
      }
      const layer = this.layers.get(index) ?? new SculptLayer(part.mesh, sideFor(parts.length));
      await layer.load(this.files.sculpts.get(choices.files[index]));
      part.sculpted = Object.assign(layer, { mesh: part.mesh, depth: choices.depth });
      this.layers.set(index, layer);
    }
  }
}
