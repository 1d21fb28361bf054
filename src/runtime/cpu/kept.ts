import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { HeightMap } from '../../core/types.ts';

/** What the worker keeps between runs. */
export type Kept = PreparedMesh | HeightMap;

/** The settings with each map exchanged. */
export function withMaps(settings: ResolvedSettings, exchange: (map: never) => unknown): ResolvedSettings {
  const { displacement, stamp } = settings;
  const exchanged = <Map>(map: Map): Map => map && (exchange(map as never) as Map);
  return {
    ...settings,
    displacement: displacement && {
      ...displacement,
      map: exchanged(displacement.map),
      mask: exchanged(displacement.mask),
    },
    stamp: stamp && { ...stamp, map: exchanged(stamp.map) },
  };
}
