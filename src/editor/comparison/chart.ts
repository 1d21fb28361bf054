import { colors, Drawing } from './drawing.ts';
import type { Row } from './results.ts';

export const CHART = { width: 300, height: 320 };
const PLOT = { left: 32, right: CHART.width - 20, top: 36, bottom: CHART.height - 44 };
const DOT_RADIUS = 4.5;
const LABEL_DISTANCE = 13;

type Point = [x: number, y: number];

/** Puts each label on the side of its dot that has the most room, since techniques often score alike. */
function placeLabels(dots: Point[]): Point[] {
  const labels: Point[] = [];
  for (const dot of dots) {
    const others = [...dots.filter((other) => other !== dot), ...labels];
    const room = ([x, y]: Point): number =>
      Math.min(2 * LABEL_DISTANCE, ...others.map((other) => Math.hypot(other[0] - x, other[1] - y)));
    const sides = Array.from({ length: 8 }, (_, eighth): Point => {
      const angle = ((eighth + 1) * Math.PI) / 4;
      return [dot[0] + LABEL_DISTANCE * Math.cos(angle), dot[1] - LABEL_DISTANCE * Math.sin(angle)];
    });
    labels.push(sides.reduce((best, side) => (room(side) > room(best) ? side : best)));
  }
  return labels;
}

/** Round values from 0 to at least `largest`. */
function ticksTo(largest: number): number[] {
  const reach = largest || 1;
  const power = 10 ** Math.floor(Math.log10(reach / 4));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= reach / 4)!;
  return Array.from({ length: Math.ceil(reach / step) + 1 }, (_, i) => i * step);
}

const tickText = (value: number): string =>
  value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Image error against cost, with each row's number. The best buys are at the lower left. */
export function drawChart(rows: Row[], selected?: Row): HTMLCanvasElement {
  const drawing = new Drawing(CHART.width, CHART.height);
  const { left, right, top, bottom } = PLOT;
  const timed = rows.every((row) => row.drawMilliseconds !== undefined);
  const costOf = (row: Row): number => (timed ? row.drawMilliseconds! : row.triangles);
  const across = ticksTo(Math.max(0, ...rows.map(costOf)));
  const up = ticksTo(Math.max(0, ...rows.map((row) => row.imageError)));
  const xOf = (cost: number): number => left + ((right - left) * cost) / across.at(-1)!;
  const yOf = (error: number): number => bottom - ((bottom - top) * error) / up.at(-1)!;

  const small = { color: colors.faint, size: 11 };
  drawing.text('Image error, %', 0, 12, { bold: true });
  drawing.text(timed ? 'Draw, ms' : 'Triangles', CHART.width, bottom + 34, { bold: true, align: 'right' });
  for (const tick of across) {
    drawing.box(xOf(tick), top, 1, bottom - top, colors.rule);
    drawing.text(tickText(tick), xOf(tick), bottom + 16, { ...small, align: 'center' });
  }
  for (const tick of up) {
    drawing.box(left, yOf(tick), right - left, 1, colors.rule);
    drawing.text(tickText(tick), left - 10, yOf(tick), { ...small, align: 'right' });
  }

  const dots = rows.map((row): Point => [xOf(costOf(row)), yOf(row.imageError)]);
  const labels = placeLabels(dots);
  const { context } = drawing;
  for (const row of rows.toSorted((a, b) => Number(a === selected) - Number(b === selected))) {
    const index = rows.indexOf(row);
    const isSelected = row === selected;
    context.beginPath();
    context.arc(...dots[index], DOT_RADIUS, 0, 2 * Math.PI);
    context.fillStyle = isSelected ? colors.error : colors.cost;
    context.strokeStyle = colors.paper;
    context.fill();
    context.stroke();
    const color = isSelected ? colors.error : colors.text;
    drawing.text(String(index + 1), ...labels[index], { color, size: 10, bold: true, align: 'center' });
  }
  return drawing.canvas;
}
