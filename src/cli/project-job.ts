import type { BakeJob } from '../io/bake/job.ts';
import { opening } from '../io/opening.ts';
import { openScene } from '../io/project/open-scene.ts';
import { readProjectFile } from '../io/project/project-file.ts';
import { jobOfScene } from '../io/project/project-job.ts';
import { unzip } from '../io/read/unzip.ts';
import type { Format } from '../io/write/formats.ts';
import { scaleOf } from '../model/transform.ts';
import { mapFlags, type Flags } from './flag-table.ts';
import { detailOf, refuseIdle, withSpace } from './model-job.ts';
import { openFile } from './read-files.ts';

/** The flags for the height, the detail and the smoothing take the place of the project's own settings. */
export async function projectJob(path: string, flags: Flags, format: Format): Promise<BakeJob> {
  refuseIdle(flags, ['height', 'flat-base', ...mapFlags], 'a project has its own maps');
  const file = await openFile(path);
  const project = await opening(path, () => readProjectFile(file, unzip));
  const scene = await openScene(project);
  const { relief } = scene.document;
  if (flags.scale !== undefined) relief.scale = flags.scale * scaleOf(scene.worldFromFile);
  relief.midLevel = flags['mid-level'] ?? relief.midLevel;
  const { model, warnings, ...job } = await jobOfScene(scene, project.images, format, detailOf(flags));
  return {
    ...job,
    model: withSpace(model, flags),
    warnings: warnings.map((warning) => `${path}: ${warning}`),
  };
}
