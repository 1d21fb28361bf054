import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { proxy } from 'comlink';
import type { OnStep } from '../../io/write/write-model.ts';
import type { ModelCheck } from '../../model/check.ts';
import type { Editor } from '../editor.ts';
import { modes } from '../state/modes.ts';
import { inExportWorker } from '../workers.ts';
import { capture, transferred, type Capture } from './capture.ts';
import { captureForApp } from './for-app.ts';
import type { ExportChoices } from './worker.ts';

export interface CheckResult {
  checked: ModelCheck;
  /** The edges are in the file's space. */
  fileFromWorld: Matrix;
}

function captureShown(
  { status, sync }: Editor,
  { format, forApp }: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<Capture> {
  return status.runExclusive(async () => {
    if (!sync.content) throw new Error('There is no model yet.');
    return forApp ? captureForApp(sync.content) : capture(sync.content, format, onStep, signal);
  });
}

/** Writes the surface on screen as a file. It rejects when `signal` fires. */
export async function exportSurface(
  editor: Editor,
  choices: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<{ name: string; file: Blob; warnings: string[] }> {
  const { format, simplification, forApp } = choices;
  const captured = await captureShown(editor, choices, onStep, signal);
  const { mode, example } = editor.store.document!;
  const stem = example ?? captured.model.name.replace(/\.\w+$/, '');
  const { file, triangles } = await inExportWorker(
    (worker) => worker.write(transferred(captured.model), choices, proxy(onStep)),
    signal,
  );

  const missed = simplification && 'triangles' in simplification && triangles > simplification.triangles;
  const warnings = [
    captured.coarsened &&
      'This GPU cannot hold the whole surface at the density on screen, so the file is coarser.',
    captured.omitted.length > 0 &&
      `The file holds ${forApp ? 'the model' : 'the surface as it is on screen'}, without ${new Intl.ListFormat('en').format(captured.omitted)}.`,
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

/** Finds the open and non-manifold edges that such a file would have. */
export async function checkSurface(
  editor: Editor,
  choices: ExportChoices,
  onStep: OnStep,
  signal: AbortSignal,
): Promise<CheckResult> {
  const { model, fileFromWorld } = await captureShown(editor, choices, onStep, signal);
  const checked = await inExportWorker(
    (worker) => worker.check(transferred(model), choices, proxy(onStep)),
    signal,
  );
  return { checked, fileFromWorld };
}
