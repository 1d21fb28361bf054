import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { HookProgram } from '../../babylon/index.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { settingsFor } from '../../io/project/mesh-settings.ts';
import { mainCameraOf, poseOf } from '../scene/camera-pose.ts';
import type { SceneContent, SceneInput } from '../scene/content.ts';
import { movesByItself } from '../scene/motion.ts';
import { spacesOfScene } from '../scene/scene-input.ts';
import { builtInCode, CodeError, isStandIn, scriptOf } from '../state/code.ts';
import type { Quality } from '../state/example.ts';
import { withScripted } from '../state/scripted-settings.ts';
import { EMPTY_CAPTION, notesOf, OWN_CAPTION, resembles } from './captions.ts';
import { evaluate, locate, parseScript, type Script } from './compile.ts';
import { replaceDebugLayers } from './debug-layer.ts';
import { environmentFor } from './environment.ts';
import { fitContent } from './follow-script.ts';
import { reportLateErrors } from './late-errors.ts';
import { addPart, partsOf } from './parts.ts';
import { Picks } from './picks.ts';
import { serveByName } from './project-files.ts';
import { ScriptLibrary } from './script-library.ts';
import { ScriptResources } from './script-resources.ts';
import { whileLoading } from './while-loading.ts';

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

const refusal = ({ source }: Script, message: string): CodeError =>
  new CodeError('script', source, [{ message }]);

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
  const wantsInspector = replaceDebugLayers(resources, engine);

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
    const picks = new Picks(scene, library, isStandIn(document) ? [] : document.picked);
    await picks.takeLoaded();
    await library.finish();
    resources.isRunning = false;
    // The run ends with its scene.
    scene.onDisposeObservable.add(() => resources.dispose(scene));

    const made = partsOf(library.made.splice(0).filter(({ surface }) => !surface.isDisposed()));
    const isExample =
      !staged && (isBuiltIn || resembles(script.source, builtInCode(document.example).script));
    const hooksClash = Boolean(hooks) && !staged && made.parts.some(({ scripted }) => scripted?.hooks);
    const notesNow = (): string[] =>
      notesOf({ missing: picks.missing, wantsInspector: wantsInspector(), hooksClash });
    const updateNotes = (): void => {
      if (content && content.notes.length !== notesNow().length)
        run.onNotesChange?.(content.notes, (content.notes = notesNow()));
    };
    picks.takeLate(resources, () => content !== undefined, updateNotes);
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
