import { checkChoice, checkObject } from '../../core/checks.ts';
import { poke } from '../../core/cpu/poke.ts';
import { pokeFactor } from '../../core/settings/resolve.ts';
import type { MeshData, Settings, View } from '../../core/types.ts';
import { closeIntoSolid, type CloseOptions } from '../../model/close.ts';
import { roundingOf } from '../../model/geometry.ts';
import { countTriangles, type Model, type ModelMesh } from '../../model/model.ts';
import { meshDataOf, withResult } from '../../model/tessellate.ts';
import { applyTransform } from '../../model/transform.ts';
import { unfold } from '../../model/unfold.ts';
import { limits } from '../limits.ts';
import { formats, type Format } from '../write/formats.ts';
import {
  fileOf,
  writePieces,
  type ModelInPieces,
  type WriteOptions,
  type WrittenModel,
} from '../write/write-model.ts';
import { maskAsMap, type MaskAsMap } from './mask-as-map.ts';
import { planMesh } from './plan-mesh.ts';
import type { PlannedMesh } from './planned-mesh.ts';
import { Pool } from './pool.ts';
import { settingsFor, withoutNormals, type BakeSettings } from './settings.ts';

export interface BakeOptions extends WriteOptions {
  /** Cancels the bake, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Closes a sheet into a solid, with walls and a flat base. */
  solid?: CloseOptions | boolean;
  /** Only a density that follows a camera needs it. */
  view?: View;
  /**
   * A view for each mesh, which is then tessellated as a scene does it: in its own space, with its own winding, and with
   * settings in its own units. It is moved into the file's space afterwards. @internal
   */
  objectViews?: View[];
  /** The threads to use. By default there is one for each core. The mesh is the same with any number. */
  workers?: number;
}

export interface BakedModel extends WrittenModel {
  /** Whole sentences, such as that the budget was too small for the map. */
  warnings: string[];
}

export interface BakedPieces extends ModelInPieces, Pick<BakedModel, 'warnings'> {}

/** For all meshes, or for each. */
export type ModelSettings = BakeSettings | ((mesh: ModelMesh, index: number) => BakeSettings);

interface Part {
  mesh: ModelMesh;
  data: MeshData;
  settings: Settings;
  planned: PlannedMesh;
  masked?: MaskAsMap;
  /** Whether folds at its sharp edges are smoothed out. */
  unfolds: boolean;
  /** About how many triangles it asks for, and how many it will get. */
  demand: number;
  triangles: number;
}

const sum = (parts: Part[], key: 'demand' | 'triangles'): number =>
  parts.reduce((all, part) => all + part[key], 0);
const count = (value: number): string => value.toLocaleString('en');
const roughly = (value: number): string => count(Number(value.toPrecision(2)));

function refuseSize(triangles: number): never {
  const limit = limits.bakedTriangles;
  const made = triangles > 1.05 * limit ? `about ${roughly(triangles)}` : `more than ${count(limit)}`;
  throw new Error(
    `This density would make ${made} triangles, and the limit is ${count(limit)}. Choose a coarser one, or set a budget.`,
  );
}

function planPart(
  model: Model,
  settings: ModelSettings,
  index: number,
  options: BakeOptions,
  format?: Format,
): Part {
  const { view, objectViews } = options;
  const original = model.meshes[index];
  const mesh = objectViews ? original : applyTransform(original);
  const given = typeof settings === 'function' ? settings(original, index) : settings;
  checkObject('settings', given, '{ displacement }');
  const data = meshDataOf(mesh, given);
  const chosen = settingsFor(data, given, countTriangles([mesh]) / countTriangles(model.meshes));
  const isSolid = format !== undefined && formats[format].holds === 'solid';
  const own = isSolid ? withoutNormals(chosen) : chosen;
  const masked = maskAsMap(mesh, own, { keepsUvs: !isSolid, world: (objectViews?.[index] ?? view)?.world });
  const planned = planMesh(masked?.data ?? data, masked?.settings ?? own, objectViews?.[index] ?? view);
  const demand = planned.demand * pokeFactor(own);
  // The limit is no budget: it does not lower the density.
  const budget = own.maxTriangles! < limits.bakedTriangles ? own.maxTriangles! : Infinity;
  const triangles = Math.min(demand, budget);
  // A density that was asked for gives the tessellator's triangles as they are.
  const unfolds =
    isSolid && !given.density && [own, ...(own.groups ?? [])].some((part) => part?.displacement);
  return { mesh, data, settings: own, planned, masked, unfolds, demand, triangles };
}

/** Says which of a baked mesh's vertices are masked, or on a flat base. */
function keptSmooth(mesh: ModelMesh, { displacement }: Settings): (vertex: number) => boolean {
  const { positions, indices, groupSizes, maskGroups } = mesh;
  const isMasked = new Uint8Array(positions.length / 3);
  let slot = 0;
  maskGroups?.forEach((group, i) => {
    for (const end = slot + 3 * groupSizes[i]; slot < end; slot++)
      if (group.isMasked) isMasked[indices[slot]] = 1;
  });
  const level = (displacement?.flatBelow ?? -Infinity) + roundingOf(positions);
  return (vertex) => isMasked[vertex] === 1 || positions[3 * vertex + 1] <= level;
}

/** The model that `bakeModel` writes. What `format` cannot hold is not worked out. */
export async function bakeMeshes(
  model: Model,
  settings: ModelSettings,
  options: BakeOptions = {},
  format?: Format,
): Promise<{ model: Model; warnings: string[] }> {
  const { signal, onStep, workers, solid } = options;
  const pool = new Pool(workers, signal);
  try {
    onStep?.('Tessellating', 0);
    const parts: Part[] = [];
    for (const index of model.meshes.keys()) {
      await pool.checkpoint();
      parts.push(planPart(model, settings, index, options, format));
    }
    const total = sum(parts, 'triangles');
    if (total > limits.bakedTriangles) refuseSize(total);

    const meshes: ModelMesh[] = [];
    let [done, shown, isLowered] = [0, 0, false];
    for (const { mesh, data, settings: own, planned, masked, unfolds, triangles } of parts) {
      // A search that begins again must not turn the progress back.
      const report = (share: number): void =>
        onStep?.('Tessellating', (shown = Math.max(shown, Math.min((done + share * triangles) / total, 1))));
      const { result, level } = await planned.make(pool, report);
      if (level > 0 && own.maxTriangles === limits.bakedTriangles) refuseSize(total);
      masked?.restore(result);
      const made = withResult(mesh, data, own.poke ? poke(result, own.poke.length) : result, own);
      if (unfolds) unfold(made, mesh, keptSmooth(made, own));
      meshes.push(made);
      isLowered ||= level > 0;
      done += triangles;
    }
    await pool.checkpoint();
    const [made, demand] = [countTriangles(meshes), sum(parts, 'demand')];
    const wanted = demand > 1.2 * made ? `, of about ${roughly(demand)} that it needs` : '';
    const warning = `The budget is too small for this detail: it allows ${count(made)} triangles${wanted}. Raise the budget, or choose a coarser density.`;
    const baked = { ...model, meshes };
    if (solid) onStep?.('Closing');
    return {
      model: solid ? closeIntoSolid(baked, solid === true ? {} : solid) : baked,
      warnings: isLowered ? [warning] : [],
    };
  } finally {
    await pool.close();
  }
}

/** As `bakeModel`, but it gives the file in pieces. Written out one by one, they take much less memory than a Blob. */
export async function bakePieces(
  model: Model,
  settings: ModelSettings,
  format: Format,
  options: BakeOptions = {},
): Promise<BakedPieces> {
  checkChoice('format', format, Object.keys(formats));
  const { model: baked, warnings } = await bakeMeshes(model, settings, options, format);
  const onStep: BakeOptions['onStep'] = (step, share) => {
    options.signal?.throwIfAborted();
    options.onStep?.(step, share);
  };
  return { ...(await writePieces(baked, format, { ...options, onStep, isDisposable: true })), warnings };
}

/**
 * Tessellates a model on every core, and writes it as a file. It gives the triangles that `tessellateModel` does, and
 * leaves `model` as it is. Where they would be more than 40 million, it rejects before it begins.
 */
export async function bakeModel(
  model: Model,
  settings: ModelSettings,
  format: Format,
  options?: BakeOptions,
): Promise<BakedModel> {
  const baked = await bakePieces(model, settings, format, options);
  return { ...fileOf(baked, format), warnings: baked.warnings };
}
