export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** The lines of an OBJ, MTL or ASCII STL that hold something. A backslash joins a line to the next. */
export function* statements(text: string): Generator<{ keyword: string; rest: string; line: number }> {
  let [line, held] = [0, ''];
  for (const [, content] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    const whole = (held + content).trim();
    held = whole.endsWith('\\') && !whole.startsWith('#') ? `${whole.slice(0, -1)} ` : '';
    if (held || !whole) continue;
    const end = whole.search(/\s|$/);
    yield { keyword: whole.slice(0, end).toLowerCase(), rest: whole.slice(end).trimStart(), line };
  }
}
