import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { HookProgram, TessellatedMesh } from '../../babylon/index.ts';
import { meshesOf } from '../../babylon/mesh/lookup.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { settingsFor } from '../../io/project/mesh-settings.ts';
import { mainCameraOf, poseOf } from '../scene/camera-pose.ts';
import type { Part, SceneContent, SceneInput } from '../scene/content.ts';
import { hasCopies } from '../scene/maps/measures.ts';
import { movesByItself } from '../scene/motion.ts';
import { pickableMeshes } from '../scene/picked-meshes.ts';
import { spacesOfScene } from '../scene/scene-input.ts';
import { builtInCode, CodeError, isStandIn, scriptOf } from '../state/code.ts';
import type { Quality } from '../state/example.ts';
import { withScripted } from '../state/scripted-settings.ts';
import { evaluate, locate, parseScript, type Script } from './compile.ts';
import { environmentFor } from './environment.ts';
import { fitContent } from './follow-script.ts';
import { reportLateErrors } from './late-errors.ts';
import { serveByName } from './project-files.ts';
import { ScriptLibrary } from './script-library.ts';
import { ScriptResources } from './script-resources.ts';

export interface Run {
  engine: AbstractEngine;
  quality: Quality;
  document: EditorDocument;
  hooks?: HookProgram;
  /** The project's files, which a script can load by their names. */
  files?: File[];
  /** These four are for what the script's callbacks do after it has ended. */
  onError(error: CodeError): void;
  onUpdate(): void;
  onActivity?(): void;
  onNotesChange?(before: string[], notes: string[]): void;
}

const TIMEOUT_SECONDS = 60;
const TIMED_OUT = `The script was still waiting after ${TIMEOUT_SECONDS} seconds.`;
const OWN_CAPTION =
  'This is your own scene. Switch modes, or compare two, to see what tessellation changes in it.';
const EMPTY_CAPTION = 'Nothing is tessellated yet. Choose a mesh in the panel, and press Tessellate.';
const HAS_INSPECTOR = 'The panel is Babylon’s Inspector already, so debugLayer.show() does nothing.';

const refusal = ({ source }: Script, message: string): CodeError =>
  new CodeError('script', source, [{ message }]);

/** It takes the place of a part that is gone, so that a scene which streams its meshes does not grow. */
function addPart(content: SceneContent, part: Part, surface: TessellatedMesh): void {
  const { parts, surfaces } = content;
  const isGone = ({ mesh, sculpted }: Part, index: number): boolean =>
    mesh.isDisposed() && !sculpted && meshesOf(surfaces[index]).length === 0;
  const free = parts.findIndex(isGone);
  const index = free < 0 ? parts.length : free;
  [parts[index], surfaces[index]] = [part, surface];
  content.sharesBudget = true;
  if (content.caption === EMPTY_CAPTION) content.caption = OWN_CAPTION;
  content.onPartAdded.notifyObservers(index);
}

/** Whether the top of a script is still mostly its example's, so that the example's caption holds. */
function resembles(source: string, builtIn: string): boolean {
  const lines = builtIn
    .split('\n')
    .filter((line) => line.trim().length > 12)
    .slice(0, 30);
  return 3 * lines.filter((line) => source.includes(line)).length > 2 * lines.length;
}

/** A script may leave its files loading, and make its meshes or its camera when they arrive. */
async function whileLoading(scene: Scene, isMissing: () => boolean): Promise<void> {
  while (isMissing() && scene.getWaitingItemsCount() > 0)
    await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Takes each name out of the set as it finds its mesh. */
async function tessellatePicked(scene: Scene, names: Set<string>, library: ScriptLibrary): Promise<void> {
  for (const [name, mesh] of pickableMeshes(scene))
    if (names.delete(name)) await library.tessellatePicked(mesh);
}

const missingNote = (name: string): string =>
  `The scene has no mesh “${name}” yet. If none is to come, press “Stop tessellating ${name}” in the panel.`;

/** The page has room for one Inspector, and a second would take the panel's place. `onShow` hears of each call. */
function replaceDebugLayer(scene: Scene, onShow: () => void): void {
  const layer = {
    show: async () => (onShow(), layer),
    hide() {},
    select() {},
    isVisible: () => true,
    onSelectionChangedObservable: new Observable(),
    onPropertyChangedObservable: new Observable(),
  };
  Object.defineProperty(scene, 'debugLayer', { value: layer, configurable: true });
}

/** Each part's share of the budget, and what the script has set on its surface. */
function partsOf(made: ScriptLibrary['made']): Pick<SceneContent, 'parts' | 'surfaces' | 'sharesBudget'> {
  const indices = made.reduce((sum, { part }) => sum + part.mesh.getTotalIndices(), 0);
  const sharesBudget = made.some(({ part, surface }) => hasCopies(part.mesh) || surface.borders);
  const parts = made.map(({ part, surface: { trail, densityCenter } }) =>
    Object.assign(part, {
      trail,
      densityCenter,
      share: sharesBudget ? 1 : (part.share ?? (part.mesh.getTotalIndices() / indices || 1)),
    }),
  );
  return { parts, surfaces: made.map(({ surface }) => surface), sharesBudget };
}

/** Runs the document's script in a new scene, which owns the input. If it throws, it has left nothing behind. */
export async function runScript(input: SceneInput, run: Run): Promise<SceneContent> {
  const { engine, quality, document, hooks } = run;
  const script = await parseScript(scriptOf(document)).catch((error: unknown) => {
    input.dispose();
    throw error;
  });
  // Such a script loads a model itself, if it wants it.
  if (script.entry) input.dispose();
  const given = script.entry ? undefined : (input.scene ?? new Scene(engine));
  const resources = new ScriptResources(engine, script, { onActivity() {}, ...run });
  if (given) resources.scenes.push(given);
  const files = serveByName(run.files ?? [], resources);
  reportLateErrors(resources, engine, given);
  let wantsInspector = false;
  if (script.body.includes('debugLayer')) {
    const replace = (scene: Scene): void => replaceDebugLayer(scene, () => (wantsInspector = true));
    if (given) replace(given);
    resources.listen(engine.onNewSceneAddedObservable, replace);
  }

  let content: SceneContent | undefined;
  const library = new ScriptLibrary({
    parts: given ? input.parts : [],
    ownsScene: !given,
    resources,
    files,
    settingsFor(part) {
      const shown = withScripted(document, [part]);
      return settingsFor(shown, shown.mode, part, hooks);
    },
    locate: (error, call) => locate(error, script, call),
    onUpdate: run.onUpdate,
    onLateMesh: (part, surface) => content && addPart(content, part, surface),
  });
  const dispose = (): void => {
    content = undefined;
    if (given) input.dispose();
    resources.dispose();
  };

  const build = async (): Promise<SceneContent> => {
    const staged =
      given &&
      new (await import('./staged-script.ts')).StagedScript(given, input, { quality, library, resources });
    const isBuiltIn = document.code.script === undefined;
    const { resolve, globals } = await environmentFor(script, {
      engine,
      library: library.module,
      playground: staged?.module,
      isBuiltIn,
      resources,
    });
    const returned = await evaluate(script, resolve, globals);
    await library.finish();
    const scene = given ?? (script.callsEntry ? resources.scenes[0] : returned);
    if (!(scene instanceof Scene))
      throw refusal(script, 'createScene returned no scene. End it with: return scene;');
    if (scene.getEngine() !== engine)
      throw refusal(script, 'The scene is on another engine. Use the global engine.');
    await whileLoading(scene, () => !scene.activeCamera);
    if (!scene.activeCamera && !scene.activeCameras?.length && !scene.frameGraph)
      throw refusal(
        script,
        'The scene has no camera. Add one, or call scene.createDefaultCamera(true, true, true).',
      );
    const missing = new Set(isStandIn(document) ? [] : document.picked);
    await whileLoading(scene, () => [...missing].some((name) => !pickableMeshes(scene).has(name)));
    await tessellatePicked(scene, missing, library);
    await library.finish();
    resources.isRunning = false;
    // The run ends with its scene.
    scene.onDisposeObservable.add(() => resources.dispose(scene));

    const made = partsOf(library.made.splice(0).filter(({ surface }) => !surface.isDisposed()));
    const isExample =
      !staged && (isBuiltIn || resembles(script.source, builtInCode(document.example).script));
    const hasOwnHooks = !staged && made.parts.some(({ scripted }) => scripted?.hooks);
    const notesNow = (): string[] => [
      ...Array.from(missing, missingNote),
      ...(wantsInspector ? [HAS_INSPECTOR] : []),
      ...(hooks && hasOwnHooks ? ['The Shader tab’s hooks take the place of the script’s.'] : []),
    ];
    const pickLate = async (): Promise<void> => {
      if (missing.size === 0 || !content) return;
      await tessellatePicked(scene, missing, library);
      if (content && content.notes.length !== notesNow().length)
        run.onNotesChange?.(content.notes, (content.notes = notesNow()));
    };
    resources.listen(scene.onNewMeshAddedObservable, () => {
      // The script comes first, as it may be about to tessellate that mesh itself.
      if (missing.size > 0) setTimeout(() => pickLate().catch((error: unknown) => resources.report(error)));
    });
    return {
      ...input,
      ...made,
      ...(!staged && { ...spacesOfScene(scene), isTerrain: false, animations: undefined, space: undefined }),
      ...(!staged && !isExample && { caption: OWN_CAPTION, isOwnScene: true }),
      ...(made.parts.length === 0 && { caption: EMPTY_CAPTION }),
      scene,
      stage: staged?.stage,
      startingPose: staged ? staged.finish(made.parts) : poseOf(mainCameraOf(scene)),
      fitsFov: Boolean(staged) || isExample,
      drawsAlways: !staged && !isBuiltIn && quality === 'high',
      notes: notesNow(),
      loadedFiles: files.requested,
      onPartAdded: new Observable(),
      hooks,
      time: 0,
      run: resources,
      moves: () => Boolean(staged?.frameCallbacks.size) || resources.followsFrames || movesByItself(scene),
      advance: (seconds) => staged?.frameCallbacks.forEach((callback) => callback(seconds)),
      dispose,
    };
  };

  try {
    content = await new Promise<SceneContent>((resolve, reject) => {
      const timer =
        document.code.script && setTimeout(() => reject(refusal(script, TIMED_OUT)), 1000 * TIMEOUT_SECONDS);
      void build()
        .then(resolve, reject)
        .then(() => clearTimeout(timer));
    });
    fitContent(content, document, quality);
    return content;
  } catch (error) {
    dispose();
    throw error;
  }
}
