/** What the user can ask for. A command does the work that can fail, and then changes the store. */
import { lacksSubdivision, loadSubdivision } from '../core/load-subdivision.ts';
import { inPanelWords } from '../inspector/refusals.ts';
import { sameSettings } from '../core/settings/same-settings.ts';
import type { Editor } from './editor.ts';
import { completed, type StoredDocument } from '../io/project/format.ts';
import type { SceneInput } from './scene/content.ts';
import { displacementForNewHeights, placeImages } from './scene/maps/dropped-set.ts';
import type { MapFile } from './scene/maps/map-files.ts';
import { startingDocument } from './scene/scene-input.ts';
import { programFor } from './scripting/hook-program.ts';
import { runScript } from './scripting/run-script.ts';
import { withCodeWithheld } from './state/code.ts';
import { defaultViewChoices, type EditorDocument } from '../io/project/document.ts';
import type { Example } from './state/example.ts';
import { imagesIn } from '../io/project/map-choices.ts';
import { modes, type ModeName } from '../io/project/modes.ts';
import { obstacleIn, withoutBlockedModes } from './state/needs-webgpu.ts';
import { changeSettings, completeOpening, runEdits } from './state/operations.ts';
import { scriptedNames, withScripted } from './state/scripted-settings.ts';
import type { ChangeKind, Direction } from './state/store.ts';

const SUBDIVIDED = { smoothing: { method: 'catmull-clark' } } as const;

/**
 * Compiles a document's hooks and, given an input, which it takes over, runs its script. Only if they succeed does
 * it call `commit`, which must put that document into the store.
 */
async function runThenCommit(
  { graphics: { engine, quality }, viewport, frames, assets, status, sync }: Editor,
  document: EditorDocument,
  input: SceneInput | undefined,
  commit: () => void,
): Promise<void> {
  const hooks = await programFor(document, viewport.scene, sync.content?.hooks).catch((error: unknown) => {
    input?.dispose();
    throw error;
  });
  if (!input) return sync.replaceHooks(hooks, commit);
  const { model, images } = assets.projectOf(document);
  const content = await runScript(input, {
    ...{ engine, quality, hooks, document },
    files: [...model, ...images.values()],
    onActivity: () => viewport.isAnimating() || frames.invalidate(),
    onError: (error) => status.fail(error),
    onUpdate: () => sync.followScript(),
    onNotesChange(before, notes) {
      if (status.message?.text !== before.join(' ')) return;
      status.setMessage(undefined);
      status.warn(notes);
    },
  });
  await sync.replaceContent(content, commit);
  if (!status.message) status.warn(content.notes);
}

/** Changes settings. A value that is refused gives a message and changes nothing. */
export function edit(editor: Editor, changes: Partial<EditorDocument>): void {
  const { graphics, store, status, sync } = editor;
  if (!store.document || status.isExclusive) return;
  // Only once its code is here can the library refuse a cage before the store has the change.
  if ([changes.mode, changes.comparedMode].includes('subdivision') && lacksSubdivision(SUBDIVIDED))
    return void status.run(() => loadSubdivision().then(() => edit(editor, changes)));
  const [before, operation, { parts }] = [store.document, changeSettings(changes), sync.content!];
  try {
    const obstacle = graphics.withoutWebGpu && obstacleIn(changes);
    if (obstacle) throw new Error(obstacle);
    const next = operation.update(before);
    if (withScripted(next, parts) !== next)
      throw new Error(
        `The script sets ${scriptedNames(parts).join(', ')}. Change or remove that in the Scene tab.`,
      );
    const { message } = status;
    store.apply(operation);
    // A message about an earlier change is out of date now. One that this change caused is not.
    if (store.document !== before && status.message === message) status.setMessage(undefined);
  } catch (error) {
    status.fail(inPanelWords((error as Error).message));
  }
}

/** Runs what the tabs hold. If that fails, the scene stays as it is. */
export function runCode(editor: Editor): Promise<void> {
  const { store, status, assets } = editor;
  const { project } = store;
  return status.run(async () => {
    const { document } = store;
    // If another project has opened since Run was pressed, the user has not seen its code.
    if (!document || project !== store.project) return;
    status.clear();
    const { edits } = document;
    const onlyHooks = edits.script === undefined && edits.hooks !== undefined;
    const input = onlyHooks ? undefined : await assets.inputOf(document);
    const operation = runEdits(edits);
    await runThenCommit(editor, operation.update(store.document!), input, () => store.apply(operation));
  });
}

/** Tessellates these meshes of the script's scene, besides those that the script does. The script runs again. */
export function pickMeshes(editor: Editor, picked: string[]): Promise<void> {
  const { store, status, assets } = editor;
  return status.run(async () => {
    status.clear();
    const operation = changeSettings({ picked: picked.length > 0 ? picked : undefined });
    const input = await assets.inputOf(store.document!);
    await runThenCommit(editor, operation.update(store.document!), input, () => store.apply(operation));
  });
}

/** `travel`, for a caller that is within a task already. */
export async function step(editor: Editor, direction: Direction): Promise<void> {
  const { store, status, assets } = editor;
  const target = store.peek(direction);
  if (!target) return;
  status.clear();
  const { document, project } = target;
  const { code, picked } = store.document!;
  const isSameScene =
    project === store.project &&
    document.code.script === code.script &&
    sameSettings(document.picked, picked);
  const input = isSameScene ? undefined : await assets.inputOf(document);
  await runThenCommit(editor, document, input, () => store.travel(direction, target));
}

/** Undoes or redoes a step, and runs the script again if that step changed it. */
export function travel(editor: Editor, direction: Direction): Promise<void> {
  return editor.status.run(() => step(editor, direction));
}

export interface OpenOptions {
  /** Shows the project's own code, for this reason, and runs the built-in code in its place. */
  withheld?: EditorDocument['withheld'];
  /** The project's model, if it has been read already. */
  input?: SceneInput;
  /** `edit` has it listed as a draft at once, rather than after the first change. */
  kind?: ChangeKind;
}

/** Starts another project. What `stored` lacks comes from its example or model. Call it within a task. */
export async function openDocument(
  editor: Editor,
  stored: StoredDocument,
  { withheld, input, kind }: OpenOptions = {},
): Promise<void> {
  const { graphics, store, status, assets } = editor;
  const view = store.document ?? defaultViewChoices;
  stored = { comparedMode: view.comparedMode, ...stored };
  const obstacle = graphics.withoutWebGpu && obstacleIn(stored);
  if (obstacle && obstacleIn({ example: stored.example })) throw new Error(obstacle);
  if (obstacle) stored = withoutBlockedModes(stored);

  input ??= await assets.inputOf(stored);
  let document: EditorDocument;
  try {
    document = completed(stored, startingDocument(input, view, graphics.quality));
  } catch (error) {
    input.dispose();
    throw error;
  }
  if (withheld) document = withCodeWithheld(document, withheld);
  assets.awaited = undefined;
  status.clear();
  await runThenCommit(editor, document, input, () => store.open(document, kind));
  if (obstacle) status.warn([obstacle]);
}

export function openExample(editor: Editor, example: Example, mode: ModeName = example.mode): Promise<void> {
  return editor.status.run(() => openDocument(editor, { example: example.name, mode }));
}

/** Puts opened images into the slots that their names suggest, and returns warnings. Call it within a task. */
export async function assignImages(
  { store, assets, sync }: Editor,
  images: MapFile[],
  cameWithModel: boolean,
): Promise<string[]> {
  if (images.length === 0) return [];
  const [{ document }, { content }] = [store, sync];
  if (!document || !content) throw new Error(`There is no model to lay ${images[0].file.name} on.`);
  if (content.parts.length === 0)
    throw new Error(
      `Nothing is tessellated to lay ${images[0].file.name} on. Choose a mesh in the panel first.`,
    );
  const { maps, warnings } = placeImages(images, assets.images, document.maps, sync.maps!.materialNames);
  const changes: Partial<EditorDocument> = { maps };
  if (imagesIn(maps, 'height').some((name) => !imagesIn(document.maps, 'height').includes(name))) {
    changes.mode = modes[document.mode].displaces ? document.mode : content.mode;
    changes.relief = displacementForNewHeights(document.relief, content);
  }
  store.apply(cameWithModel ? completeOpening(changes) : changeSettings(changes));
  await sync.catchUp();
  return warnings;
}
