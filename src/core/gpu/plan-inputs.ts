/**
 * A plan is what the passes before `vertices` work out: factors, offsets and draw arguments. While its inputs stay the
 * same, so do the plan and the indices, and a run need only write vertices.
 */
import { revisionOf } from '../heightfield/changes.ts';
import { isGpuMap } from '../heightfield/gpu-map.ts';
import { mapsIn } from '../settings/maps.ts';
import { inPieces, isTexture, keepsTracks, type ResolvedSettings } from '../settings/resolve.ts';
import { sameSettings } from '../settings/same-settings.ts';
import type { ResolvedView } from '../settings/view.ts';

/** What reaches factors or culling, besides the planes of the view. */
export interface Dependencies {
  /** The mesh's place relative to the camera, or to the density's centre. */
  focus: boolean;
  /** Maps, stamps and hooks. */
  heights: boolean;
  pose: boolean;
}

export function dependenciesOf(settings: ResolvedSettings): Dependencies {
  const focus = !['none', 'fixed', 'perPatch'].includes(settings.density.mode);
  const [culls, measures] = [settings.cull !== 'none', inPieces(settings)];
  const heights =
    settings.hooks?.program.setsFactors || keepsTracks(settings) || (measures && (focus || culls));
  return { focus, heights, pose: culls || (!settings.restDensity && (focus || heights || measures)) };
}

/** A hook's program stays, since having one can make a mesh split. */
const withoutHeights = (settings: ResolvedSettings): object => ({
  ...settings,
  displacement: 0,
  groups: 0,
  stamp: 0,
  hooks: { program: settings.hooks?.program },
});

/** Whether both give the same plan for the same view and contents of maps. */
export const planAlike = (a: ResolvedSettings, b: ResolvedSettings): boolean =>
  a === b ||
  (dependenciesOf(a).heights || dependenciesOf(b).heights
    ? sameSettings(a, b)
    : sameSettings(withoutHeights(a), withoutHeights(b)));

/** All inputs of a plan that are not settings or sizes. A texture can change unseen, so its NaN equals nothing. */
export function planNumbers(settings: ResolvedSettings, view: ResolvedView): number[] {
  const { focus, heights, pose } = dependenciesOf(settings);
  const numbers = [view.instances, ...view.planes, ...view.eyeAndRelief];
  if (focus) numbers.push(...view.focusFromObject, view.edgeScale, +view.orthographic);
  if (heights) {
    numbers.push(...Array.from(view.worldFromObject), ...view.cameraPosition, view.time);
    for (const [, map] of mapsIn<object>(settings))
      numbers.push(isGpuMap(map) || isTexture(map) ? NaN : revisionOf(map));
  }
  if (pose) view.pose?.forEach((value) => numbers.push(value));
  return numbers;
}
