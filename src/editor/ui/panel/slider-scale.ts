/** The power of ten by which a slider must stretch to hold `value` comfortably. */
export function sliderScaleFor(value: number, { slider }: { slider: { max: number } }): number {
  return value > 0 ? 10 ** Math.ceil(Math.log10((1.5 * value) / slider.max)) : 1;
}
