import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { TessellatedMesh } from '../../babylon/index.ts';
import { sameSettings } from '../../babylon/same-settings.ts';
import type { CameraPose, EditorDocument } from '../state/document.ts';
import { applyFraming, Stage } from '../state/examples.ts';
import type { ModeName } from '../state/modes.ts';
import type { SceneContent } from './content.ts';
import type { Graphics } from './engine.ts';
import type { FrameSource } from './frame-loop.ts';
import { Player } from './player.ts';
import { Side } from './side.ts';

/** A longer frame slows movements down, rather than making them leap. */
const LONGEST_FRAME_SECONDS = 0.3;
/** In a view narrower than this for its height, the lens widens, so that the scene's sides stay in it. */
const NARROWEST_ASPECT = 0.9;

/**
 * The scene, and what it shows of a document. A split draws the whole scene twice, and copies the compared
 * side to a canvas on top. So each side has its own shadows, and moving the divider draws nothing.
 */
export class Viewport implements FrameSource {
  readonly scene: Scene;
  readonly stage: Stage;
  /** Fires after each frame in which the camera stood still. */
  readonly onCameraRest = new Observable<void>();
  private readonly engine: AbstractEngine;
  private readonly camera: ArcRotateCamera;
  private current?: Side;
  private compared?: Side;
  private content?: SceneContent;
  private readonly player = new Player();
  private playing = false;
  private hadTable = true;
  /** What `fitLens` last set. */
  private lens?: number;
  /** The last frame had a material that was not ready, or a camera on the move. */
  private unfinished = false;

  constructor(
    { engine, quality }: Graphics,
    private readonly splitCanvas: HTMLCanvasElement,
  ) {
    this.engine = engine;
    this.scene = new Scene(engine);
    this.scene.skipPointerMovePicking = true;
    this.camera = new ArcRotateCamera('Camera', 0, 1, 1, Vector3.Zero(), this.scene);
    this.camera.attachControl();
    this.stage = new Stage(this.scene, quality);
    this.scene.onAfterAnimationsObservable.add(() => {
      if (this.playing) this.advance(Math.min(engine.getDeltaTime() / 1000, LONGEST_FRAME_SECONDS));
    });
  }

  get triangles(): { current?: number; compared?: number } {
    return { current: this.current?.triangles, compared: this.compared?.triangles };
  }

  get lines(): { current?: number; compared?: number } {
    return { current: this.current?.lines, compared: this.compared?.lines };
  }

  get pose(): CameraPose {
    const { target, alpha, beta, radius } = this.camera;
    return { target: target.asArray(), alpha, beta, radius };
  }

  set pose({ target, ...orbit }: CameraPose) {
    this.camera.target.fromArray(target);
    Object.assign(this.camera, orbit);
  }

  get hasComparedSide(): boolean {
    return this.compared !== undefined;
  }

  /** If the scene cannot be tessellated, this throws and the previous one stays. */
  async show(content: SceneContent, document: EditorDocument): Promise<void> {
    await this.rebuild(content, document);
    const before = this.content;
    this.player.choose(undefined, 0);
    this.content = content;
    for (const prop of content.props) this.stage.add(prop);
    if (!sameSettings(before?.look, content.look)) this.stage.setLook(content.look);
    this.lens = undefined;
    applyFraming(this.camera, content.framing);
    if (document.camera) this.pose = document.camera;
  }

  /** Makes the current side from the scene's meshes, and removes the compared one. The camera stays. */
  async rebuild(content: SceneContent, document: EditorDocument): Promise<void> {
    const side = await Side.create(content, document, document.mode, this.stage);
    this.removeComparedSide();
    this.current?.dispose();
    this.current = side;
  }

  async addComparedSide(content: SceneContent, document: EditorDocument): Promise<void> {
    this.compared = await this.createSpareSide(content, document, document.comparedMode);
  }

  /** A side that stays out of the scene, except within `showing`. The caller disposes it. */
  async createSpareSide(content: SceneContent, document: EditorDocument, mode: ModeName): Promise<Side> {
    const side = await Side.create(content, document, mode, this.stage);
    side.setEnabled(false);
    return side;
  }

  /** Runs `action` with a spare side in place of the current one. */
  showing<Result>(side: Side, action: () => Result): Result {
    return side.inPlaceOf(this.current!, action);
  }

  removeComparedSide(): void {
    this.compared?.dispose();
    this.compared = undefined;
  }

  /** Throws if a setting is out of range. */
  apply(document: EditorDocument): void {
    this.current?.apply(document, document.mode);
    this.compared?.apply(document, document.comparedMode);
    this.player.choose(this.content?.animations?.[(document.animation ?? 0) - 1], this.content?.time ?? 0);
    this.playing = document.playing && this.canPlay;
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
    const { current, compared, camera } = this;
    this.engine.resize();
    this.fitLens();
    const viewBefore = camera.getViewMatrix().clone();
    this.unfinished = false;
    if (current && compared) {
      compared.inPlaceOf(current, () => this.render(true));
      this.copyToSplitCanvas();
    }
    // The current side comes last, so that the Inspector's counters describe it.
    this.render(!compared);
    if (camera.getViewMatrix().equals(viewBefore)) this.onCameraRest.notifyObservers();
    // A script may move the camera without end.
    else this.unfinished ||= !this.playing;
  }

  isSettled(): boolean {
    const { current, compared } = this;
    if (this.unfinished) return false;
    // A surface that moves is never final, so it is enough that it has been counted.
    if (this.playing) return current?.triangles !== undefined;
    return (
      !current || (current.isSettled && (compared?.inPlaceOf(current, () => compared.isSettled) ?? true))
    );
  }

  isAnimating(): boolean {
    return this.playing || this.scene.animatables.some((animatable) => !animatable.paused);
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

  private fitLens(): void {
    if (!this.content) return;
    const { fov } = this.content.framing;
    const widening = NARROWEST_ASPECT / this.engine.getAspectRatio(this.camera);
    const lens = widening > 1 ? 2 * Math.atan(widening * Math.tan(fov / 2)) : fov;
    // Otherwise a lens that was set in the Inspector stays.
    if (lens !== this.lens) this.camera.fov = this.lens = lens;
  }

  private render(advanceTime: boolean): void {
    const readyBefore = this.isReady();
    this.scene.render(advanceTime, !advanceTime);
    this.unfinished ||= !readyBefore || !this.isReady();
  }

  /** After a lost device Babylon decodes its BRDF table again, and neither waits for that nor tells the materials. */
  private isReady(): boolean {
    const hasTable = this.scene.environmentBRDFTexture?.isReady() ?? true;
    if (hasTable && !this.hadTable) this.scene.markAllMaterialsAsDirty(Constants.MATERIAL_TextureDirtyFlag);
    this.hadTable = hasTable;
    return this.scene.isReady() && hasTable;
  }

  private copyToSplitCanvas(): void {
    const [source, target] = [this.engine.getRenderingCanvas()!, this.splitCanvas];
    if (target.width !== source.width) target.width = source.width;
    if (target.height !== source.height) target.height = source.height;
    this.engine.flushFramebuffer();
    target.getContext('2d', { alpha: false })!.drawImage(source, 0, 0);
  }
}
