/** Compares settings by value, and their maps and typed arrays by identity. */
export function sameSettings(a: unknown, b: unknown, holdsMaps = false): boolean {
  if (a === b || !isGroup(a) || !isGroup(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) =>
    holdsMaps || ['map', 'mask', 'program'].includes(key)
      ? a[key] === b[key]
      : sameSettings(a[key], b[key], key === 'textures'),
  );
}

const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);

export function sameNumbers(a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}
