/** The slow parts of exporting. They take and return plain data, so that a worker can run them. */
import { bakeMeshes, bakeModel, type BakedModel } from '../../io/bake/bake-model.ts';
import { spaces } from '../../io/spaces.ts';
import { modelToWrite, writeModel, type OnStep } from '../../io/write/write-model.ts';
import { checkModel } from '../../model/check.ts';
import { closeIntoSolid } from '../../model/close.ts';
import type { Model } from '../../model/model.ts';
import { MILLIMETRE } from '../../model/units.ts';
import type { Capture } from './capture.ts';
import { MIN_WALL, type ExportChoices } from './choices.ts';
import { writeForApp } from './write-for-app.ts';

/** For a surface that the scene has made. */
const closed = (model: Model, { solid }: ExportChoices): Model =>
  solid ? closeIntoSolid(model, solid) : model;

export const tasks = {
  async write({ model, bake }: Capture, choices: ExportChoices, onStep: OnStep): Promise<BakedModel> {
    const { format, simplification, solid, forApp } = choices;
    if (bake) {
      const options = { simplification, solid, onStep, objectViews: bake.objectViews };
      return bakeModel(model, (_, index) => bake.settings[index], format, options);
    }
    const written = forApp
      ? writeForApp(model, onStep)
      : writeModel(closed(model, choices), format, { simplification, onStep });
    return { ...(await written), warnings: [] };
  },

  /** Checks the triangles that `write` would give, in the format's space. */
  async check({ model, bake }: Capture, choices: ExportChoices, onStep: OnStep) {
    const { format, simplification, solid, minWall = MIN_WALL } = choices;
    const options = { solid, onStep, objectViews: bake?.objectViews };
    const baked = bake
      ? await bakeMeshes(model, (_, index) => bake.settings[index], options, format)
      : { model: closed(model, choices), warnings: [] };
    const prepared = await modelToWrite(baked.model, format, { simplification, onStep });
    onStep('Checking');
    // A model without a unit keeps its numbers, which a slicer takes for millimetres.
    const unit = model.unit === undefined ? MILLIMETRE : spaces[format].unit;
    const checked = checkModel(prepared, { minWall: (minWall * MILLIMETRE) / unit });
    return { checked, minWall, warnings: baked.warnings };
  },
};

export type ExportTasks = typeof tasks;
