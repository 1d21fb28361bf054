import { EXTRA, FULL_COLOR_ERROR, HEAT, MISSING, type Rgb } from './difference.ts';
import { colors, Drawing } from './drawing.ts';
import type { Results, Row } from './results.ts';

export const VIEW_WIDTH = 1100;
const GAP = 10;
const PANEL_WIDTH = (VIEW_WIDTH - 2 * GAP) / 3;
const MAX_PANEL_HEIGHT = 260;
const LINE = 24;

const css = (rgb: Rgb): string => `rgb(${rgb.join(' ')})`;
const small = { color: colors.faint, size: 11 };

/** Returns where it ends. */
function drawScale(drawing: Drawing, x: number, y: number, hottest: string): number {
  const [start, width] = [x + 12, 70];
  const gradient = drawing.context.createLinearGradient(start, 0, start + width, 0);
  HEAT.forEach((rgb, step) => gradient.addColorStop(step / (HEAT.length - 1), css(rgb)));
  drawing.text('0', x, y, small);
  drawing.box(start, y - 4, width, 8, gradient);
  return start + width + 5 + drawing.text(hottest, start + width + 5, y, small);
}

/** A row's rendering, and where its shape and its image differ from the reference's. */
export function drawDifferences(results: Results, { label, pictures }: Row): HTMLCanvasElement {
  const scale = Math.min(PANEL_WIDTH / results.width, MAX_PANEL_HEIGHT / results.height);
  const [width, height] = [scale * results.width, Math.round(scale * results.height)];
  const drawing = new Drawing(VIEW_WIDTH, height + 2 * LINE);
  const xOf = (panel: number): number => panel * (PANEL_WIDTH + GAP);
  const panels = [
    [label, pictures.rendered],
    ['Silhouette and depth error', pictures.shape],
    ['Image error', pictures.image],
  ] as const;
  drawing.context.imageSmoothingQuality = 'high';
  panels.forEach(([title, picture], panel) => {
    drawing.text(title, xOf(panel), LINE / 2, { bold: true });
    drawing.context.drawImage(picture, xOf(panel), LINE, width, height);
  });

  const y = height + 1.5 * LINE;
  let x = drawScale(drawing, xOf(1), y, `${results.fullDepthError} units`);
  for (const [name, rgb] of Object.entries({ missing: MISSING, extra: EXTRA })) {
    drawing.box(x + 14, y - 4, 8, 8, css(rgb));
    x += 26 + drawing.text(name, x + 26, y, small);
  }
  drawScale(drawing, xOf(2), y, `${100 * FULL_COLOR_ERROR}%`);
  return drawing.canvas;
}
