/** What the editor and `readModel` both do with a set of files, before and after reading the model among them. */
import { listNames, MOST_UNUSED_NAMES } from '../file-roles.ts';
import { checkBytes } from '../limits.ts';
import { opening } from '../opening.ts';
import { baseName, withPath } from './side-files.ts';
import { counted } from './text.ts';
import type { Entries } from './unzip.ts';

export interface ReadOptions {
  /** Leaves a glTF's vertices in their nodes' spaces, as the editor has them. */
  keepsNodes?: boolean;
}

/** What there is to tell about a model that was read. */
export interface ReadReport {
  /** The side files that the model refers to. */
  used: File[];
  /** The names of side files that it was read without. */
  missing: string[];
  /** What else it was read without. */
  omitted: string[];
  /** Further warnings, which continue the file's name. */
  remarks?: string[];
}

export const remarksOnTurning = (triangles: number): string[] =>
  triangles > 0 ? [`had ${counted(triangles, 'triangle')} facing the wrong way, now turned outward.`] : [];

export const isGltf = ({ name }: File): boolean => /\.gl(b|tf)$/i.test(name);

/** Replaces each zip by the files in it. */
export async function unpackZips(given: File[], unzip: (zip: Blob) => Promise<Entries>): Promise<File[]> {
  const files: File[] = [];
  for (const file of given) {
    if (!/\.zip$/i.test(file.name)) {
      files.push(file);
      continue;
    }
    const entries = await opening(file.name, () => {
      checkBytes(file);
      return unzip(file);
    });
    for (const [path, contents] of entries) files.push(withPath(new File([contents], baseName(path)), path));
  }
  return files;
}

export function warningsAbout(
  { name }: File,
  { missing, omitted, remarks = [] }: ReadReport,
  otherModels: File[],
): string[] {
  const without = (names: string[]): string =>
    `${name} opens without ${listNames(
      names.map((name) => ({ name })),
      MOST_UNUSED_NAMES,
    )}.`;
  return [
    missing.length > 0 && `${without(missing)} Open its whole folder to include its files.`,
    omitted.length > 0 && without(omitted),
    ...remarks.map((remark) => `${name} ${remark}`),
    otherModels.length > 0 && `One model opens at a time: ${name}, and not ${listNames(otherModels)}.`,
  ].filter((warning) => typeof warning === 'string');
}
