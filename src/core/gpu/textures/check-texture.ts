import { refuse } from '../../checks.ts';
import { TEXTURE } from '../flags.ts';

export function checkTexture(texture: GPUTexture, field: string): void {
  if (texture.dimension !== '2d' || texture.depthOrArrayLayers > 1)
    refuse(field, 'is a cube, an array or a volume', 'Pass a 2D texture of one layer');
  if (texture.sampleCount > 1) refuse(field, 'is multisampled', 'Pass the texture that it resolves to');
  if (texture.format === 'stencil8') refuse(field, 'holds only a stencil', 'Pass a colour or depth texture');
  if (!(texture.usage & TEXTURE.sampled))
    refuse(field, 'cannot be read by a shader', 'Create it with GPUTextureUsage.TEXTURE_BINDING');
}
