import type { Errors } from './errors.ts';

/** Times are absent on a device without timestamp queries. */
export interface Costs {
  triangles: number;
  megabytes: number;
  generateMilliseconds?: number;
  drawMilliseconds?: number;
}

export type Figures = Costs & Errors;

export interface Row extends Figures {
  label: string;
  pictures: Record<'rendered' | 'shape' | 'image', HTMLCanvasElement>;
}

export interface Results {
  model: string;
  adapter: string;
  /** What the reader must know before trusting the times. */
  timingNotice?: string;
  /** The reference in words. */
  reference: string;
  /** How adaptive density was set, in words, once its row is measured. */
  adaptive?: string;
  width: number;
  height: number;
  coveredPixels: number;
  /** The depth error that the pictures paint hottest. */
  fullDepthError: number;
  rows: Row[];
}

export interface Column {
  key: keyof Figures;
  label: string;
  unit: string;
  kind: 'cost' | 'error';
  format: Intl.NumberFormatOptions;
}

const decimals = (digits: number): Intl.NumberFormatOptions => ({
  minimumFractionDigits: digits,
  maximumFractionDigits: digits,
});
const threeDigits = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };

export const columns: Column[] = [
  { key: 'triangles', label: 'Triangles', unit: '', kind: 'cost', format: decimals(0) },
  { key: 'megabytes', label: 'Memory', unit: 'MB', kind: 'cost', format: decimals(1) },
  { key: 'generateMilliseconds', label: 'Generate', unit: 'ms', kind: 'cost', format: decimals(2) },
  { key: 'drawMilliseconds', label: 'Draw', unit: 'ms', kind: 'cost', format: decimals(2) },
  { key: 'silhouettePixels', label: 'Silhouette', unit: 'pixels', kind: 'error', format: decimals(0) },
  { key: 'depthError', label: 'Depth error', unit: 'world units', kind: 'error', format: threeDigits },
  { key: 'imageError', label: 'Image error', unit: '%', kind: 'error', format: decimals(2) },
];

export function cellText(row: Figures, { key, format }: Column): string {
  const value = row[key] ?? NaN;
  if (Number.isNaN(value)) return '–';
  return value === 0 ? '0' : value.toLocaleString('en', format);
}

/** A figure as a share of its column's largest, for its bar. */
export const barShare = (rows: Figures[], row: Figures, { key }: Column): number =>
  (row[key] || 0) / (Math.max(...rows.map((other) => other[key] || 0)) || 1);

export const describeView = ({ model, width, height, coveredPixels, adapter }: Results): string =>
  `${model} covers ${coveredPixels.toLocaleString('en')} of ${width} × ${height} pixels. Adapter: ${adapter}.`;

/** Each line carries its conditions, so that files from several runs can be joined. */
export function resultsCsv(results: Results): string {
  const conditions = {
    Model: results.model,
    'Width (pixels)': results.width,
    'Height (pixels)': results.height,
    'Covered (pixels)': results.coveredPixels,
    Reference: results.reference,
    Adaptive: results.adaptive,
    Adapter: results.adapter,
    Note: results.timingNotice,
  };
  const headings = columns.map(({ label, unit }) => (unit ? `${label} (${unit})` : label));
  return toCsv([
    ['Technique', ...headings, ...Object.keys(conditions)],
    ...results.rows.map((row) => [
      row.label,
      ...columns.map(({ key }) => row[key]),
      ...Object.values(conditions),
    ]),
  ]);
}

type Cell = string | number | undefined;

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  // Spreadsheets run text that starts like a formula, even in quotes. Some split at semicolons and tabs too.
  const text = cell.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** The byte order mark makes Excel read it as UTF-8. A missing number is an empty cell. */
export const toCsv = (rows: Cell[][]): string =>
  `\uFEFF${rows.map((cells) => `${cells.map(csvCell).join(',')}\r\n`).join('')}`;
