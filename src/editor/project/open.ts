/** Brings projects, models and images into the editor. */
import { keptCopy } from '../../io/read/side-files.ts';
import { opening } from '../../io/opening.ts';
import { CodeError } from '../scripting/code-error.ts';
import type { EditorDocument } from '../state/document.ts';
import type { Editor } from '../editor.ts';
import { examples } from '../state/examples.ts';
import { readFiles } from './open-files.ts';
import type { Model } from '../scene/content.ts';
import type { Project } from './format.ts';
import { isProjectFile, readProjectFile } from './project-file.ts';

/** Call it within the editor's `run`. Code from a link or a file, and code that hung the page, is only shown. */
export async function openProject(
  editor: Editor,
  project: Project,
  withheld?: EditorDocument['withheld'],
): Promise<void> {
  if (project.document.model !== undefined && project.model.length === 0) {
    if (!editor.document) await editor.begin({ example: examples[0].name });
    editor.awaited = { ...project.document, withheld };
    return;
  }
  const stored = await editor.assets.add(project);
  try {
    await editor.begin(stored, withheld);
  } catch (error) {
    if (!(error instanceof CodeError)) throw error;
    // The user needs to see the code to mend it.
    await editor.begin(stored, 'failure');
    editor.fail(error);
  }
}

async function openModel(editor: Editor, model: Model): Promise<void> {
  const awaited = editor.awaited?.model === model.title ? editor.awaited : undefined;
  const kept = await Promise.all(model.files!.map(keptCopy)).catch((error: unknown) => {
    model.dispose();
    throw error;
  });
  await editor.begin({ ...awaited, model: editor.assets.addModel(kept) }, awaited?.withheld, model);
}

export function openFiles(editor: Editor, files: File[] | Promise<File[]>): Promise<void> {
  return editor.run(async () => {
    const list = await files;
    if (list.length === 0) return;
    editor.message = undefined;
    const saved = list.find(isProjectFile);
    if (saved) {
      await opening(saved.name, async () => openProject(editor, await readProjectFile(saved), 'file'));
      if (list.length > 1) editor.warn([`A project opens by itself: ${saved.name}, and no other file.`]);
      editor.onStep.notifyObservers('edit');
      return;
    }
    const { model, images, warnings } = await readFiles(editor.viewport.scene, list, editor.quality);
    if (model) {
      await opening(model.title, () => openModel(editor, model));
      // Whether or not it can use the images.
      editor.onStep.notifyObservers('edit');
    }
    editor.warn([...warnings, ...(await editor.addImages(images, model !== undefined))]);
  });
}
