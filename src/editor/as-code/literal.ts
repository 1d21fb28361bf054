/** Values as JavaScript. They can come from a link or a file, so only an `Expression` is ever written as code. */
const LINE_LENGTH = 72;

export class Expression {
  constructor(readonly text: string) {}
}

export const indented = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

export const block = (head: string, lines: string[]): string => `${head} {\n${indented(lines.join('\n'))}\n}`;

/** Every kind of line break would end the comment. */
export function comment(text: string): string {
  const lines = text.replace(/\s+/g, ' ').match(new RegExp(`\\S.{0,${LINE_LENGTH}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => `// ${line}`).join('\n');
}

/** It has no `<`, so that it is safe inside a page's script too. */
const quoted = (text: string): string =>
  /^[\w .,:;+=/()-]*$/.test(text)
    ? `'${text}'`
    : JSON.stringify(text).replace(
        /[<\u2028\u2029]/g,
        (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );

/** For a text of many lines. */
export const template = (text: string): Expression =>
  new Expression(`\`\n${text.trim().replace(/[\\`]|\$(?=\{)|(?<=<)[/!]/g, '\\$&')}\n\``);

export const keyText = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : quoted(key));

const fieldText = (key: string, value: unknown): string =>
  value instanceof Expression && value.text === key ? key : `${keyText(key)}: ${literal(value)}`;

function listed(open: string, items: string[], close: string): string {
  const line = items.join(', ');
  if (line.length < LINE_LENGTH - 16 && !line.includes('\n'))
    return open === '{' && line ? `{ ${line} }` : open + line + close;
  return `${open}\n${indented(items.map((item) => `${item},`).join('\n'))}\n${close}`;
}

/** With `base`, it is that object with these fields changed, and those that are `undefined` are written too. */
export function objectText(fields: object, base?: string): string {
  const items = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined && base === undefined ? [] : fieldText(key, value),
  );
  return listed('{', [...(base ? [`...${base}`] : []), ...items], '}');
}

export function literal(value: unknown): string {
  if (value instanceof Expression) return value.text;
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (!Array.isArray(value)) return objectText(value);
  const items = value.map(literal);
  return value.every((item) => typeof item === 'number') ? `[${items.join(', ')}]` : listed('[', items, ']');
}

/** The shortest decimal that gives this 32-bit float back. */
export function shortFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}

/** A call of one of Babylon's constructors, such as `Vector3`. */
export const constructed = (type: string, values: number[]): Expression =>
  new Expression(`new BABYLON.${type}(${values.join(', ')})`);

export const assignment = (target: string, fields: object): string =>
  `Object.assign(${target}, ${literal(fields)});`;
