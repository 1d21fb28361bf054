import { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { TessellatedMesh, type HookProgram } from '../../babylon/index.ts';
import { meshesOf } from '../../babylon/mesh/lookup.ts';
import { CodeError, scriptOf } from '../state/code.ts';
import { settingsFor } from '../../io/project/mesh-settings.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { frameModel } from '../scene/stage/framing.ts';
import type { Quality } from '../state/example.ts';
import { createMaterial } from './kit/material.ts';
import { hasCopies, worldBounds } from '../scene/maps/measures.ts';
import type { SceneInput, Part, SceneContent } from '../scene/content.ts';
import { ScriptResources } from './script-resources.ts';
import { evaluate, locate } from './compile.ts';
import * as generators from './kit/index.ts';
import type { Playground, StageOptions } from './playground.ts';
import { ScriptLibrary } from './script-library.ts';
import { withScripted } from '../state/scripted-settings.ts';

export interface Run {
  scene: Scene;
  quality: Quality;
  document: EditorDocument;
  hooks?: HookProgram;
  /** These two are for what the script's callbacks do after it has ended. */
  onError(error: CodeError): void;
  onUpdate(): void;
}

const TIMEOUT_SECONDS = 60;
const TIMED_OUT = `The script was still waiting after ${TIMEOUT_SECONDS} seconds.`;
const NO_MESH = 'The script tessellates nothing. Call await TessellatedMesh.create(mesh, settings()).';

function stageFor(
  input: SceneInput,
  parts: Part[],
  options: StageOptions,
): Pick<SceneContent, 'framing' | 'look'> {
  const { min, max } = options.bounds ?? worldBounds(parts.map(({ mesh }) => mesh));
  const automatic = frameModel(min, max);
  const { framing = automatic.framing, look = automatic.look } = options.bounds ? automatic : input;
  return { framing: { ...framing, ...options.framing }, look: options.look ?? look };
}

/** It takes the place of a part that is gone, so that a scene which streams its meshes does not grow. */
function addPart(content: SceneContent, part: Part, surface: TessellatedMesh): void {
  const { parts, surfaces } = content;
  const isGone = ({ mesh, sculpted }: Part, index: number): boolean =>
    mesh.isDisposed() && !sculpted && meshesOf(surfaces[index]).length === 0;
  const free = parts.findIndex(isGone);
  const index = free < 0 ? parts.length : free;
  [parts[index], surfaces[index]] = [part, surface];
  content.sharesBudget = true;
  content.onPartAdded.notifyObservers(index);
}

/** Runs the document's script. The scene owns the input. If it throws, it has left nothing in the scene. */
export async function runScript(input: SceneInput, run: Run): Promise<SceneContent> {
  const { scene, quality, document, hooks } = run;
  const source = scriptOf(document);
  const resources = new ScriptResources(scene, (error) => run.onError(locate(error, source)));
  let content: SceneContent | undefined;
  const library = new ScriptLibrary({
    parts: input.parts,
    resources,
    settingsFor(part) {
      const shown = withScripted(document, [part]);
      return settingsFor(shown, shown.mode, part, hooks);
    },
    locate: (error, call) => locate(error, source, call),
    onUpdate: run.onUpdate,
    onLateError: (error) => content && run.onError(error),
    onLateMesh(part, surface) {
      resources.add(part.mesh);
      if (content) addPart(content, part, surface);
    },
  });
  const frameCallbacks = new Set<(seconds: number) => void>();
  let stage: StageOptions = {};
  const playground: Playground = {
    scene,
    model: input.parts.map(({ mesh }) => mesh),
    settings: (own) => library.settings(own),
    kit: {
      ...generators,
      highQuality: quality === 'high',
      createMaterial: (name, maps, tileSize) =>
        createMaterial(name, maps, input.displacement.scale / tileSize, scene),
      setStage: (options) => void (stage = options),
    },
    onFrame(callback) {
      const guarded = resources.guard(callback, () => frameCallbacks.delete(guarded));
      frameCallbacks.add(guarded);
    },
    onDispose: (callback) => resources.add({ dispose: resources.guard(callback, () => {}) }),
  };
  const dispose = (): void => {
    library.isRunning = false;
    content = undefined;
    resources.dispose();
    input.dispose();
  };

  const recordResources = resources.watch();
  try {
    const ended = evaluate(source, {
      'babylon-tessellation': () => library.module,
      '@babylonjs/core': () => import('./babylon.ts'),
      '@babylonjs/core/Physics/index.js': () => import('./physics.ts'),
      '@babylonjs/havok': () => import('@babylonjs/havok'),
      playground: () => playground,
    }).then(() => library.finish());
    await new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new CodeError('script', source, [{ message: TIMED_OUT }]));
      const timer = document.code.script && setTimeout(giveUp, 1000 * TIMEOUT_SECONDS);
      void ended.then(resolve, reject).then(() => clearTimeout(timer));
    }).finally(recordResources);

    const made = library.made.splice(0).filter(({ surface }) => !surface.isDisposed());
    if (made.length === 0) throw new CodeError('script', source, [{ message: NO_MESH }]);
    const indices = made.reduce((sum, { part }) => sum + part.mesh.getTotalIndices(), 0);
    const sharesBudget = made.some(({ part, surface }) => hasCopies(part.mesh) || surface.borders);
    const parts = made.map(({ part, surface: { trail, densityCenter } }) =>
      Object.assign(part, {
        trail,
        densityCenter,
        share: sharesBudget ? 1 : (part.share ?? (part.mesh.getTotalIndices() / indices || 1)),
      }),
    );
    content = {
      ...input,
      ...stageFor(input, parts, stage),
      parts,
      surfaces: made.map(({ surface }) => surface),
      onPartAdded: new Observable(),
      sharesBudget,
      scriptMeshes: [...resources.disposables].filter(
        (item): item is AbstractMesh =>
          item instanceof AbstractMesh && item.isVisible && !(item instanceof TessellatedMesh),
      ),
      hooks,
      time: 0,
      moves: () => frameCallbacks.size > 0 || resources.followsFrames,
      advance: (seconds) => frameCallbacks.forEach((callback) => callback(seconds)),
      dispose,
    };
    return content;
  } catch (error) {
    dispose();
    throw error;
  }
}
