import { opening } from '../../io/opening.ts';
import { hasCode } from '../state/code.ts';
import type { Editor } from '../editor.ts';
import type { Change } from '../state/store.ts';
import { DraftLock, hasHung } from './draft-lock.ts';
import { findDraft, listDrafts, pruneDrafts, readDraft, writeDraft, type Draft } from './draft-store.ts';
import { openProject } from './open.ts';

function storageProblem(error: unknown): string {
  const { name, message } = error as Error;
  if (name === 'QuotaExceededError')
    return 'The browser’s storage is full. Delete a draft under Examples, or use Save.';
  if (error instanceof DOMException)
    return 'The browser blocks this page’s storage. Use Save to keep your work.';
  return `${message[0].toUpperCase()}${message.slice(1)}`;
}

/**
 * Saves each change to this tab's own draft, whose id the history entry keeps for a reload. Another project, whether
 * from the gallery, a file or a link, gets a new draft.
 */
export class Autosave {
  private lock?: DraftLock;
  private isEdited = false;
  private writing: Promise<void> = Promise.resolve();
  /** The write that waits for its turn. A later change to the same draft replaces it. */
  private waiting?: { id: string; write(): Promise<void> };

  constructor(private readonly editor: Editor) {
    editor.store.onChanged.add((change) => this.follow(change));
    // Code that hangs the GPU leaves the page alive, so a lost device counts as a hang too.
    editor.viewport.scene.getEngine().onContextLostObservable.add(() => {
      if (this.lock) this.lock.keepsRunningMark = true;
    });
  }

  get id(): string | undefined {
    return this.lock?.id;
  }

  /** Code must be stored, and marked as running, before it gets the chance to hang the page. */
  async prepareRun(): Promise<void> {
    await this.writing;
    try {
      if (!this.lock || !hasCode(this.editor.store.document!.edits)) return;
      this.lock.keepsRunningMark = false;
      this.lock.mark(true);
    } catch (error) {
      this.report(error);
    }
  }

  /** The draft that this tab had before a reload. Failing that, and if `orLatest`, the one last worked on. */
  async find(orLatest: boolean): Promise<Draft | undefined> {
    const id: unknown = history.state?.draft;
    const own = typeof id === 'string' ? await findDraft(id) : undefined;
    return own ?? (orLatest ? (await listDrafts())[0] : undefined);
  }

  /** Call it within a task. A draft that does not open whole is never written to. */
  restore({ id }: Draft): Promise<void> {
    return opening('the saved draft', async () => {
      const hung = await hasHung(id);
      const lock = await DraftLock.take(id);
      if (lock) lock.keepsRunningMark = hung;
      try {
        // Another tab may have written it since it was listed.
        const draft = await findDraft(id);
        if (!draft) throw new Error('it has been deleted.');
        const project = await readDraft(draft);
        if (hasCode(project.document.code ?? {})) lock?.mark(true);
        await openProject(this.editor, project, { withheld: hung ? 'hang' : undefined });
        // If the user edited the project while its maps were loading, that edit has started a new draft.
        if (this.lock) return;
        remember(id);
        if (!lock || this.editor.status.message) return;
        [this.lock, this.isEdited, lock.keepsRunningMark] = [lock, draft.holds !== 'view', false];
        if (hung) this.follow({ kind: 'view', isNewProject: false });
      } finally {
        if (lock !== this.lock) lock?.release();
      }
    });
  }

  private follow({ kind, isNewProject }: Change): void {
    try {
      if (isNewProject) this.leave();
      if (kind !== 'derived') this.save(kind === 'edit');
    } catch (error) {
      this.report(error);
    }
  }

  private leave(): void {
    const { lock } = this;
    [this.lock, this.isEdited] = [undefined, false];
    remember(undefined);
    lock?.release();
  }

  private save(isEdit: boolean): void {
    const { assets, store, sync } = this.editor;
    const [{ document }, { content }] = [store, sync];
    const isNew = !this.lock;
    const lock = (this.lock ??= DraftLock.create());
    const isEdited = (this.isEdited ||= isEdit);
    // The Back button, or a link that failed to open, may have moved the tab to a history entry that lacks the id.
    remember(lock.id);
    const project = assets.projectOf(document!);
    const write = (): Promise<void> => writeDraft(lock.id, content!.title, project, isEdited);

    if (this.waiting?.id === lock.id) this.waiting.write = write;
    else {
      const job = (this.waiting = { id: lock.id, write });
      this.writing = this.writing
        .then(async () => {
          if (this.waiting === job) this.waiting = undefined;
          await job.write();
          if (isNew) await pruneDrafts();
        })
        .catch((error: unknown) => this.report(error));
    }
    lock.mark(hasCode(document!.code));
  }

  private report(error: unknown): void {
    if (this.isEdited && this.editor.status.message?.severity !== 'error')
      this.editor.status.warn(['Your work will not survive a reload.', storageProblem(error)]);
  }
}

function remember(draft: string | undefined): void {
  if (history.state?.draft !== draft) history.replaceState({ draft }, '');
}
