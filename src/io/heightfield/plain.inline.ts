import { openHgt, openR16 } from '../images/headerless.ts';
import { openPng } from '../images/png.ts';
import { openTga } from '../images/tga.ts';
import { serve } from './serve.ts';

export default serve({ png: openPng, tga: openTga, hgt: openHgt, r16: openR16 });
