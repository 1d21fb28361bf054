import { useEffect, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import type { Editor } from '../../editor.ts';
import { parseScript } from '../../scripting/compile.ts';
import { CodeError, shownText, tabs, type Problem, type Tab } from '../../state/code.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { typeCode } from '../../state/operations.ts';
import { useEditorValue } from '../hooks.ts';
import { useTheme } from '../theme.tsx';
import type { TextEditor } from './text-editor.ts';

/** Half-typed code is not marked. */
const TYPING_PAUSE_MILLISECONDS = 700;

async function syntaxProblems(source: string): Promise<Problem[]> {
  try {
    await parseScript(source);
    return [];
  } catch (error) {
    return error instanceof CodeError ? error.problems : [];
  }
}

/** Whether an error's line numbers fit the tab's text. Running hooks may differ from it in their sliders' numbers. */
const fitsText = ({ tab, source }: CodeError, document: EditorDocument): boolean =>
  shownText(document, tab) === source || (document.edits[tab] === undefined && document.code[tab] === source);

interface Options {
  tab: Tab;
  isShown: boolean;
  /** Escape was pressed in the text. */
  onLeave(): void;
}

/** Loads Monaco into `host` after the first picture, and keeps its texts and markers true to the store. */
export function useTextEditor(
  editor: Editor,
  host: RefObject<HTMLElement | null>,
  { tab, isShown, onLeave }: Options,
): TextEditor | undefined {
  const { store, status } = editor;
  const [text, setText] = useState<TextEditor>();
  const isRequested = useRef(false);
  const mayLoad = useEditorValue(
    editor,
    () => isRequested.current || (isShown && !!store.document && status.state !== 'loading'),
  );
  useEffect(() => {
    if (!mayLoad || isRequested.current) return;
    isRequested.current = true;
    import('./text-editor.ts')
      .then(({ TextEditor }) =>
        TextEditor.create(host.current!, {
          onType: (typedTab, typed) => store.apply(typeCode(typedTab, typed)),
          onLeave,
          onError: () => status.warn(['Completion did not load. Reload the page to try again.']),
        }),
      )
      .then(setText, () => status.warn(['The code editor did not load. Reload the page to try again.']));
  }, [mayLoad, host, store, status, onLeave]);

  const theme = useTheme();
  useLayoutEffect(() => text?.setTheme(theme), [text, theme]);
  useLayoutEffect(() => text?.show(tab), [text, tab]);

  const project = useEditorValue(editor, () => store.project);
  const script = useEditorValue(editor, () => store.document && shownText(store.document, 'script'));
  const hooks = useEditorValue(editor, () => store.document && shownText(store.document, 'hooks'));
  const shownProject = useRef<symbol>(undefined);
  useLayoutEffect(() => {
    if (!text) return;
    text.setText('script', script!, project !== shownProject.current);
    text.setText('hooks', hooks!, project !== shownProject.current);
    shownProject.current = project;
  }, [text, project, script, hooks]);

  const marked = useEditorValue(editor, () => {
    const { codeError } = status;
    return codeError && store.document && fitsText(codeError, store.document) ? codeError : undefined;
  });
  useLayoutEffect(() => {
    for (const name of tabs) text?.mark(name, marked?.tab === name ? marked.problems : []);
  }, [text, marked]);
  useEffect(() => {
    if (!text || marked?.tab === 'script') return;
    let isCurrent = true;
    const check = (): unknown =>
      syntaxProblems(script!).then((problems) => isCurrent && text.mark('script', problems));
    const timer = setTimeout(check, TYPING_PAUSE_MILLISECONDS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, marked, script]);
  return text;
}
