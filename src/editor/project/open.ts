/** Brings projects, models and images into the editor. */
import { keptCopy } from '../../io/read/side-files.ts';
import { opening } from '../../io/opening.ts';
import { rangeRemarks } from '../../io/images/summary.ts';
import type { MapFile } from '../scene/maps/map-files.ts';
import { opensAsTerrain, possibleTerrain } from '../terrain/choose.ts';
import { loadTerrain } from '../terrain/model.ts';
import { hasCode } from '../state/code.ts';
import { assignImages, openDocument, step } from '../commands.ts';
import type { Editor } from '../editor.ts';
import { completeOpening } from '../state/operations.ts';
import { unpackZips } from '../../io/read/files.ts';
import type { Entries } from '../../io/read/unzip.ts';
import { inImportWorker } from '../workers.ts';
import { openAwaited } from './open-awaited.ts';
import { readFiles } from './open-files.ts';
import { openProject } from './open-project.ts';
import type { Model } from '../scene/content.ts';
import { isProjectFile, readProjectFile } from '../../io/project/project-file.ts';

async function openModel(editor: Editor, model: Model): Promise<void> {
  const kept = await Promise.all(model.files!.map(keptCopy)).catch((error: unknown) => {
    model.dispose();
    throw error;
  });
  await openDocument(editor, { model: editor.assets.addModel(kept) }, { input: model, kind: 'edit' });
}

/** Lays images on what is shown. If `heights` could be the ground's, the message offers that. */
async function openAsMaps(
  editor: Editor,
  heights: MapFile,
  images: MapFile[],
  notes: string[],
): Promise<void> {
  const { status, sync } = editor;
  const warnings = [...notes, ...(await assignImages(editor, images, false))];
  if (heights.elevation.evidence === 'none') return status.warn(warnings);
  status.setMessage({
    text: [`${heights.file.name} is laid on ${sync.content!.title} as a height map.`, ...warnings].join(' '),
    severity: warnings.length > 0 ? 'warning' : 'info',
    action: { label: 'Open it as a terrain', run: () => openAsTerrain(editor, heights, images) },
  });
}

/** The other images are draped over it. */
async function openTerrain(
  editor: Editor,
  heights: MapFile,
  images: MapFile[],
  notes: string[],
): Promise<void> {
  const { graphics, store, status, sync, viewport } = editor;
  const { name } = heights.file;
  const [before, title] = [store.project, sync.content?.title];
  const model = await opening(name, () => loadTerrain(viewport.scene, heights, graphics.quality));
  await opening(name, () => openModel(editor, model));
  const warnings = [...heights.remarks, ...rangeRemarks(heights.range)].map((remark) => `${name} ${remark}`);
  const others = images.filter((image) => image !== heights);
  if (others.length === 1 && others[0].appearance === 'color') {
    // Alone, a picture whose name says nothing would be taken for heights.
    const slots = { color: editor.assets.images.add(others[0]) };
    store.apply(completeOpening({ maps: { ...store.document!.maps, slots } }));
    await sync.catchUp();
  } else warnings.push(...(await assignImages(editor, others, true)));
  warnings.push(...notes);
  const layOnEarlier = async (): Promise<void> => {
    while (store.project !== before && store.peek('undo')) await step(editor, 'undo');
    await openAsMaps(editor, heights, images, []);
  };
  status.setMessage({
    text: [model.caption, ...warnings].join(' '),
    severity: warnings.length > 0 ? 'warning' : 'info',
    action: before && { label: `Lay it on ${title} instead`, run: () => status.run(layOnEarlier) },
  });
}

/** Starts a project from an image, whatever it seems to be. */
export function openAsTerrain(editor: Editor, heights: MapFile, images = [heights]): Promise<void> {
  return editor.status.run(() => openTerrain(editor, heights, images, []));
}

async function openImages(editor: Editor, images: MapFile[], notes: string[]): Promise<void> {
  const { status, store, sync } = editor;
  const heights = possibleTerrain(images);
  if (!heights) return status.warn([...notes, ...(await assignImages(editor, images, false))]);
  const { model, code = {}, edits = {} } = store.document ?? {};
  const isUsers = (model !== undefined && !sync.content!.isTerrain) || hasCode(code) || hasCode(edits);
  const open = opensAsTerrain(heights, isUsers) ? openTerrain : openAsMaps;
  await open(editor, heights, images, notes);
}

const unzip = (zip: Blob): Promise<Entries> => inImportWorker((tasks) => tasks.unzip(zip));

export function openFiles(editor: Editor, files: File[] | Promise<File[]>): Promise<void> {
  return editor.status.run(async () => {
    const list = await files;
    if (list.length === 0) return;
    editor.status.setMessage(undefined);
    const saved = list.find(isProjectFile);
    if (saved) {
      await opening(saved.name, async () =>
        openProject(editor, await readProjectFile(saved, unzip), { withheld: 'file', kind: 'edit' }),
      );
      if (list.length > 1)
        editor.status.warn([`A project opens by itself: ${saved.name}, and no other file.`]);
      return;
    }
    if (await openAwaited(editor, () => unpackZips(list, unzip))) return;
    const { model, images, warnings } = await readFiles(editor.viewport.scene, list, editor.graphics.quality);
    if (!model) return openImages(editor, images, warnings);
    await opening(model.title, () => openModel(editor, model));
    editor.status.warn([...warnings, ...(await assignImages(editor, images, true))]);
  });
}
