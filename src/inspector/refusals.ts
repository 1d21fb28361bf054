/** Says why a value is refused, in the words of the panel and not of the API. */
import { choiceSpecs, numberSpecs, type NumberSpec } from '../core/settings/specs.ts';

export const MILLION = 1e6;

/** A bound beyond this is there for the arithmetic's sake, and would tell the user nothing. */
const FAR = 1e9;

const shown = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 6 });

/** Why a field refuses a value, in the field's own label and unit. The spec's range must be in that unit. */
export function rangeProblem({ label, min, max }: NumberSpec, value: number, unit = ''): string | undefined {
  if (!Number.isFinite(value)) return `${label} must be a number.`;
  if (value >= min && value <= max) return undefined;
  if (-FAR < min && max < FAR) return `${label} must be from ${shown(min)} to ${shown(max)}${unit}.`;
  const [bound, side] = value < min ? [min, 'at least'] : [max, 'at most'];
  if (Math.abs(bound) >= FAR) return `${label} is too far from 0.`;
  return `${label} must be ${side} ${shown(bound)}${unit}.`;
}

const specs: Record<string, { label: string } | undefined> = { ...numberSpecs, ...choiceSpecs };

/** The library's message, which starts with the path of a setting, with that setting's label instead. */
export function inPanelWords(message: string): string {
  return message
    .replace(/^maxTriangles is (\d+)/, (_, count) => `Budget is ${shown(count / MILLION)} million`)
    .replace(/^(?:\w+\.)*(\w+)(?= is )/, (path, name) => specs[name]?.label ?? path);
}
