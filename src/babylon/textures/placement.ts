/** Lays a texture on the mesh as a material would. */
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { warnOnce } from '../../core/checks.ts';
import type { Displacement, Wrap } from '../../core/types.ts';
import { addressModes } from '../address-modes.ts';

export interface Placement extends Pick<Displacement, 'tiling' | 'rotation' | 'offset'> {
  /** Absent where both axes have Babylon's default, which says nothing of whether the picture tiles. */
  wrap?: [Wrap, Wrap];
}

const wrapOf = (mode: number): Wrap =>
  (Object.keys(addressModes) as Wrap[]).find((name) => addressModes[name] === mode) ?? 'repeat';

export function placementOf(texture: BaseTexture): Placement {
  const { m } = texture.getTextureMatrix();
  const rotation = Math.atan2(m[1], m[0]);
  const [sine, cosine] = [Math.sin(rotation), Math.cos(rotation)];
  const tiling: [number, number] = [Math.hypot(m[0], m[1]), m[5] * cosine - m[4] * sine];
  const isSheared = Math.abs(m[4] * cosine + m[5] * sine) > 1e-4 * Math.abs(tiling[1]);
  if (isSheared)
    warnOnce(`Texture "${texture.name}" is sheared by its uAng and vAng, and its heights are not.`);
  if (texture.coordinatesIndex > 0)
    warnOnce(`Texture "${texture.name}" has a coordinatesIndex, but heights follow the first set of UVs.`);
  const wrap: [Wrap, Wrap] = [wrapOf(texture.wrapU), wrapOf(texture.wrapV)];
  const isDefault = wrap.every((mode) => mode === 'repeat');
  return { tiling, rotation, offset: [m[8], m[9]], wrap: isDefault ? undefined : wrap };
}

export const isMoved = ({ tiling = [1, 1], rotation = 0, offset = [0, 0] }: Placement = {}): boolean =>
  [tiling[0] - 1, tiling[1] - 1, rotation, ...offset].some((value) => Math.abs(value) > 1e-6);
