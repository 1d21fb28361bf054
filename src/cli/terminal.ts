const CLEAR_LINE = '\r\x1b[K';
const { stderr, stdout } = process;
const isLive = stderr.isTTY && process.env.TERM !== 'dumb';
let shown = '';

/** Messages quote files, which may hold line breaks and a terminal's own commands. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');

/** Rewrites one line of a terminal. A log or a pipe gets nothing. */
export function showProgress(text: string): void {
  if (!isLive || text === shown) return;
  shown = text;
  stderr.write(CLEAR_LINE + oneLine(text).slice(0, (stderr.columns || 80) - 1));
}

export function print(text: string, stream: NodeJS.WriteStream = stdout): void {
  showProgress('');
  stream.write(`${oneLine(text)}\n`);
}

/** The readers' advice on a missing side file is for the editor. */
const DROP_ADVICE = /Open its whole folder to include its files\.|Open them together, or drop their folder\./;

export const printProblem = (text: string): void =>
  print(text.replace(DROP_ADVICE, "Put its side files in the model's folder."), stderr);
