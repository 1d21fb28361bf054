/** Turns measurements into tables, for a terminal or a page. */
import type { Measurement } from './measure.ts';

/** The first row is the header. */
export type Table = string[][];

export const count = (value: number): string => Math.round(value).toLocaleString('en');
export const milliseconds = (value: number): string => `${Number(value.toPrecision(3))} ms`;
export const times = (value: number): string => `${value.toFixed(2)}×`;

export const rate = (triangles: number, time: number): string =>
  ((1000 * triangles) / time).toLocaleString('en', {
    notation: 'compact',
    compactDisplay: 'long',
    maximumSignificantDigits: 3,
  });

export const FLOOR_NOTE = 'The floor is the time to write the same bytes and do nothing else.';

export const pipelineTable = (rows: Measurement[]): Table => [
  ['Work', 'Patches', 'Triangles', 'Time', 'Triangles a second', 'Floor', 'Over floor'],
  ...rows.map(({ name, stats, milliseconds: time, floor }) => [
    name,
    count(stats.patches.total),
    count(stats.triangles),
    milliseconds(time),
    rate(stats.triangles, time),
    milliseconds(floor),
    times(time / floor),
  ]),
];

export function passTable(rows: Measurement[]): Table {
  const names = [...new Set(rows.flatMap(({ passes }) => Object.keys(passes)))];
  return [
    ['Each pass, in µs', ...names],
    ...rows.map(({ name, passes }) => [
      name,
      ...names.map((pass) => (pass in passes ? count(1000 * passes[pass]) : '')),
    ]),
  ];
}

export const rerunTable = (rows: Measurement[]): Table => [
  ['After new heights or a new pose', 'Time', 'Share of a whole run', 'Passes'],
  ...rows.map(({ name, milliseconds: whole, rerun }) => [
    name,
    milliseconds(rerun.milliseconds),
    times(rerun.milliseconds / whole),
    rerun.passes.includes('count') ? 'all' : rerun.passes.join(', '),
  ]),
];

export const drawTable = (rows: Measurement[]): Table => [
  ['Drawing', 'Tessellated', 'Optimized static copy', 'Ratio'],
  ...rows.flatMap(({ name, draw }) =>
    draw
      ? [
          [
            name,
            milliseconds(draw.tessellated),
            milliseconds(draw.optimized),
            times(draw.tessellated / draw.optimized),
          ],
        ]
      : [],
  ),
];

export function toMarkdown([header, ...rows]: Table): string {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
