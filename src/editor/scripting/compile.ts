/** Turns a script into a function. Every character keeps its line, and in JavaScript its column. */
import { parse, type ImportDeclaration, type Node, type Position, type Program } from 'acorn';
import { CodeError } from '../state/code.ts';

export interface Script {
  source: string;
  /** The source without its types. */
  text: string;
  /** The same, with its imports and exports blanked. */
  body: string;
  imports: ImportDeclaration[];
  isModule: boolean;
  /** The variable that holds `createScene`. Without one, the editor gives the script a scene. */
  entry?: string;
  /** The script calls `createScene` itself, as the code of a whole page does. */
  callsEntry?: boolean;
  /** What stack traces call it. No two runs have the same. */
  file: string;
}

/** Gives the exports of a module, or nothing if there is no such module. */
export type Resolve = (specifier: string) => Promise<object | undefined>;

/** The names that Babylon's Playground looks for. `Playground` is a class with a static `CreateScene`. */
const ENTRIES = ['delayCreateScene', 'createScene', 'CreateScene', 'createscene', 'Playground', 'default'];
/** `var $default =` is as long as `export default`. */
const DEFAULT = '$default';
const MOST_LISTED = 40;

let runs = 0;

function errorAt(source: string, { line, column }: Position, message: string): CodeError {
  return new CodeError('script', source, [{ line, column: column + 1, message }]);
}

const programOf = (text: string, sourceType: 'script' | 'module'): Program =>
  parse(text, {
    ecmaVersion: 'latest',
    sourceType,
    locations: true,
    allowHashBang: false,
    allowImportExportEverywhere: sourceType === 'script',
    allowAwaitOutsideFunction: true,
  });

type ParseError = SyntaxError & { loc: Position; pos: number };

function syntaxError(source: string, error: unknown): CodeError {
  const { loc, message } = error as ParseError;
  return errorAt(source, loc, message.replace(/ \(\d+:\d+\)$/, '.'));
}

/** What is not JavaScript is tried as TypeScript. If it is neither, the parser that got further is right. */
async function asJavaScript(source: string): Promise<string> {
  try {
    programOf(source, 'script');
    return source;
  } catch (error) {
    const { transform } = await import('sucrase');
    try {
      return transform(source, { transforms: ['typescript'], disableESTransforms: true }).code;
    } catch (typed) {
      const { loc, pos, message } = typed as ParseError;
      const isFurther = pos > (error as ParseError).pos + 1;
      throw syntaxError(source, isFurther ? { loc: { ...loc, column: loc.column - 1 }, message } : error);
    }
  }
}

/** The variables of the top level, by the names that they are declared or exported under. */
function namesIn({ body }: Program): Map<string, string> {
  const names = new Map<string, string>();
  const declare = (id?: Node | null, as?: string): void => {
    if (id && 'name' in id) names.set(as ?? String(id.name), String(id.name));
  };
  for (const statement of body) {
    const node = ('declaration' in statement && statement.declaration) || statement;
    if (node.type === 'VariableDeclaration') for (const { id } of node.declarations) declare(id);
    else if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') declare(node.id);
    else if (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression')
      declare(node.expression.left);
    else if (node.type === 'ExportNamedDeclaration')
      for (const { local, exported } of node.specifiers) declare(local, Reflect.get(exported, 'name'));
    if (statement.type !== 'ExportDefaultDeclaration') continue;
    if (node.type.endsWith('Declaration') && 'id' in node && node.id) declare(node.id, 'default');
    else names.set('default', DEFAULT);
  }
  return names;
}

function withoutModuleSyntax(text: string, { body }: Program): string {
  const replace = (start: number, end: number, by: string): void => {
    const blank = text.slice(start + by.length, end).replace(/./g, ' ');
    text = text.slice(0, start) + by + blank + text.slice(end);
  };
  for (const node of body) {
    if (!/^(Import|Export)/.test(node.type)) continue;
    const inner = 'declaration' in node ? node.declaration : undefined;
    const isNamed = inner?.type.endsWith('Declaration') && !('id' in inner && !inner.id);
    if (!inner || isNamed) replace(node.start, inner?.start ?? node.end, ';');
    else replace(node.start, node.start + 'export default'.length, `var ${DEFAULT} =`);
  }
  return text;
}

/** Rejects with a `CodeError`. It runs nothing. */
export async function parseScript(source: string): Promise<Script> {
  const text = await asJavaScript(source);
  let program: Program;
  let isModule: boolean;
  try {
    program = programOf(text, 'script');
    isModule = program.body.some(({ type }) => /^(Import|Export)/.test(type));
    if (isModule) program = programOf(text, 'module');
  } catch (error) {
    throw syntaxError(source, error);
  }
  const imports = program.body.filter((node) => node.type === 'ImportDeclaration');
  const names = namesIn(program);
  let entry = names.get(ENTRIES.find((name) => names.has(name))!);
  const callsEntry = program.body.some(
    ({ type, start, end }) =>
      /^(ExpressionStatement|VariableDeclaration)$/.test(type) &&
      new RegExp(`^(?:[\\w\\s.]+=)?\\s*(?:await |void )?${entry}\\(`).test(text.slice(start, end)),
  );
  // A script for the editor's own scene may have a function of that name too.
  const wantsStage = imports.some(({ source }) => source.value === 'playground');
  if (wantsStage || (callsEntry && !/new\s+(\w+\.)?Scene\b/.test(text))) entry = undefined;

  const exported = program.body.find(({ type }) => type.startsWith('Export'));
  if (exported && !entry)
    throw errorAt(
      source,
      exported.loc!.start,
      wantsStage
        ? 'A script exports nothing if it imports from “playground”: it runs from top to bottom.'
        : 'The script exports no createScene.',
    );
  const body = withoutModuleSyntax(text, program);
  return { source, text, body, imports, isModule, entry, callsEntry, file: `playground-scene-${++runs}.js` };
}

/** Where the script names the file that a message is about. */
export function placeOfName(source: string, message: string): { line: number; column: number } | undefined {
  const [longest] = [...source.matchAll(/(['"`])([^'"`\n]*\w[./]\w[^'"`\n]*)\1/g)]
    .filter(([, , name]) => message.includes(name))
    .sort((a, b) => b[2].length - a[2].length);
  const lines = longest && source.slice(0, longest.index).split('\n');
  return lines && { line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** Whatever a script has thrown, at its innermost line on the stack, or else on that of `call`. */
export function locate(thrown: unknown, { source, file }: Script, call?: Error): CodeError {
  if (thrown instanceof CodeError) return thrown;
  const error = thrown as Partial<Error> | undefined;
  const message = error?.message ?? String(thrown);
  // Chrome and Firefox name evaluated code by its `sourceURL`.
  const frame = new RegExp(`${file}:(\\d+):(\\d+)`).exec(`${error?.stack}\n${call?.stack}`);
  // The function's head takes the first line.
  const place = frame
    ? { line: Number(frame[1]) - 1, column: Number(frame[2]) }
    : placeOfName(source, message);
  return new CodeError('script', source, [{ ...place, message }]);
}

async function bindingsOf(
  source: string,
  node: ImportDeclaration,
  resolve: Resolve,
): Promise<[string, unknown][]> {
  const refuse = ({ loc }: Node, message: string): never => {
    throw errorAt(source, loc!.start, message);
  };
  const from = String(node.source.value);
  const exported =
    (await resolve(from)) ??
    refuse(
      node.source,
      `There is no module “${from}” here. Import from Babylon’s packages or babylon-tessellation.`,
    );
  return node.specifiers.map((specifier) => {
    if (specifier.type === 'ImportNamespaceSpecifier') return [specifier.local.name, exported];
    const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : { value: 'default' };
    const name = 'name' in imported ? imported.name : String(imported.value);
    if (!Object.hasOwn(exported, name)) {
      const others = Object.keys(exported);
      const list = others.length > MOST_LISTED ? '' : ` It has: ${others.join(', ')}.`;
      refuse(specifier, `“${from}” has no ${name} here.${list}`);
    }
    return [specifier.local.name, Reflect.get(exported, name)];
  });
}

/** Playground code often assigns to names that it never declares. Declared for it, they end with its run. */
function undeclaredIn(body: string): string[] {
  const assigned = new Set(body.match(/(?<![.\w$#])[A-Za-z_$][\w$]*(?=\s*=[^=>])/g));
  return [...assigned].filter((name) => {
    try {
      return !(name in globalThis) && programOf(`var ${name}`, 'script');
    } catch {
      return false;
    }
  });
}

/** Runs a script to its end, and resolves to what its `createScene` returns. It rejects with a `CodeError`. */
export async function evaluate(
  script: Script,
  resolve: Resolve,
  globals: Record<string, unknown> = {},
): Promise<unknown> {
  const { source, body, imports, isModule, entry, callsEntry, file } = script;
  const bindings: [string, unknown][] = [];
  for (const node of imports) bindings.push(...(await bindingsOf(source, node, resolve)));
  const variables = entry ? `var ${['scene', ...(isModule ? [] : undeclaredIn(body))]};` : '';
  const head = `(function (${Object.keys(globals)}) { ${variables} return [async function (${bindings.map(([name]) => name)}) { ${isModule ? "'use strict';" : ''}`;
  const tail = `;return ${entry} }, (made) => (scene = made)] })`;
  try {
    const [run, setScene] = (0, eval)(`${head}\n${body}\n${tail}\n//# sourceURL=${file}`)(
      ...Object.values(globals),
    );
    const found = await run(...bindings.map(([, value]) => value));
    if (!entry || callsEntry) return undefined;
    const { engine, canvas } = globals;
    if (found?.CreateScene) return setScene(await found.CreateScene(engine, canvas));
    if (typeof found !== 'function') throw new Error('createScene must be a function that returns a scene.');
    return setScene(await found(engine, canvas));
  } catch (error) {
    throw locate(error, script);
  }
}
