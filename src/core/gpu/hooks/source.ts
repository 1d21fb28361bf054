/** Reads and rewrites the user's WGSL. The compiler does the real parsing; this only finds declarations and loops. */
import type { HookParameter } from '../../types.ts';
import { HookError } from './hook-error.ts';

export const MAX_PARAMETERS = 16;
const MAX_TEXTURES = 4;
// Past those of every pass.
const FIRST_BINDING = 100;

const NAME = String.raw`[\p{XID_Start}_]\p{XID_Continue}*`;
const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const pattern = (text: string, flags = 'gu'): RegExp => new RegExp(text, flags);
const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** Every character keeps its place. Block comments nest. */
export function withoutComments(source: string): string {
  let depth = 0;
  let inLine = false;
  return source.replace(/\/\*|\*\/|\/\/|[^]/g, (token) => {
    const wasIn = depth > 0 || inLine;
    if (inLine) inLine = token !== '\n';
    else if (token === '/*') depth++;
    else if (token === '*/' && depth > 0) depth--;
    else if (token === '//' && depth === 0) inLine = true;
    return wasIn || depth > 0 || inLine ? blank(token) : token;
  });
}

/** The module's own names, and where each is declared. */
export function declarationsOf(code: string): Map<string, number> {
  const declarations = new Map<string, number>();
  let depth = 0;
  for (const match of code.matchAll(
    pattern(String.raw`[{}]|\b(?:fn|struct|const|alias|override|var)\b\s*(?:<[^>]*>)?\s*(${NAME})`),
  )) {
    if (!match[1]) depth += match[0] === '{' ? 1 : -1;
    else if (depth === 0) declarations.set(match[1], match.index);
  }
  return declarations;
}

export function readParameters(source: string, code: string): HookParameter[] {
  return [...code.matchAll(/\boverride\b/g)].map(({ index }, count) => {
    const found = pattern(String.raw`^override\s+(${NAME})\s*(?::\s*f32\s*)?=\s*(${NUMBER})f?\s*;`, 'u').exec(
      code.slice(index),
    );
    if (!found)
      refuseAt(code, index, 'Write a parameter as `override size = 0.5; // 0 to 2`. It is always an f32.');
    if (count === MAX_PARAMETERS) refuseAt(code, index, `There can be at most ${MAX_PARAMETERS} parameters.`);
    const range = pattern(String.raw`^[ \t]*//\s*(${NUMBER}) to (${NUMBER})`, 'u').exec(
      source.slice(index + found[0].length),
    );
    return {
      name: found[1],
      default: Number(found[2]),
      ...(range && { range: [Number(range[1]), Number(range[2])] }),
    };
  });
}

/** Parameters change without a new compilation, so they become variables. Lines keep their numbers. */
export const withVariableParameters = (code: string): string =>
  code.replace(
    pattern(String.raw`\boverride\s+(${NAME})[^;]*;`),
    (text, name: string) => `var<private> ${name}: f32;${blank(text)}`,
  );

/** Gives a binding to each texture that the code declares. Lines keep their numbers. */
export function withBoundTextures(code: string): { bound: string; textures: string[] } {
  const textures: string[] = [];
  const declaration = /\bvar\s+(\w+)\s*:\s*((?:texture|sampler)\w*)\s*(<[^>]*>)?\s*;/g;
  const own = declarationsOf(code);
  const bound = code.replace(declaration, (text, name: string, type: string, scalar = '', index: number) => {
    if (own.has(type)) return text;
    if (type + scalar.replace(/\s/g, '') !== 'texture_2d<f32>')
      refuseAt(
        code,
        index,
        'Declare a texture as `var name: texture_2d<f32>;`, and read it with `textureAt(name, uv)`.',
      );
    if (textures.length === MAX_TEXTURES)
      refuseAt(code, index, `There can be at most ${MAX_TEXTURES} textures.`);
    const binding = FIRST_BINDING + textures.push(name);
    return `@group(0) @binding(${binding}) var ${name}: texture_2d<f32>;${text.replace(/[^\n]/g, '')}`;
  });
  return { bound, textures };
}

/** Prefixes the module's names, so that they can neither clash with the passes' nor shadow a built-in there. */
export function withPrefixedNames(code: string): string {
  const names = declarationsOf(code);
  const prefixed = (text: string, inStruct: boolean): string =>
    text.replace(
      pattern(String.raw`([.@]\s*)?(?<!\p{XID_Continue})(${NAME})(?=(\s*:)?)`),
      (whole, access, name: string, colon) =>
        names.has(name) && !access && !(inStruct && colon) ? `hook_${name}` : whole,
    );
  return code
    .split(/(\bstruct\b[^}]*\})/)
    .map((part, index) => prefixed(part, index % 2 === 1))
    .join('');
}

/**
 * Statements that give private variables their first values again, since one thread takes several vertices. A table that
 * no statement writes and no pointer names is left alone, so that it stays a constant to the compiler.
 */
export const resetsOf = (code: string): string[] =>
  [...code.matchAll(pattern(String.raw`\bvar\s*<\s*private[\s,]*>\s*(${NAME})([^;]*);`))]
    .filter(([, name]) => pattern(String.raw`(?:[;{}&]|\bfor)[\s(]*${name}(?!\p{XID_Continue})`).test(code))
    .map(([, name, rest]) => `{ var initial${rest}; ${name} = initial; }`);

/** A loop without end would lose the device. */
export const withBoundedLoops = (code: string): string =>
  code.replace(/\b(?:for|while|loop)\b[^{]*\{/g, '$& if (loopsLeft == 0) { break; } loopsLeft--;');

export function refuseAt(source: string, offset: number, message: string): never {
  const lines = source.slice(0, offset).split('\n');
  throw new HookError([{ line: lines.length, column: lines.at(-1)!.length + 1, message }]);
}
