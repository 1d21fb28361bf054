import { latestRevision, revisionOf } from '../core/heightfield/changes.ts';
import { HeightField } from '../core/heightfield/height-field.ts';
import { heightRange, type HeightRange } from '../core/heightfield/range.ts';
import { mapsIn } from '../core/settings/maps.ts';
import type { ResolvedSettings } from '../core/settings/resolve.ts';

const rangeOf = (field: HeightField): HeightRange =>
  heightRange(field, 'HeightField', field.data.length / (field.width * field.height));

/** Notices edits of the height fields in some settings. While nothing is edited, it costs one comparison. */
export class MapEdits {
  private fields: { field: HeightField; range: HeightRange }[] = [];
  private seen = latestRevision();

  constructor(settings: ResolvedSettings) {
    this.watch(settings);
  }

  watch(settings: ResolvedSettings): void {
    this.fields = mapsIn(settings).flatMap(([, field]) =>
      field instanceof HeightField ? { field, range: rangeOf(field) } : [],
    );
  }

  /** What has changed since the last call: some values, or the lowest or highest among them. */
  take(): 'values' | 'range' | undefined {
    const { seen } = this;
    if (seen === (this.seen = latestRevision())) return undefined;
    let change: 'values' | 'range' | undefined;
    for (const entry of this.fields) {
      if (revisionOf(entry.field) <= seen) continue;
      const range = rangeOf(entry.field);
      change = range === entry.range ? (change ?? 'values') : 'range';
      entry.range = range;
    }
    return change;
  }
}
