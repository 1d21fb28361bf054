import { parseArgs } from 'node:util';
import { checkChoice, checkNumber, refuse, suggestionFor } from '../core/checks.ts';
import { flagTable, placeholderOf, type Flag, type FlagName, type Flags } from './flag-table.ts';

/** Of each of these, one at most may be given. */
const RIVALS: FlagName[][] = [
  ['factor', 'length', 'error'],
  ['simplify', 'simplify-error'],
  ['tile-size', 'tiling'],
  ['unit', 'size'],
  ['vectors', 'channel'],
  ['vectors', 'invert'],
  ['vectors', 'normalize'],
];

/** `Number` alone would also take "" and "0x10". */
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export const listed = (names: string[]): string =>
  new Intl.ListFormat('en').format(names.map((name) => `--${name}`));

export const givenAmong = (flags: Flags, names: FlagName[]): FlagName[] =>
  names.filter((name) => flags[name] !== undefined);

function valueOf(name: string, flag: Flag, text?: string): string | number | boolean {
  const placeholder = placeholderOf(flag);
  if (!placeholder) return text === undefined || refuse(name, 'takes no value', 'Give it alone');
  if (!text || /^-(-|[a-z]$)/i.test(text)) refuse(name, 'has no value', `Write ${name} ${placeholder}`);
  if (flag.range) return checkNumber(name, DECIMAL.test(text) ? Number(text) : text, flag.range);
  return flag.choices ? checkChoice(name, text.toLowerCase(), [...flag.choices]) : text;
}

export function parseFlags(args: string[]): { flags: Flags; inputs: string[] } {
  const options = Object.fromEntries(
    Object.entries(flagTable).map(([name, flag]) => [
      name,
      { type: placeholderOf(flag) ? 'string' : 'boolean', ...(flag.short && { short: flag.short }) } as const,
    ]),
  );
  // Strict parsing would take a negative number for a flag.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: Record<string, unknown> = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    if (!Object.hasOwn(flagTable, name)) {
      const suggestion = suggestionFor(
        `--${name}`,
        Object.keys(flagTable).map((known) => `--${known}`),
      );
      throw new Error(
        `${rawName} is not an option of bake. ${suggestion.endsWith('?') ? suggestion : 'See bake --help.'}`,
      );
    }
    if (name in flags) refuse(rawName, 'is given twice', 'Give it once');
    flags[name] = valueOf(rawName, flagTable[name as FlagName], value);
  }
  for (const given of RIVALS.map((names) => givenAmong(flags, names)))
    if (given.length > 1) refuse(listed(given), 'exclude each other', 'Give one of them');
  return { flags, inputs: positionals };
}
