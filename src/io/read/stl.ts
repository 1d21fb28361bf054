/** three.js's parser takes a truncated STL for an empty one, and knows only lower-case keywords. */
import { mergeEqual } from '../../core/mesh/edge-faults.ts';
import { checkTriangles } from '../limits.ts';
import { nearOrigin, type ParsedMesh } from './parsed-mesh.ts';
import { counted, countMatches, lines, remarksOnZeros } from './text.ts';

const BINARY = { count: 80, facets: 84, stride: 50, corners: 12, color: 48 };
const CUT_SHORT = 'it is cut short, or not an STL.';

interface Facets {
  positions: ArrayLike<number>;
  remarks: string[];
  omitted?: string[];
}

function readBinary(bytes: Uint8Array): Facets {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < BINARY.facets) throw new Error(CUT_SHORT);
  const room = Math.floor((bytes.length - BINARY.facets) / BINARY.stride);
  // A program that streams its facets may never go back to write their count.
  const count = view.getUint32(BINARY.count, true) || room;
  if (count > room) throw new Error(CUT_SHORT);
  checkTriangles(count);

  const positions = new Float32Array(9 * count);
  // Programs that have no colours fill that field with one value, which need not be 0.
  const colors = new Set<number>();
  let kept = 0;
  for (let facet = 0; facet < count; facet++) {
    const first = BINARY.facets + BINARY.stride * facet + BINARY.corners;
    let isBlank = true;
    for (let k = 0; k < 9; k++) {
      positions[9 * kept + k] = view.getFloat32(first + 4 * k, true);
      isBlank &&= positions[9 * kept + k] === 0;
    }
    if (isBlank) continue;
    kept++;
    colors.add(view.getUint16(first - BINARY.corners + BINARY.color, true));
  }
  const remarks = [];
  // An interrupted download or copy leaves zeros.
  if (kept < count) remarks.push(`may be damaged: it has only zeros for ${counted(count - kept, 'facet')}.`);
  if (count < room)
    remarks.push(
      `may be damaged: it is long enough for ${counted(room - count, 'facet')} more than it counts.`,
    );
  return {
    positions: positions.subarray(0, 9 * kept),
    remarks,
    omitted: colors.size > 1 ? ['its colours'] : [],
  };
}

/** A solid's name runs to the end of its line, or to a facet on that line. Some programs write "end loop". */
const KEYWORD =
  /(?<!\S)(?:(end\s?)?(?:solid(?!\S).*?(?=\sfacet\s+normal\s|$)|(facet|loop)(?!\S))|end$|vertex((?:\s+[-+.\d]\S*)*)(?!\S))/gi;

function readText(text: string): Facets {
  checkTriangles(countMatches(text, /endfacet/gi));
  const positions: number[] = [];
  let corners = 0;
  let place: 'in a facet' | 'in a solid' | 'after a solid' | undefined;
  for (const { content, line } of lines(text)) {
    for (const [words, end, part, coordinates] of content.matchAll(KEYWORD)) {
      if (coordinates !== undefined) {
        const values = coordinates.trim().split(/\s+/).map(Number);
        if (values.length !== 3 || !values.every(Number.isFinite))
          throw new Error(`line ${line} (“${content.slice(0, 47)}”) needs 3 numbers.`);
        positions.push(...values);
        corners++;
        place = 'in a facet';
        continue;
      }
      if (corners !== 0 && corners !== 3)
        throw new Error(
          `the facet that ends at line ${line} has ${counted(corners, 'corner')}, and needs 3.`,
        );
      corners = 0;
      if (part) place = end && part.toLowerCase() === 'facet' ? 'in a solid' : 'in a facet';
      else if (end) place = 'after a solid';
      // A bare "end" closes a solid, unless it is what is left of "endloop" or "endfacet".
      else if (words.toLowerCase() !== 'end') place = 'in a solid';
      else if (place !== 'in a facet' && /[\r\n]/.test(text.at(-1)!)) place = 'after a solid';
    }
  }
  if (!place || place === 'in a facet') throw new Error(CUT_SHORT);
  const facets = counted(positions.length / 9, 'facet');
  const remarks = place === 'in a solid' ? [`may be cut short: no “endsolid” follows its ${facets}.`] : [];
  return { positions, remarks: [...remarks, ...remarksOnZeros(text)] };
}

/** The facets' own normals are left out: they are often zero or stale, and would make every edge a crease. */
export function parseStl(bytes: Uint8Array): ParsedMesh {
  // A binary header may begin with "solid" too, but the count after it always has a zero byte.
  const isBinary = bytes.subarray(BINARY.count, BINARY.facets).includes(0);
  const { positions, ...report } = isBinary ? readBinary(bytes) : readText(new TextDecoder().decode(bytes));
  const { position, origin } = nearOrigin(positions);
  const indices = mergeEqual(position.values);
  return {
    geometry: { attributes: { position }, indices, groupSizes: [indices.length / 3] },
    origin,
    ...report,
  };
}
