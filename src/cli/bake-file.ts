import { transformPoint, vec3At } from '../core/vector.ts';
import {
  bakeMeshes,
  bakePieces,
  type BakedPieces,
  type BakeOptions,
  type ModelSettings,
} from '../io/bake/bake-model.ts';
import type { BakeJob } from '../io/bake/job.ts';
import { counted } from '../io/read/text.ts';
import { spaces } from '../io/spaces.ts';
import type { Format } from '../io/write/formats.ts';
import { modelToWrite, writePieces, type OnStep } from '../io/write/write-model.ts';
import { checkModel, type ModelCheck } from '../model/check.ts';
import { scaleInto, spaceFromModel, type Space } from '../model/units.ts';
import type { Flags } from './flag-table.ts';

const rounded = (value: number): number => Number(value.toPrecision(4));

/** The check was made in the written file's space, and this speaks in the model's. */
function faultsOf(check: ModelCheck, written: Space, model: Partial<Space>): string {
  const { unit = written.unit, up = written.up } = model;
  const [scale, modelFromWritten] = [scaleInto(written, model), spaceFromModel({ unit, up }, written)];
  const near = (edges: Float32Array): string =>
    `near (${transformPoint(modelFromWritten, vec3At(edges, 0)).map(rounded).join(', ')})`;
  const { open, nonManifold, selfIntersections, thinWalls, insideOut, thinnestWall = 0, minWall } = check;
  return [
    open.length > 0 && `it has ${counted(open.length / 6, 'open edge')}, one ${near(open)}`,
    nonManifold.length > 0 &&
      `it has ${counted(nonManifold.length / 6, 'non-manifold edge')}, one ${near(nonManifold)}`,
    selfIntersections.length > 0 && `it passes through itself ${near(selfIntersections)}`,
    insideOut.length > 0 && `it is inside out ${near(insideOut)}`,
    thinWalls.length > 0 &&
      `walls are as thin as ${rounded(thinnestWall / scale)} where the least is ${rounded(minWall / scale)}, one ${near(thinWalls)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export const wantsCheck = (flags: Flags): boolean => Boolean(flags.check) || flags['min-wall'] !== undefined;

/** Bakes a job, and finishes it as the flags say. */
export async function bakeFile(
  job: BakeJob,
  format: Format,
  flags: Flags,
  onStep: OnStep,
): Promise<BakedPieces> {
  const { simplify: triangles, 'simplify-error': error, 'min-wall': minWall, solid, base } = flags;
  const options: BakeOptions = {
    objectViews: job.objectViews,
    simplification: triangles ? { triangles } : error ? { error } : undefined,
    solid: solid || base ? { base } : undefined,
    onStep,
  };
  const settingsOf: ModelSettings = (_, index) => job.settings[index];
  if (!wantsCheck(flags)) return bakePieces(job.model, settingsOf, format, options);

  const { model, warnings } = await bakeMeshes(job.model, settingsOf, options, format);
  const prepared = await modelToWrite(model, format, options);
  onStep('Checking');
  const space = spaces[format];
  const check = checkModel(prepared, { minWall: minWall && scaleInto(space, model) * minWall });
  if (!check.isPrintable) throw new Error(`it is not ready to print: ${faultsOf(check, space, model)}.`);
  return { ...(await writePieces(prepared, format, { onStep })), warnings };
}
