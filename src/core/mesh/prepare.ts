import type { Bounds, MeshData } from '../types.ts';
import { bend, findControls } from './controls.ts';
import { findCreases } from './creases.ts';
import { gatherDeformation, validateDeformation, type Deformation } from './deformation.ts';
import { gatherExtras, type Extras } from './extras.ts';
import { measureFaces } from './faces.ts';
import { findSeams } from './seams.ts';
import {
  cornerSite,
  edgeEnd,
  edgeSite,
  edgeStart,
  runsAgainst,
  shareCorners,
  shareEdges,
  SITES_PER_PATCH,
  slotsByPreference,
  type Topology,
} from './sites.ts';
import { validateMesh } from './validate.ts';
import { boundsOf, weld } from './weld.ts';

/** Everything that is worked out once for a mesh, in the arrays that both the GPU and the CPU read. */
export interface PreparedMesh {
  patchCount: number;
  /** See controls.ts. */
  controls: Float32Array<ArrayBuffer>;
  /** Four words a patch: its controls, then its crease record. */
  patches: Uint32Array<ArrayBuffer>;
  /** See creases.ts. */
  creases: Uint32Array<ArrayBuffer>;
  /** For each site: its source * 2, plus 1 if the source runs the other way. */
  sources: Uint32Array<ArrayBuffer>;
  /** For each site: its owner. */
  owners: Uint32Array<ArrayBuffer>;
  /** See seams.ts. */
  seams: Uint32Array<ArrayBuffer>;
  extras: Extras;
  deformation?: Deformation;
  /** The first patch of each material group, and then the number of patches. Absent without groups. */
  groupStarts?: Uint32Array<ArrayBuffer>;
  cornerSourceCount: number;
  edgeSourceCount: number;
  bounds: Bounds;
  /** The most that a corner lies off a neighbour's tangent plane. */
  maxBend: number;
}

function runningSums(sizes: number[]): Uint32Array<ArrayBuffer> {
  let sum = 0;
  return Uint32Array.from([0, ...sizes], (size) => (sum += size));
}

export function prepareMesh(mesh: MeshData): PreparedMesh {
  const indices = validateMesh(mesh);
  validateDeformation(mesh);
  const bounds = boundsOf(mesh.positions, indices);
  const welded = weld(mesh.positions, indices, bounds);
  const corners = new Int32Array(indices.length);
  for (let slot = 0; slot < corners.length; slot++) corners[slot] = welded[indices[slot]];

  const faces = measureFaces(mesh.positions, corners);
  if (mesh.frontFace === 'cw') faces.normals = faces.normals.map((value) => -value);
  const controls = findControls(mesh, indices, corners, faces);
  const topology: Topology = { corners, vertexCount: welded.length, controls, faces };
  const order = slotsByPreference(topology);
  const cornerSharing = shareCorners(topology, order);
  const edgeSharing = shareEdges(topology, order);
  const creases = findCreases(topology, cornerSharing, edgeSharing);

  const patchCount = corners.length / 3;
  const patches = new Uint32Array(4 * patchCount);
  const sources = new Uint32Array(SITES_PER_PATCH * patchCount);
  const owners = new Uint32Array(SITES_PER_PATCH * patchCount);
  let edgeSourceCount = 0;
  let maxBend = 0;
  for (let slot = 0; slot < corners.length; slot++) {
    const patch = Math.floor(slot / 3);
    patches[slot + patch] = controls.ofPatches[slot];
    patches[4 * patch + 3] = creases.ofPatches[patch];

    const edgeSource = edgeSharing.sources[slot];
    sources[cornerSite(slot)] = 2 * cornerSite(cornerSharing.sources[slot]);
    sources[edgeSite(slot)] = 2 * edgeSite(edgeSource) + Number(runsAgainst(topology, slot, edgeSource));
    owners[cornerSite(slot)] = cornerSite(cornerSharing.owners[slot]);
    owners[edgeSite(slot)] = edgeSite(edgeSharing.owners[slot]);
    if (edgeSource === slot) edgeSourceCount++;

    const start = controls.ofPatches[edgeStart(slot)];
    const end = controls.ofPatches[edgeEnd(slot)];
    maxBend = Math.max(maxBend, bend(controls.values, start, end), bend(controls.values, end, start));
  }

  return {
    patchCount,
    controls: creases.controls,
    patches,
    creases: creases.records,
    sources,
    owners,
    seams: findSeams(topology, cornerSharing, edgeSharing),
    deformation: gatherDeformation(mesh, topology, creases),
    extras: gatherExtras(mesh, controls.vertices),
    groupStarts: mesh.groupSizes && runningSums(mesh.groupSizes),
    cornerSourceCount: controls.count,
    edgeSourceCount,
    bounds,
    maxBend,
  };
}
