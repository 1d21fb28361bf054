/**
 * Links each site to its owner. A source that is not its own owner is a seam, and takes the owner's positions
 * bit for bit.
 */
import { normalsDiffer } from './controls.ts';
import {
  controlAcross,
  cornerSite,
  edgeEnd,
  edgeSite,
  edgeStart,
  runsAgainst,
  type Sharing,
  type Topology,
} from './sites.ts';

/** A link is the owner's site, shifted left past these flags. A collapsed edge takes its corner's position. */
export const LINK = { reversed: 1, collapsed: 2, smooth: 4, flagBits: 3 } as const;
/** The threads that share one seam. */
export const SEAM_LANES = 8;
/** Below this mask value, a side holds its seam still. An exact test for 0 would hang on rounding. */
export const MASKED_OUT = 1e-3;

export const siteOf = (link: number): number => link >>> LINK.flagBits;

export interface Links {
  /** For each site: its source * 2, plus 1 if the source runs the other way. */
  sources: Uint32Array<ArrayBuffer>;
  /** For each site: its link. */
  owners: Uint32Array<ArrayBuffer>;
}

export const isSeam = ({ sources, owners }: Links, site: number): boolean =>
  sources[site] === 2 * site && (siteOf(owners[site]) !== site || (owners[site] & LINK.collapsed) !== 0);

export function linkSites(topology: Topology, corners: Sharing, edges: Sharing): Links {
  const { values, ofPatches } = topology.controls;
  const sources = new Uint32Array(2 * ofPatches.length);
  const owners = new Uint32Array(sources.length);

  for (let slot = 0; slot < ofPatches.length; slot++) {
    const cornerOwner = corners.owners[slot];
    const isSharp = normalsDiffer(values, ofPatches[slot], ofPatches[cornerOwner]);
    sources[cornerSite(slot)] = 2 * cornerSite(corners.sources[slot]);
    owners[cornerSite(slot)] = (cornerSite(cornerOwner) << LINK.flagBits) | (isSharp ? 0 : LINK.smooth);

    const start = edgeStart(slot);
    const end = edgeEnd(slot);
    const source = edges.sources[slot];
    const owner = edges.owners[slot];
    let flags = runsAgainst(topology, slot, owner) ? LINK.reversed : 0;
    if (topology.corners[start] === topology.corners[end]) flags = LINK.collapsed;
    else if (
      source === slot &&
      owner !== slot &&
      !topology.sharp?.[slot] &&
      !normalsDiffer(values, ofPatches[start], controlAcross(topology, slot, owner, 0)) &&
      !normalsDiffer(values, ofPatches[end], controlAcross(topology, slot, owner, 1))
    ) {
      flags |= LINK.smooth;
    }
    sources[edgeSite(slot)] = 2 * edgeSite(source) + Number(runsAgainst(topology, slot, source));
    owners[edgeSite(slot)] = (edgeSite(owner) << LINK.flagBits) | flags;
  }
  return { sources, owners };
}

export function listSeams(links: Links): Uint32Array<ArrayBuffer> {
  const seams: number[] = [];
  for (let site = 0; site < links.owners.length; site++) if (isSeam(links, site)) seams.push(site);
  return Uint32Array.from(seams);
}
