import type { Model } from '../../model/model.ts';
import type { BakeOptions } from './bake-model.ts';
import type { BakeSettings } from './settings.ts';

/** What `bakeModel` takes, and what there is to tell about how that came about. */
export interface BakeJob extends Pick<BakeOptions, 'objectViews'> {
  model: Model;
  /** For each mesh. */
  settings: BakeSettings[];
  warnings: string[];
}
