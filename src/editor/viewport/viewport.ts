import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { EditorDocument } from '../document.ts';
import { applyFraming, Stage, type Activity } from '../examples/index.ts';
import type { ModeName } from '../modes.ts';
import type { Subject } from '../subject/subject.ts';
import type { Graphics } from './engine.ts';
import type { FrameSource } from './frame-loop.ts';
import { Side } from './side.ts';

/**
 * The scene, and what it shows of a document. A split draws the whole scene twice, and copies the compared
 * side to a canvas on top. So each side has its own shadows, and moving the divider draws nothing.
 */
export class Viewport implements FrameSource {
  readonly scene: Scene;
  readonly stage: Stage;
  private readonly engine: WebGPUEngine;
  private readonly camera: ArcRotateCamera;
  private current?: Side;
  private compared?: Side;
  private activity?: Activity;
  private playing = false;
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
      if (this.playing) this.activity?.advance(engine.getDeltaTime() / 1000);
    });
  }

  get triangles(): { current?: number; compared?: number } {
    return { current: this.current?.triangles, compared: this.compared?.triangles };
  }

  get hasComparedSide(): boolean {
    return this.compared !== undefined;
  }

  /** If the subject cannot be tessellated, this throws and the previous one stays. */
  async show(subject: Subject, document: EditorDocument): Promise<void> {
    await this.rebuild(subject, document);
    this.activity = subject.activity;
    for (const prop of this.activity?.props ?? []) {
      for (const mesh of [prop, ...prop.getChildMeshes()]) this.stage.add(mesh);
    }
    this.stage.setLook(subject.look);
    applyFraming(this.camera, subject.framing);
  }

  /** Makes the current side from the subject's meshes, and removes the compared one. The camera stays. */
  async rebuild(subject: Subject, document: EditorDocument): Promise<void> {
    const side = await Side.create(subject, document, document.mode, this.stage);
    this.removeComparedSide();
    this.current?.dispose();
    this.current = side;
  }

  async addComparedSide(subject: Subject, document: EditorDocument): Promise<void> {
    this.compared = await this.createSpareSide(subject, document, document.comparedMode);
  }

  /** A side that stays out of the scene, except within `showing`. The caller disposes it. */
  async createSpareSide(subject: Subject, document: EditorDocument, mode: ModeName): Promise<Side> {
    const side = await Side.create(subject, document, mode, this.stage);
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
    this.playing = document.playing && this.activity !== undefined;
    if (this.activity)
      this.activity.trail.refillSeconds = (this.playing && document.refillSeconds) || Infinity;
  }

  draw(): void {
    const { current, compared, camera } = this;
    this.engine.resize();
    const viewBefore = camera.getViewMatrix().clone();
    this.unfinished = false;
    if (current && compared) {
      compared.inPlaceOf(current, () => this.render(true));
      this.copyToSplitCanvas();
    }
    // The current side comes last, so that the Inspector's counters describe it.
    this.render(!compared);
    this.unfinished ||= !camera.getViewMatrix().equals(viewBefore);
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

  private render(advanceTime: boolean): void {
    const readyBefore = this.scene.isReady();
    this.scene.render(advanceTime, !advanceTime);
    this.unfinished ||= !readyBefore || !this.scene.isReady();
  }

  private copyToSplitCanvas(): void {
    const [source, target] = [this.engine.getRenderingCanvas()!, this.splitCanvas];
    if (target.width !== source.width) target.width = source.width;
    if (target.height !== source.height) target.height = source.height;
    this.engine.flushFramebuffer();
    target.getContext('2d', { alpha: false })!.drawImage(source, 0, 0);
  }
}
