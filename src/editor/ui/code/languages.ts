/** Loads Monaco, and teaches it what scripts and hooks can use. */
import defaults from '../../../core/gpu/hooks/defaults.wgsl';
import prelude from '../../../core/gpu/hooks/prelude.wgsl';

export type Monaco = typeof import('./monaco.ts');

const urlOf = (name: string): string => new URL(`code/${name}`, document.baseURI).href;

/** The prelude's names, each with its line and the comment above it. */
function preludeNames(): { name: string; line: string; comment?: string; isField: boolean }[] {
  const declarations =
    /^(?: *\/\/ (.*)\n)?((?:struct |fn |var<private> |( +))(\w+)(?=[:(]| \{).*?)[ {;,]*$/gm;
  return [...prelude.matchAll(declarations)].flatMap(([, comment, line, indent, name]) =>
    name === 'return' ? [] : { name, line: line.trim(), comment, isField: !!indent },
  );
}

function completeHooks({ languages }: Monaco): void {
  const { Field, Snippet, Text, Variable } = languages.CompletionItemKind;
  languages.registerCompletionItemProvider('wgsl', {
    triggerCharacters: ['.'],
    provideCompletionItems(model, { lineNumber, column }) {
      const { startColumn, word } = model.getWordUntilPosition({ lineNumber, column });
      const range = {
        startLineNumber: lineNumber,
        endLineNumber: lineNumber,
        startColumn,
        endColumn: column,
      };
      const before = model.getLineContent(lineNumber).slice(0, startColumn - 1);
      if (/\/\/|\b\d+\.$/.test(before)) return { suggestions: [] };
      const wantsField = before.endsWith('.');
      const provided = preludeNames()
        .filter(({ isField }) => isField === wantsField)
        .map(({ name, line, comment }) => ({
          label: name,
          insertText: name,
          detail: line,
          documentation: comment,
          kind: wantsField ? Field : Variable,
          range,
        }));
      if (wantsField) return { suggestions: provided };
      const hooks = [...defaults.matchAll(/^(fn (\w+).*\{) (.*) \}/gm)]
        .filter(() => startColumn === 1)
        .map(([, head, name, body]) => ({
          label: name,
          insertText: `${head}\n  ${body}\n}`,
          detail: head,
          kind: Snippet,
          range,
        }));
      const words = [
        ...new Set(
          model
            .getValue()
            .replace(/\/\/.*/g, '')
            .match(/\b[a-z_]\w{2,}/gi),
        ),
      ]
        .filter((other) => other !== word && ![...provided, ...hooks].some(({ label }) => label === other))
        .map((label) => ({ label, insertText: label, kind: Text, range }));
      return { suggestions: [...provided, ...hooks, ...words] };
    },
  });
}

/** The declarations are large, so this waits until the user turns to the script. */
export async function completeScripts({ typescript }: Monaco): Promise<void> {
  const declarations: Record<string, string> = await (await fetch(urlOf('declarations.json'))).json();
  typescript.typescriptDefaults.setExtraLibs(
    Object.entries(declarations).map(([path, content]) => ({ filePath: `file:///${path}`, content })),
  );
}

export async function loadMonaco(): Promise<Monaco> {
  const styles = Object.assign(document.createElement('link'), {
    rel: 'stylesheet',
    href: urlOf('monaco.css'),
  });
  const styled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
  document.head.append(styles);
  Object.assign(globalThis, {
    MonacoEnvironment: {
      getWorker: (_: string, label: string) =>
        new Worker(urlOf(label === 'typescript' ? 'ts.worker.js' : 'editor.worker.js'), { type: 'module' }),
    },
  });
  const monaco: Monaco = await import(/* webpackIgnore: true */ urlOf('monaco.js'));
  await styled;

  const { typescriptDefaults, ModuleKind, ModuleResolutionKind, ScriptTarget } = monaco.typescript;
  typescriptDefaults.setCompilerOptions({
    allowUmdGlobalAccess: true,
    allowNonTsExtensions: true,
    target: ScriptTarget.ESNext,
    module: ModuleKind.ESNext,
    moduleResolution: ModuleResolutionKind.NodeJs,
  });
  // Markers come from the parser that runs the script. So the compiler's worker starts only when it is asked something.
  typescriptDefaults.setModeConfiguration({
    completionItems: true,
    hovers: true,
    signatureHelp: true,
    documentRangeFormattingEdits: true,
  });
  completeHooks(monaco);
  return monaco;
}
