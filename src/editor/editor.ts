import { Assets } from './project/assets.ts';
import type { Graphics } from './scene/engine.ts';
import { FrameLoop } from './scene/frame-loop.ts';
import { SceneSync } from './scene/scene-sync.ts';
import { Viewport } from './scene/viewport.ts';
import { setCodeQuality } from './state/code.ts';
import { Status } from './state/status.ts';
import { Store } from './state/store.ts';

/** The editor's parts. It has no logic and no UI: `commands.ts` acts on it, and `ui/` shows it. */
export interface Editor {
  graphics: Graphics;
  store: Store;
  status: Status;
  /** The files that documents name. */
  assets: Assets;
  viewport: Viewport;
  frames: FrameLoop;
  sync: SceneSync;
}

export function createEditor(graphics: Graphics, splitCanvas: HTMLCanvasElement): Editor {
  const { engine, quality } = graphics;
  setCodeQuality(quality);
  const [store, status, viewport] = [new Store(), new Status(), new Viewport(graphics, splitCanvas)];
  const assets = new Assets(viewport, quality);
  const frames = new FrameLoop(engine, viewport, quality === 'low' ? 1 : 3, status);
  const sync = new SceneSync(store, status, viewport, frames, assets.images, quality);
  engine.onContextLostObservable.add(() => status.warn(['The GPU was reset. Waiting for it to come back…']));
  engine.onContextRestoredObservable.add(() =>
    status.warn(['The GPU was reset, and the scene has been restored.']),
  );
  return { graphics, store, status, assets, viewport, frames, sync };
}
