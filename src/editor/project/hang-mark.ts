/**
 * Tells a page that hung from one that was ended while idle, as by a restart of the system. Neither closes in order,
 * so the difference is a mark, which is there only while the user's code starts or keeps the page from answering.
 */
import { createStore, del, get, set } from 'idb-keyval';

/** By a draft's id, when its page was last known to answer. A worker can write here while the page hangs. */
const marks = createStore('babylon-tessellation hangs', 'marks');

/** A page that is closing has no time to write to IndexedDB. */
const closingOf = (id: string): string => `babylon-tessellation: closed ${id}`;

export const setMark = async (id: string, time: number): Promise<void> => set(id, time, marks);

export const removeMark = async (id: string): Promise<void> => del(id, marks);

export function noteClosing(id: string): void {
  try {
    localStorage.setItem(closingOf(id), String(Date.now()));
  } catch {
    // Storage that fails has been reported, and nobody is left to tell.
  }
}

/** A page that went on to close in order was only busy. */
export async function isMarked(id: string): Promise<boolean> {
  return ((await get<number>(id, marks)) ?? 0) > Number(localStorage.getItem(closingOf(id)));
}

export function forgetMarks(id: string): Promise<void> {
  localStorage.removeItem(closingOf(id));
  return removeMark(id);
}
