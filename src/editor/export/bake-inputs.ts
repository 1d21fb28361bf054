/** What `bakeModel` takes in order to make a mesh's surface again, at a detail that no camera decides. */
import type { TessellatedMesh } from '../../babylon/index.ts';
import { Source } from '../../babylon/mesh/source.ts';
import { TextureMap } from '../../core/gpu/textures/texture-map.ts';
import { onCpu } from '../../core/heightfield/gpu-map.ts';
import { mapsIn, withMaps } from '../../core/settings/maps.ts';
import type { MeshData } from '../../core/types.ts';
import type { BakeSettings } from '../../io/bake/settings.ts';
import { exportSettings } from '../../io/project/export-settings.ts';
import type { Detail } from './choices.ts';

export const inputOf = (mesh: TessellatedMesh): MeshData => Source.of(mesh.sourceMesh)!.drawing.geometry.data;

/** Hooks and trails are on the GPU alone, and a pose is in the scene alone. */
export function needsScene(mesh: TessellatedMesh): boolean {
  const { skin, morphs } = inputOf(mesh);
  return Boolean(mesh.settings.hooks ?? mesh.settings.stamp ?? skin ?? morphs?.length);
}

/** The mesh's settings as plain data, less all that concerns the view. Without a density, the bake chooses one. */
export async function bakeSettingsOf(
  mesh: TessellatedMesh,
  options: { detail?: Detail; trueNormals: boolean; fileFromObject: number[] },
): Promise<BakeSettings> {
  const { shared } = Source.of(mesh.sourceMesh)!.drawing;
  for (const [, map] of mapsIn(shared.resolved)) if (map instanceof TextureMap) await map.read();
  const settings = withMaps(
    shared.withTextureMaps({ ...shared.settings, hooks: undefined, stamp: undefined }),
    onCpu,
  );
  return exportSettings(settings, options);
}
