import type { ImageFormat, Opener } from '../images/formats.ts';
import { openHgt, openR16 } from '../images/headerless.ts';
import { openPng } from '../images/png.ts';
import { openTga } from '../images/tga.ts';
import { serve } from './serve.ts';

/** Every format that has no worker of its own. */
const openers: Record<Exclude<ImageFormat, 'exr' | 'tiff' | 'jpeg'>, Opener> = {
  png: openPng,
  tga: openTga,
  hgt: openHgt,
  r16: openR16,
};

export default serve(openers);
