import { programFor } from '../../src/editor/scripting/hook-program.ts';
import { defaultViewChoices } from '../../src/io/project/document.ts';
import { exampleNamed } from '../../src/editor/state/examples.ts';
import { runScript } from '../../src/editor/scripting/run-script.ts';
import { exampleInput, startingDocument } from '../../src/editor/scene/scene-input.ts';

const inputOf = (name) => exampleInput(exampleNamed(name), 'low');

export const documentOf = (name, changes) => ({
  ...startingDocument(inputOf(name), defaultViewChoices, 'low'),
  ...changes,
});

/** Runs an example's script and hooks as the editor does, and returns the scene. */
export async function runExample(scene, name, changes, listeners) {
  const document = documentOf(name, changes);
  const hooks = await programFor(document, scene);
  return runScript(inputOf(name), { scene, quality: 'low', document, hooks, onUpdate() {}, ...listeners });
}
