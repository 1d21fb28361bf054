/** The texts of the Scene and Shader tabs. A document holds only those that differ from the built-in ones. */
import { withoutComments } from '../../core/gpu/hooks/source.ts';
import type { Code, EditorDocument } from '../../io/project/document.ts';
import type { Quality } from './example.ts';
import { exampleNamed } from './examples.ts';
import modelScript from '../../../assets/examples/model.scene.js';
import template from '../../../assets/examples/template.wgsl';

export const tabLabels = { script: 'Scene', hooks: 'Shader' };
export type Tab = keyof typeof tabLabels;
export const tabs = Object.keys(tabLabels) as Tab[];

type CodeState = Pick<EditorDocument, 'example' | 'code' | 'edits' | 'parameters' | 'fromScript'>;

/** The page's. The examples' scripts have coarser numbers at low quality. */
let quality: Quality = 'low';
export const setCodeQuality = (chosen: Quality): void => void (quality = chosen);

export const hasCode = (code: Code): boolean => tabs.some((tab) => code[tab] !== undefined);

/** Whether the built-in script runs in place of the project's own, whose camera and values wait for it. */
export const isStandIn = ({ withheld, edits }: EditorDocument): boolean =>
  withheld !== undefined && edits.script !== undefined;

/** `scriptHooks` are those that the script compiles itself, where they are not its example's. */
export function builtInCode(exampleName?: string, scriptHooks?: string): Record<Tab, string> {
  const example = exampleNamed(exampleName);
  return {
    script: example?.script(quality) ?? modelScript,
    hooks: (scriptHooks ?? example?.hooks) || template,
  };
}

/** Leaves out the texts that are built in. */
export function ownCode(code: Code, exampleName?: string, scriptHooks?: string): Code {
  const builtIn = builtInCode(exampleName, scriptHooks);
  return Object.fromEntries(
    tabs.flatMap((tab) => ((code[tab] ?? builtIn[tab]) === builtIn[tab] ? [] : [[tab, code[tab]]])),
  );
}

export const scriptOf = ({ code, example }: CodeState): string => code.script ?? builtInCode(example).script;

/** The hooks to compile. The template changes nothing, and a `createScene` script compiles its own. */
export function hooksOf(document: CodeState): string | undefined {
  const usesPanel = /\bfrom\s*['"]playground['"]/.test(scriptOf(document));
  const hooks = document.code.hooks ?? (usesPanel ? exampleNamed(document.example)?.hooks : undefined);
  return hooks?.trim() ? hooks : undefined;
}

/** Writes values in place of the defaults of WGSL's `override`s. */
export function withParameters(hooks: string, values: Record<string, number>): string {
  const defaults = /(?<=\boverride\s+([^\s:=]+)\s*(?::\s*f32\s*)?=\s*)[-+]?[\d.]+(?:e[-+]?\d+)?/g;
  return [...withoutComments(hooks).matchAll(defaults)].reduceRight(
    (text, { 0: number, 1: name, index }) =>
      Object.hasOwn(values, name) && values[name] !== Number(number)
        ? text.slice(0, index) + values[name] + text.slice(index + number.length)
        : text,
    hooks,
  );
}

/** The text of the code that is running. */
function runningText({ code, example, parameters, fromScript }: CodeState, tab: Tab): string {
  const text = code[tab] ?? builtInCode(example, fromScript?.hooks)[tab];
  return tab === 'hooks' ? withParameters(text, parameters) : text;
}

export const shownText = (document: CodeState, tab: Tab): string =>
  document.edits[tab] ?? runningText(document, tab);

/** The document's edits, once a tab holds `text`. */
export function editsWith(document: CodeState, tab: Tab, text: string): Code {
  const edits = { ...document.edits, [tab]: text };
  if (text === runningText(document, tab)) delete edits[tab];
  return edits;
}

/** A slider's change, which the text follows even if it is being edited. */
export function parameterChange(
  { parameters, edits }: CodeState,
  name: string,
  value: number,
): Partial<CodeState> {
  return {
    parameters: { ...parameters, [name]: value },
    ...(edits.hooks && { edits: { ...edits, hooks: withParameters(edits.hooks, { [name]: value }) } }),
  };
}

/** The document with its edits as its code. Edited hooks have the parameters' values in their text. */
export function withEditsRun<Document extends CodeState>(document: Document): Document {
  const { code, edits, example, parameters, fromScript } = document;
  return {
    ...document,
    code: ownCode({ ...code, ...edits }, example, fromScript?.hooks),
    edits: {},
    withheld: undefined,
    parameters: edits.hooks === undefined ? parameters : {},
  };
}

/** The document with the built-in code running, and any other only shown. */
export function withCodeWithheld(
  document: EditorDocument,
  withheld: EditorDocument['withheld'],
): EditorDocument {
  const { code, parameters } = withEditsRun(document);
  if (!hasCode(code)) return { ...document, code, edits: {}, parameters, withheld: undefined };
  if (code.hooks === undefined) return { ...document, code: {}, edits: code, parameters, withheld };
  const edits = { ...code, hooks: withParameters(code.hooks, parameters) };
  return { ...document, code: {}, edits, parameters: {}, withheld };
}

export interface Problem {
  message: string;
  /** Both count from 1. They are absent where no line is to blame. */
  line?: number;
  column?: number;
}

/** The user's script or hooks failed. */
export class CodeError extends Error {
  constructor(
    readonly tab: Tab,
    /** The text that the problems' lines refer to. */
    readonly source: string,
    readonly problems: Problem[],
  ) {
    const [{ line, column, message }] = problems;
    // A compiler goes on to list every overload. The marker has the whole of it.
    const [summary] = message.split('\n\n');
    super(`${tabLabels[tab]}${line ? `, line ${line}, column ${column}` : ''}: ${summary}`);
  }
}
