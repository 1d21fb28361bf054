import type { Editor } from '../editor.ts';
import type { CheckResult } from '../export/actions.ts';
import type { ExportChoices } from '../export/choices.ts';
import type { Autosave } from '../project/autosave.ts';

export type OpenDialog =
  | {
      name: 'gallery' | 'shortcuts' | 'as-code' | 'as-page' | 'export' | 'comparison' | 'benchmark' | 'webgl';
    }
  | { name: 'export-progress'; task: 'export' | 'check'; choices: ExportChoices };

/** What the page shows besides the project. None of it is saved or undone. */
export interface PageState {
  isCodeOpen: boolean;
  /** One is open at a time. */
  dialog?: OpenDialog;
  /** Good news, which goes away by itself. */
  toast?: { text: string };
  /** The last check for open edges, until it is dismissed or the document changes. */
  check?: CheckResult;
}

/** What the page's components and actions are given. */
export interface Page extends PageState {
  editor: Editor;
  autosave: Autosave;
  set(changes: Partial<PageState>): void;
}
