import { Observable } from '@babylonjs/core/Misc/observable.js';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { History } from './history.ts';

export type Direction = 'undo' | 'redo';

/**
 * Who changed what: the user edited the project, the user only moved the view, or the editor filled in values of
 * its own. Autosave keeps the first two.
 */
export type ChangeKind = 'edit' | 'view' | 'derived';

/** A change to the document, as a value. `operations.ts` has them all. */
export interface Operation {
  kind: ChangeKind;
  update(document: EditorDocument): EditorDocument;
  /**
   * Makes it a step to undo. The next change of the same `gesture`, within `milliseconds`, joins that step. Without
   * it, the change belongs to the step before it.
   */
  undoStep?(before: EditorDocument, after: EditorDocument): { gesture?: string; milliseconds?: number };
}

export interface Change {
  kind: ChangeKind;
  isNewProject: boolean;
}

export interface Snapshot {
  document: EditorDocument;
  /** Tells projects apart, since two may start from the same example. */
  project: symbol;
}

/** Holds the document and its history. Nothing else assigns the document. */
export class Store {
  readonly onChanged = new Observable<Change>();
  /**
   * Shows each document before the store keeps it. It returns the document with whatever only the scene knows, such
   * as the settings that a script sets. If it throws, the store stays as it was.
   */
  follower: (document: EditorDocument, isNewProject: boolean) => EditorDocument = (document) => document;
  private current?: Snapshot;
  private readonly history = new History<Snapshot>();

  /** Absent until the first project has opened. */
  get document(): EditorDocument | undefined {
    return this.current?.document;
  }

  get project(): symbol | undefined {
    return this.current?.project;
  }

  /** Starts another project. Undo goes back to the one that it replaces. */
  open(document: EditorDocument, kind: ChangeKind = 'derived'): void {
    const before = this.current;
    this.commit({ document, project: Symbol() }, kind, () => before && this.history.record(before));
  }

  /** It does nothing before the first project has opened. */
  apply({ kind, update, undoStep }: Operation): void {
    const before = this.current;
    if (!before) return;
    this.commit({ ...before, document: update(before.document) }, kind, (after) => {
      const step = after !== before.document && undoStep?.(before.document, after);
      if (step) this.history.record(before, step.gesture, step.milliseconds);
    });
  }

  /** Applies an operation that takes back a change which failed later, and leaves no empty step to undo. */
  retract(operation: Operation): void {
    this.apply(operation);
    const last = this.peek('undo');
    if (last && last.project === this.project && sameSettings(last.document, this.document))
      this.history.dropLast();
  }

  /** Where an undo or a redo would lead. Within a project, the name, the camera and the divider stay as they are. */
  peek(direction: Direction): Snapshot | undefined {
    const target = this.history.peek(direction);
    if (!target || target.project !== this.project) return target;
    const { name, camera, splitPosition } = this.document!;
    return { ...target, document: { ...target.document, name, camera, splitPosition } };
  }

  /** Pass what `peek` gave if time has passed since, so that the document is the one that the scene was built for. */
  travel(direction: Direction, target = this.peek(direction)): void {
    const before = this.current;
    if (!before || !target) return;
    // Going to another project edits neither, so that autosave does not list a second draft of it.
    const kind = target.project === before.project ? 'edit' : 'view';
    this.commit(target, kind, () => this.history.step(direction, before));
  }

  private commit(next: Snapshot, kind: ChangeKind, record: (after: EditorDocument) => void): void {
    const isNewProject = next.project !== this.project;
    const shown = this.follower(next.document, isNewProject);
    const isSame = !isNewProject && sameSettings(shown, this.document);
    if (!isSame) this.current = { ...next, document: shown };
    record(this.document!);
    if (!isSame) this.onChanged.notifyObservers({ kind, isNewProject });
  }
}
