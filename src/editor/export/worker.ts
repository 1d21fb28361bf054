import { expose } from 'comlink';
import type { Format } from '../../io/write/formats.ts';
import { modelToWrite, writeModel, type OnStep } from '../../io/write/write-model.ts';
import { checkModel } from '../../model/check.ts';
import type { Model } from '../../model/model.ts';
import type { Simplification } from '../../model/simplify.ts';
import { writeForApp } from './write-for-app.ts';

export interface ExportChoices {
  format: Format;
  simplification?: Simplification;
  /** Writes the model undisplaced, as a GLB that holds its maps and settings. */
  forApp?: boolean;
}

const tasks = {
  write: (model: Model, { format, simplification, forApp }: ExportChoices, onStep: OnStep) =>
    forApp ? writeForApp(model, onStep) : writeModel(model, format, { simplification, onStep }),

  /** Checks the triangles that `write` would give. */
  async check(model: Model, { format, simplification }: ExportChoices, onStep: OnStep) {
    const prepared = await modelToWrite(model, format, { simplification, onStep });
    onStep('Checking');
    return checkModel(prepared);
  },
};

export type ExportTasks = typeof tasks;

expose(tasks);
