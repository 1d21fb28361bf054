import { Observable } from '@babylonjs/core/Misc/observable.js';
import { sameSettings } from '../babylon/same-settings.ts';
import { CodeError } from './scripting/code-error.ts';
import { editsWith, hasCode, tabs, withCodeWithheld, withEditsRun, type Tab } from './state/code.ts';
import { programFor } from './scripting/hook-program.ts';
import type { EditorDocument, ViewChoices } from './state/document.ts';
import type { Example, Quality } from './state/examples.ts';
import { changedNumbers, History } from './state/history.ts';
import { placeImages } from './scene/maps/dropped-set.ts';
import type { MapFile, MapFiles } from './scene/maps/map-files.ts';
import { MapBinding } from './scene/maps/map-binding.ts';
import { displacementForNewHeights, startingMapping } from './scene/maps/starting.ts';
import { modes, type ModeName } from './state/modes.ts';
import { obstacleIn, withoutBlockedModes } from './state/needs-webgpu.ts';
import { Assets } from './project/assets.ts';
import { completed, type StoredDocument } from './project/format.ts';
import { runScript } from './scripting/run-script.ts';
import { scriptedNames, withScripted } from './state/scripted-settings.ts';
import { startingDocument } from './scene/scene-input.ts';
import type { SceneInput, SceneContent } from './scene/content.ts';
import type { Graphics } from './scene/engine.ts';
import { FrameLoop } from './scene/frame-loop.ts';
import type { Viewport } from './scene/viewport.ts';

export interface Message {
  text: string;
  severity: 'warning' | 'error';
}

/** What the user has done: begun another project, changed this one, or only moved the camera. */
export type Step = 'begin' | 'edit' | 'look';

/** Two projects may start from the same example, so each has a symbol of its own. */
interface Moment {
  document: EditorDocument;
  project: symbol;
}

/** What `become` does besides. */
interface Arrival {
  isNew?: boolean;
  /** Called as the document is replaced, before any edit can reach the new one. */
  onShown?(replaced?: EditorDocument): void;
}

/** Changes to one number that follow each other this closely are one drag, and are undone together. */
const DRAG_MILLISECONDS = 1000;

/** Holds the document and keeps the viewport true to it. Every change goes through here; it has no UI. */
export class Editor {
  /** Fires when the document, the scene, the message or the state changes. */
  readonly onChanged = new Observable<void>();
  /** Fires after the document has taken the step. */
  readonly onStep = new Observable<Step>();
  /** These are absent until the first scene has loaded. */
  document?: EditorDocument;
  content?: SceneContent;
  mapper?: MapBinding;
  readonly assets: Assets;
  readonly history = new History<Moment>();
  message?: Message;
  /** From the last run. It outlasts its message. */
  codeError?: CodeError;
  /** Counts refused changes, after which controls must show the document's values again. */
  refusals = 0;
  /** A link's document, which waits for the user to open its model. */
  awaited?: StoredDocument;

  readonly quality: Quality;
  /** Why it runs on WebGL 2, if it does. */
  readonly withoutWebGpu?: string;
  private readonly frames: FrameLoop;
  private queue: Promise<void> = Promise.resolve();
  private project = Symbol();
  private tasks = 0;
  private held = false;

  constructor(
    { engine, quality, withoutWebGpu }: Graphics,
    readonly viewport: Viewport,
    private readonly firstView: ViewChoices,
  ) {
    this.quality = quality;
    this.withoutWebGpu = withoutWebGpu;
    this.assets = new Assets(viewport.scene, quality);
    viewport.onCameraRest.add(() => this.followCamera());
    this.frames = new FrameLoop(engine, viewport, quality === 'low' ? 1 : 3, {
      onBusyChanged: () => this.onChanged.notifyObservers(),
      onError: (error) => this.fail(error),
    });
  }

  get state(): 'loading' | 'ready' | 'error' {
    if (this.tasks > 0 || this.frames.isBusy) return 'loading';
    return this.message?.severity === 'error' ? 'error' : 'ready';
  }

  /** The images that `document.maps` names. */
  get files(): MapFiles {
    return this.assets.images;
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
    if (error instanceof CodeError) this.codeError = error;
    this.setMessage({ text: error instanceof Error ? error.message : String(error), severity: 'error' });
  }

  /** Changes the document. A value that the tessellator refuses gives a message and changes nothing. */
  edit(changes: Partial<EditorDocument>): void {
    const before = this.document;
    if (!before || this.held) return;
    const next = { ...before, ...changes };
    if (sameSettings(before, next)) return;
    if (Object.keys(changes).every((key) => key === 'splitPosition')) return this.note(next, 'look');
    const { parts } = this.content!;
    try {
      const obstacle = this.withoutWebGpu && obstacleIn(changes);
      if (obstacle) throw new Error(obstacle);
      if (withScripted(next, parts) !== next)
        throw new Error(
          `The script sets ${scriptedNames(parts).join(', ')}. Change or remove that in the Scene tab.`,
        );
      this.message = undefined;
      this.commit(next);
    } catch (error) {
      this.viewport.apply(before);
      return this.fail(error);
    }
    const dragged = changedNumbers(before, { ...next, edits: before.edits });
    this.record(before, dragged, dragged ? DRAG_MILLISECONDS : 0);
    if (next.maps !== before.maps) void this.run(() => this.matchMaps(before));
    if (changes.split !== undefined) void this.run(() => this.matchSplit());
  }

  /** Takes the text of a tab, and runs nothing. Typing and the run that follows it are one step to undo. */
  type(tab: Tab, text: string): void {
    const before = this.document;
    if (!before) return;
    const edits = editsWith(before, tab, text);
    if (sameSettings(edits, before.edits)) return;
    this.document = { ...before, edits, withheld: hasCode(edits) ? before.withheld : undefined };
    this.record(before, 'code', Infinity);
  }

  /** Runs what the tabs hold. If that fails, the scene stays as it is. */
  runCode(): Promise<void> {
    const { project } = this;
    return this.run(async () => {
      const before = this.document;
      // A project that was still opening has code that the user had not seen.
      if (!before || project !== this.project) return;
      this.message = this.codeError = undefined;
      const { edits } = before;
      // The user may go on typing and sliding meanwhile.
      const wanted = (): EditorDocument => {
        const now = this.document!;
        const later = tabs.flatMap((tab) => (now.edits[tab] === edits[tab] ? [] : [[tab, now.edits[tab]]]));
        return { ...withEditsRun({ ...now, edits }), edits: Object.fromEntries(later) };
      };
      const onlyHooks = edits.script === undefined && edits.hooks !== undefined;
      await this.become(wanted, onlyHooks ? undefined : await this.assets.inputOf(before));
      if (hasCode(edits)) this.record(before, 'code');
    });
  }

  travel(direction: 'undo' | 'redo'): Promise<void> {
    return this.run(async () => {
      const [before, moment] = [this.document, this.history.peek(direction)];
      if (!before || !moment) return;
      this.message = this.codeError = undefined;
      const { document: target, project } = moment;
      const isSameProject = project === this.project;
      const isSameScene = isSameProject && target.code.script === before.code.script;
      const { camera, splitPosition } = isSameProject ? before : target;
      const onShown = (replaced = before): void => {
        this.history.step(direction, this.momentOf(replaced));
        if (!isSameProject) this.enter(project);
        // Another project comes back as it was left, and so has its draft already.
        this.onStep.notifyObservers(isSameProject ? 'edit' : 'look');
      };
      await this.become(
        () => ({ ...target, camera, splitPosition }),
        isSameScene ? undefined : await this.assets.inputOf(target),
        { isNew: !isSameProject, onShown },
      );
    });
  }

  loadExample(example: Example, mode: ModeName = example.mode): Promise<void> {
    return this.run(() => this.begin({ example: example.name, mode }));
  }

  /** Starts another project. Call it within `run`. */
  async begin(
    stored: StoredDocument,
    withheld?: EditorDocument['withheld'],
    opened?: SceneInput,
  ): Promise<void> {
    const view = this.document ?? this.firstView;
    const obstacle = this.withoutWebGpu && obstacleIn({ comparedMode: view.comparedMode, ...stored });
    if (obstacle && obstacleIn({ example: stored.example })) throw new Error(obstacle);
    if (obstacle) stored = withoutBlockedModes({ comparedMode: view.comparedMode, ...stored });
    const input = opened ?? (await this.assets.inputOf(stored));
    const wanted = (): EditorDocument => {
      const document = completed(stored, startingDocument(input, view, this.quality));
      return withheld ? withCodeWithheld(document, withheld) : document;
    };
    this.message = this.codeError = this.awaited = undefined;
    const onShown = (replaced?: EditorDocument): void => {
      if (replaced) this.history.record(this.momentOf(replaced));
      this.enter(Symbol());
    };
    await this.become(wanted, input, { isNew: true, onShown });
    if (obstacle) this.warn([obstacle]);
  }

  /** Lays images on the scene, and returns warnings. Unless they came with its model, that is a step to undo. */
  async addImages(images: MapFile[], withModel: boolean): Promise<string[]> {
    const before = this.document;
    const warnings = images.length > 0 ? await this.wear(images) : [];
    if (!withModel) this.history.record(this.momentOf(before!));
    this.onStep.notifyObservers('edit');
    return warnings;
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

  /** For a change that needs no frame, and is not undone. */
  private note(document: EditorDocument, step?: Step): void {
    this.document = document;
    if (step) this.onStep.notifyObservers(step);
    this.onChanged.notifyObservers();
  }

  private record(before: EditorDocument, gesture?: string, milliseconds?: number): void {
    this.history.record(this.momentOf(before), gesture, milliseconds);
    this.note(this.document!, 'edit');
  }

  private momentOf(document: EditorDocument): Moment {
    return { document, project: this.project };
  }

  private enter(project: symbol): void {
    this.project = project;
    this.onStep.notifyObservers('begin');
  }

  private followCamera(): void {
    const { document, viewport } = this;
    if (document && !sameSettings(document.camera, viewport.pose))
      this.note({ ...document, camera: viewport.pose }, 'look');
  }

  /** The script has changed a setting, some time after it ended. */
  private followScript(): void {
    const { document, content } = this;
    if (!document || !content || this.isWorking) return;
    const next = withScripted(document, content.parts);
    this.viewport.apply(next);
    if (next !== document) this.note(next);
    if (!this.viewport.isAnimating()) this.redraw();
  }

  /** Makes the scene that of another document. Given a input, which it takes over, it runs the script anew. */
  private async become(
    wanted: () => EditorDocument,
    input?: SceneInput,
    { isNew, onShown }: Arrival = {},
  ): Promise<void> {
    const { viewport, quality, content: shown, document: before } = this;
    let hooks;
    try {
      hooks = await programFor(wanted(), viewport.scene, shown?.hooks);
    } catch (error) {
      input?.dispose();
      throw error;
    }
    if (!input) {
      shown!.hooks = hooks;
      this.commit(withScripted(wanted(), shown!.parts));
      await this.matchMaps(before!);
      onShown?.(before);
      return this.matchSplit();
    }

    const content = await runScript(input, {
      ...{ scene: viewport.scene, quality, hooks, document: wanted() },
      onError: (error) => this.fail(error),
      onUpdate: () => this.followScript(),
    });
    const document = { ...withScripted(wanted(), content.parts) };
    // A script that has a new framing, or picks a view, wants it seen.
    if (!isNew && !sameSettings(content.framing, shown?.framing)) document.camera = undefined;
    document.debugView =
      content.surfaces.find(({ debugView }) => debugView !== 'shaded')?.debugView ?? document.debugView;
    await this.show(content, document, onShown);
  }

  private async show(
    content: SceneContent,
    document: EditorDocument,
    onShown: Arrival['onShown'],
  ): Promise<void> {
    try {
      await this.viewport.show(content, document);
    } catch (error) {
      content.dispose();
      throw error;
    }
    this.mapper?.dispose();
    this.content?.dispose();
    this.content = content;
    const { maps } = startingMapping(content);
    this.mapper = new MapBinding(
      content,
      this.files,
      sameSettings(maps, document.maps) ? document.maps : maps,
    );
    const replaced = this.document;
    this.commit({ ...document, camera: this.viewport.pose });
    onShown?.(replaced);
    // The scene is the new one by now, whether or not it can use the maps.
    await this.matchMaps(this.document!).catch((error: unknown) => this.fail(error));
    await this.matchSplit();
  }

  /** Puts opened images into their slots, and returns warnings. */
  private async wear(images: MapFile[]): Promise<string[]> {
    const { content, document } = this;
    if (!content || !document) throw new Error(`There is no model to lay ${images[0].file.name} on.`);
    const { maps, warnings } = placeImages(images, this.files, document.maps);
    this.document = { ...document, maps };
    if (maps.slots.height !== document.maps.slots.height) {
      const mode = modes[document.mode].displaces ? document.mode : content.mode;
      this.document = { ...this.document, mode, relief: displacementForNewHeights(document.relief, content) };
      this.document = withScripted(this.document, content.parts);
    }
    await this.matchMaps(document);
    return warnings;
  }

  /** If the document's maps cannot be applied, this throws, and goes back to `before` with the last that could. */
  private async matchMaps(before: EditorDocument): Promise<void> {
    const { viewport, content, mapper } = this;
    if (!content || !mapper || mapper.choices === this.document!.maps) return;
    const applied = mapper.choices;
    const match = async (): Promise<void> => {
      await mapper.apply(this.document!.maps, () => viewport.rebuild(content, this.document!));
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
    const { viewport, content, document } = this;
    if (!content || !document?.split) return viewport.removeComparedSide();
    if (!viewport.hasComparedSide) await viewport.addComparedSide(content, document);
    // The document may have changed in the meantime.
    viewport.apply(this.document ?? document);
  }
}
