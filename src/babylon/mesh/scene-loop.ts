import type { Scene } from '@babylonjs/core/scene.js';
import { rangeListeners } from '../../core/heightfield/height-field.ts';
import type { Surface } from '../../runtime/surface.ts';
import { isDrawing } from '../compat/engine.ts';
import { showSurfacesToPhysics } from '../compat/physics.ts';
import { keepProxiesFromPicks, mirrorProxyLists } from '../compat/proxy-lists.ts';
import { ProxyMesh } from '../compat/proxy-mesh.ts';
import type { Drawing, Shared } from './drawing.ts';
import { SceneContext } from './scene-context.ts';
import { Source } from './source.ts';

export interface Member extends Shared {
  /** Called when the scheduler has gone with its device, and when there is another. */
  followScheduler(): void;
  /** Takes what has been edited in its height fields. */
  followEdits(): void;
  dispose(): void;
}

/** The work of a frame for all tessellated meshes of a scene. It lasts for as long as there are any. */
export class SceneLoop {
  private static readonly loops = new WeakMap<Scene, SceneLoop>();

  readonly context: SceneContext;
  /** Work that waits for the next frame. */
  readonly pending = new Set<() => void>();
  /** The drawings that Babylon has lately drawn although they did not seem to be shown. */
  private readonly forced = new Map<Drawing, number>();
  private readonly members = new Set<Member>();
  private holds = 0;
  private active: Drawing[] = [];
  private refreshes = 0;
  private lastFrame = -1;
  /** The last frame in which Babylon drew a map after `beginFrame`. The next one's work waits for that. */
  private lateFrame = -Infinity;
  private isWaiting = false;
  private readonly observers: { remove(defer: boolean): void }[];
  private readonly restorePicks: () => void;
  private readonly restorePhysics: () => void;
  // A ray is tested against bounds before the mesh hears of it, so they cannot wait for the next frame.
  private readonly followEdits = (): void => this.members.forEach((member) => member.followEdits());

  private constructor(private readonly scene: Scene) {
    const context = (this.context = new SceneContext(scene));
    context.programs = () => [...this.members].flatMap(({ settings }) => settings.hooks?.program ?? []);
    context.onSchedulerObservable.add(() => this.members.forEach((member) => member.followScheduler()));
    rangeListeners.add(this.followEdits);
    this.restorePicks = keepProxiesFromPicks(scene);
    this.restorePhysics = showSurfacesToPhysics(scene, (mesh) => Source.of(mesh)?.queries);
    this.observers = [
      // After the application's own updates, and before any shadow map.
      scene.onBeforeRenderTargetsRenderObservable.add(() => this.beginFrame()),
      scene.onMeshRemovedObservable.add((mesh) => mesh instanceof ProxyMesh && mesh.noteRemoved()),
      // After the scene's render targets and procedural textures, and again after the camera's targets.
      scene.onBeforeCameraRenderObservable.add(() => this.followDrawnTextures()),
      scene.onAfterRenderTargetsRenderObservable.add(() => this.isWaiting || this.followDrawnTextures()),
      // A mesh outside the scene, as in an asset container, is not disposed with it.
      scene.onDisposeObservable.add(() => [...this.members].forEach((member) => member.dispose())),
    ];
  }

  /** The loop lasts at least until the matching `letGo`. */
  static hold(scene: Scene): SceneLoop {
    const loop = SceneLoop.loops.get(scene) ?? new SceneLoop(scene);
    SceneLoop.loops.set(scene, loop);
    loop.holds++;
    return loop;
  }

  letGo(): void {
    if (--this.holds > 0) return;
    SceneLoop.loops.delete(this.scene);
    for (const observer of this.observers) observer.remove(true);
    this.restorePicks();
    this.restorePhysics();
    mirrorProxyLists(this.scene, this.context.proxies);
    rangeListeners.delete(this.followEdits);
    this.context.dispose();
  }

  add(member: Member): void {
    this.members.add(member);
    this.holds++;
  }

  remove(member: Member): void {
    if (this.members.delete(member)) this.letGo();
  }

  /** Between frames, lets a drawing see what has changed. */
  catchUp(drawing: Drawing): void {
    const source = Source.of(drawing.mesh);
    if (!source) return;
    if (!isDrawing(this.scene)) this.scene.incrementRenderId();
    this.context.cameras.invalidate();
    if (!isDrawing(this.scene)) this.context.textures?.follow();
    const isInScene = source.seenAt === this.refreshes || this.scene.meshes.includes(drawing.mesh);
    if (!isInScene && !this.isForced(drawing)) return;
    drawing.locate(drawing === source.drawing, this.isForced(drawing));
    if (drawing.isActive) drawing.follow();
  }

  /** Called for each draw. Babylon may draw a mesh that is hidden or not in the scene, or before the first frame. */
  ensure(drawing: Drawing): void {
    if (this.isWaiting) this.followDrawnTextures();
    const isMissing = !drawing.isActive || drawing.lacksOutput;
    if (isMissing || (this.forced.size > 0 && this.forced.has(drawing)))
      this.forced.set(drawing, this.scene.getFrameId());
    const { gpu } = this.context;
    if (isMissing && ((gpu && !gpu.isLoading) || !drawing.isActive)) this.refresh();
  }

  private isForced(drawing: Drawing): boolean {
    return this.forced.size > 0 && this.forced.get(drawing)! >= this.scene.getFrameId() - 1;
  }

  private beginFrame(): void {
    if (this.lastFrame === this.scene.getFrameId()) return;
    this.lastFrame = this.scene.getFrameId();
    for (const work of this.pending) work();
    this.pending.clear();
    // Babylon looks at a node's transform only once for each render id, and the last frame's is still current.
    this.scene.incrementRenderId();
    mirrorProxyLists(this.scene, this.context.proxies);
    this.isWaiting = this.lateFrame === this.lastFrame - 1;
    this.context.textures?.follow();
    if (!this.isWaiting) this.refresh();
  }

  private followDrawnTextures(): void {
    const { scene, context, isWaiting } = this;
    // A recorded frame cannot be interrupted, so there a texture is followed in the next.
    const hasChanged = !scene.getEngine().snapshotRendering && context.gpu && context.textures?.follow();
    if (hasChanged) this.lateFrame = scene.getFrameId();
    this.isWaiting = false;
    if (hasChanged || isWaiting) this.refresh();
  }

  private refresh(): void {
    const { scene, context } = this;
    const { scheduler, gpu } = context;
    if (!scheduler) return;
    context.cameras.invalidate();
    const refresh = ++this.refreshes;
    const active: Drawing[] = [];
    const locate = (source: Source): void => {
      source.seenAt = refresh;
      source.followSwitch();
      for (const drawing of source.drawings) {
        drawing.locate(drawing === source.drawing, this.isForced(drawing));
        if (drawing.isActive) active.push(drawing);
      }
    };
    for (const mesh of scene.meshes) {
      const source = Source.of(mesh);
      if (source && source.seenAt !== refresh) locate(source);
    }
    for (const drawing of this.forced.keys()) {
      const source = Source.of(drawing.mesh);
      if (!source || !this.isForced(drawing)) this.forced.delete(drawing);
      else if (source.seenAt !== refresh) locate(source);
    }
    for (const drawing of this.active) if (Source.of(drawing.mesh)?.seenAt !== refresh) drawing.rest();
    this.active = active;

    const surfaces: Surface[] = [];
    for (const drawing of active) drawing.shared.budget?.share();
    for (const drawing of active) for (const surface of drawing.follow()) surfaces.push(surface);
    if (gpu) gpu.keepsLinesCurrent = scene.getEngine().snapshotRendering;
    scheduler.run(surfaces);
    for (const drawing of active) drawing.finish();
  }
}
