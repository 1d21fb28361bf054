import type { Editor } from '../../editor.ts';
import { headerButton } from '../header.ts';

/** Adds "Export…" to the header, joined to the two formats that need no dialog. */
export function connectExport(editor: Editor): void {
  headerButton('Export…', 'Choose a format, simplify, or check for open edges', async () =>
    (await import('./options-dialog.ts')).showOptions(editor),
  ).id = 'export';
  for (const format of ['glb', 'stl'] as const) {
    const label = format.toUpperCase();
    const button = headerButton(label, `Export the surface on screen as ${label}`, async () =>
      (await import('../../export/actions.ts')).exportSurface(editor, { format }),
    );
    button.id = button.dataset.testid = `export-${format}`;
  }
}
