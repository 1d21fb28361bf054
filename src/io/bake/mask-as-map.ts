/**
 * Material groups cannot be bisected, and without bisection a tolerance takes many times the triangles. So a bake gives
 * a masked mesh one displacement with a `mask`, and moves each vertex's UV to where that has the value that it needs.
 */
import { heightRange } from '../../core/heightfield/range.ts';
import { countPatches } from '../../core/mesh/validate.ts';
import { mapFromUv } from '../../core/settings/displacement-space.ts';
import { partsOf } from '../../core/settings/groups.ts';
import { resolveForCpu, type ResolvedDisplacement } from '../../core/settings/resolve.ts';
import type { Displacement, MeshData, Result, Settings } from '../../core/types.ts';
import { withRim } from '../../model/mask/mask-model.ts';
import { distancesFromMask } from '../../model/mask/rim.ts';
import { attributeKeys, type ModelMesh } from '../../model/model.ts';
import { meshDataOf } from '../../model/tessellate.ts';
import { axesOf } from '../../model/transform.ts';

export interface MaskAsMap {
  data: MeshData;
  settings: Settings;
  /** Gives a result the mesh's own UVs back. */
  restore(result: Result): void;
}

type Form = Omit<MaskAsMap, 'settings'> & { changes: Partial<Displacement> };

/** The relief rises over this many times its greatest offset. A steeper cut would leave a thin lip on the masked face. */
const RIM = 2;
/** The step is far from both borders, so that no bound on the error beyond them includes it. */
const STEP_SIDE = 64;

function twice(values: Float32Array): Float32Array {
  const both = new Float32Array(2 * values.length);
  both.set(values);
  both.set(values, values.length);
  return both;
}

/** Triplanar mapping leaves the UVs free, so U can be the distance from the mask, and the relief fades towards that. */
function faded(data: MeshData, firstMasked: number, width: number, keepsUvs: boolean): Form {
  const distances = distancesFromMask(data.positions, data.indices as Uint32Array, firstMasked, width);
  const uvs = new Float32Array(2 * distances.length).map((_, i) =>
    i % 2 ? 0 : 0.25 + (0.5 * distances[i / 2]) / width,
  );
  return {
    data: { ...data, uvs, custom: keepsUvs ? data.uvs : undefined },
    changes: { mask: { width: 2, height: 1, data: new Float32Array([0, 1]) } },
    restore(result) {
      result.uvs = result.custom ?? result.uvs;
      delete result.custom;
    },
  };
}

/** The map needs the UVs, so they are only shifted: those of masked triangles below 0, and the others past 1. */
function stepped(data: MeshData, firstMasked: number, displacement: ResolvedDisplacement): Form {
  const count = data.positions.length / 3;
  const [least, most] = countPatches(data).uvBounds?.u ?? [0, 0];
  const [up, down] = [Math.ceil(1 - least), Math.ceil(most)];
  const uvs = twice(data.uvs ?? new Float32Array(2 * count));
  for (let vertex = 0; vertex < 2 * count; vertex++) uvs[2 * vertex] += vertex < count ? up : -down;
  const indices = Uint32Array.from(
    data.indices!,
    (vertex, slot) => vertex + (slot < firstMasked ? 0 : count),
  );
  const attributes = Object.fromEntries(attributeKeys.map((key) => [key, data[key] && twice(data[key])]));
  const step = new Float32Array(STEP_SIDE ** 2).map((_, i) => Number(i % STEP_SIDE >= STEP_SIDE / 2));
  const [[a, b], { wrap, offset }] = [mapFromUv(displacement), displacement];
  return {
    data: { ...data, ...attributes, uvs, indices },
    changes: {
      mask: { width: STEP_SIDE, height: STEP_SIDE, data: step },
      wrap,
      offset: [offset[0] - a * up, offset[1] - b * up],
    },
    restore({ uvs }) {
      for (let at = 0; at < uvs.length; at += 2) uvs[at] += uvs[at] > 0.5 ? -up : down;
    },
  };
}

/** It gives nothing unless the unmasked groups share one plain map. `keepsUvs` says that the result's UVs are wanted. */
export function maskAsMap(
  mesh: ModelMesh,
  settings: Settings,
  { keepsUvs, world }: { keepsUvs: boolean; world?: ArrayLike<number> },
): MaskAsMap | undefined {
  const { maskGroups } = mesh;
  if (!maskGroups || !settings.groups) return undefined;
  const resolved = resolveForCpu(settings, countPatches(meshDataOf(mesh, settings)));
  const [, only, ...others] = partsOf(resolved);
  if (!only || others.length > 0 || only.layers || only.mask) return undefined;
  if (maskGroups.some(({ isMasked }, group) => isMasked !== !resolved.groups![group].displacement))
    return undefined;

  const { min, max } = heightRange(only.map, undefined, only.vectors === 'none' ? 1 : 4);
  const reach = Math.abs(only.scale) * Math.max(max - only.midLevel, only.midLevel - min);
  const width =
    (RIM * reach) / (only.units === 'world' && world ? Math.cbrt(Math.abs(axesOf(world).determinant)) : 1);
  if (!(width > 0)) return undefined;
  const data = meshDataOf(withRim(mesh, width), settings);
  const firstMasked =
    3 * data.groupSizes!.reduce((sum, size, group) => sum + (maskGroups[group].isMasked ? 0 : size), 0);
  const { changes, ...form } =
    only.mapping === 'triplanar'
      ? faded(data, firstMasked, width, keepsUvs)
      : stepped(data, firstMasked, only);
  const displacement = { ...(settings.groups[0] ?? settings).displacement!, ...changes };
  return { ...form, settings: { ...settings, groups: undefined, displacement } };
}
