/** Brings projects, models and images into the editor. */
import { keptCopy } from '../../io/read/side-files.ts';
import { opening } from '../../io/opening.ts';
import { CodeError } from '../state/code.ts';
import { assignImages, openDocument, type OpenOptions } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { examples } from '../state/examples.ts';
import { readFiles } from './open-files.ts';
import type { Model } from '../scene/content.ts';
import type { Project } from './format.ts';
import { isProjectFile, readProjectFile } from './project-file.ts';

/** Call it within a task. Code from a link or a file, and code that hung the page, is only shown. */
export async function openProject(
  editor: Editor,
  project: Project,
  { withheld, kind }: OpenOptions = {},
): Promise<void> {
  if (project.document.model !== undefined && project.model.length === 0) {
    if (!editor.store.document) await openDocument(editor, { example: examples[0].name });
    editor.assets.awaited = { ...project.document, withheld };
    return;
  }
  const stored = await editor.assets.add(project);
  try {
    await openDocument(editor, stored, { withheld, kind });
  } catch (error) {
    if (!(error instanceof CodeError)) throw error;
    // The user needs to see the code to fix it.
    await openDocument(editor, stored, { withheld: 'failure', kind });
    editor.status.fail(error);
  }
}

async function openModel(editor: Editor, model: Model): Promise<void> {
  const awaited = editor.assets.awaited?.model === model.title ? editor.assets.awaited : undefined;
  const kept = await Promise.all(model.files!.map(keptCopy)).catch((error: unknown) => {
    model.dispose();
    throw error;
  });
  await openDocument(
    editor,
    { ...awaited, model: editor.assets.addModel(kept) },
    { withheld: awaited?.withheld, input: model, kind: 'edit' },
  );
}

export function openFiles(editor: Editor, files: File[] | Promise<File[]>): Promise<void> {
  return editor.status.run(async () => {
    const list = await files;
    if (list.length === 0) return;
    editor.status.setMessage(undefined);
    const saved = list.find(isProjectFile);
    if (saved) {
      await opening(saved.name, async () =>
        openProject(editor, await readProjectFile(saved), { withheld: 'file', kind: 'edit' }),
      );
      if (list.length > 1)
        editor.status.warn([`A project opens by itself: ${saved.name}, and no other file.`]);
      return;
    }
    const { model, images, warnings } = await readFiles(editor.viewport.scene, list, editor.graphics.quality);
    if (model) await opening(model.title, () => openModel(editor, model));
    editor.status.warn([...warnings, ...(await assignImages(editor, images, model !== undefined))]);
  });
}
