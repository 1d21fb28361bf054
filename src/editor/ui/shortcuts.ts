import type { Editor } from '../editor.ts';
import { modeNames, modes } from '../state/modes.ts';
import { createTable, openDialog } from './dialog.ts';
import { element } from './elements.ts';

interface Shortcut {
  /** "Ctrl" is also ⌘. */
  keys: string[];
  label: string;
  /** The id of a button to press, or what to do. */
  action: string | ((editor: Editor) => void);
  /** Whether it also works in a text field. */
  whileTyping?: boolean;
}

const TEXT_FIELDS =
  '#code-editor, textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=file])';

const shortcuts: Shortcut[] = [
  { keys: ['Ctrl+Enter'], label: 'Run the code', action: 'run', whileTyping: true },
  { keys: ['Ctrl+B'], label: 'Show or hide the code', action: 'code-toggle', whileTyping: true },
  { keys: ['Ctrl+S'], label: 'Save the project', action: 'save', whileTyping: true },
  { keys: ['Ctrl+O'], label: 'Open files', action: 'open', whileTyping: true },
  { keys: ['Ctrl+Z'], label: 'Undo', action: 'undo' },
  { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], label: 'Redo', action: 'redo' },
  { keys: ['E'], label: 'Examples and drafts', action: 'examples' },
  { keys: ['C'], label: 'Compare', action: 'compare' },
  {
    keys: ['P'],
    label: 'Play or pause',
    action: (editor) => editor.edit({ playing: !editor.document?.playing }),
  },
  { keys: ['?'], label: 'This list', action: 'shortcuts' },
];

const modeShortcuts = modeNames
  .flatMap((mode): Shortcut[] => {
    const { key, label } = modes[mode];
    return key ? [{ keys: [key.toUpperCase()], label, action: (editor) => editor.edit({ mode }) }] : [];
  })
  .sort((a, b) => a.keys[0].localeCompare(b.keys[0]));

const builtIn = [
  ['In the scene: orbit', 'Arrow keys'],
  ['In the code: complete', 'Ctrl+Space'],
  ['In the code: find', 'Ctrl+F'],
  ['In the code: leave it', 'Escape'],
];

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // Some layouts need Shift for digits and for "?".
  const modifiers = ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}` : '';
  return modifiers + (key.length === 1 ? key.toUpperCase() : key);
}

function showShortcuts(): void {
  const { element, body } = openDialog('Keyboard shortcuts');
  element.id = 'shortcut-list';
  const control = /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
  const row = ({ label, keys }: Shortcut): string[] => [label, keys.join(' or ').replaceAll('Ctrl', control)];
  body.append(
    createTable([['Action', 'Key'], ...shortcuts.map(row)]),
    createTable([['Mode', 'Key'], ...modeShortcuts.map(row)]),
    createTable([['Where the focus is', 'Key'], ...builtIn]),
  );
}

export function connectKeys(editor: Editor): void {
  element('shortcuts').addEventListener('click', showShortcuts);
  const onKey = (event: KeyboardEvent): void => {
    // Autofill sends key events that have no key.
    if (!event.key || event.altKey || event.repeat || document.querySelector('dialog[open]')) return;
    const shortcut = [...shortcuts, ...modeShortcuts].find(({ keys }) => keys.includes(nameOf(event)));
    const isTyping = event.target instanceof Element && event.target.closest(TEXT_FIELDS);
    if (!shortcut || (isTyping && !shortcut.whileTyping)) return;
    event.preventDefault();
    // A focused dropdown would take the key as a search.
    event.stopPropagation();
    if (typeof shortcut.action === 'string') element(shortcut.action).click();
    else shortcut.action(editor);
  };
  addEventListener('keydown', onKey, { capture: true });
}
