import type { Editor } from '../../editor.ts';
import { modes } from '../../state/modes.ts';
import { openDialog } from '../dialog.ts';
import { create } from '../elements.ts';
import { compareAll, ROW_COUNT } from '../../comparison/compare.ts';
import { surfaceLabels, type Surface } from '../../comparison/reference.ts';
import { ResultsView } from './results-view.ts';
import { resultsCsv } from '../../comparison/results.ts';
import { drawSheet } from '../../comparison/sheet.ts';

function save(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  create('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Measures every technique in a dialog. Closing it cancels the run. */
export async function showComparison(editor: Editor): Promise<void> {
  const { element, body, footer, signal } = openDialog('Compare all techniques');
  element.classList.add('comparison');
  const view = new ResultsView();
  const status = create('p', { role: 'status' });
  const progress = create('progress', { max: ROW_COUNT + 1, ariaLabel: 'Comparison progress' });
  const surfaces = Object.entries(surfaceLabels).map(([value, label]) => create('option', { value }, label));
  const surface = create('select', { onchange: run }, ...surfaces);
  // The surface that the user is looking at is the best guess at the one they mean.
  surface.value = (editor.document && modes[editor.document.mode].smoothing) ?? 'flat';

  const button = (label: string, onclick: () => void): HTMLElement => create('button', { onclick }, label);
  const cancel = button('Cancel', () => element.close());
  const choice = create('label', {}, 'Reference surface', surface);
  const saveCsv = button('Save CSV', () =>
    save('comparison.csv', new Blob([resultsCsv(view.results!)], { type: 'text/csv' })),
  );
  const savePng = button('Save PNG', () =>
    drawSheet(view.results!, view.selected!).toBlob((png) => save('comparison.png', png!)),
  );
  body.append(status, view.element);

  async function run(): Promise<void> {
    view.show(undefined);
    status.textContent = 'Rendering the reference…';
    progress.value = 0;
    footer.replaceChildren(progress, cancel);
    cancel.focus();
    try {
      await editor.hold(() =>
        compareAll(editor, {
          surface: surface.value as Surface,
          signal,
          onProgress(results) {
            status.textContent = '';
            progress.value = results.rows.length + 1;
            view.show(results);
          },
        }),
      );
      footer.replaceChildren(choice, saveCsv, savePng);
    } catch (error) {
      status.textContent = (error as Error).message;
      footer.replaceChildren();
    }
  }
  await run();
}
