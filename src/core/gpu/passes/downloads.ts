/** Most pages never run some of the passes, so their WGSL is downloaded for the first settings that need it. */
import { partsOf } from '../../settings/groups.ts';
import { inPieces, splits, type ResolvedSettings } from '../../settings/resolve.ts';

export type Download = () => Promise<void>;

const loadPieces: Download = async () => (await import('./piece-sources.ts')).addPieces();

export const loadAllPasses: Download = async () => (await import('./split-sources.ts')).addSplitting();

export function downloadFor(settings: ResolvedSettings): Download | undefined {
  if (splits(settings)) return loadAllPasses;
  return inPieces(settings) || partsOf(settings).some((part) => part?.layers) ? loadPieces : undefined;
}
