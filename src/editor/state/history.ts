const MAX_STEPS = 200;

/** Undo and redo, over states that are never changed in place. */
export class History<State> {
  private readonly past: State[] = [];
  private future: State[] = [];
  private open?: { gesture: string; until: number };

  /** Where an undo or a redo would lead. */
  peek(direction: 'undo' | 'redo'): State | undefined {
    return (direction === 'undo' ? this.past : this.future).at(-1);
  }

  /** Call it with the state before a change. The next of the same `gesture`, within `milliseconds`, joins it. */
  record(before: State, gesture = '', milliseconds = 0): void {
    const now = performance.now();
    const joins = this.open?.gesture === gesture && now < this.open.until;
    if (!joins) this.past.push(before);
    this.past.splice(0, this.past.length - MAX_STEPS);
    this.future = [];
    this.open = { gesture, until: now + milliseconds };
  }

  /** Call it once the state that `peek` gave has replaced `before`. */
  step(direction: 'undo' | 'redo', before: State): void {
    const [from, to] = direction === 'undo' ? [this.past, this.future] : [this.future, this.past];
    from.pop();
    to.push(before);
    this.open = undefined;
  }
}

/** Names the numbers that differ between two states. It is empty if anything else does: no drag would do that. */
export function changedNumbers(before: unknown, after: unknown): string {
  const paths: string[] = [];
  const visit = (a: unknown, b: unknown, path: string): boolean => {
    if (a === b) return true;
    if (typeof b === 'number') return paths.push(path) > 0;
    if (typeof b !== 'object' || b === null) return b === undefined && typeof a === 'number';
    return Object.entries(b).every(([key, value]) =>
      visit((a as Record<string, unknown>)?.[key], value, `${path}.${key}`),
    );
  };
  return visit(before, after, '') ? paths.join() : '';
}
