import { useEffect, useReducer } from 'react';

const INTERVAL_MILLISECONDS = 200;

/** Renders again when any item of `read()` changes. Polling keeps React out of the frame while a camera moves. */
export function usePolled<Item>(read: () => Item[]): Item[] {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  const items = read();
  useEffect(() => {
    const timer = setInterval(() => {
      const now = read();
      if (now.length !== items.length || now.some((item, i) => item !== items[i])) refresh();
    }, INTERVAL_MILLISECONDS);
    return () => clearInterval(timer);
  });
  return items;
}
