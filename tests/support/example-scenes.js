// What the examples need in Node, and how to run them without the cost of a picture.
import { readFileSync } from 'node:fs';

/** Snow and the world listen for keys, and Havok fetches its own file. */
export function provideBrowserGlobals() {
  const wasm = 'node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm';
  globalThis.addEventListener = () => {};
  globalThis.fetch = async () =>
    new Response(readFileSync(wasm), { headers: { 'content-type': 'application/wasm' } });
}

/** Stops the engine's clock. Its new scenes tessellate, but compile no material and draw nothing. It also runs in a page. */
export function skipShading(engine = globalThis.engine) {
  engine.getDeltaTime = () => 0;
  engine.onNewSceneAddedObservable.add((scene) => {
    scene.shadowsEnabled = false;
    scene.getActiveMeshCandidates = () => ({ data: [], length: 0 });
    scene.isReady = () => (scene.proceduralTextures ?? []).every((texture) => texture._currentRefreshId > 0);
  });
}

/** One frame of an example's script, which lasts so long. */
export function advance({ scene, run }, seconds) {
  const engine = scene.getEngine();
  const { getDeltaTime } = engine;
  engine.getDeltaTime = () => 1000 * seconds;
  run.advance(() => scene.onBeforeRenderObservable.notifyObservers(scene));
  engine.getDeltaTime = getDeltaTime;
}
