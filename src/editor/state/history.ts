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

  /** Takes the state before a change. A change of the same `gesture` within `milliseconds` is undone with it. */
  record(before: State, gesture = '', milliseconds = 0): void {
    const now = performance.now();
    const joins = this.open?.gesture === gesture && now < this.open.until;
    if (!joins) this.past.push(before);
    this.past.splice(0, this.past.length - MAX_STEPS);
    this.future = [];
    this.open = { gesture, until: now + milliseconds };
  }

  /** Forgets the last change, which turned out to be impossible. */
  dropLast(): void {
    this.past.pop();
    this.open = undefined;
  }

  /** Call it once the state that `peek` gave has replaced `before`. */
  step(direction: 'undo' | 'redo', before: State): void {
    const [from, to] = direction === 'undo' ? [this.past, this.future] : [this.future, this.past];
    from.pop();
    to.push(before);
    this.open = undefined;
  }
}
