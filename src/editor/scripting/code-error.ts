import { tabLabels, type Tab } from '../state/code.ts';

export interface Problem {
  message: string;
  /** Both count from 1. They are absent where no line is to blame. */
  line?: number;
  column?: number;
}

/** The user's script or hooks failed. */
export class CodeError extends Error {
  constructor(
    readonly tab: Tab,
    /** The text that the problems' lines refer to. */
    readonly source: string,
    readonly problems: Problem[],
  ) {
    const [{ line, column, message }] = problems;
    // A compiler goes on to list every overload. The marker has the whole of it.
    const [summary] = message.split('\n\n');
    super(`${tabLabels[tab]}${line ? `, line ${line}, column ${column}` : ''}: ${summary}`);
  }
}
