/** What an export keeps of the settings on screen. */
import type { Density, Displacement, Settings } from '../../core/types.ts';
import { length } from '../../core/vector.ts';
import { axesOf } from '../../model/transform.ts';
import type { BakeSettings } from '../bake/settings.ts';

/** The changes after which normals are those of the displaced surface. */
export function withTrueNormals({ displacement, groups }: Settings): Partial<Settings> {
  const changed = (given?: Displacement): Displacement | undefined =>
    given && { ...given, normals: 'displaced' };
  return {
    displacement: changed(displacement),
    groups: groups?.map((group) => group && { displacement: changed(group.displacement) }),
  };
}

/** In these modes the triangles are the point, and need no camera. */
const keepsDensity = ({ density, poke }: Settings): boolean =>
  density.mode === 'none' || density.mode === 'perPatch' || (density.mode === 'fixed' && poke !== undefined);

function inObjectUnits(detail: Density, fileFromObject: number[]): Density {
  const stretch = Math.max(...axesOf(fileFromObject).axes.map(length));
  if (detail.mode === 'length') return { ...detail, length: detail.length / stretch };
  return detail.mode === 'tolerance' ? { ...detail, error: detail.error / stretch } : detail;
}

/** A mesh's settings, less all that concerns the view. `detail` is in the model's unit. Without one, the bake chooses it. */
export function exportSettings(
  settings: Settings,
  options: { detail?: Density; trueNormals: boolean; fileFromObject: number[] },
): BakeSettings {
  const { density, partitioning, smoothing, displacement, groups, poke } = settings;
  return {
    ...{ smoothing, displacement, groups, poke },
    ...(options.trueNormals && withTrueNormals(settings)),
    ...(options.detail
      ? { density: inObjectUnits(options.detail, options.fileFromObject) }
      : keepsDensity(settings) && { density, partitioning }),
  };
}
