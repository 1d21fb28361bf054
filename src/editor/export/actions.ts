import type { Format } from '../../io/write/formats.ts';
import { inWorker } from './in-worker.ts';
import type { OnStep } from '../../io/write/write-model.ts';
import type { Simplification } from '../../model/simplify.ts';
import type { Editor } from '../editor.ts';
import { modes } from '../state/modes.ts';
import { openDialog } from '../ui/dialog.ts';
import { create, download } from '../ui/elements.ts';
import { capture, type Capture } from './capture.ts';
import { showFaults } from './fault-view.ts';

export interface Choices {
  format: Format;
  simplification?: Simplification;
}

type Task = (captured: Capture, onStep: OnStep, signal: AbortSignal) => Promise<void>;

/** Captures the surface and hands it to a task, in a dialog that shows progress. Closing that cancels both. */
async function withProgress(editor: Editor, title: string, format: Format, task: Task): Promise<void> {
  const { element, body, footer, signal } = openDialog(title);
  const status = create('p', { role: 'status' }, 'Waiting for the scene…');
  const progress = create('progress', { ariaLabel: 'Progress' });
  body.append(status);
  footer.append(progress, create('button', { onclick: () => element.close() }, 'Cancel'));
  const onStep: OnStep = (step, share) => {
    status.textContent = `${step}…`;
    if (share === undefined) progress.removeAttribute('value');
    else progress.value = share;
  };

  try {
    let captured!: Capture;
    await editor.hold(async () => {
      if (!editor.content) throw new Error('There is no model yet.');
      captured = await capture(editor.content, format, onStep, signal);
    });
    await task(captured, onStep, signal);
  } catch (error) {
    if (!signal.aborted) editor.fail(`${title} failed. ${(error as Error).message}`);
  } finally {
    element.close();
  }
}

export function exportSurface(editor: Editor, choices: Choices): Promise<void> {
  const { format, simplification } = choices;
  return withProgress(editor, `${format.toUpperCase()} export`, format, async (captured, onStep, signal) => {
    const { mode, example } = editor.document!;
    const stem = example ?? captured.model.name.replace(/\.\w+$/, '');
    const { file, triangles } = await inWorker(
      'write',
      { ...choices, model: captured.model },
      onStep,
      signal,
    );
    download(`${stem}-${mode}.${format}`, file);

    const missed = simplification && 'triangles' in simplification && triangles > simplification.triangles;
    const warnings = [
      captured.coarsened &&
        'This GPU cannot hold the whole surface at the density on screen, so the file is coarser.',
      captured.omitted.length > 0 &&
        `The file holds the surface as it is on screen, without ${new Intl.ListFormat('en').format(captured.omitted)}.`,
      missed &&
        `Simplifying stopped at ${triangles.toLocaleString('en')} triangles, to keep seams and borders whole.`,
      modes[mode].parallax && 'Parallax moves no vertices, so the file holds the mesh without its relief.',
    ];
    editor.warn(warnings.filter((warning) => typeof warning === 'string'));
  });
}

export function checkSurface(editor: Editor, choices: Choices): Promise<void> {
  return withProgress(editor, 'Check', choices.format, async ({ model, fileFromWorld }, onStep, signal) =>
    showFaults(editor, await inWorker('check', { ...choices, model }, onStep, signal), fileFromWorld),
  );
}
