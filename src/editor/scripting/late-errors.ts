/** Failures that no call of the script's throws: in promises and listeners, and of textures and shaders. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { placeOfName } from './compile.ts';
import type { ScriptResources } from './script-resources.ts';

const PLAYGROUND_FILE = /^\/?(textures|scenes)\//;
const PLAYGROUND_HINT = ' The files of Babylon’s Playground are under https://playground.babylonjs.com/.';

function textureFailure({ name, errorObject }: BaseTexture): string {
  if (name.startsWith('data:')) return 'A texture’s data is not an image that the browser can read.';
  const reason = errorObject?.exception?.request?.status;
  return `The texture ${name} did not load${reason ? ` (status ${reason})` : ''}.${PLAYGROUND_FILE.test(name) ? PLAYGROUND_HINT : ''}`;
}

/** `scene` is one that the editor has made for the script. */
export function reportLateErrors(resources: ScriptResources, engine: AbstractEngine, scene?: Scene): void {
  const { file, source } = resources.script;
  const calls = new WeakMap<BaseTexture, Error>();
  const watch = (own: Scene): void =>
    resources.listen(own.onNewTextureAddedObservable, (texture) => calls.set(texture, new Error()));
  if (scene) watch(scene);
  resources.listen(
    engine.onNewSceneAddedObservable,
    (made) => resources.scenes.includes(made) && watch(made),
  );
  resources.listen(Texture.OnTextureLoadErrorObservable, (texture) => {
    const call = calls.get(texture);
    // A loader reports the textures of its own file.
    if (call?.stack?.includes(file)) resources.report({ message: textureFailure(texture) }, call);
  });
  resources.listen(engine.onEffectErrorObservable, ({ errors }) =>
    resources.report({ message: `A shader does not compile. ${errors}` }),
  );

  if (!globalThis.document) return;
  const controller = new AbortController();
  const options = { signal: controller.signal };
  resources.onDispose(() => controller.abort());
  const onUncaught = (event: Event, thrown: unknown): void => {
    const isOwn =
      !(thrown instanceof Error) || thrown.stack?.includes(file) || placeOfName(source, thrown.message);
    if (!isOwn) return;
    event.preventDefault();
    resources.report(thrown);
  };
  addEventListener('error', (event) => event.error && onUncaught(event, event.error), options);
  addEventListener('unhandledrejection', (event) => onUncaught(event, event.reason), options);
  addEventListener(
    'securitypolicyviolation',
    ({ blockedURI }) => {
      if (placeOfName(source, blockedURI))
        resources.report({ message: `The editor loads no code from another host, such as ${blockedURI}.` });
    },
    options,
  );
}
