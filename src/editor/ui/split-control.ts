import type { Editor } from '../editor.ts';
import { element } from './elements.ts';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.02, ArrowRight: 0.02 };
/** Keeps the handle within reach. */
const MARGIN = 0.02;

/** The Compare button and the draggable divider. */
export function connectSplit(editor: Editor): void {
  const [button, split, divider] = [element('compare'), element('split'), element('divider')];
  const moveTo = (position: number): void =>
    editor.edit({ splitPosition: Math.min(Math.max(position, MARGIN), 1 - MARGIN) });

  button.addEventListener('click', () => editor.edit({ split: !editor.document?.split }));
  divider.addEventListener('pointerdown', (event) => divider.setPointerCapture(event.pointerId));
  divider.addEventListener('pointermove', (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    const { left, width } = split.getBoundingClientRect();
    moveTo((event.clientX - left) / width);
  });
  divider.addEventListener('keydown', ({ key }) => {
    if (editor.document && key in KEY_STEPS) moveTo(editor.document.splitPosition + KEY_STEPS[key]);
  });

  editor.onChanged.add(() => {
    if (!editor.document) return;
    const percent = 100 * editor.document.splitPosition;
    button.ariaPressed = String(editor.document.split);
    split.hidden = !editor.document.split || !editor.viewport.hasComparedSide;
    split.style.setProperty('--split', `${percent}%`);
    divider.ariaValueNow = percent.toFixed(0);
  });
}
