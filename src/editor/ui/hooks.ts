import { useCallback, useSyncExternalStore, type HTMLAttributes, type RefCallback } from 'react';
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

/** The props of a handle that is dragged sideways, or moved with the left and right arrow keys. */
export function dragHandle(
  onDrag: (clientX: number) => void,
  onStep: (direction: -1 | 1) => void,
): HTMLAttributes<HTMLElement> {
  return {
    tabIndex: 0,
    onPointerDown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
    onPointerMove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && onDrag(event.clientX),
    onKeyDown: ({ key }) =>
      (key === 'ArrowLeft' || key === 'ArrowRight') && onStep(key === 'ArrowLeft' ? -1 : 1),
  };
}

/** A ref that makes a canvas, which was drawn outside React, the element's only child. */
export const useCanvas = (canvas: HTMLCanvasElement): RefCallback<HTMLElement> =>
  useCallback((element) => element?.replaceChildren(canvas), [canvas]);
