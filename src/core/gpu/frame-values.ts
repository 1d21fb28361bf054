import { CONTROL } from '../mesh/controls.ts';
import type { PreparedMesh } from '../mesh/prepare.ts';
import { partitionings } from '../pattern/factors.ts';
import {
  cullModes,
  densityModes,
  hasRichRelief,
  hookReach,
  indexStride,
  inPieces,
  insideFactors,
  keepsTracks,
  splits,
  pokeFactor,
  vectorModes,
  type ResolvedDisplacement,
  type ResolvedSettings,
} from '../settings/resolve.ts';
import { mapFromUv, slopeReach } from '../settings/displacement-space.ts';
import { splitFactor } from '../pattern/divisions.ts';
import type { Density } from '../types.ts';
import type { ResolvedView } from '../settings/view.ts';
import { countGroups, frameLayout } from './buffers.ts';
import type { Size } from './capacity.ts';

type Values = Parameters<typeof frameLayout.write>[0];

function densityValues(density: Density): Values {
  switch (density.mode) {
    case 'fixed':
      return { factor: density.factor, insideFactors: insideFactors(density) };
    case 'distance':
      return { factor: density.factor, near: density.minDistance, far: density.maxDistance };
    case 'local':
      return { factor: density.factor, near: density.innerRadius, far: density.outerRadius };
    default:
      return {};
  }
}

function displacementValues(displacement: ResolvedDisplacement): Values {
  const { map, scale, midLevel, normals, offset, mapping, vectors, mask, flatBelow } = displacement;
  const mapSize = [map.width, map.height];
  return {
    displaces: true,
    tiltsNormals: normals === 'displaced',
    heightScale: scale,
    midLevel,
    mapFromUv: mapFromUv(displacement),
    mapOffset: offset,
    repeats: displacement.wrap === 'repeat',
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

/** The bytes of `Frame` in shaders/frame.wgsl. */
export function frameBytes(
  mesh: PreparedMesh,
  settings: ResolvedSettings,
  { space, pose, ...view }: ResolvedView,
  { budget, room, pieceRoom }: { budget: Size; room: Size; pieceRoom: number },
): ArrayBuffer {
  const { density, cull, smoothing, displacement, stamp, poke, isolines } = settings;
  const controlCount = mesh.controls.length / CONTROL.stride;
  return frameLayout.write({
    ...view,
    reliefFromObject: space.reliefFromObject,
    objectFromRelief: space.objectFromRelief,
    richRelief: hasRichRelief(settings),
    controlCount,
    winding: mesh.winding,
    jointCount: mesh.deformation?.jointBounds.length,
    morphCount: mesh.deformation?.morphReach.length,
    densityControls: pose && settings.restDensity ? controlCount : 0,
    groupCount: countGroups(mesh),
    hasExtras: mesh.extras.keys.length > 0,
    patchCount: mesh.patchCount,
    inputPatchCount: mesh.patchCount,
    pieceRoom,
    inPieces: inPieces(settings),
    splits: splits(settings),
    splitFactor: splitFactor(settings),
    seamCount: mesh.seams.length,
    density: densityModes.indexOf(density.mode),
    partitioning: partitionings.indexOf(settings.partitioning),
    cull: cullModes.indexOf(cull),
    marksSites: cull !== 'none' || density.mode === 'perPatch' || inPieces(settings),
    maxFactor: settings.maxFactor,
    budget: [budget.triangles, budget.vertices],
    capacity: [room.triangles, room.vertices],
    smoothingStrength: smoothing?.strength,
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
      strandLength: isolines.length,
      lean: [...isolines.lean, isolines.variation],
    }),
    ...densityValues(density),
    ...(displacement && displacementValues(displacement)),
  });
}
