import { CHART, drawChart } from './chart.ts';
import { drawDifferences, VIEW_WIDTH } from './difference-view.ts';
import { colors, Drawing } from './drawing.ts';
import { barShare, cellText, columns, describeView, type Results, type Row } from './results.ts';

const MARGIN = 24;
const LINE = 24;
const TABLE_WIDTH = VIEW_WIDTH - CHART.width - MARGIN;
const LABEL_WIDTH = 160;
const COLUMN_WIDTH = (TABLE_WIDTH - LABEL_WIDTH) / columns.length;
const BAR_WIDTH = COLUMN_WIDTH - 12;

function drawTable(drawing: Drawing, top: number, rows: Row[], selected: Row): void {
  const rightOf = (column: number): number => LABEL_WIDTH + (column + 1) * COLUMN_WIDTH;
  drawing.text('Technique', 0, top + 12, { bold: true, size: 12 });
  columns.forEach(({ label, unit }, column) => {
    drawing.text(label, rightOf(column), top + 12, { bold: true, size: 12, align: 'right' });
    drawing.text(unit, rightOf(column), top + 30, { color: colors.faint, size: 11, align: 'right' });
  });
  rows.forEach((row, index) => {
    const y = top + (index + 2) * LINE;
    if (row === selected) drawing.box(-4, y, TABLE_WIDTH + 8, LINE, colors.rule);
    drawing.text(String(index + 1), 14, y + LINE / 2, { color: colors.faint, size: 11, align: 'right' });
    drawing.text(row.label, 22, y + LINE / 2, { maxWidth: LABEL_WIDTH - 22 });
    columns.forEach((column, at) => {
      const bar = BAR_WIDTH * barShare(rows, row, column);
      drawing.box(rightOf(at) - bar, y + LINE - 4, bar, 3, colors[column.kind]);
      drawing.text(cellText(row, column), rightOf(at), y + LINE / 2 - 1, { align: 'right' });
    });
  });
}

/** Everything in the dialog, as one picture to save. */
export function drawSheet(results: Results, selected: Row): HTMLCanvasElement {
  const { rows, reference, adaptive = '', timingNotice = '' } = results;
  const differences = drawDifferences(results, selected);
  const differencesHeight = Math.round((VIEW_WIDTH * differences.height) / differences.width);
  const tableTop = 4.4 * LINE;
  const differencesTop = tableTop + Math.max((rows.length + 2.5) * LINE, CHART.height);
  const drawing = new Drawing(VIEW_WIDTH + 2 * MARGIN, differencesTop + differencesHeight + 2 * MARGIN);
  drawing.context.translate(MARGIN, MARGIN);

  drawing.text(describeView(results), 0, LINE / 2, { size: 15, bold: true, maxWidth: VIEW_WIDTH });
  drawing.text(`Reference: ${reference}`, 0, 1.5 * LINE, { color: colors.faint, maxWidth: VIEW_WIDTH });
  drawing.text(adaptive, 0, 2.4 * LINE, { color: colors.faint });
  drawing.text(timingNotice, 0, 3.3 * LINE, { color: colors.notice });
  drawTable(drawing, tableTop, rows, selected);
  const chart = drawChart(rows, selected);
  drawing.context.drawImage(chart, VIEW_WIDTH - CHART.width, tableTop, CHART.width, CHART.height);
  drawing.context.drawImage(differences, 0, differencesTop, VIEW_WIDTH, differencesHeight);
  return drawing.canvas;
}
