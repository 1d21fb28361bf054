/** Brings files from the disk into the form in which the editor gets them from a drop. */
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { extensionOf, isImage } from '../io/file-roles.ts';
import { checkBytes } from '../io/limits.ts';
import { opening } from '../io/opening.ts';
import { referencesIn } from '../io/read/references.ts';
import { findSideFile, withPath } from '../io/read/side-files.ts';
import { explain } from './system-errors.ts';

/** How many levels of folders beside a model are searched for a side file that is not where the model says. */
const SEARCH_DEPTH = 2;

export function openFile(path: string): Promise<File> {
  return opening(path, async () => {
    const stats = await stat(path).catch(explain);
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder.' : 'it is not a plain file.');
    // A reader says better what an empty file lacks.
    if (stats.size > 0) checkBytes(stats);
    return withPath(new File([await readFile(path).catch(explain)], basename(path)), resolve(path));
  });
}

async function pathsUnder(folder: string, depth: number): Promise<string[]> {
  const paths: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) paths.push(path);
    else if (depth > 0 && !/^(\.|node_modules$)/.test(entry.name))
      for (const inner of await pathsUnder(path, depth - 1)) paths.push(inner);
  }
  return paths;
}

/** A model from a stranger could name any file, and so have it copied into the result. */
const isSideFile = (name: string): boolean =>
  isImage({ name }) || /^(bin|glbin|glbuf|mtl|avif)$/.test(extensionOf({ name }));

/** A model, and then the side files that it names. */
export async function openWithSideFiles(path: string): Promise<File[]> {
  const files = new Map([[resolve(path), await openFile(path)]]);
  let nearby: Map<File, string> | undefined;

  async function locate(reference: string, referrer: File, folder: string): Promise<string | undefined> {
    const stated = resolve(folder, reference.replaceAll('\\', '/'));
    if ((await stat(stated).catch(() => undefined))?.isFile()) return stated;
    nearby ??= new Map(
      (await pathsUnder(resolve(dirname(path)), SEARCH_DEPTH))
        .filter(isSideFile)
        .map((other) => [withPath(new File([], basename(other)), other), other]),
    );
    return nearby.get(findSideFile(reference, referrer, [...nearby.keys()])!);
  }

  for (const [place, file] of files) {
    // The reader will say what is wrong with a damaged file.
    for (const reference of new Set(await referencesIn(file).catch(() => []))) {
      const found = isSideFile(reference) && (await locate(reference, file, dirname(place)));
      if (!found || files.has(found)) continue;
      // The reader decides whether the model can do without it.
      const side = await openFile(found).catch(() => undefined);
      if (side) files.set(found, side);
    }
  }
  return [...files.values()];
}
