/** Turns a script, which is written as a module, into a function. Every character keeps its line and column. */
import { parse, type ImportDeclaration, type Node, type Position, type Program } from 'acorn';
import { CodeError } from '../state/code.ts';

/** What a script can import, by specifier. */
export type Modules = Record<string, () => object | Promise<object>>;

const FILE = 'playground-scene.js';
/** Chrome and Firefox name evaluated code by its `sourceURL`. */
const OWN_FRAME = new RegExp(`${FILE}:(\\d+):(\\d+)`);

function errorAt(source: string, { line, column }: Position, message: string): CodeError {
  return new CodeError('script', source, [{ line, column: column + 1, message }]);
}

/** Throws a `CodeError`. It runs nothing. */
export function parseScript(source: string): Program {
  try {
    return parse(source, {
      ecmaVersion: 'latest',
      sourceType: 'module',
      locations: true,
      allowHashBang: false,
    });
  } catch (error) {
    const { loc, message } = error as SyntaxError & { loc: Position };
    throw errorAt(source, loc, message.replace(/ \(\d+:\d+\)$/, '.'));
  }
}

/** Whatever a script has thrown, at its innermost line on the stack, or else on that of `call`. */
export function locate(thrown: unknown, source: string, call?: Error): CodeError {
  if (thrown instanceof CodeError) return thrown;
  const error = thrown instanceof Error ? thrown : (thrown as Partial<Error> | undefined);
  const frame = OWN_FRAME.exec(`${error?.stack}\n${call?.stack}`);
  // The function's head takes the first line.
  const place = frame && { line: Number(frame[1]) - 1, column: Number(frame[2]) };
  return new CodeError('script', source, [{ ...place, message: error?.message ?? String(thrown) }]);
}

async function bindingsOf(
  source: string,
  node: ImportDeclaration,
  modules: Modules,
): Promise<[string, unknown][]> {
  const refuse = ({ loc }: Node, message: string): never => {
    throw errorAt(source, loc!.start, message);
  };
  const from = String(node.source.value);
  if (!Object.hasOwn(modules, from))
    refuse(node.source, `There is no module “${from}” here. Use one of: ${Object.keys(modules).join(', ')}.`);
  const exported = (await modules[from]()) as Record<string, unknown>;
  return node.specifiers.map((specifier) => {
    if (specifier.type === 'ImportNamespaceSpecifier') return [specifier.local.name, exported];
    const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : { value: 'default' };
    const name = 'name' in imported ? imported.name : String(imported.value);
    if (!Object.hasOwn(exported, name))
      refuse(specifier, `“${from}” has no ${name} here. It has: ${Object.keys(exported).join(', ')}.`);
    return [specifier.local.name, exported[name]];
  });
}

/** Runs a script to its end. It rejects with a `CodeError`. */
export async function evaluate(source: string, modules: Modules): Promise<void> {
  const bindings: [string, unknown][] = [];
  let body = source;
  for (const node of parseScript(source).body) {
    if (node.type.startsWith('Export'))
      throw errorAt(source, node.loc!.start, 'A script exports nothing: it runs from top to bottom.');
    if (node.type !== 'ImportDeclaration') continue;
    bindings.push(...(await bindingsOf(source, node, modules)));
    const blank = source.slice(node.start + 1, node.end).replace(/./g, ' ');
    body = `${body.slice(0, node.start)};${blank}${body.slice(node.end)}`;
  }
  try {
    const head = `(async function (${bindings.map(([name]) => name)}) { 'use strict';`;
    await (0, eval)(`${head}\n${body}\n})\n//# sourceURL=${FILE}`)(...bindings.map(([, value]) => value));
  } catch (error) {
    throw locate(error, source);
  }
}
