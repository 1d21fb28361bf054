/** The two ends of a link. */
import { opening } from '../../io/opening.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { openDocument } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { isStandIn } from '../state/code.ts';
import { examples } from '../state/examples.ts';
import { awaitedNotice, listAwaited, withFilesAwaited } from './awaited.ts';
import { hasStrokes, readLink, writeLink } from './link.ts';
import { openProject } from './open-project.ts';

/** Returns the fragment of a link to the project, and tells the user what it lacks. */
export function shareProject({ assets, status, store, viewport }: Editor): string {
  const shown = store.document!;
  // The camera may still be moving. That of a stand-in for the script is not the project's.
  const camera = isStandIn(shown) ? shown.camera : (viewport.pose ?? shown.camera);
  const document = withFilesAwaited(assets.projectOf({ ...shown, camera }));
  const warnings = [
    ...(document.awaited
      ? [`A link cannot carry ${listAwaited(document.awaited)}, which its reader must open.`]
      : []),
    ...(hasStrokes(document)
      ? ['A link cannot carry what you have sculpted, so its reader will not see that.']
      : []),
  ];
  if (warnings.length > 0) status.warn([...warnings, 'Use Save for a file that holds everything.']);
  return writeLink(document as EditorDocument);
}

/** Call it within a task. A link to a model leaves the scene as it is, until the user opens that model. */
export function openLink(editor: Editor, fragment: string): Promise<void> {
  const { assets, status, store } = editor;
  return opening('the link', async () => {
    const { project, lacksStrokes } = await readLink(fragment);
    const { document } = project;
    const notes = lacksStrokes ? ['What was sculpted is missing: ask the sender for a saved file.'] : [];
    if (document.model === undefined) {
      await openProject(editor, project, { withheld: 'link' });
      if (status.message) notes.unshift(status.message.text);
    } else {
      if (!store.document) await openDocument(editor, { example: examples[0].name });
      assets.awaited = { document, files: [] };
    }
    if (document.awaited || lacksStrokes) status.warn([...awaitedNotice(document), ...notes]);
  });
}
