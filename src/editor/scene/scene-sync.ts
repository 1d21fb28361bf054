import type { HookProgram } from '../../babylon/index.ts';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { isStandIn } from '../state/code.ts';
import { derive, moveCamera } from '../state/operations.ts';
import { fitContent, followScript } from '../scripting/follow-script.ts';
import type { Quality } from '../state/example.ts';
import { withScripted } from '../state/scripted-settings.ts';
import type { Status } from '../state/status.ts';
import type { Store } from '../state/store.ts';
import type { SceneContent } from './content.ts';
import type { FrameLoop } from './frame-loop.ts';
import { MapBinding } from './maps/map-binding.ts';
import type { MapFiles } from './maps/map-files.ts';
import { startingMapping } from './scene-input.ts';
import type { Viewport } from './viewport.ts';

/** A change to these alone needs no frame. The document's camera follows the scene's, not the other way round. */
const NOT_DRAWN: string[] = [
  'name',
  'camera',
  'splitPosition',
  'edits',
  'withheld',
] satisfies (keyof EditorDocument)[];

const drawsAlike = (a: EditorDocument, b: EditorDocument): boolean =>
  (Object.keys({ ...a, ...b }) as (keyof EditorDocument)[]).every(
    (key) => NOT_DRAWN.includes(key) || a[key] === b[key],
  );

/**
 * Makes the scene follow the store. Settings apply at once, and one that the library refuses never reaches the
 * store. Maps and the compared side take time, and follow in a task. Code can fail, so it runs first, and its
 * result comes in through `replaceContent` or `replaceHooks`.
 */
export class SceneSync {
  /** These two are absent until the first project has opened. */
  content?: SceneContent;
  maps?: MapBinding;
  /** Awaited within a task, while the old scene still lives. The new one may yet be refused. */
  beforeReplacing?: () => Promise<void>;
  /** The document that the meshes have their settings from. */
  private shown?: EditorDocument;
  /** The last document whose maps were in place: where to go back to if new ones cannot be applied. */
  private lastMapped?: EditorDocument;
  /** It replaces `content` at the store's next change. */
  private incoming?: SceneContent;
  private isCatchUpDue = false;
  /** The script has changed a setting during a task. */
  private isScriptAhead = false;

  constructor(
    private readonly store: Store,
    private readonly status: Status,
    private readonly viewport: Viewport,
    private readonly frames: FrameLoop,
    private readonly files: MapFiles,
    private readonly quality: Quality,
  ) {
    store.follower = (document, isNewProject) => this.follow(document, isNewProject);
    status.onTaskEnded.add(() => {
      frames.invalidate();
      if (!this.isScriptAhead || status.isWorking) return;
      this.isScriptAhead = false;
      this.followScript();
    });
    viewport.onCameraRest.add(() => {
      const { pose } = viewport;
      if (pose && !isStandIn(store.document!)) store.apply(moveCamera(pose));
    });
  }

  /** Shows new content with the document that `commit` puts into the store. It takes the content over. */
  async replaceContent(content: SceneContent, commit: () => void): Promise<void> {
    await this.beforeReplacing?.();
    this.incoming = content;
    try {
      commit();
    } finally {
      this.incoming = undefined;
      if (this.content !== content) content.dispose();
    }
    // The new scene stays, whether or not its maps can be applied.
    await this.catchUp().catch((error: unknown) => this.status.fail(error));
  }

  /** Gives the content other hooks, with the document that `commit` puts into the store. */
  async replaceHooks(hooks: HookProgram | undefined, commit: () => void): Promise<void> {
    const content = this.content!;
    const before = content.hooks;
    [content.hooks, this.shown] = [hooks, undefined];
    try {
      commit();
    } catch (error) {
      content.hooks = before;
      this.show(this.store.document!);
      throw error;
    }
    await this.catchUp();
  }

  /** Takes in a setting that the script has changed from a callback. */
  followScript(): void {
    const { content, store, viewport } = this;
    if (!content) return;
    if (this.status.isWorking) return void (this.isScriptAhead = true);
    const document = followScript(store.document!, content);
    viewport.apply(document);
    this.maps!.follow(document.relief);
    this.shown = document;
    store.apply(derive(document));
    // A script may do this in every frame, and the editor must still become ready.
    if (!viewport.isAnimating()) this.frames.invalidate();
  }

  /** Applies the document's maps and its split. Call it within a task. Maps that fail leave the document. */
  async catchUp(): Promise<void> {
    const { content, maps, store, viewport } = this;
    if (!content || !maps) return;
    const applyMaps = async (): Promise<void> => {
      await maps.apply(store.document!.maps, () => viewport.followParts(store.document!));
      this.show(store.document!);
    };
    try {
      if (!this.hasMapsOf(store.document!)) await applyMaps();
    } catch (error) {
      const { mode, relief } = this.lastMapped!;
      store.retract(derive({ maps: maps.choices, mode, relief }));
      await applyMaps();
      throw error;
    } finally {
      if (!store.document!.split) viewport.removeComparedSide();
      else if (!viewport.hasComparedSide) {
        await viewport.addComparedSide(store.document!);
        // The document may have changed in the meantime.
        viewport.apply(store.document!);
      }
    }
  }

  private follow(wanted: EditorDocument, isNewProject: boolean): EditorDocument {
    if (this.incoming) return this.swapContent(this.incoming, wanted, isNewProject);
    if (!this.content || (this.shown && drawsAlike(this.shown, wanted))) return wanted;
    const document = withScripted(wanted, this.content.parts);
    try {
      this.show(document);
    } catch (error) {
      if (this.shown) this.viewport.apply(this.shown);
      throw error;
    }
    if (!this.hasMapsOf(document) || document.split !== this.viewport.hasComparedSide) this.catchUpSoon();
    return document;
  }

  private swapContent(content: SceneContent, wanted: EditorDocument, isNewProject: boolean): EditorDocument {
    // Its first mesh may have come since the script ended.
    if (content.size === undefined) fitContent(content, wanted, this.quality);
    const document = { ...followScript(wanted, content, isNewProject) };
    // A script that moves the camera, or picks a debug view, wants it seen. A saved camera has waited for this script.
    const isRerun = !isNewProject && !isStandIn(this.store.document!);
    if (isRerun && !sameSettings(content.startingPose, this.content?.startingPose))
      document.camera = undefined;
    document.debugView =
      content.surfaces.find(({ debugView }) => debugView !== 'shaded')?.debugView ?? document.debugView;
    this.viewport.show(content, document);

    this.maps?.dispose();
    this.content?.dispose();
    this.content = content;
    this.maps = new MapBinding(content, this.files, startingMapping(content).maps);
    content.onPartAdded.add((index) => this.addPart(index));
    if (!isStandIn(document)) document.camera = this.viewport.pose;
    this.lastMapped = document;
    this.show(document);
    return document;
  }

  private addPart(index: number): void {
    const [maps, content, { viewport, status, store }] = [this.maps!, this.content!, this];
    if (content.size === undefined && !content.stage) {
      fitContent(content, store.document!, this.quality);
      store.apply(derive(followScript(store.document!, content)));
    }
    const document = store.document!;
    viewport.addPart(index, document).catch((error: unknown) => status.fail(error));
    maps.addPart(index);
    if (this.hasMapsOf(document)) maps.follow(document.relief);
    else this.catchUpSoon();
    if (!viewport.isAnimating()) this.frames.invalidate();
  }

  private show(document: EditorDocument): void {
    const { maps, viewport } = this;
    viewport.apply(document);
    maps!.follow(document.relief);
    this.content!.stage?.makeRoom(maps!.extraReach(document.relief));
    this.shown = document;
    if (this.hasMapsOf(document)) this.lastMapped = document;
    this.frames.invalidate();
  }

  private hasMapsOf({ maps }: EditorDocument): boolean {
    return sameSettings(this.maps?.choices, maps) && !this.maps!.isOutdated;
  }

  private catchUpSoon(): void {
    if (this.isCatchUpDue) return;
    this.isCatchUpDue = true;
    void this.status.run(() => {
      this.isCatchUpDue = false;
      return this.catchUp();
    });
  }
}
