/** Guards for the caller's input. Each error names the field and the remedy. */

const shown = (value: unknown): string => (typeof value === 'string' ? `"${value}"` : String(value));

export function refuse(field: string, problem: string, remedy: string): never {
  throw new Error(`${field} ${problem}. ${remedy}.`);
}

export function checkNumber(field: string, value: unknown, range: { min: number; max: number }): number {
  if (typeof value === 'number' && value >= range.min && value <= range.max) return value;
  const unbounded = range.max > 1e9;
  const wanted = !unbounded
    ? `a number from ${range.min} to ${range.max}`
    : range.min < -1e9
      ? 'a finite number'
      : `a finite number of at least ${range.min}`;
  return refuse(field, `is ${shown(value)}`, `Use ${wanted}`);
}

export function checkChoice<Value extends string | boolean>(
  field: string,
  value: unknown,
  choices: Value[],
): Value {
  if (choices.includes(value as Value)) return value as Value;
  return refuse(field, `is ${shown(value)}`, `Use one of ${choices.map(shown).join(', ')}`);
}

export function checkObject(field: string, value: unknown, example: string): void {
  if (typeof value !== 'object' || value === null) refuse(field, `is ${shown(value)}`, `Pass ${example}`);
}

/** A misspelt setting would otherwise do nothing, silently. */
export function checkKeys(path: string, value: object, known: string[]): void {
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown) refuse(path + unknown, 'is not a setting', `Use one of ${known.join(', ')}`);
}

const warned = new Set<string>();

/** For a slip that is no error. Views come in every frame, so each message is given once. */
export function warnOnce(message: string): void {
  if (!warned.has(message)) console.warn(`babylon-tessellation: ${message}`);
  warned.add(message);
}

/** The fewest letters to add, drop or change. */
function editDistance(from: string, to: string): number {
  const row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (const letter of from) {
    let diagonal = row[0]++;
    for (let j = 1; j < row.length; j++)
      [diagonal, row[j]] = [row[j], Math.min(row[j] + 1, row[j - 1] + 1, diagonal + +(letter !== to[j - 1]))];
  }
  return row[to.length];
}

/** Names the nearest key, or all of them where none is near. */
export function suggestionFor(key: string, known: string[]): string {
  const distances = known.map((name) => editDistance(key.toLowerCase(), name.toLowerCase()));
  const least = Math.min(...distances);
  const nearest = known[distances.indexOf(least)];
  return least <= Math.max(key.length, nearest.length) / 2
    ? `Did you mean ${nearest}?`
    : `The known keys are ${known.join(', ')}.`;
}

/** As `checkKeys`, for objects that may well carry the caller's own members too. */
export function warnOfUnknownKeys(path: string, value: object | undefined, known: string[]): void {
  for (const [key, member] of Object.entries(value ?? {})) {
    if (member !== undefined && !key.startsWith('_') && !known.includes(key))
      warnOnce(`${path}${key} is ignored. ${suggestionFor(key, known)}`);
  }
}

export function checkLength(
  field: string,
  values: ArrayLike<number> | undefined,
  length: number,
): asserts values is ArrayLike<number> {
  if (values?.length === length) return;
  const problem = values?.length === undefined ? `is ${values ?? 'missing'}` : `has ${values.length} numbers`;
  refuse(field, problem, `Pass ${length} numbers`);
}

export function checkFiniteArray(field: string, values: ArrayLike<number> | undefined, length: number): void {
  checkLength(field, values, length);
  for (let i = 0; i < length; i++) {
    if (!Number.isFinite(values[i]))
      refuse(`${field}[${i}]`, `is ${shown(values[i])}`, 'Use a finite number');
  }
}
