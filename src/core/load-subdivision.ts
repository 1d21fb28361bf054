import { cages } from './mesh/prepare-for.ts';
import { subdivides } from './subdivision/scheme.ts';
import type { Settings } from './types.ts';

/** Whether these settings must wait for `loadSubdivision`. */
export const lacksSubdivision = (settings?: Pick<Settings, 'smoothing'>): boolean =>
  subdivides(settings?.smoothing) && !cages.prepare;

export async function loadSubdivision(): Promise<void> {
  (await import('./catmull-clark.ts')).installSubdivision();
}
