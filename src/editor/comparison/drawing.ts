/** The colours of public/comparison.css, for what is drawn on a canvas. */
export const colors = {
  paper: '#26262b',
  text: '#f2f2f2',
  faint: '#a9a6b8',
  rule: '#8883',
  cost: '#8b7ad6',
  error: '#e0684b',
  notice: '#f0c674',
};

const PIXEL_RATIO = 2;

export interface TextStyle {
  color?: string;
  size?: number;
  bold?: boolean;
  align?: CanvasTextAlign;
  maxWidth?: number;
}

/** A canvas that is addressed in CSS pixels, and stays sharp on a dense screen. */
export class Drawing {
  readonly canvas = document.createElement('canvas');
  readonly context = this.canvas.getContext('2d')!;

  constructor(width: number, height: number) {
    [this.canvas.width, this.canvas.height] = [PIXEL_RATIO * width, PIXEL_RATIO * height];
    this.context.scale(PIXEL_RATIO, PIXEL_RATIO);
    this.box(0, 0, width, height, colors.paper);
  }

  box(x: number, y: number, width: number, height: number, fill: string | CanvasGradient): void {
    this.context.fillStyle = fill;
    this.context.fillRect(x, y, width, height);
  }

  /** `y` is the middle of the line. Returns the text's width. */
  text(text: string, x: number, y: number, style: TextStyle = {}): number {
    const { color = colors.text, size = 13, bold, align = 'left', maxWidth } = style;
    const font = `${bold ? 'bold ' : ''}${size}px 'Segoe UI', system-ui, sans-serif`;
    Object.assign(this.context, { font, fillStyle: color, textAlign: align, textBaseline: 'middle' });
    this.context.fillText(text, x, y, maxWidth);
    return this.context.measureText(text).width;
  }
}
