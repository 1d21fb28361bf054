import {
  useCallback,
  useEffect,
  useRef,
  useSyncExternalStore,
  type HTMLAttributes,
  type RefCallback,
} from 'react';
import type { Editor } from '../editor.ts';

/** Renders again when `read` gives another value. It must return a primitive, or an object that the editor keeps. */
export function useEditorValue<Value>({ store, status, graphics }: Editor, read: () => Value): Value {
  const subscribe = useCallback(
    (listener: () => void) => {
      // Statistics arrive between frames.
      const observers = [
        store.onChanged.add(listener),
        status.onChanged.add(listener),
        graphics.engine.onEndFrameObservable.add(listener),
      ];
      return () => observers.forEach((observer) => observer.remove());
    },
    [store, status, graphics],
  );
  return useSyncExternalStore(subscribe, read);
}

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -100,
  End: 100,
};

/** The props of a handle that is dragged sideways, or moved with the keys of a slider. */
export function dragHandle(
  onDrag: (clientX: number) => void,
  onStep: (steps: number) => void,
): HTMLAttributes<HTMLElement> {
  return {
    tabIndex: 0,
    onPointerDown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
    onPointerMove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && onDrag(event.clientX),
    onKeyDown: ({ key }) => key in STEPS && onStep(STEPS[key]),
  };
}

/** A ref that makes a canvas, which was drawn outside React, the element's only child. */
export const useCanvas = (canvas: HTMLCanvasElement): RefCallback<HTMLElement> =>
  useCallback((element) => element?.replaceChildren(canvas), [canvas]);

/** What starts something, as against what toggles or steps and may well be pressed twice in a row. */
const STARTERS =
  '[role=menuitem], [aria-haspopup=dialog], :is([role=dialog], [data-editor-pane], #code-pane, #labels) :is(a, button):not([aria-pressed], [aria-expanded])';

/** Drops the rest of a double click whose first half started something. It would start that again, or hit what has taken its place. */
export function useSingleClicks(): void {
  useEffect(() => {
    const listening = new AbortController();
    let hasStarted = false;
    const onMouse = (event: MouseEvent): void => {
      if (event.detail === 1)
        hasStarted = event.type === 'click' && !!(event.target as Element).closest(STARTERS);
      if (event.detail < 2 || !hasStarted) return;
      event.preventDefault();
      event.stopPropagation();
    };
    for (const type of ['mousedown', 'click'] as const)
      addEventListener(type, onMouse, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
}

/** When a dialog has closed, gives the focus back to whatever had it before, unless something else has taken it. */
export function useFocusReturn(isDialogOpen: boolean): void {
  const opener = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isDialogOpen) return;
    if (document.activeElement === document.body) opener.current?.focus();
    // A menu's items are gone by then, so its button is the one that is remembered.
    const remember = ({ target }: FocusEvent): void => {
      if (!(target as Element).closest('[role=dialog], [role=menu], [data-tabster-dummy]'))
        opener.current = target as HTMLElement;
    };
    addEventListener('focusin', remember);
    return () => removeEventListener('focusin', remember);
  }, [isDialogOpen]);
}
