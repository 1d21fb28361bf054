import { CONTROL } from '../mesh/controls.ts';
import type { Subdivision } from './scheme.ts';
import { WORD } from './words.ts';

/** Works out the refined points, which follow the cage's own controls. gpu/subdivision/refine.wgsl does the same. */
export function refine({ words, firstStencil, cageCount }: Subdivision, controls: Float32Array): void {
  const { stride } = CONTROL;
  const sum = new Float64Array(stride);
  for (
    let point = cageCount, range = WORD * firstStencil;
    stride * point < controls.length;
    point++, range += WORD
  ) {
    sum.fill(0);
    for (let word = words[range]; word < words[range + 1]; word++) {
      for (let at = WORD * word; at < WORD * word + 4; at++)
        for (let k = 0; k < stride; k++) sum[k] += words[at + 4] * controls[stride * words[at] + k];
    }
    for (let k = 0; k < stride; k++) controls[stride * point + k] = sum[k];
  }
}
