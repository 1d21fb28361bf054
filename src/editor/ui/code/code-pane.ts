import { CodeError, type Problem } from '../../scripting/code-error.ts';
import { shownText, tabLabels, tabs, type Tab } from '../../state/code.ts';
import type { TextEditor } from './text-editor.ts';
import type { EditorDocument } from '../../state/document.ts';
import type { Editor } from '../../editor.ts';
import type { Autosave } from '../../project/autosave.ts';
import { parseScript } from '../../scripting/compile.ts';
import type { UrlChoices } from '../../project/url.ts';
import { CodeLayout } from './code-layout.ts';
import { element, setText } from '../elements.ts';
import { onThemeChanged } from '../theme.ts';

/** Half-typed code is not marked. */
const TYPING_PAUSE_MILLISECONDS = 700;

const TRUST = 'It can do anything that this page can, so read it before you press Run.';
const reasons: Record<NonNullable<EditorDocument['withheld']>, string> = {
  link: `came from a link, and has not run. ${TRUST}`,
  file: `came from a file, and has not run. ${TRUST}`,
  hang: 'has not run, because the page hung or crashed while it last did. Press Run to try again.',
  failure: 'failed, so the built-in code runs in its place. Mend it and press Run.',
};

function syntaxProblems(source: string): Problem[] {
  try {
    parseScript(source);
    return [];
  } catch (error) {
    return error instanceof CodeError ? error.problems : [];
  }
}

/** The Scene and Shader tabs. They show plain text until Monaco, which waits for the first picture, has loaded. */
export class CodePane {
  private readonly layout: CodeLayout;
  private readonly buttons: Record<Tab, HTMLElement> = {
    script: element('tab-script'),
    hooks: element('tab-hooks'),
  };
  private readonly host = element('code-editor');
  private readonly plain = element('code-plain');
  private readonly banner = element('code-banner');
  private readonly problem = element('code-problem');
  private tab: Tab;
  private text?: TextEditor;
  private isLoading = false;
  private isNewProject = true;
  private shown: { document?: EditorDocument; error?: CodeError; marked?: CodeError } = {};
  private typingTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly editor: Editor,
    private readonly autosave: Autosave,
    start: UrlChoices['code'],
  ) {
    this.tab = start === 'shader' ? 'hooks' : 'script';
    this.layout = new CodeLayout(start && start !== 'hidden', () => this.refresh());
    for (const tab of tabs) {
      this.buttons[tab].addEventListener('click', () => this.select(tab));
      this.buttons[tab].addEventListener('keydown', ({ key }) => {
        if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
        this.select(tabs.find((other) => other !== tab)!);
        this.buttons[this.tab].focus();
      });
    }
    element('run').addEventListener('click', () => this.run());
    this.problem.addEventListener('click', () => this.reveal(true));
    editor.onChanged.add(() => this.refresh());
    editor.onStep.add((step) => {
      if (step !== 'begin') return;
      const { document, content } = editor;
      this.isNewProject = true;
      this.shown.document = undefined;
      if (document!.withheld) this.layout.isOpen = true;
      const edited = tabs.find((tab) => document!.edits[tab] !== undefined);
      this.select(
        edited ?? (start === 'scene' || start === 'shader' ? this.tab : content!.hooks ? 'hooks' : 'script'),
      );
    });
    this.select(this.tab);
  }

  private run(): void {
    void this.editor.run(() => this.autosave.prepareRun());
    void this.editor.runCode();
  }

  private select(tab: Tab): void {
    this.tab = tab;
    for (const other of tabs) {
      this.buttons[other].ariaSelected = String(other === tab);
      this.buttons[other].tabIndex = other === tab ? 0 : -1;
    }
    this.host.setAttribute('aria-labelledby', this.buttons[tab].id);
    this.text?.show(tab);
    this.refresh();
  }

  private reveal(takeFocus: boolean): void {
    const { tab, problems } = this.editor.codeError!;
    this.layout.isOpen = true;
    this.select(tab);
    this.text?.goTo(problems[0], takeFocus);
  }

  private async load(): Promise<void> {
    const { editor } = this;
    const { TextEditor } = await import('./text-editor.ts');
    const text = await TextEditor.create(this.host, {
      onType: (tab, typed) => editor.type(tab, typed),
      onLeave: () => this.buttons[this.tab].focus(),
      onError: () => editor.warn(['Completion did not load. Reload the page to try again.']),
    });
    onThemeChanged.add((theme) => text.setTheme(theme));
    this.plain.remove();
    [this.text, this.isNewProject, this.shown] = [text, true, { error: this.shown.error }];
    this.select(this.tab);
  }

  private refresh(): void {
    const { document, codeError, state } = this.editor;
    if (!document) return;
    if (this.layout.isOpen && !this.isLoading && state !== 'loading') {
      this.isLoading = true;
      this.load().catch(() =>
        this.editor.warn(['The code editor did not load. Reload the page to try again.']),
      );
    }
    if (!this.text) setText(this.plain, shownText(document, this.tab));
    this.showCode(document);
    this.showError(document, codeError);
  }

  private showCode(document: EditorDocument): void {
    const [before, { code, edits, parameters, withheld }] = [this.shown.document, document];
    if (code === before?.code && edits === before.edits && parameters === before.parameters) return;
    this.shown.document = document;
    for (const tab of tabs) {
      this.text?.setText(tab, shownText(document, tab), this.isNewProject);
      this.buttons[tab].classList.toggle('edited', edits[tab] !== undefined);
      this.buttons[tab].title = edits[tab] === undefined ? '' : 'It has changes that have not run.';
    }
    this.isNewProject = false;
    this.markSyntaxSoon();
    const names = tabs.flatMap((tab) => (edits[tab] === undefined ? [] : tabLabels[tab]));
    setText(this.banner, withheld ? `The code in ${names.join(' and ')} ${reasons[withheld]}` : '');
  }

  private markSyntaxSoon(): void {
    clearTimeout(this.typingTimer);
    this.typingTimer = setTimeout(() => {
      if (this.shown.marked?.tab !== 'script')
        this.text?.mark('script', syntaxProblems(shownText(this.editor.document!, 'script')));
    }, TYPING_PAUSE_MILLISECONDS);
  }

  private showError(document: EditorDocument, error?: CodeError): void {
    // Its lines mean nothing in another text. Hooks that have run differ from theirs in their parameters alone.
    const isCurrent =
      error &&
      (shownText(document, error.tab) === error.source ||
        (document.edits[error.tab] === undefined && document.code[error.tab] === error.source));
    const marked = isCurrent ? error : undefined;
    if (marked !== this.shown.marked) {
      for (const tab of tabs) this.text?.mark(tab, marked?.tab === tab ? marked.problems : []);
    }
    const isNew = error && error !== this.shown.error;
    Object.assign(this.shown, { error, marked });
    setText(this.problem, error?.message ?? '');
    if (isNew) this.reveal(false);
  }
}
