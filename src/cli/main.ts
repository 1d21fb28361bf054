/** `babylon-tessellation bake`. */
import { basename } from 'node:path';
import type { HeightMap } from '../core/types.ts';
import { isProjectFile } from '../io/project/project-file.ts';
import { counted } from '../io/read/text.ts';
import type { OnStep } from '../io/write/write-model.ts';
import { bakeFile, wantsCheck } from './bake-file.ts';
import type { Flags } from './flag-table.ts';
import { readHeights } from './height-file.ts';
import { help } from './help.ts';
import { modelJob } from './model-job.ts';
import { parseFlags } from './parse-flags.ts';
import { projectJob } from './project-job.ts';
import { targetsFor, type Target } from './targets.ts';
import { print, printProblem, showProgress } from './terminal.ts';
import { writeWhole } from './write-file.ts';

/** The same refusal, with the path that the user gave, where a reader knew only the file's name. */
function refusalOf(input: string, { message }: Error): string {
  const opening = `Cannot open ${basename(input)}: `;
  if (message.startsWith(opening)) return `Cannot open ${input}: ${message.slice(opening.length)}`;
  return /^Cannot write /.test(message) || message.startsWith(`Cannot open ${input}: `)
    ? message
    : `Cannot bake ${input}: ${message}`;
}

async function bakeTarget(
  { input, output, format }: Target,
  flags: Flags,
  map: HeightMap | undefined,
  onStep: OnStep,
): Promise<{ triangles: number; warnings: string[] }> {
  onStep('Reading');
  const job = await (isProjectFile({ name: input })
    ? projectJob(input, flags, format)
    : modelJob(input, flags, map));
  const { pieces, triangles, warnings } = await bakeFile(job, format, flags, onStep);
  await writeWhole(output, pieces);
  if (flags.simplify && triangles > flags.simplify)
    warnings.push(
      `Simplifying stopped at ${counted(triangles, 'triangle')}, to keep seams and borders whole.`,
    );
  return { triangles, warnings: [...job.warnings, ...warnings.map((warning) => `${input}: ${warning}`)] };
}

async function bakeAll(args: string[]): Promise<number> {
  const { flags, inputs } = parseFlags(args);
  if (flags.help) {
    console.log(help());
    return 0;
  }
  if (inputs.length === 0) throw new Error('Name a model to bake. See babylon-tessellation bake --help.');
  if (!flags.output) throw new Error('Say where to write, with -o FILE or -o FOLDER.');
  if (flags.strength !== undefined && !flags.smoothing) throw new Error('--strength needs --smoothing.');
  const targets = targetsFor(inputs, flags.height ? [flags.height] : [], flags.output, flags.format);
  if (flags.height) showProgress(`Reading ${flags.height}`);
  const heights = flags.height ? await readHeights(flags.height, flags) : undefined;

  // They wait for a result, so that a refusal stands alone.
  const pending = heights?.warnings ?? [];
  let status = 0;
  for (const [index, target] of targets.entries()) {
    const label = `${targets.length > 1 ? `[${index + 1}/${targets.length}] ` : ''}${basename(target.input)}`;
    const onStep: OnStep = (step, share) =>
      showProgress(`${label}: ${step}${share === undefined ? '' : ` ${Math.floor(100 * share)}%`}`);
    try {
      const { triangles, warnings } = await bakeTarget(target, flags, heights?.map, onStep);
      for (const warning of [...pending.splice(0), ...warnings]) printProblem(`Warning: ${warning}`);
      const verdict = wantsCheck(flags) ? ', ready to print' : '';
      if (!flags.quiet) print(`${target.output}: ${counted(triangles, 'triangle')}${verdict}`);
    } catch (error) {
      printProblem(refusalOf(target.input, error as Error));
      status = 1;
    }
  }
  return status;
}

/** Resolves to the exit status. A model that is refused does not stop the others. */
export async function main(args: string[]): Promise<number> {
  try {
    return await bakeAll(args);
  } catch (error) {
    printProblem((error as Error).message);
    return 1;
  } finally {
    showProgress('');
  }
}
