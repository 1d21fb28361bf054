import { Observable } from '@babylonjs/core/Misc/observable.js';
import { numberSpecs } from '../core/setting-specs.ts';
import { opening } from '../io/opening.ts';
import { startingSettings, type EditorDocument, type ViewChoices } from './document.ts';
import type { Example, Quality } from './examples/index.ts';
import { placeImages } from './maps/dropped-set.ts';
import { MapFiles, type MapFile } from './maps/map-files.ts';
import { Mapper } from './maps/mapper.ts';
import { reliefForNewHeights, startingMapping } from './maps/starting.ts';
import { modes, type ModeName } from './modes.ts';
import { readFiles } from './subject/open-files.ts';
import { buildExample, type Subject } from './subject/subject.ts';
import type { Graphics } from './viewport/engine.ts';
import { FrameLoop } from './viewport/frame-loop.ts';
import type { Viewport } from './viewport/viewport.ts';

export interface Message {
  text: string;
  severity: 'warning' | 'error';
}

const budgets: Record<Quality, number> = { low: 1_000_000, high: numberSpecs.maxTriangles.default };

/** Holds the document and keeps the viewport true to it. Every change goes through here; it has no UI. */
export class Editor {
  /** Fires when the document, the subject, the message or the state changes. */
  readonly onChanged = new Observable<void>();
  /** Both are absent until the first subject has loaded. */
  document?: EditorDocument;
  subject?: Subject;
  mapper?: Mapper;
  /** The images that `document.maps` names. */
  readonly files = new MapFiles();
  message?: Message;
  /** Counts refused changes, after which controls must show the document's values again. */
  refusals = 0;

  readonly quality: Quality;
  private readonly frames: FrameLoop;
  private queue: Promise<void> = Promise.resolve();
  private tasks = 0;
  private held = false;

  constructor(
    { engine, quality }: Graphics,
    readonly viewport: Viewport,
    private readonly firstView: ViewChoices,
  ) {
    this.quality = quality;
    this.frames = new FrameLoop(engine, viewport, quality === 'low' ? 1 : 3, {
      onBusyChanged: () => this.onChanged.notifyObservers(),
      onError: (error) => this.fail(error),
    });
  }

  get state(): 'loading' | 'ready' | 'error' {
    if (this.tasks > 0 || this.frames.isBusy) return 'loading';
    return this.message?.severity === 'error' ? 'error' : 'ready';
  }

  /** Whether a task is running or waiting. */
  get isWorking(): boolean {
    return this.tasks > 0;
  }

  /** Asks for a frame, after a change that did not go through the document. */
  redraw(): void {
    this.frames.invalidate();
  }

  setMessage(message: Message | undefined): void {
    this.message = message;
    this.onChanged.notifyObservers();
  }

  warn(warnings: string[]): void {
    if (warnings.length > 0) this.setMessage({ text: warnings.join(' '), severity: 'warning' });
  }

  fail(error: unknown): void {
    this.refusals++;
    this.setMessage({ text: error instanceof Error ? error.message : String(error), severity: 'error' });
  }

  /** Changes the document. A value that the tessellator refuses gives a message and changes nothing. */
  edit(changes: Partial<EditorDocument>): void {
    const before = this.document;
    if (!before || this.held) return;
    if (Object.keys(changes).every((key) => key === 'splitPosition')) {
      this.document = { ...before, ...changes };
      this.onChanged.notifyObservers();
      return;
    }
    try {
      this.message = undefined;
      this.commit({ ...before, ...changes });
    } catch (error) {
      this.viewport.apply(before);
      this.fail(error);
    }
    if (this.document?.maps !== before.maps) void this.run(() => this.matchMaps(before));
    if (changes.split !== undefined) void this.run(() => this.matchSplit());
  }

  loadExample(example: Example, mode?: ModeName): Promise<void> {
    return this.run(async () => {
      this.message = undefined;
      await this.show(await buildExample(example, this.viewport.scene, this.quality), mode);
    });
  }

  open(files: File[] | Promise<File[]>): Promise<void> {
    return this.run(async () => {
      const list = await files;
      if (list.length === 0) return;
      this.message = undefined;
      const { model, images, warnings } = await readFiles(this.viewport.scene, list, this.quality);
      if (model) await opening(model.title, () => this.show(model));
      if (images.length > 0) warnings.push(...(await this.wear(images)));
      this.warn(warnings);
    });
  }

  /** Runs tasks one after another. No frame is drawn meanwhile, since the scene may be half built. */
  run(task: () => Promise<void>): Promise<void> {
    this.tasks++;
    this.frames.paused = true;
    this.onChanged.notifyObservers();
    this.queue = this.queue
      .then(task)
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.frames.paused = --this.tasks > 0;
        this.redraw();
      });
    return this.queue;
  }

  /** Lends the scene to a task that draws it itself. Edits are ignored meanwhile, and errors are the caller's. */
  hold(task: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      void this.run(async () => {
        this.held = true;
        await task().then(resolve, reject);
        this.held = false;
      });
    });
  }

  private commit(document: EditorDocument): void {
    this.viewport.apply(document);
    this.mapper?.follow(document.relief);
    this.viewport.stage.makeRoom(this.mapper?.extraReach(document.relief) ?? 0);
    this.document = document;
    this.redraw();
    this.onChanged.notifyObservers();
  }

  private async show(subject: Subject, mode = subject.mode): Promise<void> {
    const document: EditorDocument = {
      ...(this.document ?? this.firstView),
      ...startingSettings(subject.defaults),
      example: subject.example,
      mode,
      ...startingMapping(subject),
      maxTriangles: Math.max(budgets[this.quality], subject.leastBudget ?? 0),
    };
    try {
      await this.viewport.show(subject, document);
    } catch (error) {
      subject.dispose();
      throw error;
    }
    this.mapper?.dispose();
    this.subject?.dispose();
    this.subject = subject;
    this.mapper = new Mapper(subject, this.files, document.maps);
    this.commit(document);
    await this.matchSplit();
  }

  /** Puts opened images into their slots, and returns warnings. */
  private async wear(images: MapFile[]): Promise<string[]> {
    const { subject, document } = this;
    if (!subject || !document) throw new Error(`There is no model to lay ${images[0].file.name} on.`);
    const { maps, warnings } = placeImages(images, this.files, document.maps);
    this.document = { ...document, maps };
    if (maps.slots.height !== document.maps.slots.height) {
      const mode = modes[document.mode].displaces ? document.mode : subject.mode;
      this.document = { ...this.document, mode, relief: reliefForNewHeights(document.relief, subject) };
    }
    await this.matchMaps(document);
    return warnings;
  }

  /** If the document's maps cannot be applied, this throws, and goes back to `before` with the last that could. */
  private async matchMaps(before: EditorDocument): Promise<void> {
    const { viewport, subject, mapper } = this;
    if (!subject || !mapper || mapper.choices === this.document!.maps) return;
    const applied = mapper.choices;
    const match = async (): Promise<void> => {
      await mapper.apply(this.document!.maps, () => viewport.rebuild(subject, this.document!));
      this.commit(this.document!);
      await this.matchSplit();
    };
    try {
      await match();
    } catch (error) {
      this.document = { ...before, maps: applied };
      await match();
      throw error;
    }
  }

  private async matchSplit(): Promise<void> {
    const { viewport, subject, document } = this;
    if (!subject || !document?.split) return viewport.removeComparedSide();
    if (!viewport.hasComparedSide) await viewport.addComparedSide(subject, document);
    // The document may have changed in the meantime.
    viewport.apply(this.document ?? document);
  }
}
