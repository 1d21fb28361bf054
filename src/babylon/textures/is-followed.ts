import { isTexture } from '../../core/settings/resolve.ts';

/** Whether a map is a texture that must be copied. The passes read a stamp's `GPUTexture` as it is. */
export const isFollowed = (map: unknown, field: string): boolean =>
  typeof map === 'object' &&
  map !== null &&
  (isTexture(map) ? field !== 'stamp.map' : 'getInternalTexture' in map);
