export interface HookProblem {
  /** Both count from 1, in the hooks' own source. */
  line: number;
  column: number;
  message: string;
}

/** The hooks do not compile. */
export class HookError extends Error {
  constructor(readonly problems: HookProblem[]) {
    super(
      problems.map(({ line, column, message }) => `Line ${line}, column ${column}: ${message}`).join('\n'),
    );
    this.name = 'HookError';
  }
}
