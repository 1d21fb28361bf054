import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { VideoTexture } from '@babylonjs/core/Materials/Textures/videoTexture.js';
import { refuse } from '../../core/checks.ts';

export const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 10));

export const videoOf = (texture: BaseTexture): HTMLVideoElement | undefined =>
  (texture as VideoTexture).video;

/** Why it has no picture, and will have none. Babylon may show a chequered one in its place. */
export function failureOf(texture: BaseTexture): string | undefined {
  const videoError = videoOf(texture)?.error;
  if (videoError) return videoError.message || 'The video cannot be played';
  if (!texture.loadingError) return undefined;
  const { message, exception } = texture.errorObject ?? {};
  return String(exception?.message || message || 'It cannot be fetched or decoded').replace(/\.$/, '');
}

/** A texture that is only waiting to be drawn is not loading: it is flat until it is drawn. */
export function isLoading(texture: BaseTexture): boolean {
  const video = videoOf(texture);
  if (video)
    return video.readyState < video.HAVE_CURRENT_DATA && video.networkState === video.NETWORK_LOADING;
  // Asking a texture whether it is ready also starts a delayed load.
  return Boolean((texture as Texture).url) && !texture.isReady() && texture.getInternalTexture() !== null;
}

/** Throws if it cannot give heights. */
export function checkUsable(texture: BaseTexture, field: string): void {
  const subject = `${field}, the texture "${texture.name || (texture as Texture).url}",`;
  const failure = failureOf(texture);
  if (failure) refuse(subject, 'could not be loaded', failure);
  if (texture.isCube || texture.is3D || texture.is2DArray)
    refuse(subject, 'is a cube, an array or a volume', 'Pass a 2D texture');
}

/** It polls, since each kind of texture announces its arrival in its own way, and some announce no failure. */
export async function whenLoaded(texture: BaseTexture, field: string): Promise<void> {
  while (!failureOf(texture) && isLoading(texture)) await pause();
  checkUsable(texture, field);
}
