import { opening } from '../../io/opening.ts';
import { hasCode } from '../state/code.ts';
import type { Editor, Step } from '../editor.ts';
import { DraftHold, hasHung } from './draft-hold.ts';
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
 * Saves each step to this tab's own draft, whose id the history entry keeps for a reload. Another project, whether
 * from the gallery, a file or a link, gets a new draft.
 */
export class Autosave {
  private hold?: DraftHold;
  private isEdited = false;
  private writing: Promise<void> = Promise.resolve();
  /** The write that waits for its turn. A later step of the same draft replaces it. */
  private waiting?: { id: string; write(): Promise<void> };

  constructor(private readonly editor: Editor) {
    editor.onStep.add((step) => this.follow(step));
    // Code that hangs the GPU leaves the page alive.
    editor.viewport.scene.getEngine().onContextLostObservable.add(() => {
      if (this.hold) this.hold.isToBlame = true;
    });
  }

  get id(): string | undefined {
    return this.hold?.id;
  }

  /** Code must be stored, and marked as running, before it gets the chance to hang the page. */
  async prepareRun(): Promise<void> {
    await this.writing;
    try {
      if (!this.hold || !hasCode(this.editor.document!.edits)) return;
      this.hold.isToBlame = false;
      this.hold.mark(true);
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

  /** Call it within the editor's `run`. A draft that does not open whole is never written to. */
  restore({ id }: Draft): Promise<void> {
    return opening('the saved draft', async () => {
      const hung = await hasHung(id);
      const hold = await DraftHold.take(id);
      if (hold) hold.isToBlame = hung;
      try {
        // Another tab may have written it since it was listed.
        const draft = await findDraft(id);
        if (!draft) throw new Error('it has been deleted.');
        const project = await readDraft(draft);
        if (hasCode(project.document.code ?? {})) hold?.mark(true);
        await openProject(this.editor, project, hung ? 'hang' : undefined);
        // An edit while its maps were loading has begun a draft already.
        if (this.hold) return;
        remember(id);
        if (!hold || this.editor.message) return;
        [this.hold, this.isEdited, hold.isToBlame] = [hold, draft.holds !== 'view', false];
        if (hung) this.follow('look');
      } finally {
        if (hold !== this.hold) hold?.release();
      }
    });
  }

  private follow(step: Step): void {
    try {
      if (step === 'begin') this.leave();
      else this.save(step);
    } catch (error) {
      this.report(error);
    }
  }

  private leave(): void {
    const { hold } = this;
    [this.hold, this.isEdited] = [undefined, false];
    remember(undefined);
    hold?.release();
  }

  private save(step: Step): void {
    const { assets, document, content } = this.editor;
    const isNew = !this.hold;
    const hold = (this.hold ??= DraftHold.create());
    const isEdited = (this.isEdited ||= step === 'edit');
    // A link that did not open, and the Back button, lead to other history entries.
    remember(hold.id);
    const project = assets.projectOf(document!);
    const write = (): Promise<void> => writeDraft(hold.id, content!.title, project, isEdited);

    if (this.waiting?.id === hold.id) this.waiting.write = write;
    else {
      const job = (this.waiting = { id: hold.id, write });
      this.writing = this.writing
        .then(async () => {
          if (this.waiting === job) this.waiting = undefined;
          await job.write();
          if (isNew) await pruneDrafts();
        })
        .catch((error: unknown) => this.report(error));
    }
    hold.mark(hasCode(document!.code));
  }

  private report(error: unknown): void {
    if (this.isEdited && this.editor.message?.severity !== 'error')
      this.editor.warn(['Your work will not survive a reload.', storageProblem(error)]);
  }
}

function remember(draft: string | undefined): void {
  if (history.state?.draft !== draft) history.replaceState({ draft }, '');
}
