/** The sources that are not owners. They take their owner's positions, bit for bit. */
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

/** As in `Seam` in passes/seams.wgsl: the site, then its owner's site shifted left past these flags. */
export const SEAM = { reversed: 1, collapsed: 2, smooth: 4, flagBits: 3, stride: 2, lanes: 8 } as const;

export function findSeams(topology: Topology, corners: Sharing, edges: Sharing): Uint32Array<ArrayBuffer> {
  const { values, ofPatches } = topology.controls;
  const seams: number[] = [];
  const add = (site: number, owner: number, flags: number): void => {
    seams.push(site, (owner << SEAM.flagBits) | flags);
  };

  for (let slot = 0; slot < ofPatches.length; slot++) {
    const cornerOwner = corners.owners[slot];
    if (corners.sources[slot] === slot && cornerOwner !== slot) {
      const crease = normalsDiffer(values, ofPatches[slot], ofPatches[cornerOwner]);
      add(cornerSite(slot), cornerSite(cornerOwner), crease ? 0 : SEAM.smooth);
    }

    const start = edgeStart(slot);
    const end = edgeEnd(slot);
    const owner = edges.owners[slot];
    if (topology.corners[start] === topology.corners[end]) {
      add(edgeSite(slot), cornerSite(corners.owners[start]), SEAM.collapsed);
    } else if (edges.sources[slot] === slot && owner !== slot) {
      const crease =
        normalsDiffer(values, ofPatches[start], controlAcross(topology, slot, owner, 0)) ||
        normalsDiffer(values, ofPatches[end], controlAcross(topology, slot, owner, 1));
      const reversed = runsAgainst(topology, slot, owner);
      add(edgeSite(slot), edgeSite(owner), (crease ? 0 : SEAM.smooth) | (reversed ? SEAM.reversed : 0));
    }
  }
  return Uint32Array.from(seams);
}
