/** Where normals differ across a corner or an edge, all sides must still move one way and bend as one curve. */
import { bend, CONTROL, normalsDiffer } from './controls.ts';
import { hasArea, writeUnit } from './faces.ts';
import { controlAcross, edgeEnd, edgeStart, type Sharing, type Topology } from './sites.ts';

/** Offsets in words, as in `Crease` in gpu/shaders/mesh.wgsl. Each field holds three controls. */
export const CREASE = {
  directions: 0,
  acrossStarts: 3,
  acrossEnds: 6,
  curveStarts: 9,
  curveEnds: 12,
  stride: 15,
} as const;

export const NO_CREASE = 0x3fffffff;

export interface Creases {
  /** The controls, followed by one for each creased corner whose normal is the welded direction. */
  controls: Float32Array<ArrayBuffer>;
  records: Uint32Array<ArrayBuffer>;
  /** Each patch's record, or NO_CREASE. */
  ofPatches: Uint32Array;
  /** For each welded vertex, the control that holds its welded direction, or -1. */
  directions: Int32Array;
}

function weldDirections(
  topology: Topology,
  { owners }: Sharing,
): { controls: Float32Array<ArrayBuffer>; directions: Int32Array } {
  const { corners, faces } = topology;
  const { values, ofPatches } = topology.controls;
  const { stride, normal } = CONTROL;
  const directions = new Int32Array(topology.vertexCount).fill(-1);
  let count = topology.controls.count;
  for (let slot = 0; slot < corners.length; slot++) {
    if (directions[corners[slot]] >= 0 || !hasArea(faces, Math.floor(slot / 3))) continue;
    if (normalsDiffer(values, ofPatches[slot], ofPatches[owners[slot]])) directions[corners[slot]] = count++;
  }

  const controls = new Float32Array(count * stride);
  controls.set(values);
  for (let slot = 0; slot < corners.length; slot++) {
    const at = directions[corners[slot]] * stride + normal;
    if (at < 0) continue;
    for (let axis = 0; axis < 3; axis++) {
      controls[at + axis] += faces.angles[slot] * values[ofPatches[slot] * stride + normal + axis];
    }
  }
  for (let slot = 0; slot < corners.length; slot++) {
    const at = directions[corners[slot]] * stride + normal;
    if (at < 0 || owners[slot] !== slot || writeUnit(controls, at, controls, at, 1e-5)) continue;
    writeUnit(controls, at, values, ofPatches[slot] * stride + normal);
  }
  return { controls, directions };
}

/** For each slot that owns a creased edge, a slot on another side of it. Otherwise -1. */
function sidesAcross(topology: Topology, { owners }: Sharing): Int32Array {
  const { values, ofPatches } = topology.controls;
  const across = new Int32Array(owners.length).fill(-1);
  for (let slot = 0; slot < owners.length; slot++) {
    const owner = owners[slot];
    if (owner === slot || across[owner] >= 0 || !hasArea(topology.faces, Math.floor(slot / 3))) continue;
    if (
      normalsDiffer(values, ofPatches[edgeStart(slot)], controlAcross(topology, slot, owner, 0)) ||
      normalsDiffer(values, ofPatches[edgeEnd(slot)], controlAcross(topology, slot, owner, 1))
    ) {
      across[owner] = slot;
    }
  }
  return across;
}

export function findCreases(topology: Topology, cornerSharing: Sharing, edgeSharing: Sharing): Creases {
  const { corners } = topology;
  const { values, ofPatches: own } = topology.controls;
  const { controls, directions } = weldDirections(topology, cornerSharing);
  const across = sidesAcross(topology, edgeSharing);

  const ofPatches = new Uint32Array(corners.length / 3).fill(NO_CREASE);
  let count = 0;
  for (let slot = 0; slot < corners.length; slot++) {
    const patch = Math.floor(slot / 3);
    const creased = directions[corners[slot]] >= 0 || across[edgeSharing.owners[slot]] >= 0;
    if (creased && ofPatches[patch] === NO_CREASE) ofPatches[patch] = count++;
  }

  const edgeBend = (slot: number): number =>
    bend(values, own[edgeStart(slot)], own[edgeEnd(slot)]) +
    bend(values, own[edgeEnd(slot)], own[edgeStart(slot)]);

  const records = new Uint32Array(count * CREASE.stride);
  for (let slot = 0; slot < corners.length; slot++) {
    const record = ofPatches[Math.floor(slot / 3)];
    if (record === NO_CREASE) continue;
    const at = record * CREASE.stride + (slot % 3);
    const owner = edgeSharing.owners[slot];
    const other = across[owner] >= 0 ? across[owner] : owner;
    // The rim of a cylinder follows its round wall, not its flat cap.
    const curve = edgeBend(other) > edgeBend(owner) ? other : owner;
    const opposite = slot === owner ? other : owner;
    records[at + CREASE.directions] = directions[corners[slot]] >= 0 ? directions[corners[slot]] : own[slot];
    records[at + CREASE.acrossStarts] = controlAcross(topology, slot, opposite, 0);
    records[at + CREASE.acrossEnds] = controlAcross(topology, slot, opposite, 1);
    records[at + CREASE.curveStarts] = controlAcross(topology, slot, curve, 0);
    records[at + CREASE.curveEnds] = controlAcross(topology, slot, curve, 1);
  }
  return { controls, records, ofPatches, directions };
}
