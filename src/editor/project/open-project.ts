import type { Project } from '../../io/project/format.ts';
import { openDocument, type OpenOptions } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { CodeError } from '../state/code.ts';

/** Call it within a task. Code from a link or a file, and code that hung the page, is only shown. */
export async function openProject(
  editor: Editor,
  project: Project,
  { withheld, kind, input }: OpenOptions = {},
): Promise<void> {
  const stored = await editor.assets.add(project);
  try {
    await openDocument(editor, stored, { withheld, kind, input });
  } catch (error) {
    if (!(error instanceof CodeError)) throw error;
    // The user needs to see the code to fix it.
    await openDocument(editor, stored, { withheld: 'failure', kind });
    editor.status.fail(error);
  }
}
