/** A model and the flags become what is baked. */
import { MAX_FACTOR, numberSpecs } from '../core/settings/specs.ts';
import type { Displacement, HeightMap } from '../core/types.ts';
import type { BakeJob } from '../io/bake/job.ts';
import type { BakeSettings } from '../io/bake/settings.ts';
import { isImage } from '../io/file-roles.ts';
import { heightAtMidLevel } from '../io/project/world.ts';
import { readModel } from '../io/read/read-model.ts';
import { readTerrain } from '../io/read/terrain.ts';
import { boundsOfModel, lengthPerUv } from '../model/measure.ts';
import type { Model } from '../model/model.ts';
import { projectModel } from '../model/project-model.ts';
import { suggestHeight } from '../model/thickness.ts';
import { inSpace, MILLIMETRE } from '../model/units.ts';
import { mapFlags, units, type Flags } from './flag-table.ts';
import { givenAmong, listed } from './parse-flags.ts';
import { openFile, openWithSideFiles } from './read-files.ts';

/** The settings that the flags give besides the relief. Lengths are in the model's unit. */
export function detailOf({ factor, length, error, smoothing, strength, ...flags }: Flags): BakeSettings {
  const usualStrength = smoothing === 'catmull-clark' ? 1 : numberSpecs.strength.default;
  return {
    ...(factor && { density: { mode: 'fixed', factor }, maxFactor: Math.max(factor, MAX_FACTOR) }),
    ...(length && { density: { mode: 'length', length } }),
    ...(error && { density: { mode: 'tolerance', error } }),
    ...(smoothing && { smoothing: { method: smoothing, strength: strength ?? usualStrength } }),
    ...(flags['max-triangles'] && { maxTriangles: flags['max-triangles'] }),
  };
}

/** The model with the unit and the up axis that the flags give it. */
export function withSpace(model: Model, { unit, size, up = model.up }: Flags): Model {
  if (!size) return { ...model, up, unit: unit ? units[unit] : model.unit };
  const { min, max } = boundsOfModel(model);
  return { ...model, up, unit: (size * MILLIMETRE) / Math.max(...max.map((high, axis) => high - min[axis])) };
}

function displaced(given: Model, map: HeightMap, flags: Flags): Pick<BakeJob, 'model' | 'settings'> {
  const { mapping = 'uv', axis, wrap, vectors, rotation = 0, tiling = 1, 'tile-size': tileSize } = flags;
  const { model: projected, placementOf } = projectModel(given, {
    ...{ mapping, axis, tileSize },
    aspect: map.width / map.height,
    tiling: [tiling, tiling],
    rotation: (rotation * Math.PI) / 180,
  });
  // The core keeps a base flat in Y.
  const model = flags['flat-base']
    ? { ...inSpace({ unit: given.unit ?? 1, up: 'y' }, projected), unit: given.unit }
    : projected;
  const shared: Displacement = {
    ...{ map, wrap, vectors },
    scale: flags.scale ?? heightAtMidLevel(suggestHeight(given), flags['mid-level']),
    midLevel: flags['mid-level'],
    flatBelow: flags['flat-base'] ? boundsOfModel(model).min[1] : undefined,
  };
  const repeats = tileSize && mapping === 'uv' ? lengthPerUv(model.meshes) / tileSize : undefined;
  const settings = model.meshes.map((mesh): BakeSettings => {
    const placement = placementOf(mesh);
    if (repeats && mesh.uvs) placement.tiling = [repeats, repeats];
    return { ...detailOf(flags), displacement: { ...shared, ...placement } };
  });
  return { model, settings };
}

export function refuseIdle(flags: Flags, names: (keyof Flags)[], reason: string): void {
  const idle = givenAmong(flags, names);
  if (idle.length > 0) throw new Error(`${listed(idle)} would do nothing, as ${reason}.`);
}

async function terrainJob(path: string, flags: Flags): Promise<BakeJob> {
  refuseIdle(flags, ['height', 'flat-base', ...mapFlags], 'an elevation file is its own map');
  const { model, map, relief, warnings } = await readTerrain(await openFile(path));
  const scale = flags.scale ?? relief * model.meshes[0].fileFromObject![0];
  const displacement: Displacement = { map, scale, midLevel: flags['mid-level'], wrap: 'clamp' };
  return { model: withSpace(model, flags), settings: [{ ...detailOf(flags), displacement }], warnings };
}

export async function modelJob(path: string, flags: Flags, map?: HeightMap): Promise<BakeJob> {
  if (isImage({ name: path })) return terrainJob(path, flags);
  if (!map) refuseIdle(flags, ['scale', 'mid-level', 'flat-base', ...mapFlags], 'there is no --height');
  if (flags.mapping !== 'cylindrical' && flags.mapping !== 'spherical')
    refuseIdle(flags, ['axis'], 'the mapping is neither cylindrical nor spherical');
  const opened = await readModel(await openWithSideFiles(path));
  const model = withSpace(opened.model, flags);
  const job = map
    ? displaced(model, map, flags)
    : { model, settings: model.meshes.map(() => detailOf(flags)) };
  return { ...job, warnings: opened.warnings };
}
