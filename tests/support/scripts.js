import { programFor } from '../../src/editor/scripting/hook-program.ts';
import { defaultViewChoices } from '../../src/editor/state/document.ts';
import { exampleNamed } from '../../src/editor/state/examples.ts';
import { runScript } from '../../src/editor/scripting/run-script.ts';
import { exampleBasis, startingDocument } from '../../src/editor/scene/source.ts';

const basisOf = (name) => exampleBasis(exampleNamed(name), 'low');

export const documentOf = (name, changes) => ({
  ...startingDocument(basisOf(name), defaultViewChoices, 'low'),
  ...changes,
});

/** Runs an example's script and hooks as the editor does, and returns the subject. */
export async function runExample(scene, name, changes, listeners) {
  const document = documentOf(name, changes);
  const hooks = await programFor(document, scene);
  return runScript(basisOf(name), { scene, quality: 'low', document, hooks, onUpdate() {}, ...listeners });
}
