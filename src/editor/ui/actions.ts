import { edit, runCode, travel } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { fileStem } from '../project/name.ts';
import { shareProject } from '../project/share.ts';
import { PROJECT_EXTENSION, writeProjectFile } from '../../io/project/project-file.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { modeNames, modes } from '../../io/project/modes.ts';
import { copyText, download } from './browser.ts';
import type { OpenDialog, Page } from './page.ts';

/** Something that a button, a menu item or a key does. The list of shortcuts is made from these. */
export interface Action {
  label: string;
  /** Its tooltip. */
  help: string;
  /** "Ctrl" is also ⌘. */
  keys?: string[];
  /** Whether its keys also work in a text field. */
  whileTyping?: boolean;
  /** Outside programs find it by this `data-testid`. */
  testId?: string;
  /** Why it cannot run now, if it cannot. */
  obstacle?(editor: Editor): string | undefined;
  run(page: Page): void;
}

const needsSurface = ({ sync }: Editor): string | undefined =>
  sync.content?.parts.length === 0 ? 'Nothing in this scene is tessellated.' : undefined;

const needsWebGpu = ({ graphics }: Editor): string | undefined =>
  graphics.withoutWebGpu && 'This needs WebGPU: it times compute shaders.';

/** Runs an action, or says why it cannot run. */
export function perform(action: Action, page: Page): void {
  const obstacle = action.obstacle?.(page.editor);
  if (obstacle) page.editor.status.warn([obstacle]);
  else action.run(page);
}

const opens = (dialog: OpenDialog) => (page: Page) => page.set({ dialog });

/** It does nothing until there is a project, and reports its error. */
const withProject =
  (verb: string, task: (page: Page, document: EditorDocument) => Promise<void>) => (page: Page) => {
    const { store, status } = page.editor;
    if (store.document)
      task(page, store.document).catch((error: Error) =>
        status.fail(`Cannot ${verb} the project: ${error.message}`),
      );
  };

async function save({ editor }: Page, document: EditorDocument): Promise<void> {
  download(fileStem(editor) + PROJECT_EXTENSION, await writeProjectFile(editor.assets.projectOf(document)));
}

async function share({ editor, set }: Page): Promise<void> {
  history.replaceState(history.state, '', shareProject(editor));
  const where = (await copyText(location.href)) ? 'the clipboard and the address bar' : 'the address bar';
  set({ toast: { text: `The link is in ${where}.` } });
}

const quickExport = (format: 'glb' | 'stl'): Action => ({
  label: `Export as ${format.toUpperCase()}`,
  help: 'Export the whole surface, finely enough for its map',
  testId: `export-${format}`,
  obstacle: needsSurface,
  run: opens({ name: 'export-progress', task: 'export', choices: { format } }),
});

export const actions = {
  run: {
    label: 'Run',
    help: 'Run the code',
    keys: ['Ctrl+Enter'],
    whileTyping: true,
    run({ editor, autosave }) {
      void editor.status.run(() => autosave.prepareRun());
      void runCode(editor);
    },
  },
  code: {
    label: 'Code',
    help: 'Show or hide the code',
    keys: ['Ctrl+B'],
    whileTyping: true,
    run({ isCodeOpen, set }) {
      // The focus would be lost with the pane.
      if (document.activeElement?.closest('#code-pane')) document.getElementById('code-toggle')!.focus();
      set({ isCodeOpen: !isCodeOpen });
    },
  },
  save: {
    label: 'Save',
    help: 'Save the project and its files as one file',
    keys: ['Ctrl+S'],
    whileTyping: true,
    run: withProject('save', save),
  },
  open: {
    label: 'Open…',
    help: 'Open a project, a model or maps',
    keys: ['Ctrl+O'],
    whileTyping: true,
    run: () => document.getElementById('open-files')!.click(),
  },
  share: {
    label: 'Share',
    help: 'Put the project into a link, and copy it',
    testId: 'share',
    run: withProject('share', share),
  },
  undo: { label: 'Undo', help: 'Undo', keys: ['Ctrl+Z'], run: ({ editor }) => void travel(editor, 'undo') },
  redo: {
    label: 'Redo',
    help: 'Redo',
    keys: ['Ctrl+Shift+Z', 'Ctrl+Y'],
    run: ({ editor }) => void travel(editor, 'redo'),
  },
  examples: { label: 'Examples', help: 'Examples and drafts', keys: ['E'], run: opens({ name: 'gallery' }) },
  compare: {
    label: 'Compare',
    help: 'Compare with another mode',
    keys: ['C'],
    obstacle: (editor) => (editor.store.document?.split ? undefined : needsSurface(editor)),
    run: ({ editor }) => edit(editor, { split: !editor.store.document?.split }),
  },
  wireframe: {
    label: 'Wireframe',
    help: 'Show or hide the triangles',
    keys: ['T'],
    obstacle: needsSurface,
    run: ({ editor }) =>
      edit(editor, { debugView: editor.store.document?.debugView === 'wireframe' ? 'shaded' : 'wireframe' }),
  },
  play: {
    label: 'Play',
    help: 'Play or pause',
    keys: ['P'],
    run: ({ editor }) => edit(editor, { playing: !editor.store.document?.playing }),
  },
  asCode: {
    label: 'Copy as code',
    help: 'Copy this project as a program for your own app',
    run: (page) => page.editor.store.document && page.set({ dialog: { name: 'as-code' } }),
  },
  asPage: {
    label: 'Download as a page',
    help: 'Save this project as one HTML file that runs by itself',
    run: (page) => page.editor.store.document && page.set({ dialog: { name: 'as-page' } }),
  },
  export: {
    label: 'Export…',
    help: 'Choose the format and the detail, or check a print',
    obstacle: needsSurface,
    run: (page) => page.editor.store.document && page.set({ dialog: { name: 'export' } }),
  },
  exportGlb: quickExport('glb'),
  exportStl: quickExport('stl'),
  exportForApp: {
    label: 'Export for an app',
    help: 'Export the model undisplaced, as a GLB that holds its maps and settings for TessellatedMesh.restore',
    obstacle: needsSurface,
    run: opens({ name: 'export-progress', task: 'export', choices: { format: 'glb', forApp: true } }),
  },
  compareAll: {
    label: 'Compare all…',
    help: 'Measure the cost and error of every technique from this camera',
    obstacle: (editor) => needsWebGpu(editor) ?? needsSurface(editor),
    run: opens({ name: 'comparison' }),
  },
  benchmark: {
    label: 'Benchmark',
    help: 'Time the passes on your GPU',
    obstacle: needsWebGpu,
    run: opens({ name: 'benchmark' }),
  },
  shortcuts: {
    label: 'Keyboard shortcuts',
    help: 'List the keys',
    keys: ['?'],
    run: opens({ name: 'shortcuts' }),
  },
} satisfies Record<string, Action>;

/** One for each mode that has a key, in the order of the keys. */
export const modeActions: Action[] = modeNames
  .flatMap((mode): Action[] => {
    const { key, label } = modes[mode];
    return key
      ? [
          {
            label,
            help: label,
            keys: [key],
            obstacle: needsSurface,
            run: ({ editor }) => edit(editor, { mode }),
          },
        ]
      : [];
  })
  .sort((a, b) => a.keys![0].localeCompare(b.keys![0]));

/** The keys as this machine's keyboard names them. */
export const keysText = (keys: string[]): string =>
  keys.join(' or ').replaceAll('Ctrl', /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl');

export const tooltipOf = ({ help, keys }: Action): string => (keys ? `${help} (${keysText(keys)})` : help);

const TEXT_FIELDS =
  '#code-editor, textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=file])';

/** The action that a key press asks for, if any. */
export function actionFor(event: KeyboardEvent): Action | undefined {
  const { key, ctrlKey, metaKey, shiftKey, target } = event;
  // Autofill sends key events that have no key.
  if (!key || event.altKey || event.repeat) return undefined;
  // Shift counts only with Ctrl, since some layouts need it for digits and for "?".
  const modifiers = ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}` : '';
  const name = modifiers + (key.length === 1 ? key.toUpperCase() : key);
  const isTyping = target instanceof Element && target.closest(TEXT_FIELDS);
  return [...Object.values<Action>(actions), ...modeActions].find(
    ({ keys, whileTyping }) => keys?.includes(name) && (whileTyping || !isTyping),
  );
}
