import { packFloats } from '../../core/heightfield/packed.ts';
import { mapsIn } from '../../core/settings/maps.ts';
import { formats } from '../../io/write/formats.ts';
import { writeGlb } from '../../io/write/glb.ts';
import type { OnStep, WrittenModel } from '../../io/write/write-model.ts';
import { countTriangles, type Model } from '../../model/model.ts';

/** Takes what `captureForApp` gives. The first mesh that has a map holds it for all. */
export async function writeForApp(model: Model, onStep: OnStep): Promise<WrittenModel> {
  onStep('Packing the maps');
  const written = new Set<string>();
  for (const { settings } of model.meshes.flatMap(
    ({ extras }) => Object.values(extras!) as { settings: object }[],
  )) {
    for (const [, map] of mapsIn<{ id: string; data?: Float32Array; packed?: string }>(settings)) {
      if (!written.has(map.id)) map.packed = await packFloats(map.data!);
      written.add(map.id);
      delete map.data;
    }
  }
  const chunks = writeGlb(model, (share) => onStep('Writing', share));
  return { file: new Blob(chunks, { type: formats.glb.mimeType }), triangles: countTriangles(model.meshes) };
}
