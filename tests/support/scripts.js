import { programFor } from '../../src/editor/code/program.ts';
import { defaultViewChoices } from '../../src/editor/document.ts';
import { exampleNamed } from '../../src/editor/examples/index.ts';
import { runScript } from '../../src/editor/script/run-script.ts';
import { exampleBasis, startingDocument } from '../../src/editor/subject/basis.ts';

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
