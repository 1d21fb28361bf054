/** The strips, packed as `PatternTables` in gpu/passes/indices.wgsl reads them. */
import { MAX_FACTOR } from '../settings/specs.ts';
import { trianglesInside } from './factors.ts';
import { innerTriangles, outerStrip } from './strips.ts';

const WORDS_PER_STRIP = 4;
export const OFFSET_BIAS = 512;

let tables: Uint32Array<ArrayBuffer> | undefined;

/** Makes the tables ring by ring, unless they are there. */
export function* patternTableSteps(): Generator<void> {
  if (tables) return;
  const rings = Array.from({ length: MAX_FACTOR - 1 }, (_, segments) => segments);
  let next = MAX_FACTOR * MAX_FACTOR * WORDS_PER_STRIP;
  const words = new Uint32Array(rings.reduce((sum, ring) => sum + trianglesInside(ring), next));

  for (const ring of rings) {
    for (let edge = 1; edge <= MAX_FACTOR; edge++) {
      const first = (ring * MAX_FACTOR + edge - 1) * WORDS_PER_STRIP;
      outerStrip(edge, ring).forEach((alongEdge, step) => {
        if (alongEdge) words[first + (step >> 5)] |= 1 << (step & 31);
      });
    }
    // 12 bits for the first point; the others are never 512 away from it, so 10 bits each.
    const points = innerTriangles(ring);
    for (let i = 0; i < points.length; i += 3) {
      const base = points[i] - OFFSET_BIAS;
      words[next++] = points[i] | ((points[i + 1] - base) << 12) | ((points[i + 2] - base) << 22);
    }
    yield;
  }
  tables ??= words;
}

export function patternTables(): Uint32Array<ArrayBuffer> {
  Array.from(patternTableSteps());
  return tables!;
}
