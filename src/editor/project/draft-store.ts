/** Drafts in IndexedDB. Each has an id of its own, so that no project is ever saved over another. */
import { createStore, delMany, get, getMany, keys, promisifyRequest, set } from 'idb-keyval';
import { hasCode } from '../state/code.ts';
import type { Entries } from '../../io/read/unzip.ts';
import { readDocument, writeDocument, type Project, type StoredDocument } from '../../io/project/format.ts';
import { entriesOf, projectFrom } from '../../io/project/project-file.ts';
import { forgetMarks } from './hang-mark.ts';
import { tidyName, withoutNumber } from './name.ts';

export interface Draft {
  id: string;
  /** The project's name. */
  title: string;
  savedAt: number;
  /** A `view` has only had its camera moved. It is there for a reload, and is not listed. */
  holds: 'view' | 'settings' | 'work';
  json: string;
}

/** Of views, and of drafts with settings alone. Code, files and a name of the user's are kept until deleted. */
const KEPT = 12;
const FILES = ' files';

const store = createStore('babylon-tessellation', 'drafts');

/** The newest first. */
async function allDrafts(): Promise<Draft[]> {
  const ids = (await keys<string>(store)).filter((key) => !String(key).endsWith(FILES));
  const records = await getMany<Draft | undefined>(ids, store);
  return ids
    .map((id, index) => ({
      title: 'Damaged draft',
      savedAt: 0,
      holds: 'work' as const,
      json: '',
      ...records[index],
      id,
    }))
    .sort((a, b) => b.savedAt - a.savedAt);
}

export const listDrafts = async (): Promise<Draft[]> =>
  (await allDrafts()).filter(({ holds }) => holds !== 'view');

export const findDraft = async (id: string): Promise<Draft | undefined> =>
  (await allDrafts()).find((draft) => draft.id === id);

export const newDraftId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export async function deleteDraft(id: string): Promise<void> {
  await delMany([id, id + FILES], store);
  await forgetMarks(id);
}

/** Absent if the draft is damaged. */
export function documentIn({ json }: Draft): StoredDocument | undefined {
  try {
    return readDocument(String(json));
  } catch {
    return undefined;
  }
}

/** It keeps its time, and so its place in the list. */
export async function renameDraft(id: string, name: string): Promise<void> {
  const draft = await findDraft(id);
  if (!draft) throw new Error('It has been deleted.');
  if (!documentIn(draft)) throw new Error('It is damaged, or from a newer editor.');
  // Whatever this version does not know of the document stays in it.
  const stored = JSON.parse(draft.json);
  const json = JSON.stringify({ ...stored, document: { ...stored.document, name } });
  await set(id, { ...draft, title: name, holds: 'work', json }, store);
}

export async function readDraft({ id, json }: Draft): Promise<Project> {
  return projectFrom(String(json), (await get<Entries>(id + FILES, store)) ?? []);
}

/** Returns its `savedAt`. Files are large, and so are written only if they have changed. */
export async function writeDraft(
  id: string,
  defaultName: string,
  project: Project,
  isEdited: boolean,
): Promise<number> {
  const { code = {}, edits = {}, name } = project.document;
  const title = tidyName(name) || defaultName;
  const entries = entriesOf(project);
  const holds = !isEdited
    ? 'view'
    : entries.length > 0 || hasCode(code) || hasCode(edits) || withoutNumber(title) !== defaultName
      ? 'work'
      : 'settings';
  const draft: Draft = { id, title, savedAt: Date.now(), holds, json: writeDocument(project.document) };
  const summary = (files: Entries = []): string =>
    JSON.stringify(files.map(([path, file]) => [path, file.size, (file as File).lastModified]));
  const hasFiles = entries.length > 0 && summary(await get(id + FILES, store)) === summary(entries);
  await store('readwrite', (drafts) => {
    drafts.put(draft, id);
    if (!hasFiles) drafts.put(entries, id + FILES);
    // Left to commit by itself, it would be aborted by a reload that follows at once.
    drafts.transaction.commit();
    return promisifyRequest(drafts.transaction);
  });
  return draft.savedAt;
}

export async function pruneDrafts(): Promise<void> {
  const drafts = await allDrafts();
  for (const kind of ['view', 'settings']) {
    for (const { id } of drafts.filter(({ holds }) => holds === kind).slice(KEPT)) await deleteDraft(id);
  }
}
