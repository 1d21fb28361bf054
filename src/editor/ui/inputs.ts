import { droppedFiles } from '../import/dropped-files.ts';
import type { Editor } from '../editor.ts';
import { element } from './elements.ts';
import { openFiles } from '../project/open.ts';

export function connectFiles(editor: Editor): void {
  const input = element<HTMLInputElement>('open-files');
  element('open').addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    void openFiles(editor, [...(input.files ?? [])]);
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
    void openFiles(editor, droppedFiles(event.dataTransfer!));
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
      event.target instanceof Element &&
      event.target.closest('header, #code-pane, #split, [data-editor-pane]');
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
