/** Completes a link's project from the files that it names, which may come in any order. */
import { findModels, listNames } from '../../io/file-roles.ts';
import { opening } from '../../io/opening.ts';
import type { AwaitedFile, EditorDocument } from '../../io/project/document.ts';
import { slotsAt, withSlots } from '../../io/project/map-choices.ts';
import { keptCopy } from '../../io/read/side-files.ts';
import type { Editor } from '../editor.ts';
import { readImages, type MapFile } from '../scene/maps/map-files.ts';
import { changeSettings, completeOpening, derive } from '../state/operations.ts';
import { loadTerrain } from '../terrain/model.ts';
import { awaitedNotice, isOfModel, matchFiles, stillAwaited } from './awaited.ts';
import { readFiles } from './open-files.ts';
import { openProject } from './open-project.ts';

type Found = Map<AwaitedFile, File>;

/** Fills slots and nothing else: the choices that go with these maps are the sender's. */
async function fillSlots(editor: Editor, found: Found, cameWithModel: boolean): Promise<void> {
  const { assets, store, sync, viewport } = editor;
  const read = new Map<File, MapFile>();
  for (const [{ slot }, file] of found)
    if (slot && !read.has(file)) read.set(file, (await readImages(viewport.scene, [file]))[0]);

  const before = store.document!;
  let { maps } = before;
  for (const [wanted, file] of found) {
    const image = read.get(file);
    if (wanted.slot && image)
      maps = withSlots(maps, wanted, { ...slotsAt(maps, wanted), [wanted.slot]: assets.images.add(image) });
  }
  const awaited = stillAwaited({ ...before, maps });
  const changes: Partial<EditorDocument> = { maps, awaited: awaited.length > 0 ? awaited : undefined };
  store.apply(cameWithModel ? completeOpening(changes) : changeSettings(changes));
  await sync.catchUp().catch((error: unknown) => {
    store.retract(derive({ awaited: before.awaited }));
    throw error;
  });
}

/** Opens the link's project on those of its files that have come. It returns the files that it used, and warnings. */
async function openModel(editor: Editor): Promise<{ used: File[]; warnings: string[] }> {
  const { assets, graphics, status, viewport } = editor;
  const { document, files } = assets.awaited!;
  const found = matchFiles(document.awaited!, files);
  const named = document.awaited!.filter(isOfModel);
  const own = named.flatMap((wanted) => found.get(wanted) ?? []);
  // Earlier links name the model alone, so any other file may be one of its own.
  const taken = [...found.values(), ...findModels(files)];
  const spare = named[0].size === undefined ? files.filter((file) => !taken.includes(file)) : [];

  const { model, images, warnings } = await readFiles(viewport.scene, [...own, ...spare], graphics.quality);
  const maps = document.awaited!.filter((wanted) => !isOfModel(wanted));
  const kept = await opening(own[0].name, async () => {
    const input = model ?? (await loadTerrain(viewport.scene, images[0], graphics.quality));
    const project = {
      document: { ...document, awaited: maps.length > 0 ? maps : undefined },
      model: input.files!,
      images: new Map(),
    };
    await openProject(editor, project, { withheld: 'link', kind: 'edit', input });
    return project.model;
  });
  // Without WebGPU, for one, the project opens in another mode.
  if (status.message) warnings.unshift(status.message.text);
  await fillSlots(editor, found, true);
  return { used: [...kept, ...found.values()], warnings };
}

function report({ status, store }: Editor, given: File[], used: File[], warnings: string[] = []): void {
  const unused = given.filter((file) => !used.includes(file) && !file.name.startsWith('.'));
  status.warn([
    ...warnings,
    ...awaitedNotice(store.document!),
    ...(unused.length > 0 ? [`The link does not use ${listNames(unused)}.`] : []),
  ]);
}

/** Keeps the files until the model has all of its own, or the user will do without the rest. */
async function collect(editor: Editor, given: File[]): Promise<void> {
  const { assets, status } = editor;
  const link = assets.awaited!;
  // The newest come first, so that a damaged file can be replaced.
  link.files = [...(await Promise.all(given.map(keptCopy))), ...link.files];
  const wanted = link.document.awaited!;
  const found = matchFiles(wanted, link.files);
  const missing = wanted.filter((file) => !found.has(file));
  const open = async (): Promise<void> => {
    if (assets.awaited !== link) return;
    const { used, warnings } = await openModel(editor);
    report(editor, link.files.slice(0, given.length), used, warnings);
  };
  if (!missing.some(isOfModel)) return open();
  status.setMessage({
    text: awaitedNotice({ awaited: missing }).join(),
    severity: 'warning',
    action: found.has(wanted.find(isOfModel)!)
      ? { label: 'Open it as it is', run: () => status.run(open) }
      : undefined,
  });
}

/** Takes the files if a link waits for any of them, and says whether it did. Call it within a task. */
export async function openAwaited(editor: Editor, unpack: () => Promise<File[]>): Promise<boolean> {
  const link = editor.assets.awaited;
  const awaited = stillAwaited(link?.document ?? editor.store.document ?? {});
  if (awaited.length === 0) return false;
  const files = await unpack();
  const found = matchFiles(awaited, files);
  const used = [...found.values()];
  if (used.length === 0) return false;
  if (link) await collect(editor, files);
  // Another model, which has a map of the same name, is a project of its own.
  else if (findModels(files).some(({ name }) => name !== editor.sync.content!.files?.[0].name)) return false;
  else {
    await fillSlots(editor, found, false);
    const own = editor.sync.content!.files?.map(({ name }) => name) ?? [];
    report(editor, files, [...used, ...files.filter(({ name }) => own.includes(name))]);
  }
  return true;
}
