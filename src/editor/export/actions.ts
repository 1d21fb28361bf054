import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { proxy } from 'comlink';
import { spaces } from '../../io/spaces.ts';
import type { OnStep } from '../../io/write/write-model.ts';
import type { ModelCheck } from '../../model/check.ts';
import { spaceFromModel } from '../../model/units.ts';
import { shownHooks } from '../scene/content.ts';
import type { Editor } from '../editor.ts';
import { modes } from '../../io/project/modes.ts';
import { fileStem } from '../project/name.ts';
import { inExportWorker } from '../workers.ts';
import { capture, transferred, type Capture } from './capture.ts';
import type { ExportChoices } from './choices.ts';
import { captureForApp } from './for-app.ts';

export interface CheckResult {
  checked: ModelCheck;
  /** The faults are in the space of the file that would be written. */
  fileFromWorld: Matrix;
  /** In millimetres. */
  minWall: number;
  warnings: string[];
}

function captureShown(
  { status, store, sync }: Editor,
  choices: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<Capture> {
  return status.runExclusive(async () => {
    if (!sync.content) throw new Error('There is no model yet.');
    if (choices.forApp) return captureForApp(sync.content);
    const { maxTriangles = store.document!.maxTriangles } = choices;
    return capture(sync.content, { ...choices, maxTriangles }, onStep, signal);
  });
}

function detailWarnings(
  { sync }: Editor,
  { detail, forApp }: ExportChoices,
  { coarsened }: Capture,
): string[] {
  const hooks = shownHooks(sync.content!);
  return [
    coarsened &&
      (detail === 'screen'
        ? 'This GPU cannot hold the whole surface at the density on screen, so the file is coarser.'
        : 'The budget, or the GPU’s memory, is too small for this detail, so the file is coarser.'),
    detail !== 'screen' &&
      !forApp &&
      hooks?.usesCamera &&
      'The hooks read the camera, so the file depends on the view.',
  ].filter((warning) => typeof warning === 'string');
}

/** Writes the surface as a file. It rejects when `signal` fires. */
export async function exportSurface(
  editor: Editor,
  choices: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<{ name: string; file: Blob; warnings: string[] }> {
  const { format, simplification, forApp } = choices;
  const captured = await captureShown(editor, choices, onStep, signal);
  const { mode } = editor.store.document!;
  const stem = fileStem(editor);
  const {
    file,
    triangles,
    warnings: ofBake,
  } = await inExportWorker((worker) => worker.write(transferred(captured), choices, proxy(onStep)), signal);

  const missed = simplification && 'triangles' in simplification && triangles > simplification.triangles;
  const warnings = [
    ...ofBake,
    ...detailWarnings(editor, choices, captured),
    captured.omitted.length > 0 &&
      `The file holds ${forApp ? 'the model' : 'the surface in its present pose'}, without ${new Intl.ListFormat('en').format(captured.omitted)}.`,
    missed &&
      `Simplifying stopped at ${triangles.toLocaleString('en')} triangles, to keep seams and borders whole.`,
    modes[mode].parallax &&
      'Parallax moves no vertices, so the file holds the mesh without its displacement.',
  ];
  return {
    name: `${stem}-${forApp ? 'app' : mode}.${format}`,
    file,
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}

/** Finds the faults that such a file would have. */
export async function checkSurface(
  editor: Editor,
  choices: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<CheckResult> {
  const captured = await captureShown(editor, choices, onStep, signal);
  const writtenFromFile = Matrix.FromArray(spaceFromModel(spaces[choices.format], captured.model));
  const fileFromWorld = editor.sync.content!.fileFromWorld.multiply(writtenFromFile);
  const { warnings, ...found } = await inExportWorker(
    (worker) => worker.check(transferred(captured), choices, proxy(onStep)),
    signal,
  );
  return { ...found, fileFromWorld, warnings: [...warnings, ...detailWarnings(editor, choices, captured)] };
}
