import { droppedFiles } from '../../io/dropped-files.ts';
import type { Editor } from '../editor.ts';
import { modeNames, modes } from '../modes.ts';
import { element } from './elements.ts';

const TEXT_FIELDS =
  'dialog, textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=file])';

export function connectKeys(editor: Editor): void {
  const onKey = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.target instanceof Element && event.target.closest(TEXT_FIELDS)) return;
    const mode = modeNames.find((name) => modes[name].key === event.key);
    if (mode) editor.edit({ mode });
    else if (event.key.toLowerCase() === 'c') editor.edit({ split: !editor.document?.split });
    else if (event.key.toLowerCase() === 'p') editor.edit({ playing: !editor.document?.playing });
    else return;
    // A focused dropdown would take the key as a search.
    event.stopPropagation();
  };
  addEventListener('keydown', onKey, { capture: true });
}

export function connectFiles(editor: Editor): void {
  const input = element<HTMLInputElement>('open-files');
  element('open').addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    void editor.open([...(input.files ?? [])]);
    // Otherwise choosing the same file again would fire no event.
    input.value = '';
  });

  // The Inspector's own drags carry no files.
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;
  const highlight = (on: boolean): void => void document.body.classList.toggle('dropping', on);
  addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener('dragleave', (event) => highlight(hasFiles(event) && event.relatedTarget !== null));
  addEventListener('drop', (event) => {
    highlight(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    void editor.open(droppedFiles(event.dataTransfer!));
  });
}

/**
 * The camera reads its input only during a frame, and the Inspector's stock panes change the scene without a
 * word. So any input that could reach either asks for a frame.
 */
export function connectRedraws(editor: Editor): void {
  const canvas = element('scene');
  const redraw = (): void => editor.redraw();
  const onInput = (event: Event): void => {
    const usesDocument =
      event.target instanceof Element && event.target.closest('header, #split, [data-editor-pane]');
    const hovering = event instanceof PointerEvent && event.type === 'pointermove' && event.buttons === 0;
    if (!usesDocument && !hovering) redraw();
  };
  for (const type of ['pointermove', 'pointerup', 'click', 'keydown', 'input', 'change', 'focusout']) {
    addEventListener(type, onInput, { capture: true });
  }
  canvas.addEventListener('wheel', redraw, { passive: true });
  new ResizeObserver(redraw).observe(canvas);

  // What a stock tool adds may arrive long after the click.
  const { scene } = editor.viewport;
  scene.onNewMeshAddedObservable.add(redraw);
  scene.onNewMaterialAddedObservable.add(redraw);
  scene.onNewTextureAddedObservable.add(redraw);
}
