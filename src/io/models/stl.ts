/** three.js's parser takes a truncated STL for an empty one, and knows only lower-case keywords. */
import { mergeEqual } from '../../core/mesh/edge-faults.ts';
import { checkTriangles } from '../limits.ts';
import type { ParsedModel } from './geometry.ts';
import { nearOrigin } from './origin.ts';
import { countMatches, statements } from './text.ts';

const BINARY = { count: 80, facets: 84, stride: 50, corners: 12 };

function readBinary(bytes: Uint8Array): Float32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = bytes.length < BINARY.facets ? Infinity : view.getUint32(BINARY.count, true);
  if (BINARY.facets + BINARY.stride * count > bytes.length)
    throw new Error('it is cut short, or not an STL.');
  checkTriangles(count);
  return new Float32Array(9 * count).map((_, i) =>
    view.getFloat32(BINARY.facets + BINARY.stride * Math.floor(i / 9) + BINARY.corners + 4 * (i % 9), true),
  );
}

function readText(text: string): number[] {
  checkTriangles(countMatches(text, /endfacet/gi));
  const positions: number[] = [];
  let ended = false;
  for (const { keyword, rest, line } of statements(text)) {
    if (keyword.startsWith('end')) ended = keyword === 'endsolid' || keyword === 'end';
    if (keyword !== 'vertex') continue;
    ended = false;
    const values = rest.split(/\s+/).map(Number);
    if (values.length !== 3 || !values.every(Number.isFinite))
      throw new Error(`line ${line} (“vertex ${rest.slice(0, 40)}”) needs 3 numbers.`);
    positions.push(...values);
  }
  if (!ended || positions.length % 9 !== 0) throw new Error('it is cut short, or not an STL.');
  return positions;
}

/** The facets' own normals are left out: they are often zero or stale, and would make every edge a crease. */
export function parseStl(bytes: Uint8Array): ParsedModel {
  // A binary header may begin with "solid" too, but the count after it always has a zero byte.
  const isBinary = bytes.subarray(BINARY.count, BINARY.facets).includes(0);
  const values = isBinary ? readBinary(bytes) : readText(new TextDecoder().decode(bytes));
  const { position, origin } = nearOrigin(values);
  const indices = mergeEqual(position.values);
  return { geometry: { attributes: { position }, indices, groupSizes: [indices.length / 3] }, origin };
}
