import type { editor } from 'monaco-editor/editor.js';
import { type Problem, tabLabels, tabs, type Tab } from '../../state/code.ts';
import { completeScripts, loadMonaco, type Monaco } from './languages.ts';

interface Listener {
  onType(tab: Tab, text: string): void;
  /** The user wants the keyboard back. */
  onLeave(): void;
  onError(error: unknown): void;
}

const DARK_THEME = 'playground-dark';

const files: Record<Tab, [language: string, uri: string]> = {
  script: ['typescript', 'file:///scene.ts'],
  hooks: ['wgsl', 'file:///hooks.wgsl'],
};

/** Monaco, with a text for each tab. */
export class TextEditor {
  private readonly view: editor.IStandaloneCodeEditor;
  private readonly models = {} as Record<Tab, editor.ITextModel>;
  private readonly viewStates: Partial<Record<Tab, editor.ICodeEditorViewState | null>> = {};
  private tab?: Tab;
  private isSetting = false;

  private constructor(
    private readonly monaco: Monaco,
    host: HTMLElement,
    listener: Listener,
  ) {
    for (const tab of tabs) {
      const [language, uri] = files[tab];
      const model = (this.models[tab] = monaco.editor.createModel('', language, monaco.Uri.parse(uri)));
      model.updateOptions({ tabSize: 2, indentSize: 2, insertSpaces: true });
      model.onDidChangeContent(() => this.isSetting || listener.onType(tab, this.textOf(tab)));
    }
    // The stock colours of comments and of WGSL's built-in names are too dim to read.
    const rules = [
      { token: 'variable.predefined', foreground: '4ec9b0' },
      { token: 'comment', foreground: '7fae6b' },
    ];
    monaco.editor.defineTheme(DARK_THEME, { base: 'vs-dark', inherit: true, rules, colors: {} });
    this.view = monaco.editor.create(host, {
      model: null,
      automaticLayout: true,
      fixedOverflowWidgets: true,
      fontSize: 13,
      fontFamily: 'Menlo, Consolas, "Liberation Mono", monospace',
      folding: false,
      lineNumbersMinChars: 3,
      minimap: { enabled: false },
      padding: { top: 8, bottom: 8 },
      scrollBeyondLastLine: false,
      scrollbar: { verticalScrollbarSize: 10 },
      wordBasedSuggestions: 'off',
      wordWrap: 'on',
      wrappingIndent: 'indent',
    });
    const isPlain =
      '!suggestWidgetVisible && !findWidgetVisible && !parameterHintsVisible && !editorHasMultipleSelections && !markersNavigationVisible';
    this.view.addCommand(monaco.KeyCode.Escape, listener.onLeave, isPlain);
    const firstFocus = this.view.onDidFocusEditorText(() => {
      if (this.tab !== 'script') return;
      firstFocus.dispose();
      completeScripts(monaco).catch(listener.onError);
    });
  }

  static async create(host: HTMLElement, listener: Listener): Promise<TextEditor> {
    return new TextEditor(await loadMonaco(), host, listener);
  }

  show(tab: Tab): void {
    if (tab === this.tab) return;
    if (this.tab) this.viewStates[this.tab] = this.view.saveViewState();
    this.tab = tab;
    this.view.setModel(this.models[tab]);
    this.view.restoreViewState(this.viewStates[tab] ?? null);
    this.view.updateOptions({ ariaLabel: `${tabLabels[tab]} code. Escape leaves it.` });
  }

  /** Replaces only what differs, so that the cursor stays. In a new project, undo must not bring the old text back. */
  setText(tab: Tab, given: string, isNewProject: boolean): void {
    const [model, old, text] = [this.models[tab], this.textOf(tab), given.replace(/\r\n?/g, '\n')];
    if (text === old && !isNewProject) return;
    this.isSetting = true;
    if (isNewProject) {
      model.setValue(text);
      model.setEOL(this.monaco.editor.EndOfLineSequence.LF);
    } else {
      let [head, tail] = [0, 0];
      while (old[head] === text[head]) head++;
      while (head + tail < Math.min(old.length, text.length) && old.at(-1 - tail) === text.at(-1 - tail))
        tail++;
      const [start, end] = [model.getPositionAt(head), model.getPositionAt(old.length - tail)];
      const range = {
        startLineNumber: start.lineNumber,
        startColumn: start.column,
        endLineNumber: end.lineNumber,
        endColumn: end.column,
      };
      model.pushStackElement();
      model.pushEditOperations(null, [{ range, text: text.slice(head, text.length - tail) }], () => null);
      model.pushStackElement();
    }
    this.isSetting = false;
  }

  mark(tab: Tab, problems: Problem[]): void {
    const { editor, MarkerSeverity } = this.monaco;
    const model = this.models[tab];
    const markers = problems.flatMap(({ line, column = 1, message }) => {
      if (!line) return [];
      const start = model.validatePosition({ lineNumber: line, column });
      const endColumn = Math.max(model.getWordAtPosition(start)?.endColumn ?? 0, start.column + 1);
      const range = {
        startLineNumber: start.lineNumber,
        endLineNumber: start.lineNumber,
        startColumn: start.column,
        endColumn,
      };
      return { ...range, message, severity: MarkerSeverity.Error };
    });
    editor.setModelMarkers(model, 'playground', markers);
  }

  goTo(tab: Tab, { line, column = 1 }: Problem, takeFocus: boolean): void {
    this.show(tab);
    if (line) this.view.revealLineInCenterIfOutsideViewport(line);
    if (line && takeFocus) this.view.setPosition({ lineNumber: line, column });
    if (takeFocus) this.view.focus();
  }

  setTheme(theme: 'light' | 'dark'): void {
    this.monaco.editor.setTheme(theme === 'dark' ? DARK_THEME : 'vs');
  }

  private textOf(tab: Tab): string {
    return this.models[tab].getValue(this.monaco.editor.EndOfLinePreference.LF);
  }
}
