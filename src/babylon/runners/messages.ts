import type { CpuRun } from '../../core/cpu/report.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { HeightMap, View } from '../../core/types.ts';

/** Meshes and maps are large, so they cross once, and are then named by number. */
export type Shared = PreparedMesh | HeightMap;

export type Request =
  | { keep: number; value: Shared }
  | { forget: number }
  /** In `settings`, each map is its number. */
  | { run: number; mesh: number; settings: ResolvedSettings; view: View };

export type Reply = { run: number } & ({ output: CpuRun } | { error: string });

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
