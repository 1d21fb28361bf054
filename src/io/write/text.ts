import type { Chunks } from './formats.ts';

const LINES_PER_CHUNK = 2 ** 15;

/** A short decimal that reads back as the same 32-bit float. */
export function decimal(value: number): string {
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}

/** Encodes text piece by piece, since a large mesh is longer than a string may be. */
export class TextWriter {
  readonly chunks: Chunks = [];
  private readonly encoder = new TextEncoder();
  private lines = 0;

  /** `onLines` is told how many lines `repeat` has written so far. */
  constructor(private readonly onLines: (count: number) => void) {}

  write(text: string): void {
    this.chunks.push(this.encoder.encode(text));
  }

  repeat(count: number, lineAt: (index: number) => string): void {
    for (let first = 0; first < count; first += LINES_PER_CHUNK) {
      const length = Math.min(LINES_PER_CHUNK, count - first);
      this.write(Array.from({ length }, (_, i) => `${lineAt(first + i)}\n`).join(''));
      this.onLines((this.lines += length));
    }
  }
}
