/** A project file is a zip: `project.json`, the model's files under `model/`, and the maps under `maps/`. */
import { checkBytes } from '../../io/limits.ts';
import { baseName, pathOf, withPath } from '../../io/read/side-files.ts';
import type { Entries } from '../../io/read/unzip.ts';
import { checkDocumentLength, imagesNamedBy, readDocument, writeDocument, type Project } from './format.ts';

export const PROJECT_EXTENSION = '.tessellation';
const DOCUMENT = 'project.json';
const [MODEL, MAPS] = ['model/', 'maps/'];
/** UTF-8 takes no more for one UTF-16 unit. */
const MAX_BYTES_PER_CHARACTER = 3;

export const isProjectFile = ({ name }: Pick<File, 'name'>): boolean =>
  name.toLowerCase().endsWith(PROJECT_EXTENSION);

export function entriesOf({ model, images }: Project): Entries {
  return [
    ...model.map((file): Entries[0] => [MODEL + pathOf(file), file]),
    ...[...images].map(([name, file]): Entries[0] => [MAPS + name, file]),
  ];
}

/** The opposite of `entriesOf`. It throws if the document names a file that is not there. */
export function projectFrom(json: string, entries: Entries): Project {
  const document = readDocument(json);
  const under = (folder: string): Entries =>
    entries.flatMap(([path, contents]) =>
      path.startsWith(folder) ? [[path.slice(folder.length), contents]] : [],
    );
  // Files of one name and size are told apart by their times, which a zip's entries lack.
  const fileOf = (contents: Blob, name: string, index: number): File =>
    new File([contents], name, {
      lastModified: (contents as File).lastModified ?? Date.now() - 1000 * index,
    });
  const model = under(MODEL).map(([path, contents], index) =>
    withPath(fileOf(contents, baseName(path), index), path),
  );
  // A second image of one name has a number after its extension.
  const images = new Map(
    under(MAPS).map(([name, contents], index) => [
      name,
      fileOf(contents, name.replace(/ \(\d+\)$/, ''), index),
    ]),
  );
  const first = model.findIndex(({ name }) => name === document.model);
  const lost =
    first < 0 && document.model !== undefined
      ? document.model
      : imagesNamedBy(document).find((name) => !images.has(name));
  if (lost !== undefined) throw new Error(`it is damaged: ${lost} is missing from it.`);
  return { document, model: first < 0 ? [] : [model[first], ...model.toSpliced(first, 1)], images };
}

export async function writeProjectFile(project: Project): Promise<Blob> {
  const { zipSync } = await import('fflate');
  const entries: Entries = [[DOCUMENT, new Blob([writeDocument(project.document)])], ...entriesOf(project)];
  // It could not be opened again.
  checkBytes({ size: entries.reduce((sum, [, { size }]) => sum + size, 0) });
  const contents = await Promise.all(
    entries.map(async ([path, blob]) => [path, new Uint8Array(await blob.arrayBuffer())]),
  );
  // Images and most models are compressed already.
  return new Blob([zipSync(Object.fromEntries(contents), { level: 0 }) as Uint8Array<ArrayBuffer>]);
}

export async function readProjectFile(file: File, unzip: (zip: File) => Promise<Entries>): Promise<Project> {
  checkBytes(file);
  const entries = await unzip(file);
  const json = entries.find(([path]) => path === DOCUMENT)?.[1];
  if (!json) throw new Error(`it has no ${DOCUMENT}, and so is not a project of this editor.`);
  checkDocumentLength(json.size / MAX_BYTES_PER_CHARACTER);
  return projectFrom(await json.text(), entries);
}
