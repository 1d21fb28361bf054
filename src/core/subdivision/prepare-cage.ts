/** Prepares a mesh as the cage of a Catmull-Clark surface. */
import { refuse, warnOnce } from '../checks.ts';
import { CONTROL } from '../mesh/controls.ts';
import { validateDeformation } from '../mesh/deformation.ts';
import { prepareMesh, type PreparedMesh } from '../mesh/prepare.ts';
import { MAX_FACE_SIZE } from '../mesh/quads.ts';
import { countPatches } from '../mesh/validate.ts';
import type { CageStats, MeshData } from '../types.ts';
import { Cage, SHARP } from './cage.ts';
import { creasedCageOf } from './creased-cage.ts';
import { patchesIn, patchMeshOf } from './patch-mesh.ts';
import { cageDataOf, inputOf } from './polygons.ts';
import { Records } from './records.ts';
import { refine } from './refine.ts';
import type { CageRules } from './scheme.ts';
import { WORD } from './words.ts';

/** Pins the points where the cage is not manifold, and returns their number. */
function pinPoints(cage: Cage, boundary: CageRules['boundary']): number {
  const { points, pinned } = cage;
  for (const edge of cage.nonManifoldEdges) pinned[points[edge]] = pinned[points[cage.next(edge)]] = 1;
  const valences = new Uint32Array(cage.pointCount);
  for (let corner = 0; corner < points.length; corner++) {
    if (++valences[points[corner]] > MAX_FACE_SIZE)
      refuse(`Vertex ${points[corner]}`, `has more than ${MAX_FACE_SIZE} faces`, 'Merge some of them');
  }
  let pinches = 0;
  for (let corner = 0; corner < points.length; corner++) {
    const point = points[corner];
    const valence = valences[point];
    valences[point] = 0;
    if (valence === 0 || pinned[point]) continue;
    const isPinched = cage.fanOf(corner).corners.length < valence;
    pinned[point] = Number(isPinched || (valence === 1 && boundary === 'corners'));
    pinches += Number(isPinched);
  }
  return pinches;
}

/** The cage of the UVs, which is open along their seams. Pinning every point there makes the seams linear. */
function uvCageOf(
  cage: Cage,
  controlAt: Uint32Array,
  controls: Float32Array,
): { uvCage: Cage; isApart: Uint8Array } {
  const count = controls.length / CONTROL.stride;
  const [heads, chains] = [new Int32Array(cage.pointCount).fill(-1), new Int32Array(count)];
  const differ = (a: number, b: number, at: number): boolean =>
    controls[CONTROL.stride * a + at] !== controls[CONTROL.stride * b + at];
  const points = new Uint32Array(controlAt.length);
  for (let corner = 0; corner < points.length; corner++) {
    const control = controlAt[corner];
    let other = heads[cage.points[corner]];
    while (other >= 0 && (differ(other, control, CONTROL.u) || differ(other, control, CONTROL.v)))
      other = chains[other];
    if (other < 0) {
      chains[control] = heads[cage.points[corner]];
      other = heads[cage.points[corner]] = control;
    }
    points[corner] = other;
  }
  const uvCage = new Cage(points, cage.starts, count);
  uvCage.sharpen((_, __, corner) => cage.sharpness[corner]);
  const isApart = cage.pinned.slice();
  for (let corner = 0; corner < points.length; corner++)
    if (uvCage.twins[corner] < 0) isApart[cage.points[corner]] = 1;
  for (let corner = 0; corner < points.length; corner++)
    uvCage.pinned[points[corner]] = isApart[cage.points[corner]];
  return { uvCage, isApart };
}

/** Away from seams, a face's nets serve its positions and its UVs at once. */
function writeRecords(cage: Cage, patched: PreparedMesh, hasUvs: boolean): ReturnType<Records['finish']> {
  const { patches, controls } = patched;
  const controlAt = new Uint32Array(cage.points.length);
  const controlOfPoint = new Uint32Array(cage.pointCount);
  for (let face = 0, patch = 0; face < cage.faceCount; patch += patchesIn(cage.sizeOf(face++))) {
    for (let k = 0, corner = cage.starts[face]; k < cage.sizeOf(face); k++, corner++) {
      const word = cage.sizeOf(face) === 4 ? 2 * (k & 2) + (k & 1) : 4 * k + 1;
      controlOfPoint[cage.points[corner]] = controlAt[corner] = patches[4 * patch + word];
    }
  }
  const records = new Records(patched.patchCount, controls.length / CONTROL.stride);
  const writePositions = records.writerFor(cage, controlOfPoint);
  const uvs = hasUvs ? uvCageOf(cage, controlAt, controls) : undefined;
  const writeUvs =
    uvs &&
    records.writerFor(
      uvs.uvCage,
      new Uint32Array(uvs.uvCage.pointCount).map((_, k) => k),
    );

  for (let face = 0, patch = 0; face < cage.faceCount; face++) {
    const size = cage.sizeOf(face);
    let isApart = false;
    for (let k = 0; k < size; k++) isApart ||= uvs?.isApart[cage.points[cage.starts[face] + k]] === 1;
    const second = (writeUvs ?? writePositions)(face);
    const first = isApart ? writePositions(face) : second;
    const { values } = records.words;
    for (let k = 0; k < patchesIn(size); k++, patch++) {
      for (let quarter = 0; quarter < 4; quarter++) {
        const corner = size === 4 ? quarter : (k + (quarter & 1)) % size;
        values[WORD * patch + quarter] = first[corner];
        values[WORD * patch + 4 + quarter] = second[corner];
      }
    }
  }
  return records.finish();
}

/** For each slot of the patches, whether its edge is sharp, and the input's slot on it. */
function describeSlots(
  cage: Cage,
  edges: Int32Array,
  slots: Uint32Array,
): { sharp: Uint8Array; inputSlots: Int32Array } {
  const sharp = new Uint8Array(edges.length);
  const inputSlots = new Int32Array(edges.length).fill(-1);
  for (let slot = 0; slot < edges.length; slot++) {
    if (edges[slot] < 0) continue;
    sharp[slot] = cage.sharpness[edges[slot]] >= SHARP ? 1 : 0;
    inputSlots[slot] = slots[edges[slot]];
  }
  return { sharp, inputSlots };
}

function statsOf(cage: Cage, isRecovered: boolean, pinches: number): CageStats {
  let [triangles, quads] = [0, 0];
  for (let face = 0; face < cage.faceCount; face++) {
    if (cage.sizeOf(face) === 3) triangles++;
    else if (cage.sizeOf(face) === 4) quads++;
  }
  const nonManifold = { edges: cage.nonManifoldEdges.length, points: pinches };
  if (nonManifold.edges + pinches > 0)
    warnOnce(
      `The cage is not manifold at ${nonManifold.edges} edges and ${pinches} other points. They are kept sharp.`,
    );
  if (isRecovered && triangles > 0) {
    const found =
      quads > 0
        ? `${quads} quads were recovered from the cage's triangles, and ${triangles} faces stayed triangles`
        : `The cage shows no quads, so its ${triangles} triangles are subdivided as they are`;
    warnOnce(`${found}. Pass faceSizes to give the faces yourself.`);
  }
  return { triangles, quads, polygons: cage.faceCount - triangles - quads, isRecovered, nonManifold };
}

export function prepareCage(given: MeshData, rules: CageRules): PreparedMesh {
  const mesh = cageDataOf(given);
  const counts = countPatches(mesh);
  const input = inputOf(mesh, counts.patchCount);
  validateDeformation(mesh);
  const { cage, slots, vertices, groupSizes, faceNormals, isRecovered, strayCreases } = creasedCageOf(
    input,
    rules.creaseAngle,
  );
  const pinches = pinPoints(cage, rules.boundary);

  if (strayCreases > 0)
    warnOnce(`${strayCreases} of the creases are ignored, since they are no edges of the cage.`);

  const { mesh: patchMesh, edges, welded } = patchMeshOf(mesh, cage, vertices, groupSizes, faceNormals);
  const { sharp, inputSlots } = describeSlots(cage, edges, slots);
  const patched = prepareMesh(patchMesh, sharp, welded);
  const { refinedCount, ...words } = writeRecords(cage, patched, mesh.uvs !== undefined);
  const subdivision = {
    ...words,
    rules,
    cageCount: patched.controls.length / CONTROL.stride,
    inputSlots,
    inputKinds: input.kinds,
    stats: statsOf(cage, isRecovered, pinches),
  };
  const controls = new Float32Array(patched.controls.length + CONTROL.stride * refinedCount);
  controls.set(patched.controls);
  refine(subdivision, controls);
  return {
    ...patched,
    factorCount: counts.factorCount,
    winding: patchMesh.frontFace === 'cw' ? -1 : 1,
    normalBounds: { min: [-1, -1, -1], max: [1, 1, 1] },
    controls,
    subdivision,
  };
}
