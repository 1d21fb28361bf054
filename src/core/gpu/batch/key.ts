import type { PreparedMesh } from '../../mesh/prepare.ts';
import { indexStride, splits, type ResolvedSettings } from '../../settings/resolve.ts';

// One workgroup walks a member's patches. A larger mesh is faster with dispatches of its own.
const MAX_PATCHES = 16_384;

const ids = new WeakMap<object, number>();
let lastId = 0;
const idOf = (value?: object): number => (value ? (ids.get(value) ?? (ids.set(value, ++lastId), lastId)) : 0);

/** Meshes with equal keys can share a batch: they need the same pipelines, textures and vertex layout. */
export function batchKey(
  { patchCount, extras, subdivision }: PreparedMesh,
  settings: ResolvedSettings,
): string | undefined {
  if (patchCount > MAX_PATCHES || splits(settings) || settings.groups || settings.displacement?.layers)
    return undefined;
  const { displacement, stamp, hooks } = settings;
  const resources = [
    displacement?.map,
    displacement?.mask,
    stamp?.map,
    hooks?.program,
    ...Object.values(hooks?.textures ?? {}),
  ].map(idOf);
  return [
    resources,
    displacement?.wrap,
    indexStride(settings),
    extras.keys,
    extras.custom.size,
    !subdivision,
  ].join();
}
