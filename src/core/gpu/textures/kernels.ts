/** The passes that work on textures. Each variant is compiled when it first runs. */
import { DIAGONAL } from '../../heightfield/error-pyramid.ts';
import { Kernel } from '../kernel.ts';
import borders from './borders.wgsl';
import copy from './copy.wgsl';
import errors from './errors.wgsl';
import halve from './halve.wgsl';

const sources = { borders, copy, errors, halve };
const compiled = new WeakMap<GPUDevice, Map<string, Kernel>>();

export const floatFormat = (channels: number): GPUTextureFormat =>
  channels === 1 ? 'r32float' : 'rgba32float';

/** As in files, 8 and 16 unsigned bits give 0 to 1, and other integers their own values. */
export const divisorOf = (format: GPUTextureFormat): number =>
  format.endsWith('8uint') ? 255 : format.endsWith('16uint') ? 65_535 : 1;

/** `channels` are those of the texture that it writes, and `format` is that of the one that it reads. */
export function kernelFor(
  device: GPUDevice,
  name: keyof typeof sources,
  channels = 4,
  format: GPUTextureFormat = 'rgba32float',
): Kernel {
  const scalar = format.endsWith('uint') ? 'u32' : format.endsWith('sint') ? 'i32' : 'f32';
  const constants = Object.entries({
    HAS_ONE_CHANNEL: channels === 1,
    IS_SRGB: format.endsWith('srgb'),
    DIVISOR: divisorOf(format),
    DIAGONAL,
  }).map(([name, value]) => `const ${name} = ${value};`);
  const key = [name, scalar, constants].join();
  const cache = compiled.get(device) ?? new Map<string, Kernel>();
  if (!cache.has(key)) {
    const source = sources[name]
      .replace('texture_2d<f32>', `texture_2d<${scalar}>`)
      .replace('rgba32float', floatFormat(name === 'errors' ? 4 : channels));
    cache.set(key, new Kernel(device, `texture ${name}`, [source, ...constants].join('\n')));
    compiled.set(device, cache);
  }
  return cache.get(key)!;
}
