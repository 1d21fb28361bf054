import type { Scene } from '@babylonjs/core/scene.js';
import { compileHooks, HookError, type HookProgram } from '../../babylon/index.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { CodeError, hooksOf } from '../state/code.ts';

/** Compiles the document's hooks, unless they are those of `last`. It rejects with a `CodeError`. */
export async function programFor(
  document: EditorDocument,
  scene: Scene,
  last?: HookProgram,
): Promise<HookProgram | undefined> {
  const source = hooksOf(document);
  if (source === undefined) return undefined;
  if (source === last?.source) return last;
  try {
    if (!scene.getEngine().isWebGPU) throw new Error('Hooks need WebGPU: they run in compute shaders.');
    return await compileHooks(scene, source);
  } catch (error) {
    const problems = error instanceof HookError ? error.problems : [{ message: (error as Error).message }];
    throw new CodeError('hooks', source, problems);
  }
}
