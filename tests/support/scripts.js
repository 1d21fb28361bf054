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

/** Runs an example's script and hooks as the editor does. Its scene takes the place of the context's. */
export async function runExample(context, name, changes, listeners) {
  const document = documentOf(name, changes);
  const hooks = await programFor(document, context.scene);
  const run = { engine: context.engine, quality: 'low', document, hooks, onUpdate() {}, ...listeners };
  const content = await runScript(inputOf(name), run);
  context.scene.dispose();
  Object.assign(context, { scene: content.scene, camera: content.scene.activeCamera });
  return content;
}
