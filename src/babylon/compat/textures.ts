/** Babylon does not say when a texture's contents change, but every change that it makes passes through its engine. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { RenderTargetWrapper } from '@babylonjs/core/Engines/renderTargetWrapper.js';
import type { InternalTexture } from '@babylonjs/core/Materials/Textures/internalTexture.js';

type Method = (this: unknown, ...input: unknown[]) => unknown;

/** The first argument of each is the texture, or the render target, that it writes. */
const writers = [
  'unBindFramebuffer',
  'unBindMultiColorAttachmentFramebuffer',
  'updateRawTexture',
  'updateDynamicTexture',
  'updateVideoTexture',
  'updateTextureData',
  '_uploadDataToTextureDirectly',
  '_uploadImageToTexture',
];

const writes = new WeakMap<InternalTexture, number>();
const wrappers = new WeakSet<Method>();

function noteWrite(target?: InternalTexture | RenderTargetWrapper | null): void {
  const written =
    target && 'textures' in target ? [...(target.textures ?? []), target.depthStencilTexture] : [target];
  for (const texture of written) if (texture) writes.set(texture, writesTo(texture) + 1);
}

/** Call it for each new texture, since the import of its class may have given the engine more methods. */
export function countWrites(engine: AbstractEngine): void {
  const methods = engine as unknown as Record<string, Method | undefined>;
  for (const name of writers) {
    const method = methods[name];
    if (!method || wrappers.has(method)) continue;
    methods[name] = function (...input) {
      noteWrite(input[0] as InternalTexture);
      return method.apply(this, input);
    };
    wrappers.add(methods[name]);
  }
}

export const writesTo = (texture: InternalTexture): number => writes.get(texture) ?? 0;

/** A `GPUTexture` or a `WebGLTexture`, if it has one yet. */
export const resourceOf = <Resource>(texture: InternalTexture): Resource | undefined =>
  texture._hardwareTexture?.underlyingResource ?? undefined;

export const isStoredAsSrgb = (texture: InternalTexture): boolean => texture._useSRGBBuffer;
