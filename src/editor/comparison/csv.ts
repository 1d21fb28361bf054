export type Cell = string | number | undefined;

function encode(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  // Spreadsheets run text that starts like a formula, even in quotes. Some split at semicolons and tabs too.
  const text = cell.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** The byte order mark makes Excel read it as UTF-8. A missing number is an empty cell. */
export const toCsv = (rows: Cell[][]): string =>
  `\uFEFF${rows.map((cells) => `${cells.map(encode).join(',')}\r\n`).join('')}`;
