import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { Wrap } from '../core/types.ts';

export const addressModes: Record<Wrap, number> = {
  repeat: Constants.TEXTURE_WRAP_ADDRESSMODE,
  clamp: Constants.TEXTURE_CLAMP_ADDRESSMODE,
  mirror: Constants.TEXTURE_MIRROR_ADDRESSMODE,
};
