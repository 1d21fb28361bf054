import { listNames } from '../../io/file-roles.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import type { Editor } from '../editor.ts';
import { filesNamedBy, writeLink } from './link.ts';

/** Returns the fragment of a link to the project, and tells the user what it lacks. */
export function shareProject({ assets, status, store, viewport }: Editor): string {
  const { document } = assets.projectOf({ ...store.document!, camera: viewport.pose });
  const files = filesNamedBy(document);
  if (files.length > 0)
    status.warn([`A link cannot carry ${listNames(files)}. Use Save for a file that holds everything.`]);
  return writeLink(document as EditorDocument);
}
