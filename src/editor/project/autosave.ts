import { Observable } from '@babylonjs/core/Misc/observable.js';
import { opening } from '../../io/opening.ts';
import { imagesNamedBy, type Project } from '../../io/project/format.ts';
import { openDocument } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { hasCode } from '../state/code.ts';
import { examples } from '../state/examples.ts';
import { derive } from '../state/operations.ts';
import type { Change } from '../state/store.ts';
import { awaitedNotice } from './awaited.ts';
import { DraftLock, hasHung, isLocked } from './draft-lock.ts';
import {
  deleteDraft,
  documentIn,
  findDraft,
  listDrafts,
  newDraftId,
  pruneDrafts,
  readDraft,
  renameDraft,
  writeDraft,
  type Draft,
} from './draft-store.ts';
import { defaultName, distinctName, projectName, renameProject, tidyName } from './name.ts';
import { openProject } from './open-project.ts';

/** What this tab knows of a draft that it has had open. */
interface OwnDraft {
  id: string;
  /** When this tab last wrote or read it. Another time in the store means that another tab has written since. */
  savedAt?: number;
  isEdited: boolean;
  /** Whether it has been told apart from other drafts of its name. */
  isNamed: boolean;
  /** What waits to be written. A later change replaces it. */
  unsaved?: { project: Project; defaultName: string; isEdit: boolean };
}

function storageProblem(error: unknown): string {
  const { name, message } = error as Error;
  if (name === 'QuotaExceededError')
    return 'The browser’s storage is full. Delete a draft under Examples, or use Save.';
  if (error instanceof DOMException)
    return 'The browser blocks this page’s storage. Use Save to keep your work.';
  return `${message[0].toUpperCase()}${message.slice(1)}`;
}

/** Whether a project has opened as it was stored. What its script has to say, or throws later, takes nothing from it. */
function isWhole({ status: { message, codeError }, store, sync }: Editor, { document }: Project): boolean {
  if (!message || message.text === sync.content!.notes.join(' ')) return true;
  const hasMaps = imagesNamedBy(store.document!).length === imagesNamedBy(document).length;
  return message.text === codeError?.message && hasMaps && store.document!.withheld !== 'failure';
}

/** Saves each change to the open project's draft. An example, a file and a link each get a new one. */
export class Autosave {
  /** Fires when `id` may have changed other than with the document. */
  readonly onDraftChanged = new Observable<void>();
  /** By project, since an undo may lead back to one. */
  private readonly drafts = new Map<symbol | undefined, OwnDraft>();
  /** The draft that the open project was read from, if this tab may not write it. */
  private origin?: string;
  private openedAs?: string;
  /** Only the jobs in `queue` use it, so it may still be that of the project before. */
  private lock?: DraftLock;
  private queue: Promise<void> = Promise.resolve();

  constructor(private readonly editor: Editor) {
    editor.store.onChanged.add((change) => this.follow(change));
    editor.status.onChanged.add(() => this.lock && void this.enqueue(() => this.guard()));
    editor.graphics.engine.onContextLostObservable.add(
      () => void this.enqueue(() => this.lock?.watchdog.fail()),
    );
  }

  /** Of the draft that a reload brings back. */
  get id(): string | undefined {
    return this.draft?.id ?? this.origin;
  }

  private get draft(): OwnDraft | undefined {
    return this.drafts.get(this.editor.store.project);
  }

  /** Code must be stored, and marked as starting, before it gets the chance to hang the page. */
  prepareRun(): Promise<void> {
    return this.enqueue(async () => {
      if (hasCode(this.editor.store.document?.edits ?? {})) await this.lock?.watchdog.start();
    });
  }

  /** With all changes so far, and the newest first. */
  list(): Promise<Draft[]> {
    return this.queue.then(listDrafts);
  }

  find(id: string): Promise<Draft | undefined> {
    return this.queue.then(() => findDraft(id));
  }

  /** Whether this tab writes to it. */
  isOpen({ id }: Draft): boolean {
    return id === this.draft?.id;
  }

  /** Call it within a task. A draft that does not open whole is never written to. */
  restore({ id }: Draft): Promise<void> {
    const { store, status } = this.editor;
    return opening('the saved draft', async () => {
      await this.queue;
      const hung = await hasHung(id);
      const lock = await DraftLock.take(id);
      try {
        // Another tab may have written it since it was listed.
        const stored = await findDraft(id);
        if (!stored) throw new Error('it has been deleted.');
        const project = await readDraft(stored);
        // A full storage is no reason not to open it.
        if (!hung && hasCode(project.document.code ?? {})) await lock?.watchdog.start().catch(() => {});
        await openProject(this.editor, project, { withheld: hung ? 'hang' : undefined });
        // If the user edited the project while its maps were loading, that edit has started a new draft.
        if (this.draft) return;
        this.origin = id;
        if (lock && isWhole(this.editor, project)) await this.adopt(stored, lock, hung);
        this.onDraftChanged.notifyObservers();
        if (!status.message) status.warn(awaitedNotice(store.document!));
      } finally {
        if (lock !== this.lock) await lock?.release();
      }
    });
  }

  async rename(draft: Draft, name: string): Promise<void> {
    if (this.isOpen(draft)) return renameProject(this.editor, name);
    if (!tidyName(name) || tidyName(name) === draft.title) return;
    await this.checkIsClosed(draft);
    await renameDraft(draft.id, tidyName(name));
  }

  /** If it is open, an example takes its place. */
  async delete(draft: Draft): Promise<void> {
    const { status, store } = this.editor;
    if (this.isOpen(draft)) {
      const example = store.document!.example ?? examples[0].name;
      await status.run(() => openDocument(this.editor, { example }));
      if (this.isOpen(draft)) throw new Error('It is open, and no example opens in its place.');
      await this.queue;
    } else await this.checkIsClosed(draft);
    await deleteDraft(draft.id);
  }

  private async checkIsClosed({ id }: Draft): Promise<void> {
    await this.queue;
    if (await isLocked(id)) throw new Error('It is open in another tab.');
  }

  private enqueue(job: () => Promise<void> | undefined): Promise<void> {
    return (this.queue = this.queue.then(job).catch((error: unknown) => this.report(error)));
  }

  /** Makes a stored draft that of the open project. */
  private adopt({ id, savedAt, holds }: Draft, lock: DraftLock, hung: boolean): Promise<void> {
    const known = [...this.drafts.values()].find((own) => own.id === id && own.savedAt === savedAt);
    const isEdited = holds !== 'view';
    this.drafts.set(this.editor.store.project, known ?? { id, savedAt, isEdited, isNamed: isEdited });
    const adopted = this.enqueue(() => void (this.lock = lock));
    // Its code must be stored as withheld before the mark goes.
    if (hung) this.save(false);
    return adopted;
  }

  private follow({ kind, isNewProject }: Change): void {
    if (isNewProject) {
      [this.origin, this.openedAs] = [undefined, projectName(this.editor)];
      void this.enqueue(() => {
        const { lock } = this;
        this.lock = undefined;
        return lock?.release();
      });
    }
    try {
      if (kind !== 'derived') this.save(kind === 'edit');
    } catch (error) {
      this.report(error);
    }
  }

  private save(isEdit: boolean): void {
    const { assets, store } = this.editor;
    const draft = this.draft ?? { id: newDraftId(), isEdited: false, isNamed: false };
    this.drafts.set(store.project, draft);
    draft.isEdited ||= isEdit;
    // A name that the user has typed stays as it is.
    draft.isNamed ||= projectName(this.editor) !== this.openedAs;
    draft.unsaved = {
      project: assets.projectOf(store.document!),
      defaultName: defaultName(this.editor),
      isEdit: isEdit || Boolean(draft.unsaved?.isEdit),
    };
    void this.enqueue(() => this.write(draft));
  }

  private async write(draft: OwnDraft): Promise<void> {
    if (!draft.unsaved) return;
    if (this.lock?.id !== draft.id) await this.claim(draft);
    if (draft.isEdited && !draft.isNamed) await this.number(draft);
    const [{ project, defaultName }, isNew] = [draft.unsaved, draft.savedAt === undefined];
    draft.unsaved = undefined;
    draft.savedAt = await writeDraft(draft.id, defaultName, project, draft.isEdited);
    await this.guard();
    if (isNew) await pruneDrafts();
  }

  /** Takes the lock of a new draft, or of one that an undo has led back to. Another tab's work is never written over. */
  private async claim(draft: OwnDraft): Promise<void> {
    if (draft.savedAt !== undefined) {
      const lock = await DraftLock.take(draft.id);
      const stored = await findDraft(draft.id);
      if (lock && stored?.savedAt === draft.savedAt) {
        this.lock = lock;
        // It may have been renamed in the gallery.
        return this.setName(draft, documentIn(stored)?.name);
      }
      await lock?.release();
      const isEdited = draft.unsaved!.isEdit;
      Object.assign(draft, { id: newDraftId(), savedAt: undefined, isEdited, isNamed: false });
      this.onDraftChanged.notifyObservers();
    }
    this.lock = DraftLock.create(draft.id);
  }

  /** Numbers the draft's name if another has it. */
  private async number(draft: OwnDraft): Promise<void> {
    const taken = (await listDrafts()).flatMap(({ id, title }) => (id === draft.id ? [] : title));
    const name = tidyName(draft.unsaved!.project.document.name) || draft.unsaved!.defaultName;
    if (!draft.isNamed && taken.includes(name)) this.setName(draft, distinctName(name, taken));
    draft.isNamed = true;
  }

  private setName(draft: OwnDraft, name: string | undefined): void {
    draft.unsaved!.project.document.name = name;
    if (draft === this.draft) this.editor.store.apply(derive({ name }));
  }

  private async guard(): Promise<void> {
    const { draft, lock, editor } = this;
    if (!lock || lock.id !== draft?.id || draft.unsaved) return;
    await lock.watchdog.follow(hasCode(editor.store.document!.code), editor.status.state !== 'loading');
  }

  private report(error: unknown): void {
    const { status } = this.editor;
    const text = `Your work will not survive a reload. ${storageProblem(error)}`;
    if (this.draft?.isEdited && status.message?.severity !== 'error' && status.message?.text !== text)
      status.warn([text]);
  }
}
