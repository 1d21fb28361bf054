import { factorsByPatch, isHalf, KIND, partnerOf } from '../mesh/quads.ts';
import { inputPatchOf, type Subdivision } from './scheme.ts';

/** A `perPatch` density speaks of the input's patches. Each edge of the cage keeps its factor, and each face its inside. */
export function cageFactors(
  subdivision: Subdivision,
  kindAt: (patch: number) => number,
  given: Float32Array,
): Float32Array<ArrayBuffer> {
  const { inputSlots, inputKinds } = subdivision;
  const ofInput = factorsByPatch((patch) => inputKinds?.[patch] ?? KIND.triangle, given);
  const factors = new Float32Array((4 * inputSlots.length) / 3);
  for (let patch = 0; 3 * patch < inputSlots.length; patch++) {
    const halves = isHalf(kindAt(patch)) ? [patch, partnerOf(patch, kindAt(patch))] : [patch];
    const inputs = halves.map((half) => inputPatchOf({ subdivision }, half));
    const isDropped = inputs.some((input) => !(Math.min(...ofInput.subarray(4 * input, 4 * input + 3)) > 0));
    const inside = Math.max(...inputs.map((input) => ofInput[4 * input + 3] || 1), 1);
    const across = inputKinds?.[inputs[0]] ? ofInput[4 * inputs[0]] : inside;
    for (let k = 0; k < 3; k++) {
      const slot = inputSlots[3 * patch + k];
      factors[4 * patch + k] = slot >= 0 ? ofInput[slot + Math.floor(slot / 3)] : isDropped ? 0 : across;
    }
    factors[4 * patch + 3] = inside;
  }
  return factors;
}
