/** Links the sites of pieces that tile their parents without a T-junction, as the parents' own sites are linked. */
import { LINK, siteOf, type Links } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';
import { WHOLE_WEIGHT } from '../pattern/divisions.ts';

// Places are packed as corners are, but in half units, so that the middle of an edge is one too.
const SIZE = 2 * WHOLE_WEIGHT;
const CORNER_PLACES = [0, SIZE, SIZE << 16];

/** The fourth word of a piece is its parent. Edges without points need no links, and then `linked` is 3. */
export function linkPieces(parents: Links, pieces: Uint32Array, linked = SITES_PER_PATCH): Links {
  const count = pieces.length / 4;
  const owners = new Uint32Array(SITES_PER_PATCH * count);
  const sources = new Uint32Array(owners.length);
  const placeOf = (piece: number, k: number): number =>
    k < 3
      ? pieces[4 * piece + k] << 1
      : (pieces[4 * piece + ((k + 1) % 3)] + pieces[4 * piece + ((k + 2) % 3)]) | 0;

  // Each parent has a hash table of its sites + 1, by place. Of the sites at one place, the first stands for all.
  const tables = new Uint32Array(parents.owners.length / SITES_PER_PATCH + 1);
  for (let piece = 0; piece < count; piece++) tables[pieces[4 * piece + 3] + 1] += linked > 3 ? 4 : 1;
  for (let parent = 1; parent < tables.length; parent++)
    tables[parent] += tables[parent - 1] + (tables[parent] >> 2) + 4;
  const slots = new Uint32Array(tables.at(-1)!);
  const firstSite = (parent: number, place: number, site = -1): number => {
    const start = tables[parent];
    const end = tables[parent + 1];
    const mixed = Math.imul(place ^ (place >>> 15), 0x9e3779b1);
    for (
      let at = start + (((mixed ^ (mixed >>> 15)) >>> 2) % (end - start));
      ;
      at = at + 1 < end ? at + 1 : start
    ) {
      const first = (slots[at] ||= site + 1) - 1;
      const k = first % SITES_PER_PATCH;
      if (first === site || placeOf((first - k) / SITES_PER_PATCH, k) === place) return first;
    }
  };
  /** The site that stands for a corner of a parent, or for a place along its edge. */
  const siteOn = (theirs: number, reversed: number, fromStart: number): number => {
    const k = theirs % SITES_PER_PATCH;
    const along = reversed ? SIZE - fromStart : fromStart;
    const place =
      k < 3
        ? CORNER_PLACES[k]
        : k === 3
          ? (SIZE - along) | (along << 16)
          : k === 4
            ? (SIZE - along) << 16
            : along;
    return firstSite((theirs - k) / SITES_PER_PATCH, place);
  };

  const onBorders: number[] = [];
  for (let piece = 0, site = 0; piece < count; piece++) {
    for (let k = 0; k < SITES_PER_PATCH; k++, site++) {
      let first = site;
      if (k < linked) {
        const place = placeOf(piece, k);
        const x = place & 0xffff;
        const y = place >>> 16;
        first = firstSite(pieces[4 * piece + 3], place, site);
        if (x === 0 || y === 0 || x + y === SIZE) onBorders.push(site);
      }
      const isTurned = k >= 3 && first !== site ? 1 : 0;
      sources[site] = 2 * first + isTurned;
      owners[site] = (first << LINK.flagBits) | isTurned;
    }
  }

  for (const site of onBorders) {
    const k = site % SITES_PER_PATCH;
    const piece = (site - k) / SITES_PER_PATCH;
    const x = placeOf(piece, k) & 0xffff;
    const y = placeOf(piece, k) >>> 16;
    const own = x + y === SIZE ? (y === 0 ? 1 : x === 0 ? 2 : 3) : x > 0 ? 5 : y > 0 ? 4 : 0;
    const along = own === 3 ? y : own === 4 ? SIZE - y : x;
    const first = SITES_PER_PATCH * pieces[4 * piece + 3];
    const owner = parents.owners[first + own];
    const source = parents.sources[first + own];
    if (owner & LINK.collapsed) {
      const corner = siteOf(parents.owners[first + ((own + 1) % 3)]);
      owners[site] = k < 3 ? siteOn(corner, 0, 0) << LINK.flagBits : owners[site] | LINK.collapsed;
      continue;
    }
    const kept = k < 3 ? LINK.smooth : LINK.smooth | LINK.reversed;
    owners[site] = (siteOn(siteOf(owner), owner & LINK.reversed, along) << LINK.flagBits) | (owner & kept);
    sources[site] = 2 * siteOn(source >>> 1, source & 1, along) + (k < 3 ? 0 : source & 1);
  }
  return { owners, sources };
}
