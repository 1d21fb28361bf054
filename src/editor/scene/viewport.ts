import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { TessellatedMesh } from '../../babylon/index.ts';
import type { CameraPose, EditorDocument } from '../../io/project/document.ts';
import { mainCameraOf, poseOf, setPose } from './camera-pose.ts';
import { isSceneReady, renderStill, skipTime } from './motion.ts';
import type { ModeName } from '../../io/project/modes.ts';
import type { SceneContent } from './content.ts';
import type { Graphics } from './engine.ts';
import type { FrameSource } from './frame-loop.ts';
import { Side, SpareSide, type Counts } from './side.ts';

/** A longer frame slows movements down, rather than making them leap. */
const LONGEST_FRAME_SECONDS = 0.3;
/** In a view narrower than this for its height, the field of view widens, so that the scene's sides stay in it. */
const NARROWEST_ASPECT = 0.9;

/** Plays one of an opened model's animations by the editor's clock, which the user can pause. */
class AnimationPlayer {
  private group?: AnimationGroup;

  get isOn(): boolean {
    return this.group !== undefined;
  }

  /** Without a group, the model goes back to its rest pose. */
  choose(group: AnimationGroup | undefined, seconds: number): void {
    if (group === this.group) return;
    for (const animatable of this.group?.animatables ?? []) animatable.reset();
    this.group?.stop();
    this.group = group?.start().pause();
    this.goTo(seconds);
  }

  goTo(seconds: number): void {
    const { group } = this;
    const rate = group?.targetedAnimations[0]?.animation.framePerSecond ?? 0;
    group?.goToFrame(group.from + ((seconds * rate) % (group.to - group.from) || 0));
  }
}

/**
 * The scene, and what it shows of a document. A split draws the whole scene twice, and copies the compared
 * side to a canvas on top. So each side has its own shadows, and moving the divider draws nothing.
 */
export class Viewport implements FrameSource {
  /** Each run of a script brings a new one. Until the first, it is empty. */
  scene: Scene;
  /** Fires while the scene that was replaced still lives. */
  readonly onSceneChanged = new Observable<Scene>();
  /** Fires after each frame in which the camera stood still. */
  readonly onCameraRest = new Observable<void>();
  private readonly engine: AbstractEngine;
  private current?: Side;
  private compared?: SpareSide;
  /** As of its last frame, since it is hidden in between. */
  private comparedState?: Counts & { isSettled: boolean };
  private content?: SceneContent;
  private readonly player = new AnimationPlayer();
  private isPaused = false;
  /** Whether a frame has let the script's observers run. Even a paused scene needs one. */
  private hasAdvanced = false;
  private wasBrdfReady = true;
  /** The script's field of view, and what `fitFov` last made of it. */
  private fov = { given: 0, fitted: 0 };
  /** The last frame had a material that was not ready, or a camera on the move. */
  private unfinished = false;

  constructor(
    { engine }: Graphics,
    /** Takes the compared side's picture. The page lays it over the scene's canvas. */
    readonly splitCanvas: HTMLCanvasElement,
  ) {
    this.engine = engine;
    this.scene = new Scene(engine);
  }

  get triangles(): { current?: number; compared?: number } {
    return { current: this.current?.counts.triangles, compared: this.comparedState?.triangles };
  }

  get lines(): { current?: number; compared?: number } {
    return { current: this.current?.counts.lines, compared: this.comparedState?.lines };
  }

  get pose(): CameraPose | undefined {
    return poseOf(mainCameraOf(this.scene));
  }

  set pose(pose: CameraPose) {
    setPose(mainCameraOf(this.scene), pose);
  }

  get isFovWidened(): boolean {
    return this.fov.fitted !== this.fov.given;
  }

  get hasComparedSide(): boolean {
    return this.compared !== undefined;
  }

  /** If the document's settings do not suit the content, this throws and the previous content stays. */
  show(content: SceneContent, document: EditorDocument): void {
    const side = new Side(content);
    side.apply(document, document.mode);
    this.removeComparedSide();
    this.current?.dispose();
    this.current = side;
    const [empty, { scene }] = [!this.content && this.scene, content];
    this.player.choose(undefined, 0);
    [this.content, this.scene, this.hasAdvanced] = [content, scene, false];
    const given = mainCameraOf(scene)?.fov ?? 0;
    this.fov = { given, fitted: given };
    scene.onAfterAnimationsObservable.add(() => {
      if (content.run.isAdvancing && this.playing)
        this.advance(Math.min(this.engine.getDeltaTime() / 1000, LONGEST_FRAME_SECONDS));
    });
    if (document.camera) this.pose = document.camera;
    this.onSceneChanged.notifyObservers(scene);
    if (empty) empty.dispose();
  }

  /** Call it after the content's parts have got other meshes. It removes the compared side. */
  async followParts(document: EditorDocument): Promise<void> {
    this.removeComparedSide();
    await this.current!.followParts(document);
  }

  /** Shows a part that the script has added. */
  async addPart(index: number, document: EditorDocument): Promise<void> {
    this.current!.addPart(index, document, document.mode);
    await this.compared?.addPart(index, document, document.comparedMode);
  }

  async addComparedSide(document: EditorDocument): Promise<void> {
    this.compared = await this.createSpareSide(document, document.comparedMode);
  }

  /** A side that stays out of the scene until it is shown. The caller disposes it. */
  createSpareSide(document: EditorDocument, mode: ModeName): Promise<SpareSide> {
    return SpareSide.create(this.current!, this.content!, document, mode);
  }

  removeComparedSide(): void {
    this.compared?.dispose();
    this.compared = this.comparedState = undefined;
  }

  /** Throws if a setting is out of range. */
  apply(document: EditorDocument): void {
    this.current?.apply(document, document.mode);
    this.compared?.apply(document, document.comparedMode);
    this.player.choose(this.content?.animations?.[(document.animation ?? 0) - 1], this.content?.time ?? 0);
    if (this.isPaused && document.playing) skipTime(this.scene);
    this.isPaused = !document.playing;
    for (const { trail } of this.content?.parts ?? []) {
      if (trail) trail.refillSeconds = (this.playing && document.refillSeconds) || Infinity;
    }
  }

  /** Whether the script, the hooks or an animation make anything move. */
  get canPlay(): boolean {
    const usesTime = this.surfaces.some(({ settings }) => settings.hooks?.program.usesTime);
    return usesTime || this.player.isOn || (this.content?.moves() ?? false);
  }

  draw(): void {
    const { current, compared, scene } = this;
    this.engine.resize();
    if (!this.content) return;
    this.fitFov();
    const viewBefore = mainCameraOf(scene)?.getViewMatrix().clone();
    this.unfinished = false;
    if (compared) {
      this.renderCompared(compared);
      this.copyToSplitCanvas();
    }
    current?.followCopies();
    // The current side comes last, so that the Inspector's counters describe it.
    this.render(!compared);
    if (!viewBefore || mainCameraOf(scene)?.getViewMatrix().equals(viewBefore))
      this.onCameraRest.notifyObservers();
    // A script may move the camera without end.
    else this.unfinished ||= !this.playing;
  }

  isSettled(): boolean {
    const { current, compared } = this;
    if (this.unfinished) return false;
    // A surface that moves is never final, so it is enough that it has been counted.
    if (this.playing) return current?.counts.triangles !== undefined;
    return !current || (current.isSettled && (!compared || Boolean(this.comparedState?.isSettled)));
  }

  isAnimating(): boolean {
    const { content } = this;
    if (!content) return false;
    return this.playing || content.run.isActive || (content.drawsAlways && !this.isPaused);
  }

  private get playing(): boolean {
    return !this.isPaused && this.canPlay;
  }

  private get surfaces(): TessellatedMesh[] {
    return [this.current, this.compared].flatMap((side) => side?.meshes ?? []);
  }

  private advance(seconds: number): void {
    const content = this.content!;
    content.time += seconds;
    for (const mesh of this.surfaces) mesh.hookTime = content.time;
    this.player.goTo(content.time);
    content.advance(seconds);
  }

  private fitFov(): void {
    const camera = mainCameraOf(this.scene);
    if (!this.content!.fitsFov || !camera) return;
    // A field of view that was set in the Inspector or by the script is the one to widen.
    const given = camera.fov === this.fov.fitted ? this.fov.given : camera.fov;
    const widening = NARROWEST_ASPECT / this.engine.getAspectRatio(camera);
    camera.fov = widening > 1 ? 2 * Math.atan(widening * Math.tan(given / 2)) : given;
    this.fov = { given, fitted: camera.fov };
  }

  /** Only the first of a frame's renders moves the camera and the time. */
  private render(isFirst: boolean): void {
    const [{ scene }, { run }] = [this, this.content!];
    const readyBefore = this.isReady();
    if (isFirst && (!this.isPaused || !this.hasAdvanced)) run.advance(() => scene.render());
    else renderStill(scene, isFirst);
    this.hasAdvanced = true;
    // A texture or a shader that has failed will never be ready.
    this.unfinished ||= (!readyBefore || !this.isReady()) && !run.isHopeless;
  }

  /** The sides change places after the script's callbacks have run, so that those find their meshes as they left them. */
  private renderCompared(side: SpareSide): void {
    const { onBeforeRenderObservable, onAfterRenderObservable } = this.scene;
    let undo: (() => void) | undefined;
    const hide = (): void => {
      if (undo) this.comparedState = { isSettled: side.isSettled, ...side.counts };
      undo?.();
      undo = undefined;
    };
    const observers = [
      onBeforeRenderObservable.add(() => {
        undo = side.show();
        side.followEdges();
      }),
      onAfterRenderObservable.add(hide, undefined, true),
    ];
    try {
      this.render(true);
    } finally {
      hide();
      for (const observer of observers) observer.remove();
    }
  }

  /** After a lost device Babylon decodes its BRDF table again, and neither waits for that nor tells the materials. */
  private isReady(): boolean {
    const isBrdfReady = this.scene.environmentBRDFTexture?.isReady() ?? true;
    if (isBrdfReady && !this.wasBrdfReady)
      this.scene.markAllMaterialsAsDirty(Constants.MATERIAL_TextureDirtyFlag);
    this.wasBrdfReady = isBrdfReady;
    return isSceneReady(this.scene) && isBrdfReady;
  }

  private copyToSplitCanvas(): void {
    const [source, target] = [this.engine.getRenderingCanvas()!, this.splitCanvas];
    if (target.width !== source.width) target.width = source.width;
    if (target.height !== source.height) target.height = source.height;
    this.engine.flushFramebuffer();
    target.getContext('2d', { alpha: false })!.drawImage(source, 0, 0);
  }
}
