/** Where the browser blocks `localStorage`, the Inspector would throw each time that it opens. This one lasts as long as the page. */
export function standInForBlockedStorage(): void {
  try {
    void localStorage.length;
  } catch {
    const items = new Map<string, string>();
    const value: Partial<Storage> = {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, text) => void items.set(key, String(text)),
      removeItem: (key) => void items.delete(key),
    };
    Object.defineProperty(globalThis, 'localStorage', { value });
  }
}
