import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { resolveCamera, type ResolvedCamera } from '../../core/settings/view.ts';
import { sameNumbers } from '../../core/settings/same-settings.ts';

export interface CameraView extends ResolvedCamera {
  camera: Camera;
}

/** The views of a scene's cameras. A view, and a list of them, stay the same object until something in them changes. */
export class Cameras {
  private readonly views = new WeakMap<Camera, CameraView[]>();
  private readonly lists = new Map<number, { views: CameraView[]; checkedAt: number }>();
  private checks = 0;

  constructor(private readonly scene: Scene) {}

  /** From here on, the cameras are looked at afresh. */
  invalidate(): void {
    this.checks++;
  }

  /** A list of one. */
  viewOf(camera: Camera): CameraView[] {
    const [view, projection] = [camera.getViewMatrix().m, camera.getProjectionMatrix().m];
    const pixels = camera.outputRenderTarget?.getRenderHeight() ?? camera.getEngine().getRenderHeight(true);
    const height = Math.max(pixels * camera.viewport.height, 1);
    const [last] = this.views.get(camera) ?? [];
    if (
      !last ||
      last.viewportHeight !== height ||
      !sameNumbers(last.view, view) ||
      !sameNumbers(last.projection, projection)
    )
      this.views.set(camera, [
        { ...resolveCamera(Array.from(view), Array.from(projection), height), camera },
      ]);
    return this.views.get(camera)!;
  }

  /** Those of the cameras that draw a layer, or of all where none does. A stereo rig counts as its eyes. */
  drawing(layerMask: number): CameraView[] {
    const last = this.lists.get(layerMask);
    if (last?.checkedAt === this.checks) return last.views;
    const { activeCameras, activeCamera, frameGraph } = this.scene;
    const all = activeCameras?.length
      ? activeCameras
      : [activeCamera ?? frameGraph?.findMainCamera() ?? []].flat();
    const own = all.filter((camera) => camera.layerMask & layerMask);
    const fresh = (own.length > 0 ? own : all)
      .flatMap((camera) => (camera.rigCameras.length > 0 ? camera.rigCameras : camera))
      .flatMap((camera) => this.viewOf(camera));
    const isSame = last?.views.length === fresh.length && fresh.every((view, i) => view === last.views[i]);
    const views = isSame ? last.views : fresh;
    this.lists.set(layerMask, { views, checkedAt: this.checks });
    return views;
  }
}
