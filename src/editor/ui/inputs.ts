import { droppedFiles } from '../import/dropped-files.ts';
import type { Editor } from '../editor.ts';
import { openFiles } from '../project/open.ts';

/** Opens files that are dropped on the page, until `signal` fires. `onHover` says whether some are held over it. */
export function acceptDrops(editor: Editor, onHover: (isOver: boolean) => void, signal: AbortSignal): void {
  // The Inspector's own drags carry no files.
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;
  const on = (type: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => void): void =>
    addEventListener(type, listener, { signal });
  on('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    onHover(true);
  });
  on('dragleave', (event) => onHover(hasFiles(event) && event.relatedTarget !== null));
  on('drop', (event) => {
    onHover(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    void openFiles(editor, droppedFiles(event.dataTransfer!));
  });
}

/**
 * The camera reads its input only during a frame, and the Inspector's stock panes change the scene without
 * telling the editor. So any input that could reach either asks for a frame.
 */
export function redrawOnInput(editor: Editor): void {
  const canvas = editor.graphics.engine.getRenderingCanvas()!;
  const redraw = (): void => editor.frames.invalidate();
  const onInput = (event: Event): void => {
    const usesDocument =
      event.target instanceof Element && event.target.closest('.editor-page, [data-editor-pane]');
    const hovering = event instanceof PointerEvent && event.type === 'pointermove' && event.buttons === 0;
    if (!usesDocument && !hovering) redraw();
  };
  for (const type of ['pointermove', 'pointerup', 'click', 'keydown', 'input', 'change', 'focusout']) {
    addEventListener(type, onInput, { capture: true });
  }
  canvas.addEventListener('wheel', redraw, { passive: true });
  new ResizeObserver(redraw).observe(canvas);

  // What a stock tool adds may arrive long after the click.
  editor.viewport.onSceneChanged.add((scene) => {
    const onAdded = (): unknown => editor.viewport.isAnimating() || redraw();
    scene.onNewMeshAddedObservable.add(onAdded);
    scene.onNewMaterialAddedObservable.add(onAdded);
    scene.onNewTextureAddedObservable.add(onAdded);
  });
}

/**
 * Every line of the Inspector listens for these keys, and the browser lets React render after each listener. React
 * takes fifty such renders for an endless loop. An event that a script sends has them all rendered at once.
 */
export function batchModifierKeys(): void {
  for (const type of ['keydown', 'keyup'] as const)
    document.documentElement.addEventListener(type, (event) => {
      if (!['Control', 'Shift', 'Alt'].includes(event.key)) return;
      event.stopPropagation();
      if (!document.dispatchEvent(new KeyboardEvent(type, event))) event.preventDefault();
    });
}
