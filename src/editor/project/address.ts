/** The tab's history has an entry for each project that was opened. It names the draft, and its URL the rest. */
import type { Editor } from '../editor.ts';
import { examples } from '../state/examples.ts';
import { obstacleIn } from '../state/needs-webgpu.ts';
import type { Autosave } from './autosave.ts';
import type { Draft } from './draft-store.ts';
import { isLink } from './link.ts';
import { projectName } from './name.ts';
import { openProject } from './open-project.ts';
import { openLink } from './share.ts';
import { readUrl, writeUrl, type UrlChoices } from './url.ts';

interface Entry {
  /** Absent for an address that was typed or followed. */
  state?: { draft?: string };
  url: UrlChoices;
  hash: string;
}

const BLOCKED =
  'The browser blocks this page’s storage, so your work will not survive a reload. Use Save to keep it.';

function presentEntry(): Entry {
  const names = examples.map(({ name }) => name);
  return { state: history.state ?? undefined, url: readUrl(location.search, names), hash: location.hash };
}

/** Keeps the address and the tab's title true to the open project, and follows Back, Forward and pasted links. */
export class Address {
  private readonly siteTitle = document.title;
  /** The project that the present entry stands for. */
  private project?: symbol;
  /** Whether it stands for a link instead, whose model has yet to be opened. */
  private isWaiting = false;
  /** While an entry is being opened, the project before it must not be written there. */
  private arrivals = 0;

  constructor(
    private readonly editor: Editor,
    private readonly autosave: Autosave,
  ) {
    addEventListener('popstate', () => void this.open());
    editor.store.onChanged.add(({ kind }) => this.write(kind !== 'edit'));
    autosave.onDraftChanged.add(() => this.write(true));
  }

  /** Opens the project that the present entry stands for. */
  open(): Promise<void> {
    const entry = presentEntry();
    this.arrivals++;
    return this.editor.status.run(async () => {
      let keepsLink = true;
      try {
        // The user may have gone further already.
        if (this.arrivals === 1) keepsLink = await this.openEntry(entry);
      } finally {
        this.arrivals--;
        this.project = this.editor.store.project;
        this.write(keepsLink);
      }
    });
  }

  /** The entry's draft, or else its link, its example, the latest draft or the first example. False for a draft. */
  private async openEntry({ state, url, hash }: Entry): Promise<boolean> {
    const { autosave, editor } = this;
    const { assets, status, store } = editor;
    const [isFirst, id, notes] = [!store.document, state?.draft, [...url.warnings]];
    if (!isFirst && !state && !isLink(hash)) return true;
    if (assets.awaited) status.setMessage(undefined);
    assets.awaited = undefined;
    if (id !== undefined && id === autosave.id) return true;

    const findDraft = async (): Promise<Draft | undefined> =>
      (typeof id === 'string' ? await autosave.find(id) : undefined) ??
      (isFirst && !isLink(hash) && !url.namesScene ? (await autosave.list())[0] : undefined);
    const draft = await findDraft().catch(() => void notes.push(BLOCKED));
    try {
      if (draft) await autosave.restore(draft);
      else if (isLink(hash)) await openLink(editor, hash);
      else if (isFirst || url.example) {
        await this.openExample(url, notes);
        if (!isFirst && id) notes.unshift('That draft is no longer kept, so this is its example.');
      } else throw new Error('Cannot return to that project: its draft is no longer kept.');
    } catch (error) {
      if (!store.document && (draft || isLink(hash))) await this.openExample(url, notes);
      throw error;
    }
    if (!status.message) status.warn(notes);
    return !draft;
  }

  private openExample({ example, mode, view }: UrlChoices, notes: string[]): Promise<void> {
    const obstacle = this.editor.graphics.withoutWebGpu && obstacleIn({ example });
    if (obstacle) notes.push(obstacle);
    const document = { ...view, example: (!obstacle && example) || examples[0].name, ...(mode && { mode }) };
    return openProject(this.editor, { document, model: [], images: new Map() });
  }

  private write(keepsLink: boolean): void {
    const { assets, store } = this.editor;
    if (this.arrivals > 0 || !store.document) return;
    const isNewProject = store.project !== this.project;
    const isNewEntry = isNewProject && !(this.isWaiting && store.document.model !== undefined);
    const hash = isLink(location.hash) && (isNewProject || !keepsLink) ? '' : location.hash;
    [this.project, this.isWaiting] = [store.project, assets.awaited !== undefined && isLink(hash)];

    const draft = this.isWaiting ? undefined : this.autosave.id;
    const address = writeUrl(location.search, store.document) + hash;
    const isTrue =
      history.state &&
      history.state.draft === draft &&
      address.replace(/^\?(?=#|$)/, '') === location.search + location.hash;
    if (isNewEntry) history.pushState({ draft }, '', address);
    // Browsers limit how often a page may do this.
    else if (!isTrue) history.replaceState({ draft }, '', address);
    document.title = `${projectName(this.editor)} – ${this.siteTitle}`;
  }
}
