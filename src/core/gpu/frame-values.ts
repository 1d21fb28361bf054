import { bisectionOf } from '../bisection/choice.ts';
import { firstRootKey } from '../bisection/tree.ts';
import { CONTROL } from '../mesh/controls.ts';
import { EXTRAS_STRIDE } from '../mesh/extras.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { splitFactor } from '../pattern/divisions.ts';
import { partitionings } from '../pattern/factors.ts';
import { densityUniforms } from '../settings/density-modes.ts';
import { mapFromUv, slopeReach } from '../settings/displacement-space.ts';
import { leastCurvature } from '../settings/facing.ts';
import {
  cullModes,
  hasGeneralDisplacement,
  hookReach,
  indexStride,
  inPieces,
  keepsTracks,
  pokeFactor,
  splits,
  vectorModes,
  type ResolvedDisplacement,
  type ResolvedSettings,
} from '../settings/resolve.ts';
import { wrapModes } from '../settings/resolve-wrap.ts';
import type { ResolvedView } from '../settings/view.ts';
import { countGroups, frameLayout } from './buffers.ts';
import type { Size } from './capacity.ts';
import { lookAheadOf, nodeSlots, siteLanesOf } from './node-table.ts';
import type { StructValues } from './struct-layout.ts';

export function displacementValues(displacement: ResolvedDisplacement): StructValues {
  const { map, scale, midLevel, normals, offset, mapping, vectors, mask, flatBelow } = displacement;
  const mapSize = [map.width, map.height];
  return {
    displaces: true,
    tiltsNormals: normals === 'displaced',
    heightScale: scale,
    midLevel,
    mapFromUv: mapFromUv(displacement),
    mapOffset: offset,
    wraps: displacement.wrap.map((mode) => wrapModes.indexOf(mode)),
    prefilters: displacement.prefilter,
    triplanar: mapping === 'triplanar',
    vectors: vectorModes.indexOf(vectors),
    masks: mask !== undefined,
    flatBelow: flatBelow ?? -1e30,
    mapSize,
    texelSize: mapSize.map((side) => 1 / side),
    slopeReach: mapSize.map((side) => side * slopeReach(side)),
  };
}

function bisectionValues(
  { patchCount }: PreparedMesh,
  settings: ResolvedSettings,
  pieceLimit: number,
  width: number,
): StructValues {
  const bisection = bisectionOf(settings, patchCount);
  if (!bisection) return {};
  return {
    lattice: bisection.lattice,
    bisectionDepth: bisection.depth,
    morphRanks: bisection.morphRanks,
    firstRoot: firstRootKey(patchCount),
    nodeSlots: nodeSlots(patchCount, pieceLimit),
    lookAhead: lookAheadOf(Math.min(pieceLimit, width), bisection.lattice),
    siteLanes: siteLanesOf(pieceLimit, bisection.lattice),
    partitioning: partitionings.indexOf('integer'),
    marksSites: false,
  };
}

const viewFields = [
  'focusFromObject',
  'planes',
  'eyeAndRelief',
  'edgeScale',
  'orthographic',
  'stampU',
  'stampV',
  'stampLift',
  'worldFromObject',
  'cameraPosition',
  'time',
  'baseFade',
  'bendShare',
  'shapePadding',
  'displacementPadding',
  'instances',
] as const;

/** The bytes of `Frame` in shaders/frame.wgsl. */
export function frameBytes(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  view: ResolvedView,
  { budget, limit, pieceLimit }: { budget: Size; limit: Size; pieceLimit: number },
  width = 0,
): ArrayBuffer {
  const { density, cull, smoothing, displacement, stamp, poke, isolines } = settings;
  const { space, pose } = view;
  const { subdivision } = mesh;
  const controlCount = mesh.controls.length / CONTROL.stride;
  return frameLayout.write({
    ...Object.fromEntries(viewFields.map((name) => [name, view[name]])),
    displacementFromObject: space.displacementFromObject,
    objectFromDisplacement: space.objectFromDisplacement,
    generalDisplacement: hasGeneralDisplacement(settings),
    controlCount,
    cageCount: subdivision?.cageCount ?? controlCount,
    firstWord: subdivision && (mesh.deformation ? 2 : 1) * controlCount,
    firstStencil: subdivision?.firstStencil,
    polynomialPatches: subdivision?.polynomialPatches,
    winding: mesh.winding,
    jointCount: mesh.deformation?.jointBounds.length,
    morphCount: mesh.deformation?.morphReach.length,
    densityControls: pose && settings.restDensity ? controlCount : 0,
    groupCount: countGroups(mesh),
    hasExtras: mesh.extras.keys.length > 0,
    extrasCount: mesh.extras.values.length / EXTRAS_STRIDE,
    customSize: mesh.extras.custom.size,
    customJoints: mesh.extras.custom.joints,
    patchCount: mesh.patchCount,
    inputPatchCount: mesh.patchCount,
    pieceLimit,
    inPieces: inPieces(settings),
    splits: splits(settings),
    splitFactor: splitFactor(settings),
    seamCount: mesh.seams.length,
    partitioning: partitionings.indexOf(settings.partitioning),
    cull: cullModes.indexOf(cull),
    leastCurvature: leastCurvature(mesh),
    marksSites: cull !== 'none' || density.mode === 'perPatch' || inPieces(settings),
    maxFactor: settings.maxFactor,
    budget: [budget.triangles, budget.vertices],
    capacity: [limit.triangles, limit.vertices],
    [subdivision ? 'limitStrength' : 'smoothingStrength']: smoothing?.strength,
    cubic: smoothing?.method === 'pn',
    hookValues: Object.values(settings.hooks?.parameters ?? {}),
    hookReach: hookReach(settings),
    stamps: stamp !== undefined,
    stampTiltsNormals: stamp?.normals === 'displaced',
    keepsTracks: keepsTracks(settings),
    pokeFactor: pokeFactor(settings),
    pokeLength: poke?.length,
    indexStride: indexStride(settings),
    isolines: isolines !== undefined,
    ...(isolines && {
      detail: isolines.detail,
      hairLength: isolines.length,
      lean: [...isolines.lean, isolines.variation],
    }),
    ...densityUniforms(density),
    ...bisectionValues(mesh, settings, pieceLimit, width),
    ...(displacement && displacementValues(displacement)),
  });
}
