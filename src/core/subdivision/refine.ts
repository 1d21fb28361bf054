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
    for (let word = words[range] | 0, end = words[range + 1] | 0; word < end; word++) {
      for (let at = WORD * word; at < WORD * word + 4; at++) {
        const weight = words[at + 4];
        if (weight === 0) continue;
        const from = stride * (words[at] | 0);
        for (let k = 0; k < stride; k++) sum[k] += weight * controls[from + k];
      }
    }
    for (let k = 0; k < stride; k++) {
      controls[stride * point + k] = sum[k];
      sum[k] = 0;
    }
  }
}
