import type { PreparedMesh } from '../mesh/prepare.ts';
import { LINK, siteOf } from '../mesh/seams.ts';
import { SITES_PER_PATCH } from '../mesh/sites.ts';

/** A place along an edge of the input is a whole number from 0 to this, so that every pass agrees on it. */
export const EDGE_STEPS = 2 ** 20;

export interface OpenEdges {
  /** The sites of the edges that belong to one patch only. */
  sites: Set<number>;
  /** For the owner of each of their corners, all the sites at that corner. */
  corners: Map<number, number[]>;
}

/** The sites of the corners at which an edge starts and ends. */
export function cornersOfEdge(site: number): [number, number] {
  const first = site - (site % SITES_PER_PATCH);
  return [first + ((site + 1) % 3), first + ((site + 2) % 3)];
}

const found = new WeakMap<Uint32Array, OpenEdges>();

export function openEdgesOf({ owners }: PreparedMesh): OpenEdges {
  if (found.has(owners)) return found.get(owners)!;
  const isShared = new Uint8Array(owners.length);
  owners.forEach((link, site) => {
    if (siteOf(link) !== site || link & LINK.collapsed) isShared[site] = isShared[siteOf(link)] = 1;
  });
  const open: OpenEdges = { sites: new Set(), corners: new Map() };
  for (let site = 0; site < owners.length; site++) {
    if (site % SITES_PER_PATCH < 3 || isShared[site]) continue;
    open.sites.add(site);
    for (const corner of cornersOfEdge(site)) open.corners.set(siteOf(owners[corner]), []);
  }
  for (let first = 0; first < owners.length; first += SITES_PER_PATCH)
    for (let site = first; site < first + 3; site++) open.corners.get(siteOf(owners[site]))?.push(site);
  found.set(owners, open);
  return open;
}
