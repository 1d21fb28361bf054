/** The project as one `createScene` program on the public API, which runs in the editor and outside it alike. */
import { MAX_DOCUMENT_LENGTH } from '../../io/project/format.ts';
import { plainMaps } from '../../io/project/map-choices.ts';
import type { Editor } from '../editor.ts';
import { programFromScene } from './from-scene.ts';
import { programFromScript } from './from-script.ts';
import { comment } from './literal.ts';
import { omissionsOf } from './omissions.ts';
import { hasMapChoices, HOLDS_MAPS, NEEDS_FILES } from './pasted.ts';
import { recipesFor, Values } from './values.ts';
import { Writer } from './writer.ts';

export interface Program {
  code: string;
  /** What the editor shows that the code does not. They are also its first comments. */
  notes: string[];
  /** Those that it loads by their names. */
  files: File[];
}

const TOO_LONG =
  'With its data, the code is too long for the editor to save it as a script, though it runs there.';

async function write(editor: Editor): Promise<Program> {
  const { store, sync, assets } = editor;
  const [document, content, writer] = [store.document!, sync.content!, new Writer()];
  const values = new Values(writer, recipesFor(document.maps, assets.images));
  const body = await (content.stage ? programFromScene : programFromScript)({
    document: sync.maps!.isLeftToScript(document.maps) ? { ...document, maps: plainMaps } : document,
    content,
    writer,
    values,
  });

  const { model, images } = assets.projectOf(document);
  const loaded = [...model, ...images.values()].filter(({ name }) => content.loadedFiles.has(name));
  const files = [...new Set([...loaded, ...writer.neededFiles])];
  const notes = [...writer.notes, ...omissionsOf(editor)];
  if (files.length > 0) notes.unshift(`${NEEDS_FILES} ${files.map(({ name }) => name).join(', ')}.`);
  if (body.length > MAX_DOCUMENT_LENGTH) notes.push(TOO_LONG);
  const head = [...(hasMapChoices(document.maps) ? [HOLDS_MAPS] : []), ...notes.map(comment)];
  return { code: head.length > 0 ? `${head.join('\n')}\n\n${body}` : body, notes, files };
}

/** Only code that is running goes in, so none from a link that the user has not run. */
export const programOf = (editor: Editor): Promise<Program> =>
  editor.status.runExclusive(() => write(editor));
