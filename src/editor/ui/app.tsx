import { Component, lazy, Suspense, useCallback, useEffect, useState, type ReactElement } from 'react';
import { createPortal, flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { UrlChoices } from '../project/url.ts';
import { actionFor, perform } from './actions.ts';
import { CodePane } from './code/code-pane.tsx';
import { GalleryDialog } from './dialogs/gallery.tsx';
import { ShortcutsDialog } from './dialogs/shortcuts.tsx';
import { StartFailure, WebGlDialog } from './dialogs/without-webgpu.tsx';
import { Header } from './header.tsx';
import { useFocusReturn, useSingleClicks } from './hooks.ts';
import { Overlay } from './overlay.tsx';
import type { OpenDialog, Page, PageState } from './page.ts';
import { Themed } from './theme.tsx';

/** Below this window width the code pane starts closed. */
const NARROW_WINDOW = 1400;

const dialogs = {
  gallery: GalleryDialog,
  shortcuts: ShortcutsDialog,
  webgl: WebGlDialog,
  'as-code': lazy(() => import('./dialogs/as-code.tsx')),
  'as-page': lazy(async () => ({ default: (await import('./dialogs/as-code.tsx')).AsPageDialog })),
  export: lazy(() => import('./dialogs/export-options.tsx')),
  'export-progress': lazy(() => import('./dialogs/export-progress.tsx')),
  comparison: lazy(() => import('./dialogs/comparison.tsx')),
  benchmark: lazy(() => import('./dialogs/benchmark.tsx')),
} satisfies Record<OpenDialog['name'], unknown>;

interface AppProps extends Pick<Page, 'editor' | 'autosave'> {
  codeTab: UrlChoices['code'];
}

/** React would otherwise remove the whole page when a dialog throws, or its code fails to download. */
class DialogBoundary extends Component<{ page: Page; children: ReactElement }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError = (): object => ({ hasFailed: true });

  override componentDidCatch(error: Error): void {
    this.props.page.set({ dialog: undefined });
    this.props.page.editor.status.fail(`The dialog did not open. ${error.message}`);
  }

  override render(): ReactElement | null {
    return this.state.hasFailed ? null : this.props.children;
  }
}

function useKeys(page: Page): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (page.dialog) {
        // A dialog hears Escape only while it has the focus, which it loses when a focused button goes away.
        const isTaken = event.target instanceof Element && event.target.closest('[data-takes-escape]');
        if (event.key === 'Escape' && !isTaken) page.set({ dialog: undefined });
        return;
      }
      const action = actionFor(event);
      if (!action) return;
      event.preventDefault();
      // A focused dropdown would take the key as a search.
      event.stopPropagation();
      perform(action, page);
    };
    addEventListener('keydown', onKey, { capture: true });
    return () => removeEventListener('keydown', onKey, { capture: true });
  }, [page]);
}

function App({ editor, autosave, codeTab, overlay }: AppProps & { overlay: HTMLElement }): ReactElement {
  const [state, setState] = useState<PageState>({
    isCodeOpen: codeTab ? codeTab !== 'hidden' : innerWidth >= NARROW_WINDOW,
  });
  const set = useCallback((changes: Partial<PageState>) => setState((now) => ({ ...now, ...changes })), []);
  const page: Page = { ...state, editor, autosave, set };
  const Dialog = state.dialog && dialogs[state.dialog.name];
  useKeys(page);
  useSingleClicks();
  useFocusReturn(!!state.dialog);
  return (
    <Themed>
      <Header page={page} />
      <CodePane page={page} startTab={codeTab} />
      {createPortal(
        <Themed>
          <Overlay page={page} />
        </Themed>,
        overlay,
      )}
      <Suspense>
        {Dialog && (
          <DialogBoundary key={state.dialog!.name} page={page}>
            <Dialog page={page} />
          </DialogBoundary>
        )}
      </Suspense>
    </Themed>
  );
}

const root = createRoot(document.getElementById('app')!);

/** Builds the page around the scene. */
export function showApp(props: AppProps): void {
  const { status } = props.editor;
  status.onChanged.add(() => (document.body.dataset.state = status.state));
  // At once, so that the first frame is drawn at the scene's final size.
  flushSync(() => root.render(<App {...props} overlay={document.getElementById('overlay')!} />));
}

/** Replaces the editor with the reason that it cannot start. */
export function showStartFailure(reason: string, lacksWebGpu: boolean): void {
  document.querySelector('main')!.hidden = true;
  flushSync(() =>
    root.render(
      <Themed>
        <StartFailure reason={reason} lacksWebGpu={lacksWebGpu} />
      </Themed>,
    ),
  );
  document.body.dataset.state = 'error';
}
