/** An interrupted download or copy leaves zeros. The remark continues the file's name. */
export const remarksOnZeros = (text: string): string[] =>
  text.includes('\0\0') ? ['may be damaged: a part of it is only zeros.'] : [];

export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** As in "1 face" and "2,000 faces". */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** The lines that hold something, trimmed, and their numbers. */
export function* lines(text: string): Generator<{ content: string; line: number }> {
  let line = 0;
  for (const [, whole] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    const content = whole.trim();
    if (content) yield { content, line };
  }
}

/** A backslash joins a line to the next, unless it ends a comment, a name or a Windows path. */
function continues(keyword: string, rest: string): boolean {
  if (!rest.endsWith('\\') || (keyword + rest).includes('#')) return false;
  if (/^(v[tnp]?|[flp])$/.test(keyword)) return true;
  return !/^([og]|usemtl|newmtl)$/.test(keyword) && /(^|\s)\\$/.test(rest);
}

/** The statements of an OBJ or an MTL. */
export function* statements(text: string): Generator<{ keyword: string; rest: string; line: number }> {
  let [keyword, held, last] = ['', '', 0];
  for (const { content, line } of lines(text)) {
    if (held && line > last + 1) {
      yield { keyword, rest: held.trim(), line: last };
      held = '';
    }
    const end = held ? 0 : content.search(/\s|$/);
    if (!held) keyword = content.slice(0, end).toLowerCase();
    const rest = content.slice(end);
    last = line;
    if (continues(keyword, rest)) held += `${rest.slice(0, -1)} `;
    else {
      yield { keyword, rest: (held + rest).trim(), line };
      held = '';
    }
  }
  if (held) yield { keyword, rest: held.trim(), line: last };
}

/** A path, less a comment after it. A # before its extension is part of its name. */
export function pathIn(rest: string): string {
  const extension = rest.search(/\.[a-z]|$/i);
  return rest.slice(0, extension) + rest.slice(extension).replace(/\s#.*/, '').trimEnd();
}

/** A material's name, less a comment after it. 3ds Max names them like "Material #25". */
export const nameIn = (rest: string): string => rest.replace(/\s#\s\D.*/, '').trimEnd();
