/**
 * A site is a corner or an edge of one patch: patch * 6 + 0..2 for its corners, + 3..5 for the edges opposite.
 *
 * Sites at one position with the same attributes share vertices, which one of them, their *source*, emits.
 * Across a seam or a crease a position has several sources. One is the *owner*: it decides factor and positions.
 */
import { CONTROL, type Controls } from './controls.ts';
import { hasArea, type Faces } from './faces.ts';
import { KIND, partnerOf } from './quads.ts';

export const SITES_PER_PATCH = 6;

/** A slot is an index into the mesh's indices: patch * 3 + k. It names corner k, or the edge opposite. */
export const cornerSite = (slot: number): number => 2 * slot - (slot % 3);
export const edgeSite = (slot: number): number => cornerSite(slot) + 3;
export const edgeStart = (slot: number): number => (slot % 3 === 2 ? slot - 2 : slot + 1);
export const edgeEnd = (slot: number): number => (slot % 3 === 0 ? slot + 2 : slot - 1);

export interface Topology {
  /** For each slot, its welded vertex. */
  corners: Int32Array;
  vertexCount: number;
  controls: Controls;
  faces: Faces;
  /** See quads.ts. */
  kinds?: Uint8Array;
  /** For each slot, whether its edge is a crease even where its ends are not. */
  sharp?: Uint8Array;
}

/** For each slot, the slots that are its source and its owner. */
export interface Sharing {
  sources: Int32Array;
  owners: Int32Array;
}

/** Every slot, those of zero-area patches last: a source's patch must give it a tangent plane. */
export function slotsByPreference({ corners, faces }: Topology): Int32Array {
  const order = new Int32Array(corners.length);
  let next = 0;
  for (const wanted of [true, false]) {
    for (let patch = 0; 3 * patch < order.length; patch++) {
      if (hasArea(faces, patch) === wanted) for (let k = 0; k < 3; k++) order[next++] = 3 * patch + k;
    }
  }
  return order;
}

/** The side lower in UV owns a seam, so that all along it heights come from one side. */
function uvRank({ controls: { values, ofPatches } }: Topology, slot: number): number {
  const at = ofPatches[slot] * CONTROL.stride;
  return values[at + CONTROL.u] + 0.37 * values[at + CONTROL.v];
}

const mayOwn = (topology: Topology, slot: number): boolean => hasArea(topology.faces, Math.floor(slot / 3));

export function shareCorners(topology: Topology, order: Int32Array): Sharing {
  const { corners, controls } = topology;
  const sourceOfControl = new Int32Array(controls.count).fill(-1);
  const ownerOfCorner = new Int32Array(topology.vertexCount).fill(-1);
  const sources = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) {
    const slot = order[i];
    const control = controls.ofPatches[slot];
    if (sourceOfControl[control] < 0) {
      sourceOfControl[control] = slot;
      const owner = ownerOfCorner[corners[slot]];
      if (owner < 0 || (mayOwn(topology, slot) && uvRank(topology, slot) < uvRank(topology, owner))) {
        ownerOfCorner[corners[slot]] = slot;
      }
    }
    sources[slot] = sourceOfControl[control];
  }
  const owners = new Int32Array(order.length);
  for (let slot = 0; slot < owners.length; slot++) owners[slot] = ownerOfCorner[corners[slot]];
  return { sources, owners };
}

/** For each slot, the first slot in `order` on the same welded edge. Linear even where a corner has many edges. */
function firstOnEachEdge({ corners, vertexCount, kinds }: Topology, order: Int32Array): Int32Array {
  const heads = new Int32Array(vertexCount).fill(-1);
  const chains = new Int32Array(order.length).fill(-1);
  for (let i = order.length - 1; i >= 0; i--) {
    const slot = order[i];
    // A diagonal belongs to its quad alone, even where a collapsed side lays it on an edge.
    if (kinds && slot % 3 === 0 && kinds[slot / 3] !== KIND.triangle) {
      const other = 3 * partnerOf(slot / 3, kinds[slot / 3]);
      const isFirst = chains[other] === slot || corners[edgeStart(slot)] === corners[edgeEnd(slot)];
      chains[slot] = isFirst ? slot : other;
      continue;
    }
    const low = Math.min(corners[edgeStart(slot)], corners[edgeEnd(slot)]);
    chains[slot] = heads[low];
    heads[low] = slot;
  }

  const seenFrom = new Int32Array(vertexCount).fill(-1);
  const seenSlot = new Int32Array(vertexCount);
  for (let low = 0; low < vertexCount; low++) {
    for (let slot = heads[low], next; slot >= 0; slot = next) {
      const high = Math.max(corners[edgeStart(slot)], corners[edgeEnd(slot)]);
      // An edge that has collapsed to a point is shared with no other.
      if (seenFrom[high] !== low || high === low) {
        seenFrom[high] = low;
        seenSlot[high] = slot;
      }
      next = chains[slot];
      chains[slot] = seenSlot[high];
    }
  }
  return chains;
}

/** Whether two slots on one welded edge run against each other. */
export const runsAgainst = ({ corners }: Topology, slot: number, other: number): boolean =>
  corners[edgeStart(slot)] !== corners[edgeStart(other)];

/** The control that `other`, on the same welded edge, has where `slot` starts (end 0) or ends (end 1). */
export function controlAcross(topology: Topology, slot: number, other: number, end: 0 | 1): number {
  const atStart = (end === 0) !== runsAgainst(topology, slot, other);
  return topology.controls.ofPatches[atStart ? edgeStart(other) : edgeEnd(other)];
}

export function shareEdges(topology: Topology, order: Int32Array): Sharing {
  const { ofPatches } = topology.controls;
  const firsts = firstOnEachEdge(topology, order);
  const sources = new Int32Array(order.length);
  const owners = new Int32Array(order.length);
  const rank = (slot: number): number => uvRank(topology, edgeStart(slot)) + uvRank(topology, edgeEnd(slot));

  for (let i = 0; i < order.length; i++) {
    const slot = order[i];
    const first = firsts[slot];
    const same =
      !topology.sharp?.[slot] &&
      controlAcross(topology, slot, first, 0) === ofPatches[edgeStart(slot)] &&
      controlAcross(topology, slot, first, 1) === ofPatches[edgeEnd(slot)];
    sources[slot] = same ? first : slot;
    if (slot === first || (!same && mayOwn(topology, slot) && rank(slot) < rank(owners[first])))
      owners[first] = slot;
  }
  for (let slot = 0; slot < owners.length; slot++) owners[slot] = owners[firsts[slot]];
  return { sources, owners };
}
