import type { Subdivision } from '../subdivision/scheme.ts';
import type { Bounds, MeshData } from '../types.ts';
import { bend, CONTROL, distance, findControls, normalBoundsOf } from './controls.ts';
import { findCreases, type Creases } from './creases.ts';
import { gatherDeformation, validateDeformation, type Deformation } from './deformation.ts';
import { gatherExtras, type Extras } from './extras.ts';
import { hasArea, measureFaces } from './faces.ts';
import { halveQuads, KIND } from './quads.ts';
import { linkSites, listSeams, type Links } from './seams.ts';
import {
  edgeEnd,
  edgeStart,
  shareCorners,
  shareEdges,
  slotsByPreference,
  type Sharing,
  type Topology,
} from './sites.ts';
import { countPatches, validateMesh, type PatchCounts } from './validate.ts';
import { boundsOf, weld } from './weld.ts';

/** Everything that is worked out once for a mesh, in the arrays that both the GPU and the CPU read. */
export interface PreparedMesh extends PatchCounts, Links {
  /** See controls.ts. */
  controls: Float32Array<ArrayBuffer>;
  /** Four words a patch: its controls, then its crease record with its kind above it. */
  patches: Uint32Array<ArrayBuffer>;
  /** See creases.ts. */
  creases: Uint32Array<ArrayBuffer>;
  /** The sites that are seams. */
  seams: Uint32Array<ArrayBuffer>;
  extras: Extras;
  deformation?: Deformation;
  /** Present where it is prepared as a Catmull-Clark cage. */
  subdivision?: Subdivision;
  /** The first patch of each material group, and then the number of patches. Absent without groups. */
  groupStarts?: Uint32Array<ArrayBuffer>;
  /** For each patch, where there are several groups. */
  hasArea?: Uint8Array;
  /** Each patch's part, once the mesh is linked for groups that differ: see parts.ts. */
  patchParts?: Uint16Array;
  cornerSourceCount: number;
  edgeSourceCount: number;
  bounds: Bounds;
  /** Around the controls' normals. */
  normalBounds: Bounds;
  longestEdge: number;
  /** The most that a corner lies off a neighbour's tangent plane. */
  maxBend: number;
  /** 1 where most patches run counter-clockwise around their normals, else -1. */
  winding: number;
}

function runningSums(sizes: number[]): Uint32Array<ArrayBuffer> {
  let sum = 0;
  return Uint32Array.from([0, ...sizes], (size) => (sum += size));
}

// Each long loop is a function of its own, or V8 would compile all of `prepareMesh` once for each.
function lookUp(table: Int32Array, indices: ArrayLike<number>): Int32Array {
  const values = new Int32Array(indices.length);
  for (let slot = 0; slot < values.length; slot++) values[slot] = table[indices[slot]];
  return values;
}

function widenAngles(angles: Float32Array): void {
  for (let slot = 0; slot < angles.length; slot++) angles[slot] ||= 1e-3;
}

/** The patches' words, and what is summed over them. `agreement` is positive where faces and normals agree. */
function listPatches(
  { controls, faces, kinds }: Topology,
  creases: Creases,
  { sources }: Sharing,
): Pick<PreparedMesh, 'patches' | 'edgeSourceCount' | 'maxBend' | 'longestEdge'> & { agreement: number } {
  const { values, ofPatches } = controls;
  const patches = new Uint32Array(4 * creases.ofPatches.length);
  const sums = { patches, edgeSourceCount: 0, maxBend: 0, longestEdge: 0, agreement: 0 };
  for (let slot = 0; slot < ofPatches.length; slot++) {
    const patch = (slot / 3) | 0;
    patches[slot + patch] = ofPatches[slot];
    patches[4 * patch + 3] = creases.ofPatches[patch] | ((kinds?.[patch] ?? KIND.triangle) << KIND.shift);

    const normal = CONTROL.stride * ofPatches[slot] + CONTROL.normal;
    for (let axis = 0; axis < 3; axis++)
      sums.agreement += faces.normals[3 * patch + axis] * values[normal + axis];

    // An edge has the same controls as its source.
    if (sources[slot] !== slot) continue;
    const start = ofPatches[edgeStart(slot)];
    const end = ofPatches[edgeEnd(slot)];
    sums.edgeSourceCount++;
    sums.longestEdge = Math.max(sums.longestEdge, distance(values, start, end));
    sums.maxBend = Math.max(sums.maxBend, bend(values, start, end), bend(values, end, start));
  }
  return sums;
}

/** A cage gives the slots whose edges are `sharp` whatever their normals say, and how its vertices are `welded`. */
export function prepareMesh(mesh: MeshData, sharp?: Uint8Array, welded?: Int32Array): PreparedMesh {
  const counts = countPatches(mesh);
  const { patchCount } = counts;
  const { indices, kinds, groupSizes } = halveQuads(mesh, validateMesh(mesh), patchCount);
  validateDeformation(mesh);
  const bounds = boundsOf(mesh.positions, indices);
  welded ??= weld(mesh.positions, indices, bounds);
  const corners = lookUp(welded, indices);

  const faces = measureFaces(mesh.positions, corners);
  if (mesh.frontFace === 'cw') faces.normals = faces.normals.map((value) => -value);
  // On a cage, three corners in a line still span some of the surface.
  if (sharp) widenAngles(faces.angles);
  const controls = findControls(mesh, indices, corners, faces);
  const topology: Topology = { corners, vertexCount: welded.length, controls, faces, kinds, sharp };
  const order = slotsByPreference(topology);
  const cornerSharing = shareCorners(topology, order);
  const edgeSharing = shareEdges(topology, order);
  const creases = findCreases(topology, cornerSharing, edgeSharing);

  const links = linkSites(topology, cornerSharing, edgeSharing);
  const { patches, edgeSourceCount, maxBend, longestEdge, agreement } = listPatches(
    topology,
    creases,
    edgeSharing,
  );

  return {
    // An object that starts with a spread gets a new shape each time, for which V8 compiles its readers again.
    controls: creases.controls,
    ...counts,
    patches,
    creases: creases.records,
    ...links,
    seams: listSeams(links),
    deformation: gatherDeformation(mesh, topology, creases),
    extras: gatherExtras(mesh, controls.vertices),
    groupStarts: groupSizes && runningSums(groupSizes),
    hasArea:
      counts.groupCount! > 1
        ? new Uint8Array(patchCount).map((_, patch) => Number(hasArea(faces, patch)))
        : undefined,
    cornerSourceCount: controls.count,
    edgeSourceCount,
    bounds,
    normalBounds: normalBoundsOf(creases.controls),
    longestEdge,
    maxBend,
    winding: agreement < 0 === (mesh.frontFace === 'cw') ? 1 : -1,
  };
}
